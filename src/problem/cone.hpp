#pragma once

#include <map>

#include "hypersafe/witness/witness.hpp"
#include "problem/facts.hpp"
#include "problem/task.hpp"

namespace hypersafe {

/// A task on models that hold only what can influence its formula, a constraint, fairness, a fault or a probe. The rest
/// of a model always has a step, so the answer is the same.
class Cone {
 public:
  /// Without `cuts`, only inputs that nothing reads are left out.
  Cone(Exprs& exprs, const Task& source, const Facts& facts, bool cuts = true);
  Cone(const Cone&) = delete;
  Cone& operator=(const Cone&) = delete;

  const Task& task() const { return task_; }
  const Facts& facts() const { return facts_.value(); }

  /// Makes traces of this task traces of its source, by the plain evaluator.
  void widen(const Context& context, Witness& witness) const;

 private:
  struct Part {
    Slice slice;
    Model model;
    /// By variable of the source.
    std::vector<std::optional<VarId>> ids;
  };

  void add_part(Exprs& exprs, const Slice& slice);
  /// kNoExpr unless it is a variable.
  ExprId renamed(Exprs& exprs, ExprId id, const Model& source) const;
  /// `before` is null for an initial state.
  Valuation widened(const Model& source, const Valuation& own, const Valuation* before, Evaluator& evaluator) const;

  const Task& source_;
  std::map<const Model*, Part> parts_;
  Problem problem_;
  Task task_;
  std::optional<Facts> facts_;
};

}  // namespace hypersafe
