#include "gates/steering.hpp"

#include <bit>

#include "base/collections.hpp"
#include "gates/solver.hpp"

namespace hypersafe::gates {
namespace {

constexpr std::size_t kFirstDepth = 10;
constexpr std::size_t kFirstWalk = 128;
constexpr int kConflictsPerStep = 1500;
constexpr std::size_t kWidestControl = 6;
/// The first round seeks no control values, and each later one so many more.
constexpr std::size_t kControlSearches = 24;
constexpr std::size_t kMostRecordedInputs = 100'000'000;
/// These runs keep the last inputs, and those are idle. All others are random.
constexpr Lanes kHolding = 0x1;
constexpr Lanes kIdle = 0x2;

Lanes copies_differ_in(const Register& signal, std::span<const Lanes> state) {
  Lanes any = 0;
  for (std::size_t bit = 0; bit < signal.latches.size(); ++bit)
    any |= state[signal.latches[bit]] ^ state[signal.twins[bit]];
  return any;
}

}  // namespace

Steering::Steering(const Aig& aig, std::span<const Register> registers, const Budget& budget, OnReached on_reached)
    : aig_(aig),
      registers_(registers),
      budget_(budget),
      on_reached_(std::move(on_reached)),
      transition_(aig),
      walk_(aig) {}

std::vector<Lanes> Steering::last_state() const {
  std::vector<Lanes> state;
  state.reserve(aig_.latches.size());
  for (const bool bit : waypoints_.back().state) state.push_back(bit ? kAllLanes : 0);
  return state;
}

void Steering::note_milestones(std::span<const Lanes> state) {
  std::erase_if(equal_registers_, [&](std::size_t index) {
    if (copies_differ_in(registers_[index], state) == 0) return false;
    on_reached_(index);
    return true;
  });
  std::erase_if(unseen_values_, [&](const ControlValue& own) { return (state[own.first] != 0) == own.second; });
}

Steering::Progress Steering::extend(const std::string& bits) {
  walk_.start(last_state());
  std::vector<Lanes> inputs(aig_.inputs);
  for (std::size_t offset = 0; offset < bits.size(); offset += aig_.inputs) {
    budget_.check();
    for (std::size_t i = 0; i < inputs.size(); ++i) inputs[i] = bits[offset + i] == '1' ? kAllLanes : 0;
    run_.bits.append(bits, offset, aig_.inputs);
    ++run_.positions;
    if (walk_.step(inputs, kAllLanes) != 0) return Progress::Leak;
    note_milestones(walk_.state());
  }
  waypoints_.push_back({run_.positions, std::vector<bool>(walk_.state().begin(), walk_.state().end())});
  return Progress::Milestone;
}

// The run that makes the most registers differ wins, and ends where it gained its last.
Steering::Progress Steering::wander(std::size_t steps) {
  std::vector<Lanes> inputs(aig_.inputs);
  for (std::size_t i = 0; i < inputs.size() && run_.positions != 0; ++i)
    inputs[i] = run_.bits[run_.bits.size() - inputs.size() + i] == '1' ? kHolding : 0;
  run_.positions == 0 ? walk_.start(last_state()) : walk_.resume(last_state(), inputs, kHolding | kIdle);
  std::vector<Lanes> recorded;
  std::vector<Lanes> has_differed(equal_registers_.size());
  std::array<std::size_t, 64> gains{};
  std::array<std::size_t, 64> lengths{};
  for (std::size_t step = 1; step <= steps && walk_.alive() != 0 && recorded.size() < kMostRecordedInputs / 8; ++step) {
    budget_.check();
    const Lanes bad = walk_.step();
    append(recorded, walk_.inputs());
    if (bad != 0) {
      gains[std::countr_zero(bad)] = SIZE_MAX;
      lengths[std::countr_zero(bad)] = step;
      break;
    }
    for (std::size_t i = 0; i < has_differed.size(); ++i) {
      Lanes fresh = copies_differ_in(registers_[equal_registers_[i]], walk_.state()) & walk_.alive() & ~has_differed[i];
      for (has_differed[i] |= fresh; fresh != 0; fresh &= fresh - 1) {
        ++gains[std::countr_zero(fresh)];
        lengths[std::countr_zero(fresh)] = step;
      }
    }
  }
  const auto best = static_cast<std::size_t>(std::max_element(gains.begin(), gains.end()) - gains.begin());
  std::string bits;
  for (const Lanes input : std::span(recorded).first(lengths[best] * aig_.inputs))
    bits += (input >> best & 1) != 0 ? '1' : '0';
  return bits.empty() ? Progress::None : extend(bits);
}

// From a concrete state, most of the circuit folds to constants.
Steering::Progress Steering::solve(std::size_t depth, bool seeks_control) {
  Graph graph;
  Solver solver(graph, budget_);
  std::vector<std::vector<Literal>> inputs;
  std::vector<Literal> state(waypoints_.back().state.begin(), waypoints_.back().state.end());
  while (inputs.size() < depth) {
    Transition::Step step = transition_.add_to(graph, inputs.emplace_back(graph.leaves(aig_.inputs)), state);
    state = std::move(step.next);
    Literal is_new = kZero;
    for (const std::size_t index : seeks_control ? std::vector<std::size_t>() : equal_registers_) {
      const Register& signal = registers_[index];
      for (std::size_t bit = 0; bit < signal.latches.size(); ++bit)
        is_new = graph.either(is_new, graph.differ(state[signal.latches[bit]], state[signal.twins[bit]]));
    }
    for (const auto& [latch, value] : seeks_control ? unseen_values_ : std::vector<ControlValue>())
      is_new = graph.either(is_new, state[latch] ^ (value ? 0 : 1));
    solver.require(step.is_move);
    for (const Literal goal : {seeks_control ? kZero : step.bad, is_new}) {
      if (solver.solve(goal, kConflictsPerStep) == Solver::Answer::Yes) return extend(solver.run_of(inputs).bits);
    }
  }
  return Progress::None;
}

std::optional<Run> Steering::search(unsigned round) {
  run_ = {};
  waypoints_ = {{0, std::vector<bool>(aig_.latches.size())}};
  equal_registers_.clear();
  unseen_values_.clear();
  for (std::size_t index = 0; index < registers_.size(); ++index) {
    const Register& signal = registers_[index];
    if (signal.latches != signal.twins) equal_registers_.push_back(index);
    if (signal.latches.size() > kWidestControl) continue;
    for (const std::size_t latch : signal.latches)
      unseen_values_.insert(unseen_values_.end(), {{latch, false}, {latch, true}});
  }
  const std::size_t depth = kFirstDepth + kFirstDepth * round / 2;
  for (std::size_t control_searches = kControlSearches * round; !waypoints_.empty() && aig_.inputs != 0;) {
    Progress progress = wander(kFirstWalk << round);
    if (progress == Progress::None) progress = solve(depth, false);
    if (progress == Progress::None && control_searches != 0) {
      --control_searches;
      progress = solve(depth, true);
    }
    if (progress == Progress::Leak) return run_;
    if (progress == Progress::Milestone) continue;
    waypoints_.pop_back();
    run_.positions = waypoints_.empty() ? 0 : waypoints_.back().positions;
    run_.bits.resize(run_.positions * aig_.inputs);
  }
  return {};
}

}  // namespace hypersafe::gates
