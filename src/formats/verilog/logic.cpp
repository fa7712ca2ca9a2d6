#include "formats/verilog/logic.hpp"

#include <fmt/core.h>

#include "base/deep_stack.hpp"
#include "formats/verilog/operations.hpp"

namespace hypersafe::verilog {

Logic::Logic(const Netlist& netlist, Builder& builder)
    : netlist_(netlist),
      builder_(builder),
      exprs_(builder.exprs),
      values_(netlist.nets.size(), kNoExpr),
      is_open_(netlist.nets.size()),
      is_cut_(netlist.nets.size()) {
  values_[kZero] = kFalse;
  values_[kOne] = kTrue;
}

void Logic::set_cut(Bit bit, ExprId value) {
  values_[bit] = value;
  is_cut_[bit] = true;
}

Error Logic::error_at(Bit bit, const std::string& message) {
  const Net& net = netlist_.nets[bit];
  Span span;
  for (const Driver& driver : net.drivers) {
    if (span.file == nullptr && driver.cell != nullptr) span = builder_.places.span_of(driver.cell->place());
  }
  if (span.file == nullptr && net.wire != nullptr) span = builder_.places.span_of(place_of(*net.wire->json));
  return {span, message};
}

ExprId Logic::value(Bit bit, std::string_view place) {
  if (bit == kUndefined || bit == kFloating) return builder_.undefined(place);
  if (values_[bit] != kNoExpr) return values_[bit];
  if (is_open_[bit]) {
    const std::string name = netlist_.nets[bit].name();
    throw error_at(bit,
                   fmt::format("the design has a combinational loop{}", name.empty() ? "" : " through '" + name + "'"));
  }
  is_open_[bit] = true;
  return values_[bit] = with_enough_stack([&] { return driven_value(bit); });
}

Word Logic::word(const Cell& cell, const std::string& pin) {
  Word bits;
  for (const Bit bit : cell[pin]) bits.push_back(value(bit, cell.place()));
  return bits;
}

ExprId Logic::driven_value(Bit bit) {
  const Net& net = netlist_.nets[bit];
  if (net.drivers.size() > 1 || inputs_.contains(bit)) return resolve(bit);
  const std::string_view place = net.wire != nullptr ? place_of(*net.wire->json) : "";
  return net.drivers.empty() ? builder_.undefined(place) : from_driver(net.drivers[0], place);
}

ExprId Logic::from_driver(const Driver& driver, std::string_view place) {
  if (driver.cell == nullptr) return value(driver.index, place);
  return driver.cell->is_combinational() ? from_cell(*driver.cell, driver.index)
                                         : output_of_storage(*driver.cell, driver.index);
}

bool Logic::has_conflict(Bit bit) {
  const Net& net = netlist_.nets[bit];
  std::size_t drivers = inputs_.contains(bit) && !net.wire->is_output ? 1 : 0;
  bool has_firm_driver = drivers != 0;
  for (const Driver& driver : net.drivers) {
    drivers += floats(driver) != kTrue ? 1 : 0;
    has_firm_driver |= floats(driver) == kFalse;
  }
  return drivers > 1 && has_firm_driver;
}

/// A net is `x` where its drivers fight, or where all let go.
ExprId Logic::resolve(Bit bit) {
  const Net& net = netlist_.nets[bit];
  if (has_conflict(bit)) throw error_at(bit, fmt::format("'{}' has more than one driver", net.name()));
  const std::string_view place = net.wire != nullptr ? place_of(*net.wire->json) : "";
  const auto input = inputs_.find(bit);
  ExprId is_high = kFalse;
  ExprId is_low = kFalse;
  for (const Driver& driver : net.drivers) {
    const ExprId drives = exprs_.negate(floats(driver));
    if (drives == kFalse) continue;
    const ExprId own = driver.cell == nullptr ? value_where(drives, driver.index, place) : from_driver(driver, place);
    is_high = exprs_.either(is_high, exprs_.both(drives, own));
    is_low = exprs_.either(is_low, exprs_.both(drives, exprs_.negate(own)));
  }
  const ExprId is_driven = exprs_.either(is_high, is_low);
  if (input != inputs_.end() && net.drivers.size() <= 1) return exprs_.ite(is_driven, is_high, input->second);
  const ExprId defined = builder_.undefined_if(exprs_.equal(is_high, is_low), {is_high}, place)[0];
  return input != inputs_.end() ? exprs_.ite(is_driven, defined, input->second) : defined;
}

ExprId Logic::floats(Bit bit) {
  if (bit <= kFloating) return bit == kFloating ? kTrue : kFalse;
  if (is_cut_[bit] || inputs_.contains(bit)) return kFalse;
  // A loop meets this entry, and is reported when the values are worked out.
  if (const auto [known, is_new] = floating_.try_emplace(bit, kFalse); !is_new) return known->second;
  ExprId all = kTrue;
  for (const Driver& driver : netlist_.nets[bit].drivers)
    all = exprs_.both(all, with_enough_stack([&] { return floats(driver); }));
  return floating_[bit] = all;
}

ExprId Logic::floats(const Driver& driver) {
  if (driver.cell == nullptr) return floats(driver.index);
  if (driver.cell->type == "$pos" && driver.index < (*driver.cell)["A"].size())
    return floats((*driver.cell)["A"][driver.index]);
  if (!is_multiplexer(*driver.cell)) return kFalse;
  ExprId lets_go = kFalse;
  for (const Arm& arm : arms_of(*driver.cell, driver.index))
    lets_go = exprs_.ite(arm.select, floats(arm.data), lets_go);
  return lets_go;
}

ExprId Logic::operand_bit(const Cell& cell, const std::string& pin, std::size_t index, bool is_signed) {
  const Signal& signal = cell[pin];
  if (signal.empty() || (index >= signal.size() && !is_signed)) return kFalse;
  return value(signal[std::min(index, signal.size() - 1)], cell.place());
}

/// Cells that work bit by bit are read so, since a vector may well feed its own higher or lower bits.
ExprId Logic::from_cell(const Cell& cell, std::size_t index) {
  const std::string& type = cell.type;
  if (is_multiplexer(cell)) {
    Path path;
    return from_multiplexer(path, cell, index);
  }
  if (type == "$pos" || type == "$not") {
    const ExprId a = operand_bit(cell, "A", index, cell.flag("A_SIGNED"));
    return type == "$not" ? exprs_.negate(a) : a;
  }
  if (type == "$and" || type == "$or" || type == "$xor" || type == "$xnor") {
    const bool is_signed = cell.flag("A_SIGNED") && cell.flag("B_SIGNED");
    const ExprId a = operand_bit(cell, "A", index, is_signed);
    const ExprId b = operand_bit(cell, "B", index, is_signed);
    const ExprId result = exprs_.make(type == "$and" ? Op::And : type == "$or" ? Op::Or : Op::Equal, a, b);
    return type == "$xor" ? exprs_.negate(result) : result;
  }
  if (const std::optional<ExprId> shifted = from_fixed_shift(cell, index)) return *shifted;
  if (!outputs_.contains(&cell)) {
    const Word a = word(cell, "A");
    const Word b = cell.has("B") ? word(cell, "B") : cell.has("S") ? word(cell, "S") : Word();
    outputs_[&cell] = operate(builder_, cell, a, b);
  }
  return outputs_[&cell][index];
}

std::optional<ExprId> Logic::from_fixed_shift(const Cell& cell, std::size_t index) {
  if (cell.type != "$shl" && cell.type != "$shr") return {};
  std::size_t amount = 0;
  for (std::size_t i = 0; i < cell["B"].size(); ++i) {
    if (cell["B"][i] > (i < 32 ? kOne : kZero)) return {};
    if (cell["B"][i] == kOne) amount |= std::size_t{1} << i;
  }
  const std::size_t width = std::max(cell["A"].size(), cell["Y"].size());
  if (cell.type == "$shl" ? index < amount : index + amount >= width) return kFalse;
  return operand_bit(cell, "A", cell.type == "$shl" ? index - amount : index + amount, cell.flag("A_SIGNED"));
}

}  // namespace hypersafe::verilog
