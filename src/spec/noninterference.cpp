#include "hypersafe/spec/noninterference.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/trim.hpp>
#include <boost/regex.hpp>

#include "base/collections.hpp"
#include "spec/leak_problem.hpp"
#include "spec/roles.hpp"

namespace hypersafe {
namespace spec {
namespace {

/// An expression of the user's. It is parsed alone, so that it cannot reach out of its place in the spec.
class Expression {
 public:
  Expression(const char* option, const std::string& text) : file_(option, text) {
    std::tie(tree_, root_) = smv::parse_expression(file_);
  }
  Expression(const Expression&) = delete;
  Expression& operator=(const Expression&) = delete;

  std::string text() const { return std::string(tree_[root_].span.text()); }
  std::string on(const char* trace) const {
    return fmt::format(fmt::runtime(tree_[root_].kind == smv::Kind::Name ? "{}[{}]" : "({})[{}]"), text(), trace);
  }
  ExprId meaning(Context& context, const Model& model) const { return condition_on(context, model, tree_, root_); }

 private:
  SourceFile file_;
  smv::Tree tree_;
  smv::NodeId root_ = 0;
};

/// `a, b[3:0] if condition`
struct Items {
  Items(const char* option, const std::string& text) {
    static const boost::regex kForm(R"((.*?)(?:\sif(?=[\s(!])(.*))?)");
    boost::smatch parts;
    boost::regex_match(text, parts, kForm);
    if (parts[2].matched) condition.emplace(option, boost::trim_copy(parts.str(2)));
    names.emplace_back();
    int depth = 0;
    for (const char c : parts.str(1)) {
      depth += c == '(' || c == '[' || c == '{' ? 1 : c == ')' || c == ']' || c == '}' ? -1 : 0;
      c == ',' && depth == 0 ? names.push_back("") : names.back().push_back(c);
    }
    for (std::string& name : names) boost::trim(name);
    std::erase(names, "");
    if (names.empty()) throw Error(fmt::format("{} needs a name", option));
  }

  std::vector<std::string> names;
  std::optional<Expression> condition;
};

/// Whether the spec language gives the word a meaning of its own.
bool is_keyword(const std::string& word) {
  try {
    const SourceFile probe("", word);
    const auto [tree, root] = smv::parse_expression(probe);
    return tree[root].kind != smv::Kind::Name;
  } catch (const Error&) {
    return true;
  }
}

std::string protected_name(const std::string& name) {
  static const boost::regex kPlain("[a-z][a-z0-9_]*");
  static const boost::regex kQuoted(R"("[^"\n]+")");
  if (boost::regex_match(name, kQuoted) || (boost::regex_match(name, kPlain) && !is_keyword(name))) return name;
  if (name.find_first_of("\"\n\r") != std::string::npos)
    throw Error(fmt::format("a spec cannot name '{}', which holds a quote or a line end", name));
  return '"' + name + '"';
}

/// The name, and the slice that may follow it.
std::pair<std::string, std::string> split_slice(const std::string& item) {
  static const boost::regex kForm(R"((.+?)\s*(\[ *-?\d+ *: *-?\d+ *\])?)");
  boost::smatch parts;
  boost::regex_match(item, parts, kForm);
  return {parts[1], parts[2]};
}

class LeakSpec {
 public:
  LeakSpec(Context& context, const Model& model, const LeakQuestion& question)
      : context_(context), model_(model), question_(question), roles_(context.exprs, model) {
    for (const std::string& text : question.assumptions) {
      const Expression& assumption = assumptions_.emplace_back("--assume", text);
      const ExprId meaning = assumption.meaning(context, model);
      const std::vector<ExprId> leaves = context.exprs.leaves({&meaning, 1});
      const auto is_port = [&](ExprId leaf) {
        const Role role = roles_.at_steps[context.exprs[leaf].variable()];
        return context.exprs[leaf].op == Op::Input && (role == Role::Public || role == Role::Secret);
      };
      (std::all_of(leaves.begin(), leaves.end(), is_port) ? on_inputs_ : on_state_).push_back(&assumption);
    }
  }

  std::string write(LeakForm form) const {
    std::vector<std::string> premises = agreement(kPublicStart, kPublicInputs, Role::Public, "A, B");
    if (contains(roles_.at_steps, Role::Undefined))
      premises.push_back(fmt::format("G same({})[A, B]", kUndefinedValues));
    if (form == LeakForm::Determinism) append(premises, agreement(kSecretStart, kSecretInputs, Role::Secret, "A, B"));
    std::vector<std::string> lines;
    if (!premises.empty()) lines.push_back(fmt::format("{}", fmt::join(premises, " & ")));
    if (!question_.reset.empty()) lines.push_back(reset());
    if (!on_inputs_.empty()) lines.push_back(fmt::format("G ({})", assumed(on_inputs_, {"A", "B"})));
    const std::string premise = lines.empty() ? "" : fmt::format("{}\n  -> ", fmt::join(lines, "\n  & "));
    if (form != LeakForm::Generalized)
      return fmt::format("forall A. forall B.\n  {}{}\n", premise, conclusion("A", "B"));

    std::vector<std::string> duties = agreement(kSecretStart, kSecretInputs, Role::Secret, "A, C");
    append(duties, agreement(kPublicStart, kPublicInputs, Role::Public, "B, C"));
    duties.push_back(conclusion("B", "C"));
    return fmt::format(
        "-- The model's own choices can be observed, so this is generalized noninterference.\n"
        "forall A. forall B. exists C.\n  {}{}\n",
        premise, fmt::join(duties, "\n     & "));
  }

 private:
  std::vector<std::string> agreement(const char* start, const char* inputs, Role role, const char* traces) const {
    std::vector<std::string> parts;
    if (contains(roles_.at_start, role)) parts.push_back(fmt::format("same({})[{}]", start, traces));
    if (contains(roles_.at_steps, role)) parts.push_back(fmt::format("G same({})[{}]", inputs, traces));
    return parts;
  }

  static std::string assumed(const std::vector<const Expression*>& assumptions,
                             std::initializer_list<const char*> traces) {
    std::vector<std::string> parts;
    for (const Expression* assumption : assumptions) {
      for (const char* trace : traces) parts.push_back(assumption->on(trace));
    }
    return fmt::format("{}", fmt::join(parts, " & "));
  }

  std::string reset() const {
    const bool is_low = question_.reset.starts_with('!');
    const std::string name = protected_name(boost::trim_copy(question_.reset.substr(is_low ? 1 : 0)));
    const Expr signal = context_.exprs[Expression("--reset", name).meaning(context_, model_)];
    if (!is_variable(signal.op) || roles_.at_steps[signal.variable()] != Role::Public)
      throw Error(
          fmt::format("--reset needs a public input, and {} is none; --assume can speak of other signals", name));
    const std::string window = question_.reset_cycles == 1 ? "" : fmt::format("G [0,{}] ", question_.reset_cycles - 1);
    return fmt::format("{}{}{}[A]", window, is_low ? "!" : "", name);
  }

  /// What is no name of the model is read as an expression.
  std::string observed_form(const std::string& item) const {
    const auto [name, slice] = split_slice(item);
    const bool is_name = model_.names.contains(name) || model_.names.contains('"' + name + '"');
    return is_name ? protected_name(name) + slice : Expression("--observe", item).text();
  }

  std::string observation(const char* first, const char* second) const {
    std::vector<std::string> always;
    std::vector<std::string> parts;
    for (const std::string& text : question_.observed) {
      const Items items("--observe", text);
      std::vector<std::string> forms;
      for (const std::string& name : items.names) (items.condition ? forms : always).push_back(observed_form(name));
      if (!items.condition) continue;
      parts.push_back(fmt::format("({} | {} -> same({}, {})[{}, {}])", items.condition->on(first),
                                  items.condition->on(second), items.condition->text(), fmt::join(forms, ", "), first,
                                  second));
    }
    if (!always.empty())
      parts.insert(parts.begin(), fmt::format("same({})[{}, {}]", fmt::join(always, ", "), first, second));
    return parts.size() == 1 ? parts[0] : fmt::format("({})", fmt::join(parts, " & "));
  }

  /// An assumption about the state need hold only up to the step that shows a leak, as one in a design.
  std::string conclusion(const char* first, const char* second) const {
    const std::size_t unseen = question_.reset.empty() ? 0 : question_.reset_cycles;
    const std::string delay = unseen == 0 ? "" : unseen == 1 ? "X " : fmt::format("G [{0},{0}] ", unseen);
    if (on_state_.empty()) return fmt::format("{}G {}", delay, observation(first, second));
    const std::string of_third = *second == 'C' ? fmt::format("H ({}) & ", assumed(on_state_, {"C"})) : "";
    return fmt::format("{}G (H ({}) -> {}{})", delay, assumed(on_state_, {"A", "B"}), of_third,
                       observation(first, second));
  }

  Context& context_;
  const Model& model_;
  const LeakQuestion& question_;
  const Roles roles_;
  std::deque<Expression> assumptions_;
  std::vector<const Expression*> on_inputs_;
  std::vector<const Expression*> on_state_;
};

}  // namespace
}  // namespace spec

std::string secret_declarations(const LeakQuestion& question) {
  std::string text;
  for (const std::string& secrets : question.secrets) {
    const spec::Items items("--secret", secrets);
    for (const std::string& item : items.names) {
      const auto [name, slice] = spec::split_slice(item);
      text += fmt::format("secret {}{}{};\n", spec::protected_name(name), slice,
                          items.condition ? " if " + items.condition->text() : "");
    }
  }
  return text;
}

bool makes_choices(const Context& context, const Model& model) {
  const spec::Roles roles(context.exprs, model);
  return contains(roles.at_start, spec::Role::Choice) || contains(roles.at_steps, spec::Role::Choice);
}

std::string leak_spec(Context& context, const Model& model, const LeakQuestion& question, LeakForm form) {
  return secret_declarations(question) + spec::LeakSpec(context, model, question).write(form);
}

}  // namespace hypersafe
