#pragma once

#include "compose/alternation/acceptor.hpp"
#include "compose/mover.hpp"

namespace hypersafe::compose {

/// The inner quantifiers and the body, as a monitor over the outermost block. It accepts the tuples that refute an
/// outermost `forall`, or that satisfy an outermost `exists`.
class Tower final : public Mover {
 public:
  /// The automaton is for the body if the innermost block is `exists`, and else for its negation.
  /// With `general`, every complement uses Safra's construction.
  Tower(const Copies& copies, const Property& property, spec::Automaton& automaton, Acceptor::Strength body,
        bool general);

  std::size_t traces() const override { return traces_; }
  std::size_t conditions() const override { return 1; }
  const Fan& fan(std::span<const StateId> ids, State state) override;
  std::span<const Equality> state_equalities(State /*state*/) override { return {}; }

  Acceptor& top() const { return *levels_.back(); }
  /// The top, if it is a plain subset construction: it then accepts exactly by reaching the empty set.
  Subsets* subsets() const { return subsets_; }
  /// The strength of the hardest automaton that is complemented.
  Acceptor::Strength hardest() const { return hardest_; }
  std::size_t work() const;

 private:
  const Copies& copies_;
  std::size_t traces_;
  std::vector<std::unique_ptr<Acceptor>> levels_;
  Subsets* subsets_ = nullptr;
  Acceptor::Strength hardest_ = Acceptor::Strength::Safety;
  Fan fan_;
};

}  // namespace hypersafe::compose
