#pragma once

#include <unordered_map>

#include "model/model.hpp"

namespace hypersafe {

/// An over-approximation of the values that a leaf can take, in terms of what is known.
struct Candidates {
  ExprId any = kTrue;  ///< while this holds, the choices say nothing
  std::vector<Choice> choices;
};

/// Tracks which nodes of some expressions can be evaluated as their unknown leaves become known one by one, and what
/// can be said of the others so far.
class PartialKnowledge {
 public:
  PartialKnowledge(Exprs& exprs, std::span<const ExprId> roots, std::span<const ExprId> unknown_leaves);

  bool is_known(ExprId id) const { return id >= open_operands_.size() || open_operands_[id] == 0; }
  /// Returns the nodes that became known.
  std::vector<ExprId> learn(ExprId leaf);

  /// Brings `may_be` up to date, and returns the unknown nodes for which it may have changed.
  std::vector<ExprId> refresh();
  /// A known expression that is true if the Boolean node can still come out as `truth`.
  ExprId may_be(ExprId id, bool truth);

  /// The leaf and the nodes above it. It also selects the leaf for `candidates`.
  std::vector<ExprId> focus(ExprId leaf);
  /// The values of the selected leaf for which all `conditions` can hold.
  Candidates candidates(std::span<const ExprId> conditions);

 private:
  struct Literal {
    ExprId id;
    bool truth;
  };

  std::vector<ExprId> above(std::vector<ExprId> nodes);
  bool mentions_focus(ExprId id) const { return id < marked_in_.size() && marked_in_[id] == walk_; }
  ExprId derive_may_be(const Expr& node, bool truth);

  const Candidates& candidates_of(Literal literal);
  Candidates derive_candidates(Literal literal);
  std::vector<Literal> flatten(Literal junction);
  Candidates all_of(std::span<const Literal> parts);
  Candidates any_of(std::span<const Literal> parts);
  Candidates equal_to(ExprId side, ExprId other, bool truth);
  Candidates ordered(const Expr& less, bool truth);
  Candidates guarded(ExprId guard, Candidates inner);
  Candidates select(ExprId condition, const Candidates& then, Candidates otherwise);

  Exprs& exprs_;
  std::vector<std::uint8_t> open_operands_;
  std::unordered_map<ExprId, std::vector<ExprId>> parents_;
  std::vector<ExprId> stale_;
  std::unordered_map<ExprId, std::array<ExprId, 2>> may_be_;
  std::vector<std::uint32_t> marked_in_;
  std::uint32_t walk_ = 0;
  ExprId focus_ = kNoExpr;
  std::unordered_map<std::uint64_t, Candidates> candidates_;
};

}  // namespace hypersafe
