#include "check/abc_engine.hpp"

namespace hypersafe::check {

using compose::ProductCircuit;

AbcEngine::AbcEngine(const Query& query, const spec::NormalForm& form, const spec::Goal& goal)
    : query_(query),
      form_(form),
      goal_(goal),
      needs_continuation_(goal.is_finite && !goal.is_all_premises() &&
                          !ProductCircuit::prefixes_suffice(query.workshop, query.problem, goal)),
      circuit_(query.workshop, query.problem, form, goal, {.ignores_continuation = needs_continuation_}),
      aiger_(circuit_.to_aiger()) {}

Finding AbcEngine::finding_of(const AbcAnswer& answer, Result& result) const {
  result.method = kMethod;
  query_.stats = {};
  // This also throws the fault, if that is what ABC reached.
  Finding first = interpret(circuit_, answer, result);
  if (!first.is_found || !needs_continuation_) return first;

  ProductCircuit any_lasso(query_.workshop, query_.problem, form_, goal_, {});
  Finding lasso = interpret(any_lasso, ask_abc(any_lasso.to_aiger(), {}, query_.workshop.budget), result);
  // The shortest prefix may be one that cannot go on. Some prefix of this lasso can, so the loop ends.
  for (std::size_t prefix = answer.positions; lasso.is_found; ++prefix) {
    if (query_.options.depth && prefix > *query_.options.depth) return interpret(circuit_, {}, result);
    ProductCircuit circuit(query_.workshop, query_.problem, form_, goal_, {.prefix = prefix});
    const AbcAnswer continued = ask_abc(circuit.to_aiger(), {}, query_.workshop.budget);
    if (continued.kind == AbcAnswer::Kind::Reachable) return interpret(circuit, continued, result);
    if (continued.kind == AbcAnswer::Kind::Undecided) break;
  }
  return lasso;
}

Finding AbcEngine::interpret(const ProductCircuit& circuit, const AbcAnswer& answer, Result& result) const {
  if (answer.kind == AbcAnswer::Kind::Reachable) {
    return {.is_found = true, .witness = circuit.witness_of(answer.input_bits, answer.positions), .is_symbolic = true};
  }
  if (answer.kind == AbcAnswer::Kind::Undecided) {
    if (!query_.options.depth) return gave_up(result, "ABC gave no answer.");
    query_.stats.depth = *query_.options.depth;
    return {.is_cut = true, .is_symbolic = true};
  }
  if (depends_on_dead_ends())
    return gave_up(result,
                   "ABC decides this only with --deadlock ignore, because the constraints may allow a dead end.");
  return {.is_symbolic = true};
}

bool AbcEngine::depends_on_dead_ends() const {
  if (query_.problem.property.kind == Property::Kind::Invariant) return false;
  if (query_.options.dead_ends == DeadEnds::Ignore && !query_.mode.stutter) return false;
  Exprs& exprs = query_.workshop.context.exprs;
  return std::any_of(query_.problem.models.begin(), query_.problem.models.end(), [&](const Model* model) {
    if (model->next.constraints.empty()) return false;
    if (compose::constrains_only_inputs(exprs, *model)) return query_.mode.stutter;
    return !explore::plans_of(exprs, {exprs, query_.workshop.total(*model), {}, {}}).second.is_total;
  });
}

}  // namespace hypersafe::check
