#include "formats/verilog/clocks.hpp"

#include "base/collections.hpp"

namespace hypersafe::verilog {

Clocks::Clocks(const Netlist& netlist, Builder& builder, Logic& logic)
    : netlist_(netlist), builder_(builder), logic_(logic) {
  for (const Cell& cell : netlist.cells) {
    if (cell.has("CLK") && (cell.is_register() || cell.flag("CLK_ENABLE")))
      note_use(cell["CLK"][0], cell.flag("CLK_POLARITY"));
  }
  for (const Cell& cell : netlist.cells) {
    if (cell.type != "$check" || !cell.flag("TRG_ENABLE") || cell["TRG"].empty()) continue;
    const std::size_t trigger = clock_among_triggers(cell);
    note_use(cell["TRG"][trigger], cell.digit("TRG_POLARITY", trigger) == kOne);
  }
  const auto is_global = [](const Cell& cell) { return cell.type == "$ff"; };
  if (clock_ && !are_sampled_)
    are_sampled_ =
        std::any_of(netlist.cells.begin(), netlist.cells.end(), is_global) || controls_asynchronously(*clock_);
}

std::pair<Bit, bool> Clocks::origin_of(Bit clock, bool is_rising) const {
  for (std::size_t hops = 0; hops < netlist_.nets.size(); ++hops) {
    const Net& net = netlist_.nets[clock];
    if (net.drivers.size() != 1 || builder_.cuts(net.name(), false)) break;
    const auto [cell, index] = net.drivers[0];
    if (cell == nullptr) {
      clock = index;
      continue;
    }
    if ((cell->type != "$not" && cell->type != "$logic_not") || index != 0 || (*cell)["A"].size() != 1) break;
    clock = (*cell)["A"][0];
    is_rising = !is_rising;
  }
  return {clock, is_rising};
}

void Clocks::note_use(Bit clock, bool is_rising) {
  const auto [origin, edge] = origin_of(clock, is_rising);
  if (origin <= kOne) return;
  origins_.insert(origin);
  if (!clock_) std::tie(clock_, is_rising_) = std::pair(origin, edge);
  const Net& net = netlist_.nets[origin];
  const bool is_public_input =
      net.wire != nullptr && net.wire->is_input && net.drivers.empty() && !builder_.cuts(net.name(), false);
  are_sampled_ |= !is_public_input || origin != clock_ || edge != is_rising_;
}

/// A latch or a reset that follows the clock's level acts between its edges.
bool Clocks::controls_asynchronously(Bit clock) const {
  Signal pending;
  for (const Cell& cell : netlist_.cells) {
    for (const char* const pin : {"ARST", "ALOAD", "SET", "CLR", "EN"}) {
      const bool is_clock_enable = pin == std::string_view("EN") && cell.has("CLK");
      if (cell.is_register() && cell.has(pin) && !is_clock_enable) append(pending, cell[pin]);
    }
  }
  std::vector<bool> is_seen(netlist_.nets.size());
  std::set<const Cell*> entered;
  while (!pending.empty()) {
    const Bit bit = pending.back();
    pending.pop_back();
    if (bit == clock) return true;
    if (is_seen[bit]) continue;
    is_seen[bit] = true;
    for (const auto [cell, index] : netlist_.nets[bit].drivers) {
      if (cell == nullptr) pending.push_back(index);
      if (cell == nullptr || !cell->is_combinational() || !entered.insert(cell).second) continue;
      for (const auto& [pin, signal] : cell->pins) append(pending, pin == "Y" ? Signal() : signal);
    }
  }
  return false;
}

std::size_t Clocks::clock_among_triggers(const Cell& check) const {
  const Signal& triggers = check["TRG"];
  const auto is_clock = [&](Bit trigger) { return origins_.contains(origin_of(trigger, true).first); };
  const auto found = std::find_if(triggers.begin(), triggers.end(), is_clock);
  if (triggers.size() == 1) return 0;
  if (std::count_if(triggers.begin(), triggers.end(), is_clock) != 1)
    throw Error(builder_.places.span_of(check.place()),
                "the clock of this check is not clear; give it a block with one edge");
  return static_cast<std::size_t>(found - triggers.begin());
}

ExprId Clocks::tick(Bit clock, bool is_rising, std::string_view place) {
  if (!are_sampled_) return origin_of(clock, is_rising).first <= kOne ? kFalse : kTrue;
  Exprs& exprs = builder_.exprs;
  const ExprId level = logic_.value(clock, place);
  const ExprId is_active = is_rising ? level : exprs.negate(level);
  const auto [known, is_new] = ticks_.try_emplace({level, is_rising});
  // It starts as active, so that step 0 has no edge.
  if (is_new)
    known->second =
        exprs.both(is_active, exprs.negate(builder_.state("$clock", kOne, place, [=] { return is_active; })));
  return known->second;
}

ExprId Clocks::sample(std::string_view place, Builder::Later value) {
  return are_sampled_ ? builder_.state("$sample", kZero, place, std::move(value)) : value();
}

}  // namespace hypersafe::verilog
