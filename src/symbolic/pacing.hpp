#pragma once

#include <deque>

#include "symbolic/model_copy.hpp"
#include "witness/witness.hpp"

namespace hypersafe::symbolic {

/// Lets copies that are read at some steps only move side by side. A copy that has come to a step that is read waits
/// until all have. Then all take that step together, and only such a joint step is a position of the formula. A copy
/// may also guess, at the start or after a joint step, that it will never meet its condition again; each step is then
/// read.
class Pacing {
 public:
  Pacing(ModelBuilder& whole, std::span<const Quantifier> quantifiers);

  ExprId waits(std::size_t trace) const { return waits_[trace]; }
  ExprId is_joint() const { return is_joint_; }
  /// Its own state, which a loop must repeat.
  const std::vector<VarId>& variables() const { return variables_; }

  void connect(std::deque<ModelCopy>& copies);

  /// The witness in the first `steps` of a run of the whole, which then goes back to `loop`.
  Witness witness_of(const std::deque<ModelCopy>& copies, std::span<const Valuation> run, std::size_t loop) const;
  /// How many joint steps there are among these.
  std::size_t positions_in(std::span<const Valuation> steps) const;

 private:
  ExprId is_read(ModelCopy& copy, std::size_t trace, const Reading& reading);

  ModelBuilder& whole_;
  Exprs& exprs_;
  std::span<const Quantifier> quantifiers_;
  std::vector<ExprId> waits_;
  ExprId is_joint_;
  std::vector<VarId> variables_;
};

}  // namespace hypersafe::symbolic
