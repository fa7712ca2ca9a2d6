#pragma once

#include "model/evaluator.hpp"

namespace hypersafe {

using Trace = std::vector<Valuation>;

/// All steps of a trace that is read at some only. It is a lasso, since what is read depends on the whole future.
struct FullRun {
  /// The last is only the state that the last step leads to.
  Trace steps;
  std::size_t loop = 0;
  /// By position of the witness, the step that is read there.
  std::vector<std::size_t> read;

  std::size_t length() const { return steps.size() - 1; }
  /// Steps count on through the rounds of the loop.
  std::size_t place_of(std::size_t step) const { return step < loop ? step : loop + (step - loop) % (length() - loop); }
  const Valuation& at(std::size_t step) const { return steps[place_of(step)]; }
};

/// Traces for the outermost block of quantifiers: a counterexample to `forall`, or an example for `exists`.
struct Witness {
  /// Each has `length() + 1` valuations. The last is only the state that the last step leads to.
  std::vector<Trace> traces;
  /// If set, the last step leads back to this position.
  std::optional<std::size_t> loop;
  /// If set, this many positions are the answer, and the others only show that the traces can go on.
  std::optional<std::size_t> prefix;
  /// In place of a loop: the traces go on with the inputs of their last position, which every state allows.
  bool repeats_inputs = false;

  /// In place of a loop: the traces go on with these inputs, which every state allows. Only the values of the inputs
  /// and free variables mean anything here.
  struct InputTail {
    std::vector<Trace> traces;
    /// The position of the tail that follows its last.
    std::size_t loop = 0;
  };
  std::optional<InputTail> input_tail;

  /// In place of a loop: the traces go on until one of them makes this faulty step.
  struct FaultyStep {
    std::size_t trace;
    Valuation now;
    Valuation next;
  };
  std::optional<FaultyStep> faulty_step;

  /// Empty, or by trace. Where a trace has one, it holds only the steps of it that are read.
  std::vector<std::optional<FullRun>> runs;

  /// For one trace. Without a loop, no step leaves its last state.
  static Witness of_path(Trace path, std::optional<std::size_t> loop) {
    if (loop) return {.traces = {std::move(path)}, .loop = loop};
    const std::size_t positions = path.size();
    path.push_back(path.back());
    return {.traces = {std::move(path)}, .prefix = positions};
  }

  const FullRun* run_of(std::size_t trace) const {
    if (trace >= runs.size()) return nullptr;
    const std::optional<FullRun>& run = runs[trace];
    return run ? &*run : nullptr;
  }
  /// Counting silent steps too.
  const Valuation& step_of(std::size_t trace, std::size_t step) const {
    return run_of(trace) != nullptr ? run_of(trace)->at(step) : traces[trace][step];
  }

  std::size_t length() const { return traces[0].size() - 1; }
  std::size_t answer_length() const { return prefix.value_or(length()); }

  std::vector<Frame> frames(std::size_t position) const {
    std::vector<Frame> all;
    for (const Trace& trace : traces) all.push_back({&trace[position], &trace[position + 1]});
    return all;
  }
};

/// The part of a formula that a witness turns on.
struct Blame {
  std::uint32_t node = 0;  ///< in the formula
  std::size_t position = 0;
  bool truth = false;
  std::vector<Mention> mentions;
};

/// That a part of a CTL formula has this value at each of some positions of a path.
struct Claim {
  std::uint32_t node = 0;
  bool truth = false;
  std::size_t first = 0;
  /// Nothing for all from the first on, round the loop.
  std::optional<std::size_t> last;
};

/// What a COMPUTE gives.
struct Distance {
  enum Kind { Steps, Infinity, Undefined };

  Kind kind = Steps;
  std::size_t steps = 0;

  bool operator==(const Distance&) const = default;
};

/// A value in which copies of one model differ, though they need not.
struct Difference {
  enum Kind {
    Input,
    Start,   ///< an initial value
    Choice,  ///< among the values that an assignment offers
  };

  VarId variable = 0;
  std::size_t step = 0;
  Kind kind = Input;
};

/// What makes the traces of a counterexample differ.
struct Cause {
  std::vector<Difference> differences;
  /// Each was tried, and the traces are no counterexample without it.
  bool is_minimal = false;
  /// No counterexample of this length has fewer differences in inputs and initial values.
  bool is_smallest = false;
};

/// A fault that a model or a spec can reach, and the way there.
class ReachableFault : public Error {
 public:
  struct Path {
    std::string name;
    const Model* model;
    Trace trace;  ///< the fault is in the step that leaves its last position; empty for a fault in an initial state
  };

  ReachableFault(Error error, std::vector<Path> paths) : Error(std::move(error)), paths_(std::move(paths)) {}
  const std::vector<Path>& paths() const { return paths_; }

 private:
  std::vector<Path> paths_;
};

}  // namespace hypersafe
