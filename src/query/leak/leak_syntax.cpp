#include "query/leak/leak_syntax.hpp"

#include <fmt/core.h>

#include "base/collections.hpp"
#include "model/actions.hpp"
#include "query/leak/groups.hpp"
#include "spec/trace_names.hpp"

namespace hypersafe::query {
namespace {

using smv::Kind;

Clause conjunction(std::vector<Clause> parts, const char* between = " & ") {
  return Clause::infix(Kind::And, between, std::move(parts));
}

Clause implication(Clause premise, Clause conclusion, const char* between = " -> ") {
  return Clause::infix(Kind::Implies, between, {std::move(premise), std::move(conclusion)});
}

Clause is_possible(const char* trace) { return Clause::negation(Clause::name(kRefused).on(trace)); }

}  // namespace

LeakSyntax::LeakSyntax(Context& context, const LeakQuestion& question) : context_(context), question_(question) {
  if (question.secrets.empty()) throw Error("a leak question needs a secret");
  for (const std::string& text : question.secrets) declare(text, false);
  for (const std::string& text : question.declassified) declare(text, true);
}

void LeakSyntax::declare(const std::string& text, bool is_declassified) {
  const char* const option = is_declassified ? "--declassify" : "--secret";
  const ItemList list(option, text);
  const smv::NodeId condition = list.condition ? parse(option, *list.condition) : smv::kNoNode;
  for (const std::string& item : list.items) {
    const std::string target = protected_signal(item);
    spec_.secrets.push_back({parse(option, target), condition, is_declassified});
    declarations_ += fmt::format("{} {}{};\n", is_declassified ? "declassify" : "secret", target,
                                 list.condition ? " if " + quote(condition).before : "");
  }
}

smv::NodeId LeakSyntax::parse(const char* option, const std::string& text) {
  auto [tree, root] = smv::parse_expression(context_.keep({option, text}));
  return root + smv::graft(spec_.tree, std::move(tree));
}

void LeakSyntax::read_for(const Model& model, const Roles& roles) {
  roles_ = &roles;
  read_resets(model);
  read_assumptions(model);
  // All that has no condition comes first, in one list.
  observations_.emplace_back();
  for (const ItemList& list : observed_lists(context_.exprs, model, question_))
    add_comparisons("--observe", list, model, observations_);
  if (model.names.contains(kRefused)) observe_refusals(model);
  contract_.emplace_back();
  for (const std::string& text : question_.assumed_same)
    add_comparisons("--assume-same", {"--assume-same", text}, model, contract_);
  for (std::vector<Observation>* all : {&observations_, &contract_})
    std::erase_if(*all, [](const Observation& observation) { return observation.values.empty(); });
}

void LeakSyntax::add_comparisons(const char* option, const ItemList& list, const Model& model,
                                 std::vector<Observation>& all) {
  if (list.condition) {
    const smv::NodeId condition = parse(option, *list.condition);
    all.push_back({{condition}, condition});
  }
  for (const std::string& item : list.items) {
    for (const std::string& value : values_named(context_.exprs, model, item))
      (list.condition ? all.back() : all.front()).values.push_back(parse(option, text_in_spec(model, value)));
  }
}

Role LeakSyntax::role_of(ExprId leaf) const { return roles_->at_steps[context_.exprs[leaf].variable()].role; }

void LeakSyntax::read_resets(const Model& model) {
  const std::vector<ResetInput> inputs = resets_in(question_.reset, question_.reset_cycles);
  if (inputs.empty()) return;
  const auto is_public_input = [&](ExprId signal) {
    return is_variable(context_.exprs[signal].op) && role_of(signal) == Role::Public;
  };
  const auto level_of = [&](const std::string& name, bool is_high) {
    const smv::NodeId node = parse("--reset", protected_name(name));
    return Level{node, spec::condition_on(context_, model, spec_.tree, node), is_high};
  };
  for (const auto& [name, is_active_high] : inputs) {
    const Level& reset = resets_.emplace_back(level_of(name, is_active_high));
    if (!is_public_input(reset.signal))
      throw Error(fmt::format("--reset needs a public input, and {} is none; --assume can speak of other signals",
                              quote(reset.node).before));
  }
  for (const auto& [input, is_rising] : model.clock_edges) {
    if (!model.names.contains(input) || !is_public_input(model.names.at(input).term.value)) continue;
    clock_edges_.push_back(level_of(input, is_rising));
  }
  for (const Level& reset : resets_) pass_over_clock(reset.signal);
}

void LeakSyntax::pass_over_clock(ExprId signal) {
  std::erase_if(clock_edges_, [&](const Level& edge) { return edge.signal == signal; });
}

void LeakSyntax::read_assumptions(const Model& model) {
  Exprs& exprs = context_.exprs;
  const auto is_port = [&](ExprId leaf) {
    return exprs[leaf].op == Op::Input && (role_of(leaf) == Role::Public || role_of(leaf) == Role::Secret) &&
           !contains(model.given, exprs[leaf].variable());
  };
  for (const std::string& text : question_.assumptions) {
    const smv::NodeId assumption = parse("--assume", text);
    const std::vector<ExprId> leaves = exprs.leaves(spec::formula_on(context_, model, spec_.tree, assumption).atoms());
    (std::all_of(leaves.begin(), leaves.end(), is_port) ? input_assumptions_ : state_assumptions_)
        .push_back(assumption);
    if (clock_edges_.empty() || spec_.tree[assumption].has_temporal) continue;
    // The reset does not wait for a clock that is tied to one level.
    for (const ExprId part : exprs.conjuncts(spec::condition_on(context_, model, spec_.tree, assumption))) {
      if (const std::vector<ExprId> own = exprs.leaves({&part, 1}); own.size() == 1) pass_over_clock(own[0]);
    }
  }
}

void LeakSyntax::observe_refusals(const Model& model) {
  has_refusals_ = true;
  const std::vector<bool> is_of_action = action_inputs(model);
  const auto reads_action = [&](smv::NodeId value) {
    const ExprId agreement = spec::agreement_on(context_, model, spec_.tree, value);
    const std::vector<ExprId> leaves = context_.exprs.leaves({&agreement, 1});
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
  observations_.insert(observations_.begin(), {{parse("--observe", kRefused)}});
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
  if (!resets_.empty()) {
    Clause is_active = resets_are_active();
    if (has_refusals_) is_active = conjunction({std::move(is_active), is_possible("A"), is_possible("B")}).bracketed();
    const std::size_t last = clock_edges_.empty() ? question_.reset_cycles - 1 : 0;
    lines.push_back(last == 0 ? std::move(is_active) : Clause::always_within(0, last, std::move(is_active)));
  }
  if (!input_assumptions_.empty()) lines.push_back(Clause::temporal("G", assumed(input_assumptions_, {"A", "B"})));
  return lines;
}

Clause LeakSyntax::observation(std::span<const Observation> all, const char* first, const char* second) const {
  std::vector<Clause> parts;
  for (const auto& [values, condition, needs_action] : all) {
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
  return parts.size() == 1 ? std::move(parts[0]) : conjunction(std::move(parts)).bracketed();
}

Clause LeakSyntax::has_level(const Level& level) const {
  Clause is_high = quote(level.node).on("A");
  return level.is_high ? is_high : Clause::negation(std::move(is_high));
}

Clause LeakSyntax::resets_are_active() const {
  std::vector<Clause> parts;
  parts.reserve(resets_.size());
  for (const Level& reset : resets_) parts.push_back(has_level(reset));
  return parts.size() == 1 ? std::move(parts[0]) : conjunction(std::move(parts)).bracketed();
}

/// A register shows what an edge has stored in the first step with the clock's new level.
Clause LeakSyntax::clocks_have_had_edges() const {
  std::vector<Clause> parts;
  for (const Level& level : clock_edges_) {
    const Clause was_otherwise = Clause::temporal("Y", has_level({level.node, level.signal, !level.is_high}));
    std::optional<Clause> earlier;
    for (std::size_t edges = 0; edges < question_.reset_cycles; ++edges) {
      std::vector<Clause> edge{has_level(level), was_otherwise};
      if (earlier) edge.push_back(Clause::temporal("Y", std::move(*earlier)));
      earlier = Clause::temporal("O", conjunction(std::move(edge)).bracketed());
    }
    parts.push_back(std::move(earlier.value()));
  }
  return conjunction(std::move(parts));
}

/// What reads the state need hold only up to the step that shows a leak, as an assumption in a design.
Clause LeakSyntax::conclusion(const char* first, const char* second) const {
  Clause each_step = observation(observations_, first, second);
  std::vector<Clause> so_far;
  if (!clock_edges_.empty()) {
    so_far.push_back(clocks_have_had_edges());
    so_far.push_back(
        Clause::temporal("H", Clause::infix(Kind::Or, " | ", {resets_are_active(), so_far.back()}).bracketed()));
  }
  if (!state_assumptions_.empty()) {
    if (*second == 'C')
      each_step = conjunction({Clause::temporal("H", assumed(state_assumptions_, {"C"})), std::move(each_step)});
    so_far.push_back(Clause::temporal("H", assumed(state_assumptions_, {"A", "B"})));
  }
  if (!contract_.empty()) so_far.push_back(Clause::temporal("H", observation(contract_, "A", "B")));
  if (!question_.declassified.empty()) so_far.push_back(Clause::temporal("H", Clause::name(kUnaltered).on(first)));
  if (!so_far.empty()) each_step = implication(conjunction(std::move(so_far)), std::move(each_step)).bracketed();
  Clause always = Clause::temporal("G", std::move(each_step));
  if (resets_.empty() || !clock_edges_.empty()) return always;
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
