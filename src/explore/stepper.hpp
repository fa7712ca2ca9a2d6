#pragma once

#include <memory>

#include "explore/case_generator.hpp"
#include "problem/slice.hpp"

namespace hypersafe::explore {

/// A slice of a model, compiled: its initial states and its steps, on packed states.
/// In the rows of a step, the words of the next state come first, and then those of the labels.
class Stepper {
 public:
  /// With `stutter`, a dead end steps to itself, under any inputs. With `agreed`, inputs that would only repeat a step
  /// are left out. The slice must outlive the stepper.
  Stepper(Exprs& exprs, const Slice& slice, std::vector<Packing> labels, bool stutter, const Agreed* agreed = nullptr);

  const Slice& slice() const { return slice_; }
  const Packing& state() const { return state_; }
  /// Proved to have a step, or a fault, for every state and every input.
  bool is_total() const { return steps_->is_total(); }
  bool stutters() const { return stutters_ != nullptr; }
  std::size_t instructions() const { return steps_->instructions(); }

  /// One thread's working memory.
  class Worker {
   public:
    using Yield = Generator::Runner::Yield;

    Worker(const Stepper& stepper, const Budget& budget);

    /// Faults if some initial state does.
    Status initial(const RowConsumer& consume, Yield yield = Yield::Steps) const;
    /// Returns the status of each state. It is DeadEnd also where the state stutters.
    std::span<const Status> step(const Word* states, std::size_t stride, std::size_t count, const RowConsumer& consume,
                                 Yield yield = Yield::Steps);

   private:
    const Stepper& stepper_;
    const Budget& budget_;
    CaseGenerator::Runner steps_;
    std::optional<Generator::Runner> stutters_;
    std::vector<Status> statuses_;
  };

 private:
  const Slice& slice_;
  Packing state_;
  std::unique_ptr<Generator> initial_;
  std::unique_ptr<CaseGenerator> steps_;
  std::unique_ptr<Generator> stutters_;
};

}  // namespace hypersafe::explore
