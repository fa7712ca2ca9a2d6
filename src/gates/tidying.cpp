#include "gates/tidying.hpp"

#include <algorithm>
#include <bit>

#include "gates/simulation.hpp"

namespace hypersafe::gates {
namespace {

/// In evaluations of a gate.
constexpr double kEffortPerPass = 5e7;
constexpr std::size_t kLanes = 64;

/// Flips an input at a position, and maybe its twin.
struct Flip {
  std::size_t position;
  TwinInputs inputs;
};

/// Makes as many flips in a run as it can. Each try has 64 runs, each of which makes more of them than the one before.
class Flipper {
 public:
  Flipper(Run& run, const Aig& aig, const Budget& budget) : run_(run), aig_(aig), budget_(budget), walk_(aig) {}

  bool is_set(std::size_t position, std::size_t input) const {
    return run_.bits[position * aig_.inputs + input] == '1';
  }

  /// Tries the flips that `wants` picks. Late ones go first, so that the difference that stays is the root.
  void pass(std::span<const TwinInputs> candidates, const std::function<bool(std::size_t, const TwinInputs&)>& wants,
            bool flips_both) {
    std::vector<Flip> all;
    for (std::size_t position = run_.positions; position-- > 0;) {
      for (const TwinInputs& inputs : candidates) {
        if (wants(position, inputs)) all.push_back({position, {inputs[0], inputs[flips_both ? 1 : 0]}});
      }
    }
    std::span<const Flip> flips = all;
    const auto cost = static_cast<double>(run_.positions * (aig_.signals() + 8 * aig_.inputs));
    // The first flip that is not harmless is among the suspects.
    std::size_t suspects = flips.size();
    for (std::size_t tries = kFewestTries + static_cast<std::size_t>(kEffortPerPass / cost);
         tries > 0 && !flips.empty(); --tries) {
      const std::size_t stride = (suspects + kLanes - 1) / kLanes;
      const Lanes stay_bad = try_flips(flips.first(suspects), stride);
      const std::size_t harmless = std::min(suspects, static_cast<std::size_t>(std::bit_width(stay_bad)) * stride);
      for (const Flip& flip : flips.first(harmless)) make(flip);
      const bool has_suspects = harmless != suspects;
      flips = flips.subspan(harmless + (has_suspects && stride == 1 ? 1 : 0));
      suspects = has_suspects && stride != 1 ? std::min(stride, flips.size()) : flips.size();
    }
  }

 private:
  static constexpr std::size_t kFewestTries = 8;

  void make(const Flip& flip) {
    const char digit = is_set(flip.position, flip.inputs[0]) ? '0' : '1';
    for (const std::size_t input : flip.inputs) run_.bits[flip.position * aig_.inputs + input] = digit;
  }

  /// Run i makes the first (i + 1) * `stride` flips.
  Lanes try_flips(std::span<const Flip> flips, std::size_t stride) {
    walk_.start(std::vector<Lanes>(aig_.latches.size()));
    std::vector<Lanes> inputs(aig_.inputs);
    Lanes bad = 0;
    for (std::size_t position = 0, left = flips.size(); position < run_.positions; ++position) {
      budget_.check();
      for (std::size_t i = 0; i < inputs.size(); ++i) inputs[i] = is_set(position, i) ? kAllLanes : 0;
      for (; left != 0 && flips[left - 1].position == position; --left) {
        const auto [first, second] = flips[left - 1].inputs;
        inputs[first] ^= kAllLanes << (left - 1) / stride;
        inputs[second] = inputs[first];
      }
      bad = walk_.step(inputs, kAllLanes);
    }
    return bad;
  }

  Run& run_;
  const Aig& aig_;
  const Budget& budget_;
  Walk walk_;
};

}  // namespace

void tidy(Run& run, const Aig& aig, std::span<const TwinInputs> twins, const Budget& budget) {
  // An input that has several twins keeps the first, so that no two flips touch one input.
  std::vector<TwinInputs> pairs;
  std::vector<bool> is_paired(aig.inputs);
  for (const auto& [first, second] : twins) {
    if (first == second || is_paired[first] || is_paired[second]) continue;
    is_paired[first] = is_paired[second] = true;
    pairs.push_back({first, second});
  }
  Flipper flipper(run, aig, budget);
  const auto differ = [&](std::size_t position, const TwinInputs& inputs) {
    return flipper.is_set(position, inputs[0]) != flipper.is_set(position, inputs[1]);
  };
  for (int side = 0; side < 2; ++side) {
    for (TwinInputs& pair : pairs) std::swap(pair[0], pair[1]);
    flipper.pass(pairs, differ, false);
  }
  for (std::size_t input = 0; input < aig.inputs; ++input) {
    if (!is_paired[input]) pairs.push_back({input, input});
  }
  const auto are_set = [&](std::size_t position, const TwinInputs& inputs) {
    return flipper.is_set(position, inputs[0]) && flipper.is_set(position, inputs[1]);
  };
  flipper.pass(pairs, are_set, true);
}

}  // namespace hypersafe::gates
