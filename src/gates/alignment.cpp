#include "gates/alignment.hpp"

#include <algorithm>
#include <bit>

#include "gates/simulation.hpp"

namespace hypersafe::gates {
namespace {

/// In evaluations of a gate.
constexpr double kAlignmentEffort = 1e8;
constexpr std::size_t kLanes = 64;

/// Flips as many bits of a run as it can. Each try has 64 runs, each of which flips more of them than the one before.
class Flipper {
 public:
  Flipper(Run& run, const Aig& aig, const Budget& budget) : run_(run), aig_(aig), budget_(budget), walk_(aig) {}

  /// `places` are in the run's bits, from the last to the first.
  void flip_all_but_needed(std::span<const std::size_t> places) {
    for (std::size_t suspects = places.size(); !places.empty() && effort_ > 0;) {
      const std::size_t stride = (suspects + kLanes - 1) / kLanes;
      const Lanes stay_bad = try_flips(places.first(suspects), stride);
      const std::size_t harmless = std::min(suspects, static_cast<std::size_t>(std::bit_width(stay_bad)) * stride);
      for (const std::size_t place : places.first(harmless)) run_.bits[place] = run_.bits[place] == '1' ? '0' : '1';
      const bool has_suspects = harmless != suspects;
      places = places.subspan(harmless + (has_suspects && stride == 1 ? 1 : 0));
      suspects = has_suspects && stride != 1 ? std::min(stride, places.size()) : places.size();
    }
  }

 private:
  /// Run i has the first (i + 1) * `stride` places flipped.
  Lanes try_flips(std::span<const std::size_t> places, std::size_t stride) {
    effort_ -= static_cast<double>(run_.positions * (aig_.signals() + 8 * aig_.inputs));
    walk_.start(std::vector<Lanes>(aig_.latches.size()));
    std::vector<Lanes> inputs(aig_.inputs);
    std::size_t left = places.size();
    Lanes bad = 0;
    for (std::size_t position = 0, place = 0; position < run_.positions; ++position) {
      budget_.check();
      for (Lanes& input : inputs) {
        input = run_.bits[place] == '1' ? kAllLanes : 0;
        if (left != 0 && places[left - 1] == place) input ^= kAllLanes << --left / stride;
        ++place;
      }
      bad = walk_.step(inputs, kAllLanes);
    }
    return bad;
  }

  Run& run_;
  const Aig& aig_;
  const Budget& budget_;
  Walk walk_;
  double effort_ = kAlignmentEffort;
};

}  // namespace

// Late differences go first, so that the one that stays is the root.
void align_inputs(Run& run, const Aig& aig, std::span<const std::array<std::size_t, 2>> pairs, const Budget& budget) {
  Flipper flipper(run, aig, budget);
  for (const std::size_t changed : {1, 0}) {
    std::vector<std::size_t> places;
    for (std::size_t first = 0; first < run.bits.size(); first += aig.inputs) {
      for (const std::array<std::size_t, 2>& pair : pairs) {
        if (run.bits[first + pair[0]] != run.bits[first + pair[1]]) places.push_back(first + pair[changed]);
      }
    }
    std::sort(places.begin(), places.end(), std::greater<>());
    places.erase(std::unique(places.begin(), places.end()), places.end());
    flipper.flip_all_but_needed(places);
  }
}

}  // namespace hypersafe::gates
