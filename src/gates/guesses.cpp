#include "gates/guesses.hpp"

#include <bit>
#include <map>

#include "base/collections.hpp"

namespace hypersafe::gates {

Guesses::Guesses(std::size_t latches)
    : invariant_{.logic = {.inputs = latches}, .merges = std::vector(latches, kZero)} {
  invariant_.merges[kStartedLatch] = kOne;
}

std::vector<std::size_t> Guesses::conditionally_equal() const {
  std::vector<std::size_t> found;
  for (std::size_t i = 0; i < equated_.size(); ++i) {
    if (const std::optional<std::size_t> index = equated_[i]; index && invariant_.lemmas[i] != kOne)
      found.push_back(*index);
  }
  sort_unique(found);
  return found;
}

void Guesses::add_lemma(Literal lemma, std::optional<std::size_t> equated) {
  invariant_.lemmas.push_back(lemma);
  equated_.push_back(equated);
}

void Guesses::evaluate(std::span<const Lanes> state) {
  values_.resize(invariant_.logic.signals());
  std::copy(state.begin(), state.end(), values_.begin() + 1);
  invariant_.logic.evaluate(values_);
}

Lanes Guesses::meet_lemmas(std::span<const Lanes> state) {
  evaluate(state);
  Lanes all = kAllLanes;
  for (const Literal lemma : invariant_.lemmas) all &= lanes_of(values_, lemma);
  return all;
}

void Guesses::observe(std::span<const Lanes> state, Lanes runs) {
  if (runs == 0) return;
  if (!std::exchange(has_seen_state_, true)) {
    const int first_run = std::countr_zero(runs);
    for (std::size_t i = 0; i < state.size(); ++i)
      invariant_.merges[i] = (state[i] >> first_run & 1) != 0 ? kOne : kZero;
  }
  refute(state, runs);
}

void Guesses::refute(std::span<const Lanes> state, Lanes runs) {
  std::vector<Literal>& merges = invariant_.merges;
  evaluate(state);
  // By class and by the runs in which they leave it, the first latch of those that stay together.
  std::map<std::pair<Literal, Lanes>, Literal> splinters;
  for (std::size_t i = 0; i < merges.size(); ++i) {
    const Lanes leaves = (state[i] ^ lanes_of(values_, merges[i])) & runs;
    if (leaves == 0) continue;
    const Literal sign = merges[i] & 1;
    merges[i] = splinters.try_emplace({merges[i] ^ sign, leaves}, Aig::input(i) ^ sign).first->second ^ sign;
  }
  for (Literal& lemma : invariant_.lemmas) {
    if ((~lanes_of(values_, lemma) & runs) != 0) lemma = kOne;
  }
}

void Guesses::drop(std::size_t guess) {
  if (guess < invariant_.merges.size()) {
    invariant_.merges[guess] = Aig::input(guess);
  } else {
    invariant_.lemmas[guess - invariant_.merges.size()] = kOne;
  }
}

}  // namespace hypersafe::gates
