#pragma once

#include <map>

#include "model/binding.hpp"
#include "problem/slice.hpp"
#include "symbolic/model_builder.hpp"

namespace hypersafe::symbolic {

/// One copy of a model inside a larger one. It never faults: a move that would is ruled out, or is asked for.
class ModelCopy {
 public:
  /// Conditions that change what a move, which is the choice of an initial state or a step, must be.
  struct Controls {
    ExprId must_fault = kFalse;
    ExprId is_unconstrained = kFalse;
    /// The state stays as it is.
    ExprId stutters = kFalse;
  };

  /// Declares its variables, under `name` and a dot, but for those that `shared` maps to variables of the whole.
  ModelCopy(ModelBuilder& whole, const TotalModel& total, const std::string& name,
            const std::map<VarId, VarId>& shared = {});

  void add_start(const Controls& controls);
  void add_steps(const Controls& controls);

  const TotalModel& total() const { return total_; }
  const Model& source() const { return total_.model; }
  /// Its parts of the whole's relations.
  const Relation& initial() const { return initial_; }
  const Relation& next() const { return next_; }

  VarId variable(VarId in_source) const { return variables_[in_source]; }
  ExprId leaf(const Expr& in_source) const;
  ExprId translate(ExprId in_source);
  Valuation values_in(const Valuation& whole) const;

 private:
  Relation lower(const Relation& order, const TotalRelation& relation, const Controls& controls);
  std::vector<Choice> choices_of(const TotalAssignment& assignment, const Domain& domain, bool faulty_value_matters);
  void add_to(Relation& whole, const Relation& own) const;
  void add_stuttering(Relation& relation, ExprId stutters);

  ModelBuilder& whole_;
  Exprs& exprs_;
  const TotalModel& total_;
  std::vector<VarId> variables_;
  /// The variables of the whole from here on are its own.
  VarId first_own_;
  Binding binding_;
  Relation initial_;
  Relation next_;
};

/// A copy's variable is named after its trace and a dot, and a saved value after the variable. By variable, the first
/// with the same name but for those.
std::vector<VarId> first_twins(const Model& model);

}  // namespace hypersafe::symbolic
