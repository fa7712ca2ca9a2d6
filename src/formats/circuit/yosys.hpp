#pragma once

#include "hypersafe/formats/read.hpp"

namespace hypersafe::circuit {

/// Runs Yosys on a design. It sees only copies of the files under plain names, so no name can be read as a command.
class Yosys {
 public:
  /// Throws Error or Stopped.
  Yosys(Context& context, const VerilogDesign& design, const Budget& budget);

  /// The flat design as single-bit gates and whole registers, in Yosys's JSON.
  const std::string& netlist() const { return netlist_; }
  /// The place that Yosys writes as `file:line` or `file:line.column-line.column`.
  Span span_of(std::string_view place) const;

 private:
  void pass_on_messages(const std::string& log, bool has_failed);

  Context& context_;
  std::vector<const SourceFile*> sources_;
  std::string netlist_;
};

Model model_of_netlist(Context& context, const Yosys& yosys, bool zero_init);

}  // namespace hypersafe::circuit
