#pragma once

#include <deque>
#include <nlohmann/json.hpp>

#include "base/budget.hpp"
#include "formats/verilog/yosys.hpp"

namespace hypersafe::verilog {

using Json = nlohmann::json;

/// A net of one bit, or one of the four constants.
using Bit = std::uint32_t;
inline constexpr Bit kZero = 0;
inline constexpr Bit kOne = 1;
inline constexpr Bit kUndefined = 2;
inline constexpr Bit kFloating = 3;
/// The least significant bit comes first.
using Signal = std::vector<Bit>;

/// Bit `index` of a parameter or an attribute.
Bit digit_of(const Json& number, std::size_t index);
/// Where the source has a module, a cell, a wire or a memory.
std::string_view place_of(const Json& object);

struct Cell {
  std::string type;
  /// With the path of its instance. Empty if Yosys made it up.
  std::string name;
  const Json* json = nullptr;
  std::map<std::string, Signal, std::less<>> pins;

  bool has(std::string_view pin) const { return pins.contains(pin); }
  const Signal& operator[](const std::string& pin) const { return pins.at(pin); }
  Bit digit(const std::string& parameter, std::size_t index) const;
  /// False if there is no such parameter.
  bool flag(const std::string& parameter) const { return digit(parameter, 0) == kOne; }
  std::uint64_t number(const std::string& parameter) const;
  std::string_view place() const { return place_of(*json); }
  bool is_register() const { return has("Q"); }
  bool is_combinational() const;
};

struct Wire {
  /// With the path of its instance.
  std::string name;
  std::string local_name;
  Signal bits;
  const Json* json = nullptr;
  const Json* module = nullptr;
  /// The user wrote it, so specs can name it.
  bool is_named = false;
  /// Set for the ports of the top module.
  bool is_input = false;
  bool is_output = false;
  /// The declared index of its least significant bit, and whether those of the others are lower.
  Value lowest_index = 0;
  bool counts_up = false;
  /// A block or an initial value assigns it.
  bool is_procedural = false;

  /// As it is declared.
  Value index_at(std::size_t position) const;
  std::string bit_name(std::size_t position) const;
};

struct Memory {
  std::string name;
  std::string local_name;
  const Json* json = nullptr;
  const Json* module = nullptr;
  std::size_t width = 0;
  std::size_t first = 0;
  std::size_t size = 0;
  std::vector<const Cell*> reads;
  /// In both lists, a later one wins.
  std::vector<const Cell*> writes;
  std::vector<const Cell*> initials;
};

struct Driver {
  /// Null for a plain connection.
  const Cell* cell = nullptr;
  /// The position in the cell's output, or else the bit that is passed on.
  std::uint32_t index = 0;
};

struct Net {
  std::vector<Driver> drivers;
  std::uint32_t readers = 0;
  Bit initial = kUndefined;
  /// The named wire that it is a part of, or else any.
  const Wire* wire = nullptr;
  std::uint32_t position = 0;

  /// Empty unless the user named it.
  std::string name() const { return wire != nullptr && wire->is_named ? wire->bit_name(position) : ""; }
};

/// A design with its instances flattened. Ports and assignments stay connections between distinct nets, so that each
/// named wire has its own drivers and readers. It holds only the kinds of cell that we know.
///
/// Two kinds are our own. `$black_box` has all inputs in `A` and all outputs in `Y`. `$held` is a register that has
/// only an initial value.
class Netlist {
 public:
  /// Throws Error or Stopped.
  Netlist(const Elaboration& elaboration, std::span<const std::string> black_boxes, Places& places,
          const Budget& budget);
  Netlist(const Netlist&) = delete;
  Netlist& operator=(const Netlist&) = delete;

  std::vector<Net> nets;
  std::deque<Cell> cells;
  std::deque<Wire> wires;
  std::deque<Memory> memories;
  /// By the output bits of a black box, their names.
  std::map<Bit, std::string> box_outputs;

  /// Null unless exactly one cell drives the bit.
  const Driver* sole_cell_of(Bit bit) const;
  /// Follows plain connections upstream.
  Bit source_of(Bit bit) const;
  /// Whether it has several drivers and no reader, as a loop variable that two blocks share does.
  bool is_scratch(Bit bit) const;

 private:
  friend class Flattener;
  Json design_;
};

}  // namespace hypersafe::verilog
