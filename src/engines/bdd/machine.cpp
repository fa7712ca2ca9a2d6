#include "engines/bdd/machine.hpp"

#include "base/collections.hpp"

namespace hypersafe::engines {
namespace {

Bdd all_of(const std::vector<Bdd>& parts) {
  Bdd all = bddtrue;
  for (auto part = parts.rbegin(); part != parts.rend(); ++part) all &= *part;
  return all;
}

std::vector<Bdd> within_domains(const BddEncoding& encoding, std::vector<Bdd> parts,
                                std::initializer_list<BddEncoding::Role> roles) {
  for (const BddEncoding::Role role : roles) append(parts, encoding.domains(role));
  return parts;
}

}  // namespace

BddMachine::BddMachine(Exprs& exprs, BddEncoding shared, const Definition& definition)
    : encoding(std::move(shared)),
      initial(
          all_of(within_domains(encoding, encoding.conjuncts_of(exprs, definition.initial), {BddEncoding::Role::Now}))),
      relation_(encoding,
                within_domains(encoding, encoding.conjuncts_of(exprs, definition.steps),
                               {BddEncoding::Role::Input, BddEncoding::Role::Next}),
                definition.hidden),
      valid_inputs_(all_of(encoding.domains(BddEncoding::Role::Input))) {
  for (const Fairness& condition : definition.fairness)
    fairness.push_back({encoding.translate(exprs, condition.request), encoding.translate(exprs, condition.grant)});
  for (int bit = bdd_varnum(); bit-- > 0;) {
    if (encoding.roles()[bit] == BddEncoding::Role::Input) input_bits_ &= bdd_ithvar(bit);
    if (encoding.roles()[bit] != BddEncoding::Role::Next) continue;
    next_bits_ &= bdd_ithvar(bit);
    stays_ &= bdd_biimp(bdd_ithvar(bit - 1), bdd_ithvar(bit));
  }
}

Bdd BddMachine::stutters_among(const Bdd& steps) const {
  if (is_false(stuttering)) return bddfalse;
  return bdd_appex(steps & stuttering, stays_, bddop_and, next_bits_) & valid_inputs_;
}

Bdd BddMachine::after(const Bdd& steps) const {
  return relation_.image(steps) | bdd_exist(stutters_among(steps), input_bits_);
}

void BddMachine::confine_to(const Bdd& reachable) {
  relation_.simplify_preimages(reachable);
  reachable_ = reachable;
}

Bdd BddMachine::before(const Bdd& targets, const Bdd& steps) const {
  const Bdd moving =
      relation_.preimage(encoding.to_next(smaller_of(targets, bdd_simplify(targets, reachable_))) & steps);
  return is_false(stuttering) ? moving : moving | bdd_exist(stutters_among(targets & steps), input_bits_);
}

Valuation BddMachine::with_inputs(const Valuation& from, const Valuation& to, const Bdd& steps) const {
  const Bdd step =
      encoding.cube_of(from, BddEncoding::Role::Now) & encoding.cube_of(to, BddEncoding::Role::Next) & steps;
  return encoding.pick(relation_.among(step) | stutters_among(step));
}

bool BddMachine::advance(BddLevels& search, const Bdd& steps) const {
  if (search.is_complete) return false;
  // The image of what was seen before adds nothing, so whichever of the two is smaller will do.
  const Bdd level = after(smaller_of(search.levels.back(), search.reached) & steps) - search.reached;
  const Bdd reached = search.reached | level;
  search.is_complete = is_false(level);
  if (search.is_complete) return false;
  search.levels.push_back(level);
  search.reached = reached;
  return true;
}

Bdd BddMachine::until(const Bdd& through, const Bdd& targets, const Bdd& steps) const {
  Bdd reached = targets;
  for (Bdd level = targets; !is_false(level) && !is_false(through - reached);) {
    level = (before(smaller_of(level, reached), steps) & through) - reached;
    reached |= level;
  }
  return reached;
}

// Emerson and Lei's fixpoint. A request counts as a step that may be taken only where a grant can follow.
FairCore BddMachine::fair_core(const Bdd& within, const Bdd& steps) const {
  const bool is_usual = is_false(stuttering) && steps == bddtrue;
  if (within == last_core_.first && is_usual) return last_core_.second;
  FairCore core{within, steps};
  for (FairCore last{bddfalse}; !is_false(core.states) && (last.states != core.states || last.steps != core.steps);) {
    last = core;
    for (Bdd live = bddfalse; live != core.states;) {
      live = core.states;
      core.states &= before(core.states, core.steps);
    }
    for (const auto& [request, grant] : fairness) {
      const Bdd can_grant = until(core.states, core.states & before(core.states, core.steps & grant), core.steps);
      if (request == bddtrue) {
        core.states = can_grant;
      } else if (can_grant != core.states) {
        core.steps &= (!request) | grant | encoding.to_next(can_grant);
      }
    }
    if (fairness.empty()) break;
  }
  if (is_usual) last_core_ = {within, core};
  return core;
}

}  // namespace hypersafe::engines
