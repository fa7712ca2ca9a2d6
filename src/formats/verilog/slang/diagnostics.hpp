#pragma once

#include "formats/verilog/slang/place.hpp"

namespace hypersafe::verilog {

struct Diagnostic {
  bool is_error = false;
  /// It is slang's name for the kind, where it has one.
  std::string option;
  std::string message;
  Place place;
};

/// Two files of a design define one module or package, so they may be two designs.
struct Redefinition {
  Error error;
  /// It is the index of the later file.
  std::size_t file = 0;
};

/// Reads what `slang --diag-json` wrote, without the notes. Throws Error.
std::vector<Diagnostic> read_diagnostics(const std::string& json, SourceFiles& files);

}  // namespace hypersafe::verilog
