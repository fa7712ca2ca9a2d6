#pragma once

#include <deque>

#include "compose/circuit/copy_circuit.hpp"
#include "compose/copies.hpp"
#include "hypersafe/witness/witness.hpp"
#include "spec/normal_form.hpp"

namespace hypersafe::compose {

/// The copies and a monitor as one circuit, which can reach its bad state exactly if some traces meet a goal or a fault
/// is reachable. Paths that end are no traces. Where a prefix is not enough, the circuit guesses the start of a loop,
/// saves the state there and is bad on returning to it (Biere, Artho and Schuppan's liveness to safety).
class ProductCircuit {
 public:
  /// Changes what is sought for a finite goal whose prefixes need a continuation.
  struct Variant {
    /// Any prefix is bad, whether or not it can go on.
    bool ignores_continuation = false;
    /// Only a lasso is bad whose first so many positions complete the goal.
    std::optional<std::size_t> prefix;
  };

  ProductCircuit(const Workshop& workshop, const Problem& problem, const spec::NormalForm& form, const spec::Goal& goal,
                 Variant variant);

  /// Whether a prefix that completes the goal is a witness by itself.
  static bool prefixes_suffice(const Workshop& workshop, const Problem& problem, const spec::Goal& goal);

  std::string to_aiger(bool is_ascii = false) { return netlist_.to_aiger(bad_, is_ascii); }
  /// From the inputs of a run that is bad at its last position. Throws ReachableFault.
  Witness witness_of(std::string_view input_bits, std::size_t positions) const;

 private:
  /// What a formula needs of the netlist. A latch holds a guess that a subformula is true at the next position.
  struct MonitorPart {
    ExprId is_consistent = kTrue;
    ExprId claims_nothing = kTrue;
  };

  MonitorPart add_monitor(spec::NnfId root, const std::string& name);
  ExprId literal(ExprId atom);
  ExprId meets_deadline(std::size_t positions, ExprId is_complete);
  ExprId closes_loop(ExprId is_run);

  const Workshop& workshop_;
  const Problem& problem_;
  const spec::NormalForm& form_;
  Exprs& exprs_;
  Netlist netlist_;
  FaultAnalysis fault_analysis_;
  ExprId is_first_;
  std::deque<CopyCircuit> copies_;
  std::vector<ExprId> state_;
  std::vector<Fairness> fairness_;
  bool has_premises_;
  bool finds_prefixes_;
  std::optional<std::size_t> prefix_;
  ExprId spec_faults_ = kFalse;
  ExprId starts_loop_ = kFalse;
  ExprId bad_ = kFalse;
};

/// Whether every state of the model has the same choice of inputs, so that there is no dead end unless all are.
bool constrains_only_inputs(const Exprs& exprs, const Model& model);

}  // namespace hypersafe::compose
