#include "gates/joint_induction.hpp"

#include <fmt/core.h>

#include <numeric>
#include <unordered_map>

#include "base/collections.hpp"
#include "gates/solver.hpp"

namespace hypersafe::gates {
namespace {

constexpr int kConflictsPerInduction = 20'000;

/// Positions of a circuit in a row, from its start or from any state that has not failed.
class Positions {
 public:
  Positions(const Aig& circuit, std::span<const Literal> bad, bool is_from_start, const Budget& budget)
      : circuit_(circuit), bad_(bad), solver_(graph_, budget) {
    state_ = is_from_start ? std::vector(circuit.latches.size(), kZero) : graph_.leaves(circuit.latches.size());
    state_[kFailedLatch] = kZero;
  }

  void add() {
    solver_.require(std::exchange(state_[kFailedLatch], kZero) ^ 1);
    const Image image = graph_.add(circuit_, graph_.leaves(circuit_.inputs), state_);
    solver_.require(image(circuit_.constraint));
    std::transform(circuit_.latches.begin(), circuit_.latches.end(), state_.begin(), image);
    std::transform(bad_.begin(), bad_.end(), std::back_inserter(met_.emplace_back()), image);
  }

  /// Drops the candidates that can be met at the last position, after positions at which no candidate is.
  void weed(std::vector<std::size_t>& candidates) {
    for (const std::size_t index : candidates) solver_.watch(met_.back()[index]);
    for (std::size_t before = 0; std::exchange(before, candidates.size()) != candidates.size();) {
      Literal none_earlier = kOne;
      for (const std::vector<Literal>& met : std::span(met_).first(met_.size() - 1)) {
        for (const std::size_t index : candidates) none_earlier = graph_.both(none_earlier, met[index] ^ 1);
      }
      for (const std::size_t index : std::vector(candidates)) {
        if (!contains(candidates, index)) continue;
        const Solver::Answer answer =
            solver_.solve(graph_.both(none_earlier, met_.back()[index]), kConflictsPerInduction);
        if (answer == Solver::Answer::No) continue;
        std::erase_if(candidates, [&](std::size_t other) {
          return other == index || (answer == Solver::Answer::Yes && solver_.value(met_.back()[other]) == true);
        });
      }
    }
  }

 private:
  const Aig& circuit_;
  std::span<const Literal> bad_;
  Graph graph_;
  Solver solver_;
  std::vector<Literal> state_;
  /// By position and candidate.
  std::vector<std::vector<Literal>> met_;
};

}  // namespace

// At the start, a candidate that has been dropped is assumed no more, so each is tried on all runs of the others.
std::vector<std::size_t> exclude_together(const Aig& circuit, std::span<const Literal> bad, std::size_t steps,
                                          const Budget& budget) {
  std::vector<std::size_t> candidates(bad.size());
  std::iota(candidates.begin(), candidates.end(), 0);
  Positions from_start(circuit, bad, true, budget);
  for (std::size_t position = 0; position < steps && !candidates.empty(); ++position) {
    from_start.add();
    from_start.weed(candidates);
  }
  Positions from_anywhere(circuit, bad, false, budget);
  for (std::size_t position = 0; position <= steps && !candidates.empty(); ++position) from_anywhere.add();
  if (!candidates.empty()) from_anywhere.weed(candidates);
  return candidates;
}

Aig with_history(const Aig& circuit, std::size_t steps) {
  // Each earlier position has its inputs, its state, and a latch that says that there was such a position.
  const std::size_t per_position = circuit.inputs + circuit.latches.size() + 1;
  Aig witness{.inputs = circuit.inputs, .latches = circuit.latches, .names = circuit.names};
  witness.latches.resize(circuit.latches.size() + (steps - 1) * per_position);
  Graph graph;
  const std::vector<Literal> leaves = graph.leaves(witness.inputs + witness.latches.size());
  Literal is_bad = kZero;
  Literal has_later = kOne;
  std::span<const Literal> later;
  for (std::size_t age = 0, first = 0; age < steps; first += per_position - (age++ == 0 ? 1 : 0)) {
    const std::span<const Literal> own = std::span(leaves).subspan(first, per_position - 1);
    const Literal exists = age == 0 ? kOne : leaves[first + own.size()];
    const Image image = graph.add(circuit, own.first(circuit.inputs), own.subspan(circuit.inputs));
    std::vector<Literal> next(circuit.latches.size());
    std::transform(circuit.latches.begin(), circuit.latches.end(), next.begin(), image);
    is_bad = graph.either(is_bad, graph.both(exists, image(circuit.bad)));
    if (age == 0) {
      std::copy(next.begin(), next.end(), witness.latches.begin());
    } else {
      *std::copy(later.begin(), later.end(),
                 witness.latches.begin() + static_cast<std::ptrdiff_t>(first - circuit.inputs)) = has_later;
      for (Literal& stored : next) stored = graph.both(exists, stored);
      const Literal follows = graph.agree(next, later.subspan(circuit.inputs));
      is_bad = graph.either(is_bad, graph.select(has_later, follows ^ 1, exists));
    }
    later = own;
    has_later = exists;
  }
  Image in_witness;
  append(in_witness.by_signal, leaves);
  std::vector<Literal> roots = witness.latches;
  roots.push_back(is_bad);
  graph.export_to(witness, roots, in_witness);
  for (Literal& next : witness.latches) next = in_witness(next);
  witness.bad = in_witness(is_bad);
  while (witness.names.size() < leaves.size())
    witness.names.push_back(fmt::format("$history[{}]", witness.names.size()));
  return witness;
}

bool map_onto(Aig& witness, const Aig& circuit, const Budget& budget) {
  std::unordered_map<std::string, std::size_t> places;
  for (std::size_t place = 0; place < witness.names.size(); ++place) places[witness.names[place]] = place;
  Graph graph;
  const std::vector<Literal> leaves = graph.leaves(witness.names.size());
  std::vector<Literal> shared;
  for (const std::string& name : circuit.names) {
    const auto place = places.find(name);
    if (place == places.end() || (place->second < witness.inputs) != (shared.size() < circuit.inputs)) return false;
    witness.names[place->second] = fmt::format("= {}", Aig::input(shared.size()));
    shared.push_back(leaves[place->second]);
  }
  const Image own = graph.add(witness, leaves);
  const Image theirs = graph.add(circuit, shared);
  Literal differs = graph.both(theirs(circuit.bad), own(witness.bad) ^ 1);
  for (std::size_t latch = 0; latch < circuit.latches.size(); ++latch) {
    const Literal next = witness.latches[shared[circuit.inputs + latch] / 2 - 1 - witness.inputs];
    differs = graph.either(differs, graph.differ(own(next), theirs(circuit.latches[latch])));
  }
  return Solver(graph, budget).solve(differs) == Solver::Answer::No;
}

}  // namespace hypersafe::gates
