#pragma once

#include <functional>

#include "formats/verilog/netlist/netlist.hpp"

namespace hypersafe::verilog {

/// A signal, or an element or a member of one, under the name that the design has for it.
struct Part {
  std::string name;
  const DataType* type = nullptr;
  Width offset = 0;

  static Part of(const Signal& signal) { return {signal.name, signal.type, 0}; }

  BitRange bits() const { return {offset, type->width}; }
  /// A leaf is a bit, a vector or an enum. Traces show each leaf as one value.
  bool is_leaf() const { return type->is_vector() || !type->labels.empty(); }
  /// An array has its declared range, and anything else is indexed as a vector.
  Range range() const;
  /// The members in their order, or the elements by rising index.
  void for_each_child(const std::function<void(const Part&)>& visit) const;
  /// The leaf that holds a bit of the signal. In a union, it is one of the first member that has the bit.
  Part leaf_at(Width bit) const;
  /// The name of a bit of the signal that this leaf holds.
  std::string bit_name(Width bit) const;
};

/// The one bit of an input of the top module that an option names. Throws Error.
std::pair<SignalId, Width> input_bit_named(const Netlist& netlist, const char* option, const std::string& name);

/// Marks the bits of the signals that the secrets name, and the signals of secret instances.
void mark_secrets(Netlist& netlist, std::span<const SecretName> secrets);

}  // namespace hypersafe::verilog
