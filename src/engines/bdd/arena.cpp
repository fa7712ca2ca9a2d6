#include "engines/bdd/arena.hpp"

#include <numeric>

#include "base/collections.hpp"

namespace hypersafe::engines {
namespace {

BddMachine::Definition definition_of(Exprs& exprs, const symbolic::Duel& duel, bool has_inner_side) {
  BddMachine::Definition definition;
  for (const symbolic::Duel::Side* side : duel.sides(has_inner_side)) {
    append(definition.initial, symbolic::conditions_of(exprs, duel.model(), side->initial, &Variable::now));
    append(definition.steps, symbolic::conditions_of(exprs, duel.model(), side->next, &Variable::next));
    append(definition.fairness, side->fairness);
  }
  return definition;
}

VariableOrder order_of(Exprs& exprs, const symbolic::Duel& duel) {
  std::vector<VarId> variables(duel.model().variables.size());
  std::iota(variables.begin(), variables.end(), 0);
  const std::vector<ExprId> steps = definition_of(exprs, duel, true).steps;
  const VariableOrder order =
      order_variables(exprs, duel.model(), variables, steps, symbolic::first_twins(duel.model()));
  return gather_by_use(exprs, duel.model(), order, steps);
}

}  // namespace

BddArena::BddArena(Exprs& exprs, const symbolic::Duel& duel)
    : outer(exprs, duel.model(), order_of(exprs, duel), definition_of(exprs, duel, false)),
      both(exprs, outer.encoding, definition_of(exprs, duel, true)) {
  using Role = BddEncoding::Role;
  const BddEncoding& encoding = outer.encoding;
  std::vector<bool> follows_challenge(encoding.roles().size());
  for (int bit = bdd_varnum(); bit-- > 0;) {
    const Role role = encoding.roles()[bit];
    if (role == Role::Unused) continue;
    const VarId id = encoding.variable_of(bit);
    if (duel.is_inner(id)) inner_set_ &= bdd_ithvar(bit);
    if (role == Role::Now) {
      if (!duel.is_inner(id)) state_bits_.push_back(bit);
    } else if (duel.is_inner(id) || duel.is_computed(id)) {
      follows_challenge[bit] = true;
    } else {
      challenge_bits_.push_back(bit);
      challenge_set_ &= bdd_ithvar(bit);
    }
  }
  to_challenges_ = outer.relation().quantifying(follows_challenge);
  to_answered_ = both.relation().quantifying(follows_challenge);

  BddLevels search(outer.initial);
  while (outer.advance(search)) continue;
  outer.confine_to(search.reached);
  outer_core_ = outer.fair_core(search.reached);
  live_ = outer.until(search.reached, outer_core_.states);
  challenges_ = as_challenges(encoding.to_next(live_)) & live_;
}

}  // namespace hypersafe::engines
