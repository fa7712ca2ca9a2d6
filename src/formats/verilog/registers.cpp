#include "formats/verilog/registers.hpp"

#include "formats/verilog/assignment_sites.hpp"

namespace hypersafe::verilog {

ExprId Registers::stored(const Cell& cell, std::size_t index) {
  const auto [known, is_new] = stored_.try_emplace(&cell);
  for (std::size_t i = 0; is_new && i < cell["Q"].size(); ++i) {
    const Net& net = netlist_.nets[cell["Q"][i]];
    const Bit initial = net.initial == kUndefined && builder_.design.options.zero_init ? kZero : net.initial;
    const std::string name = net.name();
    known->second.push_back(builder_.state(name.empty() ? "$register" : name, initial, cell.place(),
                                           [this, &cell, i] { return next(cell, i); }));
  }
  return known->second[index];
}

ExprId Registers::control(const Cell& cell, const std::string& pin, std::size_t index) {
  const Signal& signal = cell[pin];
  const ExprId level = logic_.value(signal[signal.size() == 1 ? 0 : index], cell.place());
  return cell.flag(pin + "_POLARITY") ? level : exprs_.negate(level);
}

ExprId Registers::overridden(const Cell& cell, std::size_t index, ExprId usual, ExprId held) {
  const auto when = [&](const char* pin, Bit source) {
    const ExprId is_active = control(cell, pin, index);
    // A bit that the reset's branch does not assign is loaded with itself.
    const bool is_kept = netlist_.source_of(source) == cell["Q"][index];
    usual = exprs_.ite(is_active, is_kept ? held : logic_.value_where(is_active, source, cell.place()), usual);
  };
  if (cell.has("EN") && !cell.has("CLK")) when("EN", cell["D"][index]);
  if (cell.has("ALOAD")) when("ALOAD", cell["AD"][index]);
  if (cell.has("ARST")) when("ARST", cell.digit("ARST_VALUE", index));
  if (cell.has("SET")) when("SET", kOne);
  if (cell.has("CLR")) when("CLR", kZero);
  return usual;
}

ExprId Registers::shown(const Cell& cell, std::size_t index) {
  const Bit own = cell["Q"][index];
  if (cell.type == "$held" && !logic_.is_cut(own)) return logic_.value(netlist_.nets[own].initial, "");
  ExprId value = stored(cell, index);
  if (cell.has("CLK") && clocks_.are_sampled()) {
    const ExprId tick = clocks_.tick(cell["CLK"][0], cell.flag("CLK_POLARITY"), cell.place());
    value = exprs_.ite(tick, clocks_.sample(cell.place(), [this, &cell, index] { return taken(cell, index); }), value);
  }
  return overridden(cell, index, value, stored(cell, index));
}

ExprId Registers::taken(const Cell& cell, std::size_t index, ExprId condition) {
  const ExprId enabled = cell.has("EN") ? control(cell, "EN", index) : kTrue;
  const ExprId data = logic_.value_where(exprs_.both(condition, enabled), cell["D"][index], cell.place());
  const bool may_hold = cell.has("EN") || cell.has("ALOAD");
  const ExprId held = may_hold ? logic_.value(cell["Q"][index], cell.place()) : kFalse;
  return overridden(cell, index, exprs_.ite(enabled, data, held), held);
}

ExprId Registers::next(const Cell& cell, std::size_t index) {
  const Bit own = cell["Q"][index];
  if (netlist_.is_scratch(own)) return stored(cell, index);
  const bool ends_with_edge =
      cell.has("CLK") && !clocks_.are_sampled() && clocks_.tick(cell["CLK"][0], true, "") == kTrue;
  if (ends_with_edge || cell.type == "$ff") return taken(cell, index);
  return netlist_.nets[own].drivers.size() == 1 ? logic_.value(own, cell.place()) : shown(cell, index);
}

void Registers::add_statements() {
  AssignmentSites sites(netlist_, builder_, logic_);
  for (const Cell& cell : netlist_.cells) {
    const bool is_plain = cell.has("CLK") && !cell.has("EN") && !cell.has("SET") && !clocks_.are_sampled();
    if (!stored_.contains(&cell) || !is_plain || netlist_.is_scratch(cell["Q"][0])) continue;
    sites.add(cell, cell.has("ARST")    ? control(cell, "ARST", 0)
                    : cell.has("ALOAD") ? control(cell, "ALOAD", 0)
                                        : kNoExpr);
  }
}

}  // namespace hypersafe::verilog
