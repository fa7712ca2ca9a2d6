#include <set>

#include "hypersafe/compose/aiger.hpp"
#include "problem/continuation.hpp"
#include "symbolic/composition.hpp"
#include "symbolic/model_circuit.hpp"

namespace hypersafe {

// A fault counts wherever it is reachable, whatever the premises, so each kind has copies of its own.
std::string compose_aiger(Context& context, const Problem& problem, bool is_ascii) {
  using symbolic::Aim;
  const Property& property = problem.property;
  if (property.alternates())
    throw Error(property.span, "a formula with both forall and exists has no self-composition");
  Exprs& exprs = context.exprs;
  const Facts facts(exprs, problem);
  symbolic::Netlist netlist(exprs);
  ExprId bad = kFalse;
  const auto add = [&](const Task& task, Aim::Kind kind) {
    const symbolic::Composition composition(exprs, task, facts, {kind}, {});
    bad = exprs.either(bad, symbolic::ModelCircuit(netlist, composition.model(), composition.target()).bad());
  };

  const Task task = witness_task(problem, Stuttering::None);
  spec::NormalForm form(exprs, property.body);
  const spec::Goal goal = spec::goal_of(form, task.sought);
  add(task, task.needs_lasso(goal)                     ? Aim::Lasso
            : prefix_goes_on(exprs, task, facts, goal) ? Aim::Prefix
                                                       : Aim::ContinuedPrefix);
  if (spec_may_fault(exprs, property.body)) add(task, Aim::SpecFault);
  std::set<const Model*> seen;
  for (const Model* model : problem.models) {
    if (!seen.insert(model).second || !facts.total(*model).may_fault) continue;
    Problem alone = any_trace_of(*model, Property::Kind::Invariant);
    alone.property.quantifiers[0].trace = "$fault" + std::to_string(seen.size());
    add({.problem = &alone}, Aim::ModelFault);
  }
  symbolic::Aig gates = netlist.to_aig(bad);
  gates.names = netlist.distinct_names();
  return gates.to_aiger(is_ascii);
}

}  // namespace hypersafe
