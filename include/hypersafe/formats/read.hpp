#pragma once

#include "hypersafe/base/budget.hpp"
#include "hypersafe/model/model.hpp"

namespace hypersafe {

/// Reads a model in any format but Verilog; the format is told by how the text starts. Throws Error.
Model read_model(Context& context, SourceFile source);

struct VerilogDesign {
  std::vector<std::string> files;  ///< those named *.sv are SystemVerilog
  std::string top;                 ///< empty for the only module that no other holds
  /// Read uninitialised registers and `x` as 0, not as any value.
  bool zero_init = false;
};

/// Needs Yosys on PATH. Throws Error or Stopped.
Model read_verilog(Context& context, const VerilogDesign& design, const Budget& budget);

}  // namespace hypersafe
