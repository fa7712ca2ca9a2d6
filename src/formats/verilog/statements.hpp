#pragma once

#include "formats/verilog/places.hpp"

namespace hypersafe::verilog {

/// The nesting of an `always` block's statements, which the netlist has lost. It only serves to explain traces.
struct Statement {
  enum class Kind { Block, If, Case, Other };

  Kind kind = Kind::Other;
  /// An assignment as a whole, or else the head, such as `if (start)`.
  Span span;
  /// Those of a block; both branches of an `if`; the arms of a `case`, and last its default.
  std::vector<Statement> parts;
  /// What it or a part of it assigns, sorted.
  std::vector<std::string_view> targets;

  bool assigns(std::string_view name) const { return std::binary_search(targets.begin(), targets.end(), name); }
};

/// The body of the block that starts on this line. Nothing if macros hide its structure.
std::optional<Statement> always_block_at(Places& places, const Span& line);

}  // namespace hypersafe::verilog
