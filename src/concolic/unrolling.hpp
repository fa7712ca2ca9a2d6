#pragma once

#include <deque>

#include "concolic/binding.hpp"
#include "concolic/engine.hpp"
#include "explore/slice.hpp"
#include "hypersafe/witness/witness.hpp"

namespace hypersafe::concolic {

/// One copy of a model, executed symbolically step by step. A term holds all paths to its position at once.
class Unrolling {
 public:
  /// With `may_stutter`, a state may repeat for ever in place of taking a step. Whether it is a dead end is not
  /// checked; see `refute_stuttering`.
  Unrolling(Engine& engine, const explore::TotalModel& total, bool may_stutter = false);

  const Model& model() const { return total_.model; }
  void extend_to(std::size_t steps);

  /// The conditions under which the first `steps` are a path.
  std::vector<ExprId> path(std::size_t steps) const;
  ExprId allows_step(std::size_t position) const { return moves_[position + 1].is_allowed; }
  ExprId stutters(std::size_t position) const { return moves_[position + 1].stutters; }

  /// An expression of the model, at a position whose step has been unrolled.
  ExprId at(ExprId expr, std::size_t position);
  ExprId term_of(const Expr& leaf, std::size_t position) const;
  ExprId state(VarId variable, std::size_t position) const { return moves_[position].chosen[variable]; }

  /// The first `steps` of the concrete run, and the state after them.
  Trace trace(std::size_t steps) const;

  /// Throws ReachableFault if the move into this position can fault: the choice of an initial state, or a step.
  void look_for_fault(const Context& context, std::size_t position);

  /// No if the run stutters only in a dead end during its first `steps`. On Yes, it adds a fact that rules the run out.
  Answer refute_stuttering(std::size_t steps, std::vector<ExprId>& facts);

 private:
  /// The choice of an initial state, or a step.
  struct Move {
    /// By variable: the state that it leads to, and the inputs that it reads.
    std::vector<ExprId> chosen;
    ExprId is_unrefuted = kTrue;
    ExprId faults = kFalse;
    ExprId stutters = kFalse;
    ExprId is_allowed = kTrue;
    VarId first_unknown = 0;
    VarId end_of_unknowns = 0;
    Binding binding;
  };

  Move move_into(std::size_t position, bool may_fault);
  ExprId bind(Move& move, ExprId expr, std::size_t position);
  ExprId assign(Move& move, const TotalAssignment& assignment, const Variable& target, std::size_t position,
                bool may_fault);
  ExprId any_value(const Domain& domain, ExprId& condition);
  void allow_stuttering(Move& move, ExprId inputs_are_valid, std::size_t position);
  Valuation state_after(const Move& move) const;
  void add_inputs(const Move& move, Valuation& values) const;

  Engine& engine_;
  Exprs& exprs_;
  const explore::TotalModel& total_;
  bool may_stutter_;
  std::deque<Move> moves_;
};

}  // namespace hypersafe::concolic
