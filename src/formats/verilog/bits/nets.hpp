#pragma once

#include "formats/verilog/bits/gates.hpp"
#include "formats/verilog/bits/memories.hpp"
#include "formats/verilog/netlist/parts.hpp"

namespace hypersafe::verilog {

/// What each bit of each signal carries. A bit is worked out when it is first asked for, and the inputs and registers
/// that it reads become variables then. All methods throw Error and Stopped.
class Nets {
 public:
  Nets(const Netlist& netlist, Exprs& exprs, Model& model, bool has_zero_init);

  Gates& gates() { return gates_; }
  Variables& variables() { return variables_; }
  Memories& memories() { return memories_; }

  /// What the bit shows.
  ExprId value(SignalId id, Width bit, View view = kSettled);
  /// The same, for the design's own logic.
  ExprId read(SignalId id, Width bit, View view);
  ExprId stored(SignalId id, Width bit, View view);
  Drive drive(SignalId id, Width bit, View view);
  /// What a block reads of a bit after it has assigned `assigned` to it.
  ExprId tap(SignalId id, Width bit, Graph::Bit assigned, View view);

  /// Declares the inputs among the bits, unless one is only the clock.
  void declare_inputs(SignalId id);
  void declare_registers(SignalId id);
  /// Declares the outputs of a black box, and notes its inputs.
  void add_black_box(std::size_t index);

  bool is_touched(SignalId id) const { return !nets_[id].values.empty(); }
  bool is_known(SignalId id, Width bit) const;
  /// The variable that is declared for this bit, if any.
  std::optional<VarId> variable_of(SignalId id, Width bit) const;
  /// The register that the bit shows, through wires.
  std::optional<VarId> register_behind(SignalId id, Width bit);
  /// Whether the bit is the clock that gives the steps, or a wire from it. Only logic that reads it needs its level.
  bool is_step_clock(SignalId id, Width bit);
  bool has_conflict(SignalId id);
  /// The leaves that have got variables, in that order.
  const std::vector<std::pair<SignalId, Part>>& declared_leaves() const { return declared_leaves_; }

 private:
  using Drivers = std::vector<const Driver*>;

  struct Net {
    /// By the first bit of each run, the drivers that all bits of the run have.
    std::map<Width, Drivers> runs;
    /// By view and bit.
    std::map<View, std::vector<ExprId>> values;
    std::vector<VarId> variables;
    std::unordered_map<Width, ExprId> previous_inputs;
  };

  // These are in nets.cpp.
  const Drivers& drivers_at(SignalId id, Width bit);
  /// The one wire that drives the bit, or null.
  const Driver* sole_wire(SignalId id, Width bit);
  /// The bit that a wire merely passes on, however many wires lie between.
  std::pair<SignalId, Width> behind_wires(SignalId id, Width bit);
  ExprId compute(SignalId id, Width bit, View view);
  ExprId driven(SignalId id, Width bit, View view);
  Drive resolve(SignalId id, Width bit, View view);
  Drive resolve_equals(SignalId id, Width bit, View view, Strength strength);
  Error error_at(SignalId id, Width bit, const std::string& message);

  // These are in net_variables.cpp.
  std::string bit_name(SignalId id, Width bit) const;
  bool is_cut(SignalId id, Width bit);
  /// The driver that stores the bit in a variable, or null.
  const Driver* storage_of(SignalId id, Width bit);
  VarId& variable_slot(SignalId id, Width bit);
  ExprId input(SignalId id, Width bit, View view);
  VarId register_of(SignalId id, Width bit);
  void declare_register(SignalId id, Width bit, const std::string& name, const Driver& driver);

  const Netlist& netlist_;
  const Graph& graph_;
  Exprs& exprs_;
  Model& model_;
  Variables variables_;
  Gates gates_;
  Memories memories_;
  std::vector<Net> nets_;
  std::vector<bool> is_box_added_;
  std::map<std::tuple<View, SignalId, Width>, std::optional<Drive>> drives_;
  std::map<std::tuple<SignalId, Width, Node, Width>, ExprId> taps_;
  std::vector<std::pair<SignalId, Part>> declared_leaves_;
};

}  // namespace hypersafe::verilog
