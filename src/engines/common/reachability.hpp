#pragma once

#include "engines/engine.hpp"
#include "symbolic/composition.hpp"

namespace hypersafe::engines {

/// Whether a model that never faults has a run to a target.
struct Reachability {
  enum class Length {
    Any,
    Short,  ///< the shortest, unless that is hard to find
    Shortest,
  };

  const Model& model;
  symbolic::Target target;
  /// The most steps that count.
  Depth depth = kAnyDepth;
  /// If set, any run will do. Once there is one, there is one of every greater length, and none is shorter than this.
  std::optional<Depth> any_run_from;
  /// Told of the depths up to which there is no run.
  std::function<void(Depth)> on_checked;
  Length length = Length::Shortest;
  std::vector<symbolic::TwinSignal> twins;
  /// Set if the target is the end of any loop, however long.
  std::optional<symbolic::LoopWatch> loop;
};

/// All that a symbolic engine has to provide.
class ReachabilitySolver {
 public:
  virtual ~ReachabilitySolver() = default;

  /// Found has one trace, with a valuation more than steps. Where it reaches `in_state`, that valuation is arbitrary.
  virtual Outcome solve(const Reachability& question) = 0;
  /// Whether it ends only with an answer, given the time.
  virtual bool is_complete() const = 0;
};

/// Nothing if `answer_by_reachability` takes the task.
std::optional<Fit> unfit_for_reachability(const Task& task);

/// Answers a task without alternation by one or more questions to the solver. The task should have undergone the
/// rewrites Cone and Sharing, which keep those questions small.
Outcome answer_by_reachability(const Task& task, const Facts& facts, Workspace& workspace, ReachabilitySolver& solver);

}  // namespace hypersafe::engines
