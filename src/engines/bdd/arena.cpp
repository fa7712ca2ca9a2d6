#include "engines/bdd/arena.hpp"

#include <numeric>

#include "base/collections.hpp"

namespace hypersafe::engines {
namespace {

using symbolic::Duel;

BddMachine::Definition definition_of(Exprs& exprs, const Duel& duel, const Duel::Side& side) {
  return {symbolic::conditions_of(exprs, duel.model(), side.initial, &Variable::now),
          symbolic::conditions_of(exprs, duel.model(), side.next, &Variable::next), side.fairness};
}

BddMachine::Definition definition_of_both(Exprs& exprs, const Duel& duel) {
  BddMachine::Definition both = definition_of(exprs, duel, duel.outer());
  const BddMachine::Definition inner = definition_of(exprs, duel, duel.inner());
  append(both.initial, inner.initial);
  append(both.steps, inner.steps);
  append(both.fairness, inner.fairness);
  return both;
}

/// It hides each input that only the steps of its own side read.
BddMachine::Definition hiding_inputs(Exprs& exprs, const Duel& duel, const Duel::Side& side) {
  std::vector<bool> is_seen(duel.model().variables.size());
  for (const ExprId leaf : exprs.leaves(definition_of(exprs, duel, duel.inner()).steps))
    is_seen[exprs[leaf].variable()] = !duel.is_inner(exprs[leaf].variable());
  for (const Duel::Side* own : duel.sides(true)) {
    for (const Fairness& condition : own->fairness) {
      for (const ExprId leaf : exprs.leaves(std::array{condition.request, condition.grant}))
        is_seen[exprs[leaf].variable()] = true;
    }
  }
  BddMachine::Definition definition = definition_of(exprs, duel, side);
  for (VarId id = 0; id < is_seen.size(); ++id) {
    if (duel.model().variables[id].is_input() && !is_seen[id]) definition.hidden.push_back(id);
  }
  return definition;
}

/// Sides that run freely make sets that are nearly products, and those are smallest with one side after the other.
VariableOrder order_of(Exprs& exprs, const Duel& duel) {
  std::vector<VarId> variables(duel.model().variables.size());
  std::iota(variables.begin(), variables.end(), 0);
  const std::vector<ExprId> steps = definition_of_both(exprs, duel).steps;
  if (!duel.ties_steps()) return order_variables(exprs, duel.model(), variables, steps, {});
  const VariableOrder order =
      order_variables(exprs, duel.model(), variables, steps, symbolic::first_twins(duel.model()));
  return gather_by_use(exprs, duel.model(), order, steps);
}

}  // namespace

BddArena::BddArena(Exprs& exprs, const Duel& duel)
    : walker(exprs, duel.model(), order_of(exprs, duel), definition_of(exprs, duel, duel.outer())),
      both(exprs, walker.encoding, definition_of_both(exprs, duel)),
      ties_steps_(duel.ties_steps()),
      outer_(exprs, walker.encoding, hiding_inputs(exprs, duel, duel.outer())),
      inner_(exprs, walker.encoding, hiding_inputs(exprs, duel, duel.inner())) {
  using Role = BddEncoding::Role;
  const std::vector<Role>& roles = encoding().roles();
  std::vector<bool> is_of_response(roles.size());
  std::vector<bool> is_left_behind(roles.size());
  for (int bit = bdd_varnum(); bit-- > 0;) {
    if (roles[bit] == Role::Unused) continue;
    const VarId id = encoding().variable_of(bit);
    if (duel.is_inner(id)) {
      inner_set_ &= bdd_ithvar(bit);
      is_of_response[bit] = roles[bit] != Role::Now;
      is_left_behind[bit] = roles[bit] != Role::Next;
    } else {
      (roles[bit] == Role::Now ? state_bits_ : step_bits_).push_back(bit);
    }
  }
  to_answered_ = inner_.relation().quantifying(is_of_response);
  to_responses_ = inner_.relation().quantifying(is_left_behind);

  BddLevels search(outer_.initial);
  while (outer_.advance(search)) continue;
  walker.confine_to(search.reached);
  outer_.confine_to(search.reached);
  outer_core_ = outer_.fair_core(search.reached);
  live_ = outer_.until(search.reached, outer_core_.states);
  next_live_ = encoding().to_next(live_);
}

Bdd BddArena::always_among(const Bdd& positions, const Bdd& challenges) const {
  return positions - outer_.relation().preimage(next_live_ - challenges);
}

Bdd BddArena::playable() const {
  if (!ties_steps_) {
    BddLevels search(inner_.initial);
    while (inner_.advance(search)) continue;
    return live_ & search.reached;
  }
  Bdd reached = initial() & live_;
  for (Bdd level = reached; !is_false(level); reached |= level) level = after(smaller_of(level, reached)) - reached;
  return reached;
}

Bdd BddArena::after(const Bdd& challenges) const { return outer_.after(to_responses_.apply(challenges)) & live_; }

}  // namespace hypersafe::engines
