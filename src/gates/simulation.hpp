#pragma once

#include <functional>
#include <optional>

#include "base/budget.hpp"
#include "gates/aig.hpp"

namespace hypersafe::gates {

/// Steele, Lea and Flood's SplitMix64. A walk draws a few words per input and step, so it must be cheap.
class RandomLanes {
 public:
  Lanes half();
  Lanes eighth() { return half() & half() & half(); }

 private:
  std::uint64_t state_ = 0;
};

/// 64 random runs of a model's circuit at once. The same calls give the same runs.
///
/// Uniform inputs would reset a design every other step and never hold a request. So in each run, each input has a
/// habit: it is stuck, strays from one value, changes slowly, or is uniform. Inputs that describe no move are then
/// repaired, by flipping those that the unmet constraints point to. A run ends if that fails.
class Walk {
 public:
  explicit Walk(const Aig& aig);

  /// With new habits. Only the `alive` runs count.
  void start(std::span<const Lanes> state, Lanes alive = kAllLanes);
  /// As `start`, from a state after the reset. The `calm` runs keep these inputs.
  void resume(std::span<const Lanes> state, std::span<const Lanes> inputs, Lanes calm);
  /// The runs in `given` take these inputs. Returns the runs that were at a bad state.
  Lanes step(std::span<const Lanes> inputs = {}, Lanes given = 0);

  Lanes alive() const { return alive_; }
  std::span<const Lanes> state() const { return std::span(values_).subspan(1 + aig_.inputs, aig_.latches.size()); }
  /// Of the last step.
  std::span<const Lanes> inputs() const { return std::span(values_).subspan(1, aig_.inputs); }
  RandomLanes& random() { return random_; }

 private:
  struct Habit {
    Lanes value;
    Lanes is_steady;
    Lanes is_restless;
  };

  void draw_inputs();
  void repair_inputs(Lanes lanes);
  void release_resets();

  const Aig& aig_;
  std::vector<std::uint32_t> gates_of_move_;
  std::vector<bool> reads_input_;
  /// By signal: the gate is half of a comparison of an input with other logic, so a repair flips that input.
  std::vector<bool> compares_input_;
  RandomLanes random_;
  std::vector<Habit> habits_;
  /// The inputs that look like resets, with their inactive values.
  std::vector<std::pair<std::size_t, Lanes>> resets_;
  std::vector<Lanes> values_;
  /// By signal, the runs in which a repair wants its other value. All are 0 between repairs.
  std::vector<Lanes> to_flip_;
  Lanes alive_ = 0;
};

/// Told of the states after each step, and of the runs that are alive there.
using StateObserver = std::function<void(std::span<const Lanes> state, Lanes alive)>;

/// Looks for a bad state by walks of growing length, for about `effort` evaluations of a gate. Each follows `lead` and
/// then goes on at random. Throws Stopped.
std::optional<Run> simulate(Walk& walk, const Aig& aig, double effort, const Budget& budget,
                            const StateObserver& observe = {}, const Run& lead = {});

}  // namespace hypersafe::gates
