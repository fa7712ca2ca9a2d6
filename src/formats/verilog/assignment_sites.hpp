#pragma once

#include "formats/verilog/logic.hpp"
#include "formats/verilog/statements.hpp"

namespace hypersafe::verilog {

/// Finds out under which condition each assignment to a register is the last to run, for `Model::statements`.
///
/// Yosys keeps no place of an assignment. But each `if` and `case` becomes a multiplexer that has its line, so the tree
/// of those is walked together with the statements. Where the two do not match, the head of the statement is named.
class AssignmentSites {
 public:
  AssignmentSites(const Netlist& netlist, Builder& builder, Logic& logic)
      : netlist_(netlist), builder_(builder), exprs_(builder.exprs), logic_(logic) {}

  /// `reset` is its asynchronous control, or kNoExpr.
  void add(const Cell& flip_flop, ExprId reset);

 private:
  /// The bit that is taken under a condition.
  struct Flow {
    ExprId when;
    Bit bit;
  };

  /// Gives the flow from before the statement, for where it assigns nothing.
  Flow follow(const Statement& statement, Flow flow);
  /// A flow for each of its parts, or none.
  std::vector<Flow> branches_of(const Statement& choice, Flow flow);
  /// Null unless the bit comes from a multiplexer for that statement.
  const Driver* multiplexer_of(const Statement& choice, Bit bit);

  const Netlist& netlist_;
  Builder& builder_;
  Exprs& exprs_;
  Logic& logic_;
  std::map<std::string_view, std::optional<Statement>> blocks_;
  // Of the register at hand.
  std::string name_;
  std::string identifier_;
  ExprId reset_ = kNoExpr;
};

}  // namespace hypersafe::verilog
