#pragma once

#include "formats/read.hpp"
#include "hypersafe/question.hpp"

namespace hypersafe::query {

/// The texts of the models that questions are asked about. What a reader makes of a text depends on the question, since
/// it cuts the secrets and leaves out what cannot matter. So each Query reads these anew.
struct Sources {
  /// Each entry is one model, in the order given. An empty entry stands for the Verilog design.
  std::vector<std::optional<SourceFile>> models;
  VerilogDesign verilog;
  /// The paths of all files that were read.
  std::vector<std::string> paths;
};

/// Reads each file once, so a file may be a pipe. Throws Error.
Sources load_sources(std::span<const File> files, const LoadOptions& options);

/// Throws Error.
SourceFile source_of(const File& file);

}  // namespace hypersafe::query
