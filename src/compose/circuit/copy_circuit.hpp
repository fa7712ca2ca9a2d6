#pragma once

#include "compose/circuit/netlist.hpp"
#include "explore/slice.hpp"

namespace hypersafe::compose {

/// One copy of a model in a netlist. Whatever the model leaves open is an input of the netlist.
class CopyCircuit {
 public:
  /// `observed` are the leaves that the spec reads. `is_first` is true at position 0 only.
  CopyCircuit(Netlist& netlist, const explore::TotalModel& total, std::span<const ExprId> observed,
              const std::string& name, ExprId is_first);

  /// By variable, in terms of the netlist.
  std::vector<ExprId> now;
  std::vector<ExprId> next;
  std::vector<Fairness> fairness;
  /// The inputs so far describe a path of the model to this position.
  ExprId is_reached = kTrue;
  /// They also describe a step from it.
  ExprId is_path = kTrue;
  /// It is reached, and its step or its initial state faults.
  ExprId faults = kFalse;
  /// The latches on which the spec, fairness or a constraint can depend.
  std::vector<ExprId> state;

 private:
  struct Phase {
    ExprId allowed = kTrue;
    ExprId faults = kFalse;
  };

  ExprId decode(const Domain& domain, std::span<const ExprId> bits, ExprId& in_range);
  ExprId encode(const Domain& domain, ExprId value);
  ExprId any_value(const Variable& variable, const std::string& suffix, Phase& phase);
  /// Gives the marked variables their values in `chosen`.
  Phase solve(const Relation& order, const explore::TotalRelation& relation, const std::vector<bool>& marked,
              std::vector<ExprId>& chosen);
  ExprId translate(ExprId root);

  Netlist& netlist_;
  Exprs& exprs_;
  const Model& model_;
  std::string name_;
  std::unordered_map<ExprId, ExprId> translated_;
};

}  // namespace hypersafe::compose
