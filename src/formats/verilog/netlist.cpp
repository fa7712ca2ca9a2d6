#include "formats/verilog/netlist.hpp"

#include <fmt/core.h>

#include <set>

#include "base/collections.hpp"
#include "base/deep_stack.hpp"
#include "source/limits.hpp"

namespace hypersafe::verilog {
namespace {

using Types = std::set<std::string_view>;

const Types kCombinational{"$not",        "$pos",       "$neg",        "$and",         "$or",         "$xor",
                           "$xnor",       "$mux",       "$pmux",       "$bmux",        "$bwmux",      "$demux",
                           "$tribuf",     "$add",       "$sub",        "$mul",         "$div",        "$mod",
                           "$pow",        "$lt",        "$le",         "$gt",          "$ge",         "$eq",
                           "$ne",         "$eqx",       "$nex",        "$shl",         "$shr",        "$sshl",
                           "$sshr",       "$shift",     "$shiftx",     "$logic_not",   "$logic_and",  "$logic_or",
                           "$reduce_and", "$reduce_or", "$reduce_xor", "$reduce_xnor", "$reduce_bool"};
const Types kOthers{"$dff",      "$dffe",   "$adff",     "$adffe",   "$aldff",      "$aldffe",
                    "$dffsr",    "$dffsre", "$dlatch",   "$ff",      "$anyseq",     "$initstate",
                    "$anyconst", "$memrd",  "$memrd_v2", "$assert",  "$memwr_v2",   "$assume",
                    "$live",     "$fair",   "$check",    "$meminit", "$meminit_v2", "$adlatch"};
/// These have no output, and restrict nothing.
const Types kWithoutEffect{"$print", "$scopeinfo", "$cover"};

Bit bit_for_digit(char digit) {
  return digit == '0' ? kZero : digit == '1' ? kOne : digit == 'z' ? kFloating : kUndefined;
}

bool has_attribute(const Json& object, const char* name) {
  const Json& attributes = object.at("attributes");
  return attributes.contains(name) && digit_of(attributes[name], 0) == kOne;
}

/// A module with parameters is named `$paramod\name\...` or `$paramod$hash\name`.
std::string source_name_of(const std::string& type) {
  if (!type.starts_with("$paramod")) return type;
  const std::size_t begin = type.find('\\') + 1;
  return type.substr(begin, type.find('\\', begin) - begin);
}

}  // namespace

Bit digit_of(const Json& number, std::size_t index) {
  const auto& digits = number.get_ref<const std::string&>();
  return index < digits.size() ? bit_for_digit(digits[digits.size() - 1 - index]) : kZero;
}

std::string_view place_of(const Json& object) {
  const Json& attributes = object.at("attributes");
  return attributes.contains("src") ? std::string_view(attributes["src"].get_ref<const std::string&>()) : "";
}

Bit Cell::digit(const std::string& parameter, std::size_t index) const {
  const auto parameters = json->find("parameters");
  return parameters != json->end() && parameters->contains(parameter) ? digit_of((*parameters)[parameter], index)
                                                                      : kZero;
}

std::uint64_t Cell::number(const std::string& parameter) const {
  std::uint64_t value = 0;
  for (std::size_t i = 0; i < 64; ++i) value |= std::uint64_t{digit(parameter, i) == kOne} << i;
  return value;
}

bool Cell::is_combinational() const { return kCombinational.contains(type); }

Value Wire::index_at(std::size_t position) const {
  return lowest_index + (counts_up ? -1 : 1) * static_cast<Value>(position);
}

std::string Wire::bit_name(std::size_t position) const {
  return bits.size() == 1 ? name : fmt::format("{}[{}]", name, index_at(position));
}

class Flattener {
 public:
  Flattener(Netlist& netlist, const Declarations& declarations, std::span<const std::string> black_boxes,
            Places& places, const Budget& budget)
      : netlist_(netlist),
        declarations_(declarations),
        modules_(netlist.design_.at("modules")),
        boxes_(black_boxes),
        places_(places),
        budget_(budget) {}

  void flatten() {
    const auto is_top = [](const Json& module) { return has_attribute(module, "top"); };
    const auto top = std::find_if(modules_.begin(), modules_.end(), is_top);
    if (top == modules_.end() || has_attribute(*top, "blackbox")) throw Error("the design has no module with a body");
    netlist_.nets.resize(kFloating + 1);
    Instance instance{*top};
    add_contents(instance);
    for (const std::string& box : boxes_) {
      if (!boxed_.contains(box)) throw Error(fmt::format("the design has no instance of the black box '{}'", box));
    }
    for (const Wire& wire : netlist_.wires) hold_initial_values(wire);
  }

 private:
  struct Instance {
    const Json& module;
    std::string path;
    std::unordered_map<std::int64_t, Bit> bits;
    std::map<std::string, Memory*> memories;
  };

  Signal signal_of(Instance& instance, const Json& numbers) {
    Signal signal;
    for (const Json& number : numbers) {
      if (!number.is_number()) {
        signal.push_back(bit_for_digit(number.get_ref<const std::string&>()[0]));
        continue;
      }
      const auto [entry, is_new] = instance.bits.try_emplace(number, netlist_.nets.size());
      if (is_new) netlist_.nets.emplace_back();
      signal.push_back(entry->second);
    }
    return signal;
  }

  void drive(Bit bit, Driver driver, const Json& origin) {
    if (bit <= kFloating)
      throw Error(places_.span_of(place_of(origin)), "this drives a constant, or a bit that does not exist");
    netlist_.nets[bit].drivers.push_back(driver);
    if (driver.cell == nullptr) ++netlist_.nets[driver.index].readers;
  }

  void connect(const Signal& to, const Signal& from, const Json& origin) {
    for (std::size_t i = 0; i < std::min(to.size(), from.size()); ++i) drive(to[i], {nullptr, from[i]}, origin);
  }

  void add_contents(Instance& instance) {
    budget_.check();
    if (netlist_.nets.size() + ++instances_ > limits::kCircuitGates)
      throw Error(fmt::format("the design has more than the limit of {} bits of wire", limits::kCircuitGates));
    for (const auto& [name, wire] : instance.module.at("netnames").items()) add_wire(instance, name, wire);
    if (const auto memories = instance.module.find("memories"); memories != instance.module.end()) {
      for (const auto& [name, memory] : memories->items()) add_memory(instance, name, memory);
    }
    for (const auto& [name, cell] : instance.module.at("cells").items()) add_cell(instance, name, cell);
    for (const auto& [name, memory] : instance.memories) {
      const auto sort_by = [](std::vector<const Cell*>& cells, const char* parameter) {
        std::stable_sort(cells.begin(), cells.end(),
                         [&](const Cell* a, const Cell* b) { return a->number(parameter) < b->number(parameter); });
      };
      sort_by(memory->writes, "PORTID");
      sort_by(memory->initials, "PRIORITY");
    }
  }

  void add_wire(Instance& instance, const std::string& name, const Json& json) {
    Wire wire{instance.path + name, name, signal_of(instance, json.at("bits")), &json, &instance.module};
    const Json& ports = instance.module.at("ports");
    const bool is_port = ports.contains(name);
    wire.is_named =
        is_port || (json.at("hide_name") == 0 && !name.starts_with("\\$") && name.find("$func$") == std::string::npos);
    wire.is_input = is_port && instance.path.empty() && ports[name].at("direction") != "output";
    wire.is_output = is_port && instance.path.empty() && ports[name].at("direction") != "input";
    wire.counts_up = json.value("upto", 0) != 0;
    wire.lowest_index = json.value("offset", Value{0}) + (wire.counts_up ? std::ssize(wire.bits) - 1 : 0);
    for (std::size_t i = 0; i < wire.bits.size() && json.at("attributes").contains("init"); ++i) {
      Bit& initial = netlist_.nets[wire.bits[i]].initial;
      if (initial == kUndefined) initial = std::min(digit_of(json["attributes"]["init"], i), kUndefined);
    }
    const Declarations::Variable* const declared = wire.is_named ? declarations_.find(wire.name) : nullptr;
    // For each variable that a process assigns, read_verilog makes a wire of the new value.
    const Json::object_t& wires = instance.module.at("netnames").get_ref<const Json::object_t&>();
    const std::string new_value = "$0\\" + name + '[';
    const auto after = wires.lower_bound(new_value);
    wire.is_procedural =
        (!is_port || ports[name].at("direction") == "output") &&
        (declared != nullptr ? declared->is_procedural : after != wires.end() && after->first.starts_with(new_value));
    if (declared == nullptr || (declared->dimensions.empty() && !declared->is_ambiguous)) return keep(std::move(wire));
    if (declared->is_ambiguous) {
      // Its indices would mean bits, where the user means elements.
      wire.is_named = false;
      return keep(std::move(wire));
    }
    add_elements(wire, declared->dimensions, declared->bits);
  }

  /// Slang makes one vector of an array that it does not make a memory.
  void add_elements(Wire wire, std::span<const Declarations::Range> dimensions, const Declarations::Range& bits) {
    if (dimensions.empty()) {
      const bool is_plain = bits.size() == wire.bits.size();
      wire.lowest_index = is_plain ? bits.right : 0;
      wire.counts_up = is_plain && bits.left < bits.right;
      return keep(std::move(wire));
    }
    const Signal all = std::exchange(wire.bits, {});
    const std::size_t width = all.size() / dimensions[0].size();
    for (std::size_t i = 0; i < dimensions[0].size(); ++i) {
      Wire element = wire;
      element.name += fmt::format("[{}]", dimensions[0].at(i));
      element.bits = to_vector(std::span(all).subspan(i * width, width));
      add_elements(std::move(element), dimensions.subspan(1), bits);
    }
  }

  void keep(Wire own) {
    const Wire& wire = netlist_.wires.emplace_back(std::move(own));
    for (std::uint32_t i = 0; i < wire.bits.size(); ++i) {
      if (wire.bits[i] <= kFloating) continue;
      Net& net = netlist_.nets[wire.bits[i]];
      net.readers += wire.is_output ? 1 : 0;
      if (net.wire != nullptr && (net.wire->is_named || !wire.is_named)) continue;
      net.wire = &wire;
      net.position = i;
    }
  }

  void add_memory(Instance& instance, const std::string& name, const Json& json) {
    if (json.at("start_offset").get<Value>() < 0)
      throw Error(places_.span_of(place_of(json)), "a memory with negative addresses cannot be checked");
    instance.memories[name] =
        &netlist_.memories.emplace_back(Memory{instance.path + name, name, &json, &instance.module, json.at("width"),
                                               json.at("start_offset"), json.at("size")});
  }

  void add_cell(Instance& instance, const std::string& name, const Json& json) {
    Cell cell{json.at("type"), json.at("hide_name") == 0 ? instance.path + name : "", &json};
    if (kWithoutEffect.contains(cell.type)) return;
    for (const auto& [pin, numbers] : json.at("connections").items()) cell.pins[pin] = signal_of(instance, numbers);
    if (const auto module = modules_.find(cell.type); module != modules_.end()) {
      cell.name = instance.path + name;
      const bool is_box = has_attribute(*module, "blackbox") || contains(boxes_, source_name_of(cell.type));
      return is_box ? add_black_box(cell, *module) : add_instance(cell, *module);
    }
    if (cell.type == "$_BUF_" || cell.type == "$buf") return connect(cell["Y"], cell["A"], json);
    if (!cell.is_combinational() && !kOthers.contains(cell.type))
      throw Error(places_.span_of(cell.place()), fmt::format("a cell of type '{}' cannot be checked", cell.type));
    const Cell& kept = keep(std::move(cell));
    if (!kept.type.starts_with("$mem")) return;
    const std::string id = json.at("parameters").at("MEMID");
    Memory& memory = *instance.memories.at(id.substr(id.starts_with('\\') ? 1 : 0));
    (kept.type.starts_with("$memrd")   ? memory.reads
     : kept.type.starts_with("$memwr") ? memory.writes
                                       : memory.initials)
        .push_back(&kept);
  }

  const Cell& keep(Cell own) {
    const Cell& cell = netlist_.cells.emplace_back(std::move(own));
    for (const auto& [pin, signal] : cell.pins) {
      const bool is_output = pin == "Y" || pin == "Q" || (pin == "DATA" && cell.type.starts_with("$memrd"));
      for (std::uint32_t i = 0; i < signal.size(); ++i) {
        if (is_output) drive(signal[i], {&cell, i}, *cell.json);
        if (!is_output) ++netlist_.nets[signal[i]].readers;
      }
    }
    return cell;
  }

  void add_instance(const Cell& cell, const Json& module) {
    Instance inner{module, cell.name + '.'};
    // The two sides of an inout port are one net, so it is mapped before anything else makes the inner one.
    for (const auto& [pin, outside] : cell.pins) {
      const Json& port = module.at("ports").at(pin);
      for (std::size_t i = 0; port.at("direction") == "inout" && i < std::min(outside.size(), port["bits"].size());
           ++i) {
        if (port["bits"][i].is_number()) inner.bits.emplace(port["bits"][i], outside[i]);
      }
    }
    for (const auto& [pin, outside] : cell.pins) {
      const Json& port = module["ports"][pin];
      const Signal inside = signal_of(inner, port.at("bits"));
      if (port["direction"] == "input") connect(inside, outside, *cell.json);
      if (port["direction"] == "output") connect(outside, inside, *cell.json);
    }
    with_enough_stack([&] {
      add_contents(inner);
      return true;
    });
  }

  void add_black_box(const Cell& cell, const Json& module) {
    boxed_.insert(source_name_of(cell.type));
    Cell box{"$black_box", cell.name, cell.json, {{"A", {}}, {"Y", {}}}};
    for (const auto& [pin, signal] : cell.pins) {
      const Json& ports = module.at("ports");
      if (!ports.contains(pin) || ports[pin].at("direction") == "inout") {
        throw Error(places_.span_of(cell.place()),
                    fmt::format("the port '{}' of the black box '{}' must be an input or an output", pin, cell.name));
      }
      const bool is_input = ports[pin]["direction"] == "input";
      append(box.pins[is_input ? "A" : "Y"], signal);
      for (std::size_t i = 0; !is_input && i < signal.size(); ++i)
        netlist_.box_outputs[signal[i]] =
            fmt::format("{}.{}{}", cell.name, pin, signal.size() == 1 ? "" : fmt::format("[{}]", i));
    }
    keep(std::move(box));
  }

  void hold_initial_values(const Wire& wire) {
    Signal held;
    for (const Bit bit : wire.bits) {
      const Net& net = netlist_.nets[bit];
      if (net.wire == &wire && net.drivers.empty() && net.initial != kUndefined && !wire.is_input) held.push_back(bit);
    }
    if (!held.empty()) keep(Cell{"$held", "", wire.json, {{"Q", held}}});
  }

  Netlist& netlist_;
  const Declarations& declarations_;
  const Json& modules_;
  std::span<const std::string> boxes_;
  Places& places_;
  const Budget& budget_;
  std::set<std::string> boxed_;
  std::size_t instances_ = 0;
};

Netlist::Netlist(const Elaboration& elaboration, std::span<const std::string> black_boxes, Places& places,
                 const Budget& budget)
    : design_(Json::parse(elaboration.json, nullptr, false)) {
  if (design_.is_discarded())
    throw Error("the netlist that Yosys wrote cannot be read; is a name in the design not UTF-8?");
  Flattener(*this, elaboration.declarations, black_boxes, places, budget).flatten();
}

const Driver* Netlist::sole_cell_of(Bit bit) const {
  const std::vector<Driver>& drivers = nets[bit].drivers;
  return drivers.size() == 1 && drivers[0].cell != nullptr ? drivers.data() : nullptr;
}

Bit Netlist::source_of(Bit bit) const {
  // The bound ends a ring of connections.
  for (std::size_t hops = 0; hops < nets.size(); ++hops) {
    const std::vector<Driver>& drivers = nets[bit].drivers;
    if (drivers.size() != 1 || drivers[0].cell != nullptr) break;
    bit = drivers[0].index;
  }
  return bit;
}

bool Netlist::is_scratch(Bit bit) const { return nets[bit].drivers.size() > 1 && nets[bit].readers == 0; }

}  // namespace hypersafe::verilog
