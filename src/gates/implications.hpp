#pragma once

#include "gates/guesses.hpp"
#include "gates/transition.hpp"

namespace hypersafe::gates {

/// Some of the states that random runs have met, spread over all of them.
class Samples {
 public:
  struct Sample {
    std::vector<Lanes> state;
    Lanes runs;
  };

  void offer(std::span<const Lanes> state, Lanes runs);
  const std::vector<Sample>& all() const { return kept_; }

 private:
  std::vector<Sample> kept_;
  std::size_t offered_ = 0;
  /// One in so many is kept.
  std::size_t period_ = 1;
};

/// Adds the guesses "where this condition holds, that register is equal in both copies" and "..., that latch has this
/// value", as far as the samples allow them. The conditions are the bits of narrow registers, such as valid bits, small
/// tests of the state that steer many gates, and the values of enums and small counters. It also guesses which
/// registers never exceed others.
void guess_implications(Guesses& guesses, const Transition& transition, std::span<const Register> registers,
                        const Samples& samples);

}  // namespace hypersafe::gates
