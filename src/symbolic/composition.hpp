#pragma once

#include "problem/facts.hpp"
#include "problem/task.hpp"
#include "symbolic/known_steps.hpp"
#include "symbolic/literals.hpp"
#include "symbolic/loop_watch.hpp"
#include "symbolic/pacing.hpp"
#include "witness/witness.hpp"

namespace hypersafe::symbolic {

/// What the target of a composition stands for.
struct Aim {
  enum Kind {
    Prefix,           ///< that completes the goal, whether or not it can go on
    ContinuedPrefix,  ///< and then a fair loop, or a fault of a model
    Lasso,
    ShortLasso,  ///< as Lasso, and the run to the target is no longer than the lasso
    ModelFault,
    SpecFault,  ///< a literal faults where it may matter
    DeadEnd,    ///< a state in which none of the known steps works
    Step,       ///< from `state`, or a fault in its place
  };

  Kind kind = Prefix;
  /// A continued prefix has at most this many steps.
  Depth prefix = kAnyDepth;
  Valuation state;

  /// A run to the target can be made longer at will.
  bool is_lasting() const { return kind == ContinuedPrefix || kind == Lasso || kind == ShortLasso; }
};

/// A signal of a model, in two of its copies.
struct TwinSignal {
  std::string name;
  std::vector<std::array<VarId, 2>> variables;
};

/// The copies of a task without alternation and their monitor, as one model that never faults and a target in it. This
/// is all that a symbolic engine sees of a task.
class Composition {
 public:
  Composition(Exprs& exprs, const Task& task, const Facts& facts, const Aim& aim, const KnownSteps& known_steps);
  Composition(const Composition&) = delete;
  Composition& operator=(const Composition&) = delete;

  const Model& model() const { return whole_.model; }
  Target target() const { return target_; }
  const std::deque<ModelCopy>& copies() const { return copies_; }
  const TranslatedLiterals& literals() const { return literals_; }

  /// For a continued prefix, the variable that is true once the goal is complete. The target needs that.
  std::optional<VarId> completion() const { return was_completed_; }
  const std::optional<LoopWatch>& loop() const { return loop_; }
  /// Each later copy of a model is paired with the first.
  std::vector<TwinSignal> twins() const;

  /// The copies' traces in a run to the target. For a fault of a model, the last valuation is the move that faults.
  Witness witness_of(const Context& context, const Trace& run) const;

  struct Stop {
    std::size_t trace;
    Valuation state;
  };
  /// The states that a run takes for dead ends. Unless they all are, it is no run of the copies.
  std::vector<Stop> stops_in(const Context& context, const Trace& run) const;

 private:
  void add_fault_selector();
  void add_copy(std::size_t trace, const KnownSteps& known_steps, const Sharing& sharing);
  void add_monitor();
  /// Whether the step is a position of the formula.
  ExprId is_position() const { return pacing_ ? pacing_->is_joint() : kTrue; }
  void add_deadline(ExprId is_complete);
  ExprId add_loop(std::vector<VarId> compared, std::vector<Fairness> fairness);
  std::size_t steps_to_target(const Context& context, const Trace& run) const;

  Exprs& exprs_;
  const Task& task_;
  const Facts& facts_;
  Aim aim_;
  ModelBuilder whole_;
  std::deque<ModelCopy> copies_;
  /// If some trace is read at some steps only.
  std::optional<Pacing> pacing_;
  TranslatedLiterals literals_;
  Target target_;
  bool has_premises_ = false;
  /// By trace, the input by which it stutters.
  std::vector<ExprId> stutters_;
  /// 0, or from the move in which a copy faults, its number from 1.
  std::optional<VarId> faulty_copy_;
  /// It is true after the step that completes the goal.
  std::optional<VarId> was_completed_;
  std::optional<LoopWatch> loop_;
};

}  // namespace hypersafe::symbolic
