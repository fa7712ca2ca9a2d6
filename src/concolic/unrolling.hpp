#pragma once

#include <deque>

#include "concolic/engine.hpp"
#include "model/binding.hpp"
#include "problem/slice.hpp"
#include "witness/witness.hpp"

namespace hypersafe::concolic {

/// One copy of a model, executed symbolically step by step. A term holds all paths to its position at once.
class Unrolling {
 public:
  Unrolling(Engine& engine, const TotalModel& total);

  const Model& model() const { return total_.model; }
  void extend_to(std::size_t steps);

  /// The conditions under which the first `steps` are a path.
  std::vector<ExprId> path(std::size_t steps) const;
  ExprId allows_step(std::size_t position) const { return moves_[position + 1].is_allowed; }

  /// An expression of the model, at a position whose step has been unrolled.
  ExprId at(ExprId expr, std::size_t position);

  /// The first `steps` of the concrete run, and the state after them.
  Trace trace(std::size_t steps) const;

  /// Throws ReachableFault if the move into this position can fault: the choice of an initial state, or a step.
  void look_for_fault(const Context& context, std::size_t position);

 private:
  /// The choice of an initial state, or a step.
  struct Move {
    /// By variable: the state that it leads to, and the inputs that it reads.
    std::vector<ExprId> chosen;
    ExprId is_unrefuted = kTrue;
    ExprId faults = kFalse;
    ExprId is_allowed = kTrue;
    Binding binding;
  };

  Move move_into(std::size_t position, bool may_fault);
  ExprId bind(Move& move, ExprId expr, std::size_t position);
  ExprId assign(Move& move, const TotalAssignment& assignment, const Variable& target, std::size_t position,
                bool may_fault);
  ExprId any_value(const Domain& domain, ExprId& condition);
  Valuation state_after(const Move& move) const;
  void add_inputs(const Move& move, Valuation& values) const;

  Engine& engine_;
  Exprs& exprs_;
  const TotalModel& total_;
  std::deque<Move> moves_;
};

}  // namespace hypersafe::concolic
