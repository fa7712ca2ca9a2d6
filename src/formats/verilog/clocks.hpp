#pragma once

#include <set>

#include "formats/verilog/logic.hpp"

namespace hypersafe::verilog {

/// What a step is. If all storage is clocked by one edge of one input, a step is that edge. Otherwise every clock is
/// sampled: an edge is a change from one step to the next, and takes in the data of the step before it.
class Clocks {
 public:
  Clocks(const Netlist& netlist, Builder& builder, Logic& logic);

  bool are_sampled() const { return are_sampled_; }
  /// The input whose edges are the steps, if there is one.
  std::optional<Bit> sole_clock() const { return are_sampled_ ? std::nullopt : clock_; }
  /// Whether the clock has this edge: at the end of the step, or, if clocks are sampled, at its start.
  ExprId tick(Bit clock, bool is_rising, std::string_view place);
  /// What an edge takes in.
  ExprId sample(std::string_view place, Builder::Later value);
  /// Which of a check's triggers is its clock. The others are asynchronous controls.
  std::size_t clock_among_triggers(const Cell& check) const;

 private:
  /// The source of a clock, past connections and inverters, and the edge there.
  std::pair<Bit, bool> origin_of(Bit clock, bool is_rising) const;
  void note_use(Bit clock, bool is_rising);
  bool controls_asynchronously(Bit clock) const;

  const Netlist& netlist_;
  Builder& builder_;
  Logic& logic_;
  std::optional<Bit> clock_;
  bool is_rising_ = true;
  bool are_sampled_ = false;
  std::set<Bit> origins_;
  std::map<std::pair<ExprId, bool>, ExprId> ticks_;
};

}  // namespace hypersafe::verilog
