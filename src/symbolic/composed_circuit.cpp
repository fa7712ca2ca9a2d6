#include "symbolic/composed_circuit.hpp"

#include <set>

#include "hypersafe/compose/aiger.hpp"
#include "problem/cone.hpp"
#include "problem/continuation.hpp"
#include "symbolic/model_circuit.hpp"

namespace hypersafe {
namespace symbolic {

// A fault counts wherever it is reachable, whatever the premises, so each kind has copies of its own.
gates::Aig composed_circuit(Exprs& exprs, const Problem& source, const PartVisitor& visit) {
  if (source.property.alternates())
    throw Error(source.property.span, "a formula with both forall and exists has no self-composition");
  // A proof on the circuit must hold whatever each x is.
  Problem problem = source;
  if (source.if_undefined_differs) problem.property.body = *source.if_undefined_differs;
  const Facts facts(exprs, problem.models);
  Netlist netlist(exprs);
  ExprId bad = kFalse;
  const auto add = [&](const Cone& cone, Aim::Kind kind) {
    const Composition composition(exprs, cone.task(), cone.facts(), {kind}, {});
    if (visit) visit(composition, netlist.latches());
    bad = exprs.either(bad, ModelCircuit(netlist, composition.model(), composition.target()).bad());
  };

  const Task task = witness_task(problem, Stuttering::None);
  const Cone cone(exprs, task, facts);
  spec::NormalForm form(exprs, cone.task().property().body);
  const spec::Goal goal = spec::goal_of(form, task.sought);
  add(cone, task.needs_lasso(goal)                                   ? Aim::Lasso
            : prefix_goes_on(exprs, cone.task(), cone.facts(), goal) ? Aim::Prefix
                                                                     : Aim::ContinuedPrefix);
  if (spec_may_fault(exprs, problem.property.body)) add(cone, Aim::SpecFault);
  std::set<const Model*> seen;
  for (const Model* model : problem.models) {
    if (!seen.insert(model).second || !facts.total(*model).may_fault) continue;
    Problem alone = any_trace_of(*model, Property::Kind::Invariant);
    alone.property.quantifiers[0].trace = "$fault" + std::to_string(seen.size());
    const Task of_model{.problem = &alone};
    add(Cone(exprs, of_model, facts), Aim::ModelFault);
  }
  gates::Aig aig = netlist.to_aig(bad);
  aig.names = netlist.distinct_names();
  return aig;
}

}  // namespace symbolic

std::string compose_aiger(Context& context, const Problem& problem, bool is_ascii) {
  return symbolic::composed_circuit(context.exprs, problem).to_aiger(is_ascii);
}

}  // namespace hypersafe
