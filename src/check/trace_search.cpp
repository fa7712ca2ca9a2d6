#include "check/trace_search.hpp"

#include "problem/continuation.hpp"
#include "problem/side_trace.hpp"
#include "witness/replay.hpp"

namespace hypersafe::check {
namespace {

using engines::Found;

Task without_continuation(Task task) {
  task.ends_with_prefix = true;
  return task;
}

/// Gives a model with the same variables, in which only the frozen ones are assigned.
Model inputs_of(const Model& model, const Task& task, const ModelFacts& facts) {
  Model inputs{model.name, model.variables};
  for (const Assignment& assignment : model.next.assignments) {
    if (model.variables[assignment.target].kind == Variable::Kind::Frozen)
      inputs.next.assignments.push_back(assignment);
  }
  if (facts.constrains_only_inputs && !task.drops_assumptions(model)) inputs.next.constraints = model.next.constraints;
  return inputs;
}

/// Gives the conjunction of the premises. All other atoms become TRUE, so that nothing reads their variables.
Formula premises_of(Formula body, const spec::Goal& goal) {
  std::vector<bool> is_needed(body.nodes.size());
  std::vector<std::uint32_t> premises;
  for (const spec::Signed& part : goal.premise_parts) {
    is_needed[part.node] = true;
    premises.push_back(part.positive ? part.node : body.add({Connective::Not, {part.node}}));
  }
  for (std::size_t id = is_needed.size(); id-- > 0;) {
    Formula::Node& node = body.nodes[id];
    for (const std::uint32_t operand : node.operands) is_needed[operand] = is_needed[operand] || is_needed[id];
    if (!is_needed[id]) node = {Connective::Atom, {}, kTrue};
  }
  body.add({Connective::And, std::move(premises)});
  return body;
}

}  // namespace

bool TraceSearch::continues_by_inputs(const Task& task) {
  if (task.question != Task::Question::Traces || !task.wants_witness || session_.options.general_method) return false;
  for (const auto& [known, is_split] : routes_) {
    if (known == task) return is_split;
  }
  Exprs& exprs = session_.context.exprs;
  spec::NormalForm form(exprs, task.property().body);
  const spec::Goal goal = goal_of(form, task);
  bool is_split = false;
  if (goal.has_premises() && !goal.premises_are_invariants && !spec_may_fault(exprs, task.property().body)) {
    const Facts facts(exprs, *task.problem, session_.facts);
    is_split = inputs_decide_continuation(exprs, task, facts, goal);
  }
  return routes_.emplace_back(task, is_split).second;
}

std::optional<Answer> TraceSearch::ask(const Task& task, const Terms& terms) {
  if (!continues_by_inputs(task)) return portfolio_.ask(task, terms);
  std::optional<Answer> answer = portfolio_.ask(without_continuation(task), terms);
  const Found* const found = answer ? answer->as<Found>() : nullptr;
  if (found == nullptr) return answer;
  const std::optional<Answer> continued = continue_inputs(task, found->witness.value(), terms);
  if (!continued) return {};
  if (const Found* const whole = continued->as<Found>()) {
    answer->outcome = Found{whole->witness, found->is_shortest};
    return answer;
  }
  if (const auto* const gave_up = continued->as<engines::GaveUp>(); gave_up != nullptr && cause_of(gave_up->reason)) {
    answer->open_prefix = found->witness;
    answer->open_prefix.value().repeats_inputs = false;
    answer->outcome = *gave_up;
    return answer;
  }
  // This prefix cannot go on, but another may.
  Task whole = task;
  whole.checkpoint.clear();
  return portfolio_.ask(whole, terms);
}

bool TraceSearch::may_improve(const Task& task) {
  return portfolio_.may_improve(continues_by_inputs(task) ? without_continuation(task) : task);
}

std::optional<Answer> TraceSearch::continue_inputs(const Task& task, Witness prefix, Terms terms) {
  prefix.repeats_inputs = true;
  if (witness::settles_formula(session_.context, *task.problem, prefix)) return Answer{{Found{std::move(prefix)}}};
  prefix.repeats_inputs = false;
  terms.engines = EngineChoice::All;
  terms.is_in_plan_order = false;
  std::optional<Answer> answer = portfolio_.ask(witness_task(problem_of_inputs(task, prefix), Stuttering::None), terms);
  const Found* const found = answer ? answer->as<Found>() : nullptr;
  if (found == nullptr) return answer;

  // The count of steps stands still only past the prefix, so the loop lies there.
  const Witness& lasso = found->witness.value();
  const std::size_t length = prefix.length();
  Witness::InputTail& tail = prefix.input_tail.emplace(Witness::InputTail{.loop = lasso.loop.value() - length});
  for (std::size_t trace = 0; trace < prefix.traces.size(); ++trace)
    tail.traces.emplace_back(lasso.traces[trace].begin() + static_cast<std::ptrdiff_t>(length),
                             lasso.traces[trace].end() - 1);
  if (!witness::settles_formula(session_.context, *task.problem, prefix))
    throw std::logic_error("the inputs that follow a prefix do not keep its premises");
  return Answer{{Found{std::move(prefix)}}};
}

const Problem& TraceSearch::problem_of_inputs(const Task& task, const Witness& prefix) {
  const Problem*& known = input_problems_[{task.problem, prefix.traces}];
  if (known != nullptr) return *known;
  Exprs& exprs = session_.context.exprs;
  spec::NormalForm form(exprs, task.property().body);
  Problem problem{
      {.quantifiers = task.property().quantifiers, .body = premises_of(task.property().body, goal_of(form, task))}};
  for (Quantifier& quantifier : problem.property.quantifiers) quantifier.universal = false;
  for (const Model* model : task.problem->models) {
    problem.own_models.push_back(std::make_shared<Model>(inputs_of(*model, task, *session_.facts.of(exprs, *model))));
    problem.models.push_back(problem.own_models.back().get());
  }
  const auto length = static_cast<Value>(prefix.length());
  const SideTrace side(exprs, problem, length, length);
  ExprId follows_prefix = kTrue;
  for (const ExprId leaf : exprs.leaves(problem.property.body.atoms())) {
    const std::size_t trace = exprs[leaf].trace();
    follows_prefix = exprs.both(follows_prefix, side.follows(trace, exprs[leaf].variable(), prefix.traces[trace]));
  }
  known = &portfolio_.keep(side.under(exprs.either(follows_prefix, exprs.equal(side.step(), exprs.constant(length)))));
  return *known;
}

}  // namespace hypersafe::check
