#pragma once

#include <set>

#include <unordered_set>

#include "formats/verilog/netlist.hpp"

namespace hypersafe::verilog {

/// The parts of a design that become gates. That is all of it, so that traces can show every signal, unless much of it
/// cannot influence what is asked. Then it is only the cone of the wanted signals and of the design's own checks, taken
/// on whole cells and wires.
class Relevance {
 public:
  Relevance(const Netlist& netlist, const VerilogDesign& design);

  bool is_whole() const { return is_whole_; }
  bool has(const Wire& wire) const;
  bool has(const Cell& cell) const { return is_whole_ || cells_.contains(&cell); }
  bool has(const Memory& memory) const { return is_whole_ || memories_.contains(&memory); }
  /// Whether the spec may name single bits of its words.
  bool wants_bits_of(const Memory& memory) const;

 private:
  /// Whether the spec may speak of this signal, or of an instance that holds it.
  bool is_wanted(const std::string& name) const;
  void add(const Cell& cell);
  void add(const Memory& memory);
  void add_cone();
  std::size_t gates_left_out() const;

  const Netlist& netlist_;
  std::optional<std::set<std::string>> wanted_names_;
  bool is_whole_ = false;
  std::unordered_map<const Cell*, const Memory*> memory_of_;
  Signal pending_;
  std::vector<bool> nets_;
  std::unordered_set<const Cell*> cells_;
  std::unordered_set<const Memory*> memories_;
};

}  // namespace hypersafe::verilog
