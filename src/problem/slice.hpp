#pragma once

#include "model/evaluator.hpp"
#include "model/faults.hpp"

namespace hypersafe {

struct TotalRelation {
  std::vector<std::optional<TotalAssignment>> assignments;  ///< by variable
  std::vector<Total> constraints;
};

/// A model with its faults made explicit.
struct TotalModel {
  TotalModel(Exprs& exprs, const Model& source);

  const Model& model;
  TotalRelation initial;
  TotalRelation next;
  std::vector<Fairness> fairness;
  std::vector<bool> is_free;
  /// False if no fault is possible for any values.
  bool may_fault = false;
};

/// The part of a model that a search needs, and how it treats each variable.
struct Slice {
  enum class Role : std::uint8_t { Dropped, Stored, Input };

  struct Options {
    /// Drop what cannot influence the observed leaves, a constraint or a fault. The rest is total, so no verdict
    /// changes.
    bool cone = true;
    /// Treat free state variables as inputs.
    bool free_as_inputs = true;
    bool fairness = true;
  };

  /// `observed` are variable leaves, of any trace.
  Slice(const Exprs& exprs, const TotalModel& source, std::span<const ExprId> observed, Options options);

  const Model& model() const { return total->model; }
  std::vector<VarId> with_role(Role role) const;
  /// Of the variables that it does not drop.
  std::size_t bits() const;
  /// Whether it has all variables that the other has, in the same model.
  bool covers(const Slice& other) const;
  /// Gives the dropped variables their first choices after a step from `before`, or without one at the start.
  void run_dropped(const Valuation* before, Valuation& values, Evaluator& evaluator) const;
  bool operator==(const Slice&) const = default;

  const TotalModel* total;
  std::vector<Role> roles;
};

}  // namespace hypersafe
