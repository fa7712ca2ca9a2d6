#include "engines/bdd/walk.hpp"

namespace hypersafe::engines {

bool BddWalk::narrow(const Bdd& set) {
  if (is_false(here_ & set)) return false;
  here_ &= set;
  return true;
}

void BddWalk::add(const Valuation& from, Valuation to, const Bdd& steps) {
  if (trace_.empty()) trace_.emplace_back();
  trace_.back() = machine_.with_inputs(from, to, steps);
  here_ = machine_.encoding.cube_of(to, BddEncoding::Role::Now);
  trace_.push_back(std::move(to));
}

void BddWalk::descend(std::span<const Bdd> levels, const Bdd& target, const Bdd& steps) {
  if (narrow(target)) return;
  const BddEncoding& encoding = machine_.encoding;
  auto level = std::find_if(levels.begin(), levels.end(), [&](const Bdd& own) { return !is_false(own & target); });
  Trace backwards{encoding.pick(level == levels.end() ? bddfalse : *level & target)};
  while (level != levels.begin()) {
    const Bdd state = encoding.cube_of(backwards.back(), BddEncoding::Role::Now);
    backwards.push_back(encoding.pick(*--level & machine_.before(state, steps)));
  }
  for (std::size_t i = backwards.size() - 1; i > 0; --i) add(backwards[i], backwards[i - 1], steps);
}

bool BddWalk::go_to(const Bdd& through, const Bdd& target) {
  BddLevels search(here_);
  while (is_false(search.levels.back() & target)) {
    if (!machine_.advance(search, through)) return false;
  }
  descend(search.levels, target, through);
  return true;
}

void BddWalk::step_into(const Bdd& target, const Bdd& steps) {
  const BddEncoding& encoding = machine_.encoding;
  const Valuation to = encoding.pick(machine_.after(here_ & steps) & target);
  const Bdd from = here_ & machine_.before(encoding.cube_of(to, BddEncoding::Role::Now), steps);
  add(encoding.pick(from), to, steps);
}

bool BddWalk::meets_since(std::size_t first, const Bdd& steps) const {
  const BddEncoding& encoding = machine_.encoding;
  for (std::size_t i = first; i + 1 < trace_.size(); ++i) {
    const Bdd now =
        encoding.cube_of(trace_[i], BddEncoding::Role::Now) & encoding.cube_of(trace_[i], BddEncoding::Role::Input);
    if (!is_false(steps & now & encoding.cube_of(trace_[i + 1], BddEncoding::Role::Next))) return true;
  }
  return false;
}

// It collects each grant that it can reach, and tries to get back. If it cannot, it is in a later component, and tries
// again there. A grant that cannot be reached is not requested by any step of the core that can.
void BddWalk::loop_in(const FairCore& core) {
  const Bdd inner = core.states & core.steps;
  for (;;) {
    here_ = machine_.encoding.cube_of(trace().back(), BddEncoding::Role::Now);
    const Bdd start = here_;
    const std::size_t first = std::max<std::size_t>(trace_.size(), 1) - 1;
    for (const BddFairness& condition : machine_.fairness) {
      // A set of states is joined to a preimage afterwards, since with the next states it would make a product.
      const Bdd grants = core.steps & condition.grant;
      if (!meets_since(first, condition.grant) && go_to(inner, core.states & machine_.before(core.states, grants)))
        step_into(core.states, grants);
    }
    if (trace_.size() <= first + 1)
      step_into(is_false(machine_.after(start & inner) & start) ? core.states : start, inner);
    BddLevels search(here_);
    while (is_false(search.levels.back() & start) && machine_.advance(search, inner)) {
    }
    if (!search.is_complete) {
      descend(search.levels, start, inner);
      loop_ = first;
      return;
    }
    while (is_false(search.levels.back() & core.states)) search.levels.pop_back();
    descend(search.levels, search.levels.back() & core.states, inner);
  }
}

}  // namespace hypersafe::engines
