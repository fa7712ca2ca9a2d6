// The part of Nets that follows and resolves drivers.
#include "formats/verilog/bits/nets.hpp"

#include <fmt/core.h>

#include "base/deep_stack.hpp"
#include "source/limits.hpp"

namespace hypersafe::verilog {
namespace {

/// It marks a bit that is being worked out.
constexpr ExprId kOpen = kNoExpr - 1;

}  // namespace

Nets::Nets(const Netlist& netlist, Exprs& exprs, Model& model, bool has_zero_init)
    : netlist_(netlist),
      graph_(netlist.graph),
      exprs_(exprs),
      model_(model),
      variables_(exprs, model, has_zero_init),
      gates_(graph_, exprs, *this),
      memories_(netlist, exprs, model, *this),
      nets_(netlist.signals.size()),
      is_box_added_(netlist.black_boxes.size()) {}

const Nets::Drivers& Nets::drivers_at(SignalId id, Width bit) {
  std::map<Width, Drivers>& runs = nets_[id].runs;
  if (runs.empty()) {
    const std::vector<Driver>& drivers = netlist_.signals[id].drivers;
    runs[0];
    for (const Driver& driver : drivers) runs.insert({{driver.bits.offset, {}}, {driver.bits.end(), {}}});
    for (const Driver& driver : drivers) {
      for (auto run = runs.find(driver.bits.offset); run->first < driver.bits.end(); ++run)
        run->second.push_back(&driver);
    }
  }
  return std::prev(runs.upper_bound(bit))->second;
}

bool Nets::has_conflict(SignalId id) {
  drivers_at(id, 0);
  return std::any_of(nets_[id].runs.begin(), nets_[id].runs.end(),
                     [](const auto& run) { return run.second.size() > 1; });
}

const Driver* Nets::sole_wire(SignalId id, Width bit) {
  const Signal& signal = netlist_.signals[id];
  const Drivers& drivers = drivers_at(id, bit);
  const bool is_plain = signal.failure == kNoNode && !signal.is_named_secret(bit) && !signal.is_driven_from_outside();
  return is_plain && drivers.size() == 1 && drivers[0]->kind == Driver::Kind::Wire ? drivers[0] : nullptr;
}

std::pair<SignalId, Width> Nets::behind_wires(SignalId id, Width bit) {
  // The bound ends a ring of wires.
  for (std::size_t hops = 0; hops < limits::kModuleNesting; ++hops) {
    const Driver* const wire = sole_wire(id, bit);
    const Graph::Bit source = wire != nullptr ? graph_.source_of({wire->value, bit - wire->bits.offset}) : Graph::Bit();
    if (wire == nullptr || graph_[source.node].op != WordOp::Read) break;
    id = static_cast<SignalId>(graph_[source.node].number);
    bit = source.index;
  }
  return {id, bit};
}

bool Nets::is_step_clock(SignalId id, Width bit) {
  return netlist_.sole_clock && behind_wires(id, bit) == netlist_.sole_clock;
}

std::optional<VarId> Nets::register_behind(SignalId id, Width bit) {
  const auto [source, index] = behind_wires(id, bit);
  const std::optional<VarId> variable = variable_of(source, index);
  return variable && !model_.variables[*variable].is_input() ? variable : std::nullopt;
}

bool Nets::is_known(SignalId id, Width bit) const {
  const auto values = nets_[id].values.find(kSettled);
  return values != nets_[id].values.end() && values->second[bit] < kOpen;
}

Error Nets::error_at(SignalId id, Width bit, const std::string& message) {
  const Drivers& drivers = drivers_at(id, bit);
  const bool has_place = !drivers.empty() && drivers.back()->place.file != nullptr;
  return {(has_place ? drivers.back()->place : netlist_.signals[id].place).span(),
          fmt::format(fmt::runtime(message), bit_name(id, bit))};
}

ExprId Nets::read(SignalId id, Width bit, View view) {
  memories_.note_read(id, bit);
  return value(id, bit, view);
}

ExprId Nets::value(SignalId id, Width bit, View view) {
  std::vector<ExprId>& values = nets_[id].values[view];
  if (values.empty()) {
    refuse_if_too_large(netlist_.signals[id]);
    values.assign(netlist_.signals[id].width, kNoExpr);
  }
  if (values[bit] == kOpen) throw error_at(id, bit, "the design has a combinational loop through '{}'");
  if (values[bit] == kNoExpr) {
    values[bit] = kOpen;
    values[bit] = with_enough_stack([&] { return compute(id, bit, view); });
  }
  return values[bit];
}

ExprId Nets::compute(SignalId id, Width bit, View view) {
  if (const Node failure = netlist_.signals[id].failure; failure != kNoNode) return gates_.bit(failure, 0);
  if (const std::optional<ExprId> own = memories_.bit_of_word(id, bit)) return *own;
  if (!is_cut(id, bit)) return driven(id, bit, view);
  if (view != kSettled) return value(id, bit);
  const std::optional<VarId> stored =
      storage_of(id, bit) != nullptr ? std::optional(register_of(id, bit)) : std::nullopt;
  return variables_.cut(
      bit_name(id, bit), [this, id, bit] { return driven(id, bit, kSettled); }, stored);
}

ExprId Nets::driven(SignalId id, Width bit, View view) {
  const Signal& signal = netlist_.signals[id];
  const Drivers& drivers = drivers_at(id, bit);
  if (drivers.empty() && signal.is_input) return input(id, bit, view);
  if (drivers.size() == 1 && (!signal.is_input || drivers[0]->kind != Driver::Kind::Wire))
    return gates_.bit(drivers[0]->value, bit - drivers[0]->bits.offset, view);
  if (drivers.empty() && signal.symbol != nullptr && signal.symbol->is_implicit)
    throw error_at(id, bit, "'{}' is not declared, and nothing drives it");
  if (drivers.empty() && view != kSettled) return value(id, bit);
  const auto [floats, level] = resolve(id, bit, view);
  if (floats == kFalse) return level;
  return exprs_.ite(floats, signal.is_input ? input(id, bit, view) : variables_.undefined(signal.place), level);
}

Drive Nets::drive(SignalId id, Width bit, View view) {
  const Signal& signal = netlist_.signals[id];
  const Drivers& drivers = drivers_at(id, bit);
  const auto is_wire = [](const Driver* driver) { return driver->kind == Driver::Kind::Wire; };
  if (signal.failure != kNoNode || signal.is_input || signal.is_named_secret(bit) ||
      !std::all_of(drivers.begin(), drivers.end(), is_wire))
    return {kFalse, read(id, bit, view)};
  return with_enough_stack([&] { return resolve(id, bit, view); });
}

// A stronger driver wins wherever it does not let go.
Drive Nets::resolve(SignalId id, Width bit, View view) {
  const auto [known, is_new] = drives_.try_emplace({view, id, bit});
  std::optional<Drive>& result = known->second;
  if (!is_new && !result) throw error_at(id, bit, "the design has a combinational loop through '{}'");
  if (result) return *result;
  Drive all{kTrue, kFalse};
  for (const Strength strength : {Strength::Supply, Strength::Strong, Strength::Pull, Strength::Weak}) {
    const Drive own = all.floats != kFalse ? resolve_equals(id, bit, view, strength) : Drive{kTrue, kFalse};
    if (own.floats == kTrue) continue;
    all.level = exprs_.ite(all.floats, own.level, all.level);
    all.floats = exprs_.both(all.floats, own.floats);
  }
  return result.emplace(all);
}

// Two drivers that never let go of the net must agree. The net is x where they fight.
Drive Nets::resolve_equals(SignalId id, Width bit, View view, Strength strength) {
  const Signal& signal = netlist_.signals[id];
  std::vector<Drive> drives;
  for (const Driver* driver : drivers_at(id, bit)) {
    if (driver->kind != Driver::Kind::Wire) throw error_at(id, bit, "'{}' has more than one driver");
    const Drive own = driver->strength == strength ? gates_.drive(driver->value, bit - driver->bits.offset, view)
                                                   : Drive{kTrue, kFalse};
    const auto is_same = [&](const Drive& other) { return other.floats == own.floats && other.level == own.level; };
    if (own.floats != kTrue && std::none_of(drives.begin(), drives.end(), is_same)) drives.push_back(own);
  }
  const std::string_view type = signal.symbol != nullptr ? std::string_view(signal.symbol->net_type) : "";
  const bool is_wired = type.ends_with("and") || type.ends_with("or");
  const bool comes_from_outside = signal.is_driven_from_outside() && strength >= Strength::Strong;
  const auto firm = std::count_if(drives.begin(), drives.end(), [](const Drive& own) { return own.floats == kFalse; });
  if ((!drives.empty() && comes_from_outside) || (firm > 1 && !is_wired))
    throw error_at(id, bit, "'{}' has more than one driver");
  if (drives.size() <= 1) return drives.empty() ? Drive{kTrue, kFalse} : drives[0];

  ExprId any_drives = kFalse;
  ExprId two_drive = kFalse;
  ExprId is_high = kFalse;
  ExprId is_low = kFalse;
  for (const auto& [floats, level] : drives) {
    two_drive = exprs_.either(two_drive, exprs_.both(any_drives, exprs_.negate(floats)));
    any_drives = exprs_.either(any_drives, exprs_.negate(floats));
    is_high = exprs_.either(is_high, exprs_.both(exprs_.negate(floats), level));
    is_low = exprs_.either(is_low, exprs_.negate(exprs_.either(floats, level)));
  }
  ExprId level = type.ends_with("and") ? exprs_.negate(is_low) : is_high;
  if (!is_wired && two_drive != kFalse)
    level = exprs_.ite(exprs_.both(is_high, is_low), variables_.undefined(signal.place), level);
  return {exprs_.negate(any_drives), level};
}

// A read of the value that the signal ends up with is a read of the signal. Each other value is cut by itself.
ExprId Nets::tap(SignalId id, Width bit, Graph::Bit assigned, View view) {
  if (!netlist_.signals[id].is_named_secret(bit)) return gates_.bit(assigned.node, assigned.index, view);
  assigned = graph_.source_of(assigned);
  const Drivers& drivers = drivers_at(id, bit);
  const Operation& source = graph_[assigned.node];
  if ((source.op == WordOp::Read && source.number == id && assigned.index == bit) ||
      (drivers.size() == 1 && graph_.source_of({drivers[0]->value, bit - drivers[0]->bits.offset}) == assigned))
    return value(id, bit, view);
  const auto [known, is_new] = taps_.try_emplace({id, bit, assigned.node, assigned.index});
  if (is_new) {
    const VarId own = exprs_[value(id, bit)].variable();
    known->second = variables_.cut(
        bit_name(id, bit), [this, assigned] { return gates_.bit(assigned.node, assigned.index); }, {}, own);
  }
  return known->second;
}

}  // namespace hypersafe::verilog
