#pragma once

#include "formats/verilog/builder.hpp"

namespace hypersafe::verilog {

/// What each net of a design carries within a step. A net is worked out when it is first asked for.
class Logic {
 public:
  Logic(const Netlist& netlist, Builder& builder);

  /// Gives a bit of the output of a cell that is not combinational.
  std::function<ExprId(const Cell&, std::size_t)> output_of_storage;

  /// `place` is where the bit is read, in case it is `x`. Throws Error for a loop or a conflict of drivers.
  ExprId value(Bit bit, std::string_view place);
  Word word(const Cell& cell, const std::string& pin);
  /// An expression that equals the bit wherever `condition` holds.
  ExprId value_where(ExprId condition, Bit bit, std::string_view place);
  /// What a net's drivers give it, whether or not it is cut.
  ExprId driven_value(Bit bit);
  /// Several drivers are allowed only if each can let go of the net.
  bool has_conflict(Bit bit);

  /// The net is a port, and shows this where nothing inside drives it.
  void set_input(Bit bit, ExprId value) { inputs_[bit] = value; }
  void set_cut(Bit bit, ExprId value);
  bool is_cut(Bit bit) const { return is_cut_[bit]; }

  struct Arm {
    ExprId select;
    Bit data;
  };
  /// Of a multiplexer, in the order of rising priority. The first is taken if no other is selected.
  std::vector<Arm> arms_of(const Cell& cell, std::size_t index);
  /// It is a multiplexer that was needed, so that asking for its arms adds nothing to the model.
  bool has_selects(const Cell& cell) const { return selects_.contains(&cell); }

 private:
  /// Conditions that are true on the way down a tree of multiplexers.
  using Path = std::vector<ExprId>;

  ExprId from_driver(const Driver& driver, std::string_view place);
  ExprId resolve(Bit bit);
  ExprId floats(Bit bit);
  ExprId floats(const Driver& driver);
  ExprId from_cell(const Cell& cell, std::size_t index);
  ExprId operand_bit(const Cell& cell, const std::string& pin, std::size_t index, bool is_signed);
  std::optional<ExprId> from_fixed_shift(const Cell& cell, std::size_t index);

  ExprId value_on(Path& path, Bit bit, std::string_view place);
  ExprId from_multiplexer(Path& path, const Cell& cell, std::size_t index);
  const Word& selects_of(const Cell& cell);
  bool is_exhaustive(const Cell& cell);

  Error error_at(Bit bit, const std::string& message);

  const Netlist& netlist_;
  Builder& builder_;
  Exprs& exprs_;
  std::vector<ExprId> values_;
  std::vector<bool> is_open_;
  std::vector<bool> is_cut_;
  std::unordered_map<Bit, ExprId> inputs_;
  std::unordered_map<Bit, ExprId> floating_;
  std::unordered_map<const Cell*, Word> outputs_;
  std::unordered_map<const Cell*, Word> selects_;
  std::unordered_map<const Cell*, bool> exhaustive_;
};

bool is_multiplexer(const Cell& cell);

}  // namespace hypersafe::verilog
