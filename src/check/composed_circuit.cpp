#include "check/composed_circuit.hpp"

#include <set>

#include "problem/continuation.hpp"
#include "symbolic/model_circuit.hpp"
#include "transform/rewritten.hpp"

namespace hypersafe::check {

using symbolic::Aim;

// A fault counts wherever it is reachable, whatever the premises, so each kind has copies of its own.
gates::Aig composed_circuit(Context& context, const Problem& problem, const PartVisitor& visit) {
  if (problem.property.alternates())
    throw Error(problem.property.span, "a formula with both forall and exists has no self-composition");
  Exprs& exprs = context.exprs;
  const Facts facts(exprs, problem.models);
  Workers workers(1);
  const Budget budget;
  const engines::Settings settings;
  engines::Workspace workspace{context, workers, budget, settings};
  symbolic::Netlist netlist(exprs);
  ExprId bad = kFalse;
  const auto add = [&](const transform::Rewritten& cone, Aim::Kind kind) {
    const auto shared = transform::share_between_copies(cone.task(), cone.facts(), workspace);
    const symbolic::Composition composition(exprs, shared ? shared->task() : cone.task(), cone.facts(), {kind}, {});
    if (visit) visit(composition, netlist.latches());
    bad = exprs.either(bad, symbolic::ModelCircuit(netlist, composition.model(), composition.target()).bad());
  };

  const Task task = witness_task(problem, Stuttering::None);
  const std::unique_ptr<transform::Rewritten> cone = transform::keep_cone(task, facts, workspace);
  spec::NormalForm form(exprs, cone->task().property().body);
  const spec::Goal goal = goal_of(form, task);
  add(*cone, task.needs_lasso(goal)                                     ? Aim::Lasso
             : prefix_goes_on(exprs, cone->task(), cone->facts(), goal) ? Aim::Prefix
                                                                        : Aim::ContinuedPrefix);
  if (spec_may_fault(exprs, problem.property.body)) add(*cone, Aim::SpecFault);
  std::set<const Model*> seen;
  for (const Model* model : problem.models) {
    if (!seen.insert(model).second || !facts.total(*model).may_fault) continue;
    Problem alone = any_trace_of(*model, Property::Kind::Invariant);
    alone.property.quantifiers[0].trace = "$fault" + std::to_string(seen.size());
    const Task of_model{.problem = &alone};
    add(*transform::keep_cone(of_model, facts, workspace), Aim::ModelFault);
  }
  gates::Aig aig = netlist.to_aig(bad);
  aig.names = netlist.distinct_names();
  return aig;
}

}  // namespace hypersafe::check
