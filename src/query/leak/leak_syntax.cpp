#include "query/leak/leak_syntax.hpp"

#include <fmt/core.h>

#include <boost/algorithm/string/trim.hpp>

#include "base/collections.hpp"
#include "model/actions.hpp"
#include "query/leak/groups.hpp"
#include "spec/trace_names.hpp"

namespace hypersafe::query {
namespace {

using smv::Kind;

/// Whether the spec language reads the word as a name, and not as an operator or a constant.
bool is_read_as_name(const std::string& word) {
  try {
    const SourceFile probe("", word);
    const auto [tree, root] = smv::parse_expression(probe);
    return tree[root].kind == Kind::Name;
  } catch (const Error&) {
    return false;
  }
}

std::string protected_name(const std::string& name) {
  const bool is_quoted = name.size() > 2 && name.starts_with('"') && name.find_first_of("\"\n", 1) == name.size() - 1;
  const bool is_plain = name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == std::string::npos &&
                        name.find_first_of("0123456789_") != 0;
  if (is_quoted || (is_plain && is_read_as_name(name))) return name;
  if (name.find_first_of("\"\n\r") != std::string::npos)
    throw Error(fmt::format("a spec cannot name '{}', which holds a quote or a line end", name));
  return '"' + name + '"';
}

/// Splits `key[7:4]` into the name and the slice. The slice is empty if there is none.
std::pair<std::string, std::string> split_slice(const std::string& item) {
  const std::size_t open = item.rfind('[');
  const bool has_slice = open != std::string::npos && open != 0 && item.find(':', open) != std::string::npos &&
                         item.ends_with(']') && item.find_first_not_of("0123456789-: ", open + 1) == item.size() - 1;
  if (!has_slice) return {item, ""};
  return {boost::trim_copy(item.substr(0, open)), item.substr(open)};
}

/// The place of the word `if` that starts a condition, or the end of the text.
std::size_t start_of_condition(const std::string& text) {
  const auto is_blank = [&](std::size_t at) { return std::isspace(static_cast<unsigned char>(text[at])) != 0; };
  for (std::size_t at = text.find("if", 1); at != std::string::npos; at = text.find("if", at + 1)) {
    if (is_blank(at - 1) && (is_blank(at + 2) || text[at + 2] == '(' || text[at + 2] == '!')) return at;
  }
  return text.size();
}

Clause conjunction(std::vector<Clause> parts, const char* between = " & ") {
  return Clause::infix(Kind::And, between, std::move(parts));
}

Clause implication(Clause premise, Clause conclusion, const char* between = " -> ") {
  return Clause::infix(Kind::Implies, between, {std::move(premise), std::move(conclusion)});
}

Clause is_possible(const char* trace) { return Clause::negation(Clause::name(kRefused).on(trace)); }

}  // namespace

LeakSyntax::LeakSyntax(Context& context, const LeakQuestion& question) : context_(context), question_(question) {
  if (question.secrets.empty() || question.observed.empty())
    throw Error("a leak question needs a secret, and something to observe");
  if (question.reset_cycles < 1 || question.reset_cycles > kMostResetCycles)
    throw Error(fmt::format("a reset takes from 1 to {} cycles", kMostResetCycles));
  for (const std::string& text : question.secrets) {
    const Items items = items_of("--secret", text);
    for (const std::string& item : items.names) {
      const auto [name, slice] = split_slice(item);
      const std::string target = protected_name(name) + slice;
      spec_.secrets.push_back({parse("--secret", target), items.condition});
      declarations_ += fmt::format("secret {}{};\n", target,
                                   items.condition != smv::kNoNode ? " if " + quote(items.condition).before : "");
    }
  }
}

smv::NodeId LeakSyntax::parse(const char* option, const std::string& text) {
  auto [tree, root] = smv::parse_expression(context_.keep({option, text}));
  return root + smv::graft(spec_.tree, std::move(tree));
}

LeakSyntax::Items LeakSyntax::items_of(const char* option, const std::string& text) {
  Items items{{""}};
  const std::size_t end = start_of_condition(text);
  if (end != text.size()) items.condition = parse(option, boost::trim_copy(text.substr(end + 2)));
  int depth = 0;
  for (const char c : text.substr(0, end)) {
    depth += c == '(' || c == '[' || c == '{' ? 1 : c == ')' || c == ']' || c == '}' ? -1 : 0;
    c == ',' && depth == 0 ? items.names.push_back("") : items.names.back().push_back(c);
  }
  for (std::string& name : items.names) boost::trim(name);
  std::erase(items.names, "");
  if (items.names.empty()) throw Error(fmt::format("{} needs a name", option));
  return items;
}

void LeakSyntax::read_for(const Model& model, const Roles& roles) {
  const auto meaning_of = [&](smv::NodeId id) { return spec::condition_on(context_, model, spec_.tree, id); };
  const auto role_of = [&](ExprId leaf) { return roles.at_steps[context_.exprs[leaf].variable()].role; };
  for (const std::string& text : question_.assumptions) {
    const smv::NodeId assumption = parse("--assume", text);
    const ExprId meaning = meaning_of(assumption);
    const std::vector<ExprId> leaves = context_.exprs.leaves({&meaning, 1});
    const auto is_port = [&](ExprId leaf) {
      return context_.exprs[leaf].op == Op::Input && (role_of(leaf) == Role::Public || role_of(leaf) == Role::Secret);
    };
    (std::all_of(leaves.begin(), leaves.end(), is_port) ? input_assumptions_ : state_assumptions_)
        .push_back(assumption);
  }
  if (!question_.reset.empty()) {
    const std::string name =
        protected_name(boost::trim_copy(question_.reset.substr(question_.reset[0] == '!' ? 1 : 0)));
    reset_ = parse("--reset", name);
    if (const ExprId signal = meaning_of(reset_);
        !is_variable(context_.exprs[signal].op) || role_of(signal) != Role::Public)
      throw Error(
          fmt::format("--reset needs a public input, and {} is none; --assume can speak of other signals", name));
  }
  // All that is observed without a condition comes first, in one list.
  observations_.emplace_back();
  for (const std::string& text : question_.observed) {
    const Items items = items_of("--observe", text);
    if (items.condition != smv::kNoNode) observations_.push_back({{items.condition}, items.condition});
    for (const std::string& item : items.names) {
      const auto [name, slice] = split_slice(item);
      // What is no name of the model is read as an expression.
      const bool is_name = model.names.contains(name) || model.names.contains('"' + name + '"');
      (items.condition != smv::kNoNode ? observations_.back() : observations_.front())
          .values.push_back(parse("--observe", is_name ? protected_name(name) + slice : item));
    }
  }
  if (model.names.contains(kRefused)) observe_refusals(model);
  std::erase_if(observations_, [](const Observation& observation) { return observation.values.empty(); });
}

void LeakSyntax::observe_refusals(const Model& model) {
  has_refusals_ = true;
  const std::vector<bool> is_of_action = action_inputs(model);
  const auto reads_action = [&](smv::NodeId value) {
    const std::vector<ExprId> leaves = spec::leaves_compared_in(context_, model, spec_.tree, value);
    return std::any_of(leaves.begin(), leaves.end(),
                       [&](ExprId leaf) { return is_of_action[context_.exprs[leaf].variable()]; });
  };
  Observation of_actions;
  std::vector<smv::NodeId>& plain = observations_.front().values;
  std::copy_if(plain.begin(), plain.end(), std::back_inserter(of_actions.values), reads_action);
  std::erase_if(plain, [&](smv::NodeId value) { return contains(of_actions.values, value); });
  observations_.push_back(std::move(of_actions));
  for (Observation& own : observations_)
    own.needs_action = std::any_of(own.values.begin(), own.values.end(), reads_action);
}

// A proof must also hold with the values in doubt taken for public, so those need their place in the formula.
std::vector<Clause> LeakSyntax::agreement(Role role, const char* first, const char* second) const {
  const bool is_public = role == Role::Public;
  const auto has_members = [&](const std::vector<Casting>& castings) {
    return std::any_of(castings.begin(), castings.end(), [&](const Casting& casting) {
      return casting.role == role || (is_public && casting.is_in_doubt && *second == 'C');
    });
  };
  const auto same = [&](const char* group) { return Clause::same({Clause::name(group)}, first, second); };
  std::vector<Clause> parts;
  if (has_members(roles_->at_start)) parts.push_back(same(is_public ? kPublicStart : kSecretStart));
  if (has_members(roles_->at_steps))
    parts.push_back(Clause::temporal("G", same(is_public              ? kPublicInputs
                                               : role == Role::Secret ? kSecretInputs
                                                                      : kUndefinedValues)));
  return parts;
}

Clause LeakSyntax::assumed(std::span<const smv::NodeId> assumptions, std::initializer_list<const char*> traces) const {
  std::vector<Clause> parts;
  for (const smv::NodeId assumption : assumptions) {
    for (const char* trace : traces) parts.push_back(quote(assumption).on(trace));
  }
  return conjunction(std::move(parts)).bracketed();
}

/// There is one clause for each line of the text.
std::vector<Clause> LeakSyntax::premises(LeakForm form) const {
  std::vector<Clause> equalities = agreement(Role::Public, "A", "B");
  append(equalities, agreement(Role::Undefined, "A", "B"));
  if (form == LeakForm::Determinism) append(equalities, agreement(Role::Secret, "A", "B"));
  std::vector<Clause> lines;
  if (!equalities.empty()) lines.push_back(conjunction(std::move(equalities)));
  if (reset_ != smv::kNoNode) {
    Clause is_active = quote(reset_).on("A");
    if (question_.reset[0] == '!') is_active = Clause::negation(std::move(is_active));
    if (has_refusals_) is_active = conjunction({std::move(is_active), is_possible("A"), is_possible("B")}).bracketed();
    const std::size_t last = question_.reset_cycles - 1;
    lines.push_back(last == 0 ? std::move(is_active) : Clause::always_within(0, last, std::move(is_active)));
  }
  if (!input_assumptions_.empty()) lines.push_back(Clause::temporal("G", assumed(input_assumptions_, {"A", "B"})));
  return lines;
}

Clause LeakSyntax::observation(const char* first, const char* second) const {
  std::vector<Clause> parts;
  for (const auto& [values, condition, needs_action] : observations_) {
    std::vector<Clause> quoted;
    quoted.reserve(values.size());
    for (const smv::NodeId value : values) quoted.push_back(quote(value));
    parts.push_back(Clause::same(std::move(quoted), first, second));
    if (condition != smv::kNoNode) {
      Clause is_seen = Clause::infix(Kind::Or, " | ", {quote(condition).on(first), quote(condition).on(second)});
      parts.back() = implication(std::move(is_seen), std::move(parts.back())).bracketed();
    }
    if (needs_action) parts.back() = implication(is_possible(first), std::move(parts.back())).bracketed();
  }
  if (has_refusals_) parts.insert(parts.begin(), Clause::same({Clause::name(kRefused)}, first, second));
  return parts.size() == 1 ? std::move(parts[0]) : conjunction(std::move(parts)).bracketed();
}

/// An assumption about the state need hold only up to the step that shows a leak, as one in a design.
Clause LeakSyntax::conclusion(const char* first, const char* second) const {
  Clause each_step = observation(first, second);
  if (!state_assumptions_.empty()) {
    if (*second == 'C')
      each_step = conjunction({Clause::temporal("H", assumed(state_assumptions_, {"C"})), std::move(each_step)});
    each_step =
        implication(Clause::temporal("H", assumed(state_assumptions_, {"A", "B"})), std::move(each_step)).bracketed();
  }
  Clause always = Clause::temporal("G", std::move(each_step));
  if (reset_ == smv::kNoNode) return always;
  const std::size_t unseen = question_.reset_cycles;
  return unseen == 1 ? Clause::temporal("X", std::move(always))
                     : Clause::always_within(unseen, unseen, std::move(always));
}

smv::PropertySyntax LeakSyntax::add_formula(LeakForm form, const Roles& roles) {
  roles_ = &roles;
  const bool is_generalized = form == LeakForm::Generalized;
  std::vector<Clause> duties;
  if (is_generalized) {
    duties = agreement(Role::Secret, "A", "C");
    append(duties, agreement(Role::Public, "B", "C"));
  }
  duties.push_back(is_generalized ? conclusion("B", "C") : conclusion("A", "B"));
  Clause body = conjunction(std::move(duties), "\n     & ");
  if (std::vector<Clause> lines = premises(form); !lines.empty())
    body = implication(conjunction(std::move(lines), "\n  & "), std::move(body), "\n  -> ");

  smv::Tree& tree = spec_.tree;
  const std::size_t first_node = tree.size();
  std::string text = declarations_;
  if (is_generalized) text += "-- The model's own choices can be observed, so this is generalized noninterference.\n";
  smv::PropertySyntax property{.span = {.begin = static_cast<std::uint32_t>(text.size())}};
  for (const std::string_view trace : {"A", "B", "C"}) {
    if (trace == "C" && !is_generalized) break;
    text += trace == "A" ? "forall " : trace == "B" ? " forall " : " exists ";
    property.quantifiers.push_back({trace != "C", write_clause(Clause::name(trace), tree, text)});
    text += '.';
  }
  text += "\n  ";
  property.body = write_clause(body, tree, text);
  property.span.end = static_cast<std::uint32_t>(text.size());
  property.span.file = &context_.keep({"--secret", text + '\n'});
  for (std::size_t id = first_node; id < tree.size(); ++id) tree[id].span.file = property.span.file;
  property.name = static_cast<smv::NodeId>(tree.size());
  tree.push_back({.text = "noninterference"});
  return property;
}

}  // namespace hypersafe::query
