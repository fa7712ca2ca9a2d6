// The part of Nets that makes variables of inputs and registers.
#include <fmt/core.h>

#include "formats/verilog/bits/nets.hpp"

namespace hypersafe::verilog {
namespace {

constexpr VarId kNoVariable = UINT32_MAX;

}  // namespace

std::string Nets::bit_name(SignalId id, Width bit) const {
  const Signal& signal = netlist_.signals[id];
  return signal.type != nullptr ? Part::of(signal).leaf_at(bit).bit_name(bit) : signal.name;
}

// A variable that nothing assigns is a constant, or x if it has no initial value. But it is state if it is secret, and
// a memory has its power-up contents.
const Driver* Nets::storage_of(SignalId id, Width bit) {
  const Drivers& drivers = drivers_at(id, bit);
  if (drivers.size() != 1 || drivers[0]->kind == Driver::Kind::Wire) return nullptr;
  const Signal& signal = netlist_.signals[id];
  if (drivers[0]->kind != Driver::Kind::Unwritten || signal.is_in_secret_instance || signal.is_named_secret(bit))
    return drivers[0];
  const char digit = netlist_.initial_digit(id, bit);
  const bool is_memory = signal.type->is_unpacked_array() && signal.drivers[0].kind != Driver::Kind::Wire;
  return digit == '-' || (digit == 'x' && is_memory && !variables_.has_zero_init()) ? drivers[0] : nullptr;
}

bool Nets::is_cut(SignalId id, Width bit) {
  const Signal& signal = netlist_.signals[id];
  if (signal.is_named_secret(bit)) return !signal.is_input || !drivers_at(id, bit).empty();
  return signal.is_in_secret_instance && storage_of(id, bit) != nullptr;
}

VarId& Nets::variable_slot(SignalId id, Width bit) {
  std::vector<VarId>& variables = nets_[id].variables;
  if (variables.empty()) {
    refuse_if_too_large(netlist_.signals[id]);
    variables.assign(netlist_.signals[id].width, kNoVariable);
  }
  return variables[bit];
}

std::optional<VarId> Nets::variable_of(SignalId id, Width bit) const {
  const std::vector<VarId>& variables = nets_[id].variables;
  return variables.empty() || variables[bit] == kNoVariable ? std::nullopt : std::optional(variables[bit]);
}

void Nets::declare_inputs(SignalId id) {
  const Signal& signal = netlist_.signals[id];
  const std::function<void(const Part&)> declare = [&](const Part& part) {
    if (!part.is_leaf()) return part.for_each_child(declare);
    for (Width bit = part.offset; bit < part.bits().end(); ++bit) {
      if (drivers_at(id, bit).empty() && netlist_.sole_clock != std::pair(id, bit)) input(id, bit, kSettled);
    }
  };
  refuse_if_too_large(signal);
  declare(Part::of(signal));
}

ExprId Nets::input(SignalId id, Width bit, View view) {
  const Signal& signal = netlist_.signals[id];
  if (variable_slot(id, bit) == kNoVariable) {
    variable_slot(id, bit) = variables_.input(bit_name(id, bit), signal.place);
    model_.variables[variable_slot(id, bit)].is_guess = signal.name == kGuessStem;
    const auto is_noted = [&] {
      return declared_leaves_.back().first == id && declared_leaves_.back().second.bits().contains(bit);
    };
    if (signal.type != nullptr && (declared_leaves_.empty() || !is_noted()))
      declared_leaves_.emplace_back(id, Part::of(signal).leaf_at(bit));
    if (signal.box) add_black_box(*signal.box);
  }
  const ExprId now = variables_.now(variable_slot(id, bit));
  if (!has_old_inputs(view) || signal.is_clock_source) return now;
  const auto [previous, is_new] = nets_[id].previous_inputs.try_emplace(bit);
  if (is_new) {
    const VarId own = variables_.state("$sampled", signal.place, [now] { return now; });
    variables_.start_at(own, 0);
    previous->second = variables_.now(own);
  }
  return previous->second;
}

void Nets::add_black_box(std::size_t index) {
  if (is_box_added_[index]) return;
  is_box_added_[index] = true;
  variables_.later([this, &box = netlist_.black_boxes[index]] {
    BlackBoxInstance instance;
    for (const SignalId id : box.outputs) {
      for (Width bit = 0; bit < netlist_.signals[id].width; ++bit) instance.outputs.push_back(input(id, bit, kSettled));
    }
    for (const SignalId id : box.inputs) {
      for (Width bit = 0; bit < netlist_.signals[id].width; ++bit) {
        if (!is_step_clock(id, bit) && !drivers_at(id, bit).empty()) instance.inputs.push_back(read(id, bit, kSettled));
      }
    }
    model_.black_boxes.push_back(std::move(instance));
  });
}

ExprId Nets::stored(SignalId id, Width bit, View view) {
  if (storage_of(id, bit) != nullptr) return variables_.now(register_of(id, bit));
  const Drivers& drivers = drivers_at(id, bit);
  if (drivers.size() != 1 || drivers[0]->kind != Driver::Kind::Unwritten) return read(id, bit, view);
  const char digit = netlist_.initial_digit(id, bit);
  return digit == 'x' ? variables_.undefined(netlist_.signals[id].place) : digit == '1' ? kTrue : kFalse;
}

void Nets::declare_registers(SignalId id) {
  const Signal& signal = netlist_.signals[id];
  const auto is_register = [](const Driver& driver) { return driver.kind == Driver::Kind::Register; };
  if (std::none_of(signal.drivers.begin(), signal.drivers.end(), is_register) || memories_.bit_of_word(id, 0)) return;
  const std::function<void(const Part&)> declare = [&](const Part& part) {
    if (!part.is_leaf()) return part.for_each_child(declare);
    for (Width bit = part.offset; bit < part.bits().end(); ++bit) {
      if (const Driver* const driver = storage_of(id, bit); driver != nullptr && is_register(*driver))
        register_of(id, bit);
    }
  };
  refuse_if_too_large(signal);
  declare(Part::of(signal));
}

// The bits of a leaf are declared together, so that a trace can show it.
VarId Nets::register_of(SignalId id, Width bit) {
  if (variable_slot(id, bit) != kNoVariable) return variable_slot(id, bit);
  const Signal& signal = netlist_.signals[id];
  if (signal.type == nullptr) {
    declare_register(id, bit, signal.name, *storage_of(id, bit));
    return variable_slot(id, bit);
  }
  const Part& leaf = declared_leaves_.emplace_back(id, Part::of(signal).leaf_at(bit)).second;
  for (Width own = leaf.offset; own < leaf.bits().end(); ++own) {
    const Driver* const driver = storage_of(id, own);
    if (driver != nullptr && variable_slot(id, own) == kNoVariable)
      declare_register(id, own, leaf.bit_name(own), *driver);
  }
  return variable_slot(id, bit);
}

void Nets::declare_register(SignalId id, Width bit, const std::string& name, const Driver& driver) {
  const Signal& signal = netlist_.signals[id];
  const Place& place = driver.place.file != nullptr ? driver.place : signal.place;
  const VarId variable = variable_slot(id, bit) = variables_.state(name, place, [this, id, bit, &driver] {
    const std::optional<ExprId> written = memories_.next_bit(id, bit);
    return written ? *written : gates_.bit(driver.next, bit - driver.bits.offset);
  });
  const char digit = netlist_.initial_digit(id, bit);
  // `$anyconst` is free whatever the option says.
  const bool is_zeroed = variables_.has_zero_init() && driver.next != driver.value;
  if (digit == '0' || digit == '1' || (digit == 'x' && is_zeroed))
    return variables_.start_at(variable, digit == '1' ? 1 : 0);
  model_.variables[variable].simulates_as_zero =
      digit == 'x' && signal.symbol != nullptr && !signal.type->is_four_state && !is_cut(id, bit);
  if (digit == 'x') return;
  variables_.later([this, variable, bit, &signal] {
    const ExprId value = gates_.bit(signal.initial, bit);
    if (value <= kTrue) return variables_.start_at(variable, value == kTrue ? 1 : 0);
    for (const ExprId leaf : exprs_.leaves({&value, 1})) {
      if (!model_.variables[exprs_[leaf].variable()].is_undefined)
        throw Error(signal.place.span(),
                    fmt::format("the initial value of '{}' is no constant; it is assigned only once, "
                                "so write 'assign' for a wire",
                                signal.name));
    }
  });
}

}  // namespace hypersafe::verilog
