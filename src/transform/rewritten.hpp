#pragma once

#include "engines/engine.hpp"

namespace hypersafe::transform {

using engines::Evidence;
using engines::Workspace;

/// A task that is easier than its source, and the way back for what is found out about it.
class Rewritten {
 public:
  Rewritten() = default;
  Rewritten(const Rewritten&) = delete;
  Rewritten& operator=(const Rewritten&) = delete;
  virtual ~Rewritten() = default;

  virtual const Task& task() const = 0;
  virtual const Facts& facts() const = 0;
  /// Turns evidence about `task()` into evidence about the source. An abstraction gives nothing for evidence that does
  /// not carry over, and the source is then solved without it.
  virtual std::optional<Evidence> lift(Evidence evidence) const = 0;
  /// A rewrite that explores a model may come upon the answer. `task()` then has no meaning.
  virtual std::optional<Evidence> own_answer() const { return {}; }
};

/// A rewriter gives null where it does not apply. Its arguments must outlive its result. Throws Error or Stopped.
using Rewriter = std::unique_ptr<Rewritten>(const Task& source, const Facts& facts, Workspace& workspace);

/// There is one for each `engines::Rewrite`.
Rewriter read_at_observations, move_assumptions_to_formula, reset_spent_constants, copy_outer_choices,
    take_stronger_problem, leave_memories_open, replace_memories_by_ports, keep_cone, share_between_copies;

/// The inputs and initial values that the premises equate, and all that is computed from those alone.
Sharing sharing_of(Exprs& exprs, const Task& task, const Facts& facts);

}  // namespace hypersafe::transform
