#pragma once

#include <unordered_map>

#include "model/model.hpp"

namespace hypersafe {

/// An expression split in two that cannot fault: whether the original does, and its value where it does not.
struct Total {
  ExprId value = kNoExpr;
  ExprId fault = kFalse;
};

struct TotalAssignment {
  std::vector<Choice> choices;
  ExprId fault = kFalse;
};

/// Makes faults explicit, and proves most of them impossible: a `fault` of kFalse holds for all values of the types.
class FaultAnalysis {
 public:
  explicit FaultAnalysis(Exprs& exprs) : exprs_(exprs) {}

  Total split(ExprId root);
  TotalAssignment split(const Assignment& assignment, const Model& model);
  /// As `split`, without the attempt at a proof.
  Total split_unproved(ExprId root);
  /// `condition` has this truth value, and so does not fault.
  ExprId is(ExprId condition, bool truth);
  /// Some of `low..high`, which are free of faults, lies outside the domain.
  ExprId escapes(ExprId low, ExprId high, const Model& model, const Domain& domain);

 private:
  Total split_node(const Expr& node);
  Total known(ExprId id) const;
  ExprId escapes(ExprId value, const Model& model, const Domain& domain);
  ExprId unless_impossible(ExprId fault);

  Exprs& exprs_;
  std::unordered_map<ExprId, Total> totals_;
  std::unordered_map<ExprId, bool> impossible_;
};

}  // namespace hypersafe
