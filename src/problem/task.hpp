#pragma once

#include "problem/ported_memory.hpp"
#include "problem/sharing.hpp"
#include "spec/normal_form.hpp"
#include "spec/read.hpp"
#include "witness/witness.hpp"

namespace hypersafe {

/// A number of steps. A run of n steps has the positions 0 to n - 1, and a fault in an initial state takes none.
using Depth = std::size_t;
inline constexpr Depth kAnyDepth = SIZE_MAX;

/// One question for an engine.
struct Task {
  enum class Question {
    /// Traces that meet `sought`: the shortest prefix where one is enough, and else a lasso. With alternation, traces
    /// of the outermost block that settle the formula. A step that faults is no step, but a prefix may go on into one.
    Traces,
    /// Such a lasso of at most `depth` steps, by which the formula's memory of the past repeats too.
    ShortLasso,
    /// The shortest run of the problem's one model to a fault.
    ModelFault,
    /// The shortest prefix on whose last position an atom faults that matters to `sought`.
    SpecFault,
    /// The shortest run of the problem's one model to a state without a step.
    DeadEnd,
    /// The value of a branching property, with a path that explains it. Any reachable fault comes first.
    Branching,
    /// How many states the problem's one model can reach. Any reachable fault comes first.
    Census,
  };

  Question question = Question::Traces;
  const Problem* problem = nullptr;
  /// Parts of the problem's body, all of which must hold.
  std::vector<spec::Signed> sought;
  Stuttering stuttering = Stuttering::None;
  bool is_fair = true;
  /// A prefix need not go on within a circuit's assumptions.
  bool assumptions_end_with_prefix = false;
  /// A prefix need not go on at all. Whoever sets the task then sees to its continuation, or needs none.
  bool ends_with_prefix = false;
  /// False if only a loop can show that the premises can be kept.
  bool may_repeat_inputs = true;
  /// False if it only matters whether there are such traces.
  bool wants_witness = true;
  /// False if a witness is not worth any time to shorten it.
  bool wants_shortest = true;
  /// Only a prefix that settles the formula will do, where a lasso would answer too.
  bool wants_prefix = false;
  Depth depth = kAnyDepth;
  /// The explicit search ends after the level that takes it past this many states.
  std::size_t most_states = SIZE_MAX;
  /// For a branching property: these states of the model stand in place of a path of the engine's choice.
  const Trace* along = nullptr;
  /// The file in which to save the search, if any.
  std::string checkpoint;
  /// This problem has the same formula, node for node, with fewer premises. One proof of it may answer both.
  const Problem* stronger = nullptr;

  // The rewrites of transform/ set these for the engine that asked for them.
  /// This node of the body must hold in every step of a prefix, but not in its continuation.
  std::optional<std::uint32_t> assumed;
  const Sharing* sharing = nullptr;
  /// The probes of the problem's model are the ports of these memories, in this order.
  const std::vector<PortedMemory>* memories = nullptr;

  bool operator==(const Task&) const = default;

  const Property& property() const { return problem->property; }
  bool alternates() const { return wants_witness && property().alternates(); }
  /// Only some engines answer these.
  bool asks_about_all_states() const { return question == Question::Branching || question == Question::Census; }
  /// Whether two of its traces range over one model.
  bool compares_copies() const;
  bool drops_assumptions(const Model& model) const {
    return assumptions_end_with_prefix && !property().skips_steps() && model.has_assumptions &&
           !model.stutters(stuttering);
  }
  /// Whether only a lasso can answer the question for traces. No prefix says more than another about a goal that is all
  /// premises.
  bool needs_lasso(const spec::Goal& goal) const {
    return !goal.is_finite || (wants_witness && goal.is_all_premises());
  }
};

/// What the task seeks. `form` is the normal form of its body.
spec::Goal goal_of(spec::NormalForm& form, const Task& task);

/// The search for what refutes a `forall` formula or meets an `exists` formula.
Task witness_task(const Problem& problem, Stuttering stuttering);

/// The search for those witnesses of such a task that a finite prefix settles, if it is another and there may be any.
std::optional<Task> prefix_task(Exprs& exprs, const Task& search);

/// A problem that every trace of the model answers or, as an invariant, every initial state.
Problem any_trace_of(const Model& model, Property::Kind kind);

}  // namespace hypersafe
