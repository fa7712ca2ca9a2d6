#include "check/left_out.hpp"

#include <fmt/core.h>

#include "model/actions.hpp"
#include "problem/equalities.hpp"
#include "transform/rewritten.hpp"

namespace hypersafe::check {
namespace {

/// The premises make these two traces agree on an action, and on all inputs that are not hidden.
struct Pair {
  unsigned earlier = 0;
  unsigned later = 0;
  std::vector<bool> is_hidden;
};

std::optional<Pair> pair_in(Exprs& exprs, const Problem& problem, ExprId invariant) {
  std::vector<Equality> equalities;
  for (const ExprId conjunct : exprs.conjuncts(invariant)) append(equalities, equalities_in(exprs, conjunct));
  const auto is_on_action = [&](const Equality& own) {
    const Model& model = *problem.models[own.later];
    const auto is_it = [&](const Action& action) { return action.taken == own.variable; };
    return problem.models[own.earlier] == &model && !model.names.contains(kRefused) &&
           std::any_of(model.actions.begin(), model.actions.end(), is_it);
  };
  const auto first = std::find_if(equalities.begin(), equalities.end(), is_on_action);
  if (first == equalities.end()) return {};
  Pair pair{first->earlier, first->later, std::vector(problem.models[first->later]->variables.size(), true)};
  for (const auto& [variable, earlier, later] : equalities) {
    if (earlier == pair.earlier && later == pair.later) pair.is_hidden[variable] = false;
  }
  return pair;
}

bool is_shared(const Exprs& exprs, const Sharing& sharing, const Pair& pair, ExprId value) {
  const std::vector<ExprId> leaves = exprs.leaves({&value, 1});
  return std::all_of(leaves.begin(), leaves.end(), [&](ExprId leaf) {
    const auto source = sharing.variables[pair.later].find(exprs[leaf].variable());
    return source != sharing.variables[pair.later].end() && source->second == pair.earlier;
  });
}

/// Its counterexamples keep the premises, and end in the first step that is refused, in one run of the pair only.
Problem refusal_problem(Exprs& exprs, const Problem& source, std::span<const spec::Signed> premises, const Pair& pair,
                        const std::shared_ptr<const Model>& relaxed) {
  Problem problem{source.property, source.models, {relaxed}};
  problem.models[pair.earlier] = problem.models[pair.later] = relaxed.get();
  Formula& body = problem.property.body;
  const Span span = problem.property.span;
  const auto add = [&](Connective connective, std::vector<std::uint32_t> operands) {
    return body.add({connective, std::move(operands), kNoExpr, {}, span});
  };
  std::vector<std::uint32_t> kept;
  for (const spec::Signed& premise : premises)
    kept.push_back(premise.positive ? premise.node : add(Connective::Not, {premise.node}));
  const ExprId first = exprs.on_trace(relaxed->names.at(kRefused).term.value, pair.earlier);
  const ExprId second = exprs.on_trace(first, pair.later);
  const std::uint32_t is_refused = body.add({Connective::Atom, {}, exprs.either(first, second), {}, span});
  const std::uint32_t is_alike = body.add({Connective::Atom, {}, exprs.equal(first, second), {}, span});
  const std::uint32_t conclusion = add(Connective::Release, {is_refused, is_alike});
  add(Connective::Implies, {add(Connective::And, std::move(kept)), conclusion});
  return problem;
}

}  // namespace

std::optional<std::string> note_on_pairs_left_out(Session& session, Portfolio& portfolio, const Task& search,
                                                  const Terms& terms) {
  Exprs& exprs = session.context.exprs;
  const Problem& source = *search.problem;
  const auto has_actions = [](const Model* model) { return !model->actions.empty(); };
  if (std::none_of(source.models.begin(), source.models.end(), has_actions) || !source.property.has_product() ||
      !source.property.quantifiers[0].universal)
    return {};
  spec::NormalForm form(exprs, source.property.body);
  const std::vector<spec::Signed> premises = spec::assumptions_of(form);
  const std::optional<Pair> pair =
      premises.empty() ? std::nullopt : pair_in(exprs, source, spec::goal_of(form, premises).invariant);
  if (!pair) return {};

  constexpr const char* kUndetermined =
      "Whether the premises leave out pairs of runs in which only one can take an action was not determined.";
  const auto relaxed = std::make_shared<Model>(*source.models[pair->later]);
  remove_action_rules(exprs, *relaxed);
  try {
    add_action_rules_with_refusals(exprs, *relaxed, pair->is_hidden);
  } catch (const Error&) {
    return kUndetermined;
  }
  const Sharing sharing = transform::sharing_of(exprs, search, Facts(exprs, source, session.facts));
  if (is_shared(exprs, sharing, *pair, relaxed->names.at(kRefused).term.value)) return {};

  Task task = witness_task(portfolio.keep(refusal_problem(exprs, source, premises, *pair, relaxed)), Stuttering::None);
  task.ends_with_prefix = true;
  const Answer answer = portfolio.solve(task, terms);
  if (answer.as<engines::Proved>() != nullptr) return {};
  if (answer.as<engines::Found>() == nullptr) return kUndetermined;
  const Witness& witness = answer.as<engines::Found>()->witness.value();
  Evaluator evaluator(session.context);
  for (std::size_t step = 0; step + 1 < witness.traces[0].size(); ++step) {
    for (const auto& [blocked, able] : {std::pair(pair->earlier, pair->later), std::pair(pair->later, pair->earlier)}) {
      evaluator.look_at(witness.traces[blocked][step], witness.traces[blocked][step]);
      if (!evaluator(relaxed->names.at(kRefused).term.value).is(true)) continue;
      const std::vector<Quantifier>& traces = source.property.quantifiers;
      return fmt::format(
          "Warning: the premises leave out pairs of runs in which only one can take an action. At step {} of such a "
          "pair, {} can take {}, and {} cannot follow.",
          step, traces[able].trace, action_text(evaluator, *relaxed, witness.traces[able][step]),
          traces[blocked].trace);
    }
  }
  return kUndetermined;
}

}  // namespace hypersafe::check
