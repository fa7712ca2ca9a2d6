#include "gates/simulation.hpp"

#include <algorithm>
#include <bit>
#include <map>

namespace hypersafe::gates {
namespace {

constexpr std::size_t kMostRepairs = 12;
constexpr std::size_t kShortestWalk = 16;
constexpr std::size_t kLongestWalk = 4096;
/// What a step costs beside its gates, in gates.
constexpr std::size_t kCostOfStep = 2000;

Lanes follow(Walk& walk, const Run& lead, std::size_t position) {
  if (position >= lead.positions) return walk.step();
  std::vector<Lanes> inputs(walk.inputs().size());
  for (std::size_t i = 0; i < inputs.size(); ++i)
    inputs[i] = lead.bits[position * inputs.size() + i] == '1' ? kAllLanes : 0;
  return walk.step(inputs, kAllLanes);
}

/// Walks again from the same seed, which spares keeping all inputs of all runs.
Run record(Walk& walk, const Aig& aig, const Run& lead, std::size_t positions, int lane) {
  Run run{positions};
  walk.start(std::vector<Lanes>(aig.latches.size()));
  for (std::size_t position = 0; position < positions; ++position) {
    follow(walk, lead, position);
    for (const Lanes input : walk.inputs()) run.bits += (input >> lane & 1) != 0 ? '1' : '0';
  }
  return run;
}

}  // namespace

Lanes RandomLanes::half() {
  state_ += 0x9e3779b97f4a7c15;
  std::uint64_t mixed = (state_ ^ state_ >> 30) * 0xbf58476d1ce4e5b9;
  mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111eb;
  return mixed ^ mixed >> 31;
}

Walk::Walk(const Aig& aig)
    : aig_(aig),
      gates_of_move_(aig.gates_below(std::array{aig.latches[kFailedLatch]})),
      reads_input_(aig.signals()),
      compares_input_(aig.signals()),
      habits_(aig.inputs),
      values_(aig.signals()),
      to_flip_(aig.signals()) {
  std::fill_n(reads_input_.begin() + 1, aig.inputs, true);
  for (const std::uint32_t signal : gates_of_move_) {
    const auto [a, b] = aig.gates[signal - aig.first_gate()];
    reads_input_[signal] = reads_input_[a / 2] || reads_input_[b / 2];
  }
  std::map<std::array<Literal, 2>, std::uint32_t> with_input;
  for (const std::uint32_t signal : gates_of_move_) {
    const auto [a, b] = aig.gates[signal - aig.first_gate()];
    if (b / 2 > aig.inputs || a / 2 < aig.first_gate()) continue;
    with_input[{a, b}] = signal;
    if (const auto other = with_input.find({a ^ 1, b ^ 1}); other != with_input.end())
      compares_input_[signal] = compares_input_[other->second] = true;
  }
}

void Walk::start(std::span<const Lanes> state, Lanes alive) {
  std::copy(state.begin(), state.end(), values_.begin() + 1 + static_cast<std::ptrdiff_t>(aig_.inputs));
  alive_ = alive;
  for (Habit& habit : habits_) habit = {random_.half(), random_.half(), random_.half()};
}

void Walk::resume(std::span<const Lanes> state, std::span<const Lanes> inputs, Lanes calm) {
  start(state);
  for (std::size_t i = 0; i < habits_.size(); ++i) {
    auto& [value, is_steady, is_restless] = habits_[i];
    value = (inputs[i] & calm) | (value & ~calm);
    is_steady |= calm;
    is_restless &= ~calm;
  }
  for (const auto& [input, inactive] : resets_) habits_[input] = {inactive, kAllLanes, 0};
}

void Walk::draw_inputs() {
  for (std::size_t i = 0; i < habits_.size(); ++i) {
    auto& [value, is_steady, is_restless] = habits_[i];
    const Lanes rarely = random_.eighth();
    value ^= ~is_steady & ((is_restless & random_.half()) | (~is_restless & rarely));
    values_[1 + i] = value ^ (is_steady & is_restless & rarely);
  }
}

void Walk::repair_inputs(Lanes lanes) {
  const Literal fails = aig_.latches[kFailedLatch];
  for (std::size_t round = 0; round < kMostRepairs; ++round) {
    for (const std::uint32_t signal : gates_of_move_) {
      const auto [a, b] = aig_.gates[signal - aig_.first_gate()];
      values_[signal] = lanes_of(values_, a) & lanes_of(values_, b);
    }
    const Lanes failing = lanes & lanes_of(values_, fails);
    if (failing == 0 || !reads_input_[fails / 2]) return;
    to_flip_[fails / 2] = failing;
    for (auto signal = gates_of_move_.rbegin(); signal != gates_of_move_.rend(); ++signal) {
      const Lanes wanted = std::exchange(to_flip_[*signal], 0);
      if (wanted == 0) continue;
      // A gate that is 0 needs all its operands at 1, and one that is 1 needs any of them at 0.
      const auto [a, b] = aig_.gates[*signal - aig_.first_gate()];
      const Lanes picks_a = !reads_input_[b / 2]                               ? kAllLanes
                            : reads_input_[a / 2] && !compares_input_[*signal] ? random_.half()
                                                                               : 0;
      if (reads_input_[a / 2]) to_flip_[a / 2] |= wanted & (~lanes_of(values_, a) | (values_[*signal] & picks_a));
      if (reads_input_[b / 2]) to_flip_[b / 2] |= wanted & (~lanes_of(values_, b) | (values_[*signal] & ~picks_a));
    }
    for (std::size_t signal = 1; signal <= aig_.inputs; ++signal) values_[signal] ^= std::exchange(to_flip_[signal], 0);
  }
}

/// An input that all runs had to give one value at the start is likely a reset, so most runs now keep it inactive.
void Walk::release_resets() {
  resets_.clear();
  for (std::size_t i = 0; i < habits_.size(); ++i) {
    const Lanes first = values_[1 + i];
    if (first != 0 && first != kAllLanes) continue;
    habits_[i] = {~first, kAllLanes, random_.eighth()};
    resets_.emplace_back(i, ~first);
  }
}

Lanes Walk::step(std::span<const Lanes> inputs, Lanes given) {
  draw_inputs();
  for (std::size_t i = 0; i < inputs.size(); ++i) values_[1 + i] = (inputs[i] & given) | (values_[1 + i] & ~given);
  repair_inputs(alive_ & ~given);
  if (given == 0 && state()[kStartedLatch] == 0) release_resets();
  aig_.evaluate(values_);
  const Lanes bad = alive_ & lanes_of(values_, aig_.bad);
  std::vector<Lanes> next;
  next.reserve(aig_.latches.size());
  for (const Literal stored : aig_.latches) next.push_back(lanes_of(values_, stored));
  std::copy(next.begin(), next.end(), values_.begin() + 1 + static_cast<std::ptrdiff_t>(aig_.inputs));
  alive_ &= ~next[kFailedLatch];
  return bad;
}

std::optional<Run> simulate(Walk& walk, const Aig& aig, double effort, const Budget& budget,
                            const StateObserver& observe, const Run& lead) {
  const auto cost = static_cast<double>(aig.signals() + 8 * aig.inputs + kCostOfStep);
  for (std::size_t round = 1; effort > 0; ++round) {
    // Each length comes half as often as the one before, so all get the same share of the effort.
    const std::size_t length = lead.positions + std::min(kShortestWalk << std::countr_zero(round), kLongestWalk);
    const RandomLanes seed = walk.random();
    walk.start(std::vector<Lanes>(aig.latches.size()));
    for (std::size_t position = 0; position < length && walk.alive() != 0; ++position) {
      budget.check();
      effort -= cost;
      if (const Lanes bad = follow(walk, lead, position); bad != 0) {
        walk.random() = seed;
        return record(walk, aig, lead, position + 1, std::countr_zero(bad));
      }
      if (observe) observe(walk.state(), walk.alive());
    }
  }
  return {};
}

}  // namespace hypersafe::gates
