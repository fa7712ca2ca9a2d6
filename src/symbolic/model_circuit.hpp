#pragma once

#include "model/binding.hpp"
#include "symbolic/model_builder.hpp"
#include "symbolic/netlist.hpp"
#include "witness/witness.hpp"

namespace hypersafe::symbolic {

/// A model that never faults, in a netlist. Whatever the model leaves open is an input of the netlist, and a latch
/// remembers if the inputs have once described no move of the model.
class ModelCircuit {
 public:
  /// Where the code of a variable's value stands, from its lowest bit.
  struct Wiring {
    /// Among the inputs: its value in the step, or its next value where that is open.
    std::optional<std::size_t> chosen;
    std::optional<std::size_t> start;
    std::size_t latch = 0;
    /// The bits that are stored negated, so that a constant start needs no multiplexer.
    std::uint64_t flipped = 0;
  };

  ModelCircuit(Netlist& netlist, const Model& model, Target target);

  const Model& model() const { return model_; }
  Target target() const { return target_; }
  /// The inputs so far describe a run that reaches the target at this position.
  ExprId bad() const { return bad_; }
  /// The inputs so far describe a run up to this position; and also a step from it.
  ExprId is_reached() const { return is_reached_; }
  ExprId moves_on() const { return moves_on_; }
  /// One per constraint of a step, and then one per probe of the model.
  const std::vector<ExprId>& probes() const { return probes_; }
  const Wiring& wiring(VarId id) const { return wiring_[id]; }

  /// The run that these inputs describe, by the plain evaluator. `bits` has a character per input and position.
  Trace run_of(const Context& context, std::string_view bits, std::size_t positions) const;

 private:
  ExprId decode(const Domain& domain, std::span<const ExprId> bits, ExprId& is_valid);
  ExprId encode(const Domain& domain, ExprId value);
  ExprId any_value(const Variable& variable, const char* suffix, std::optional<std::size_t>& first, ExprId& is_valid);
  /// Gives each state variable its value after the move, and returns whether the assignments allow it.
  ExprId choose(const Relation& relation, bool is_start);
  std::vector<ExprId> add_latches(VarId id, ExprId is_first);
  ExprId translate(ExprId root);

  Netlist& netlist_;
  Exprs& exprs_;
  const Model& model_;
  Target target_;
  std::vector<Wiring> wiring_;
  std::vector<ExprId> now_;
  std::vector<ExprId> next_;
  Binding binding_;
  std::vector<ExprId> probes_;
  ExprId bad_ = kFalse;
  ExprId is_reached_ = kTrue;
  ExprId moves_on_ = kTrue;
};

}  // namespace hypersafe::symbolic
