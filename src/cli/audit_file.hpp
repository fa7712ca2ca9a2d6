#pragma once

#include "hypersafe/options.hpp"
#include "hypersafe/question.hpp"
#include "source/source.hpp"

namespace hypersafe::cli {

/// A design and the questions about it, as a TOML file gives them. docs/hardware.md has the format.
struct AuditFile {
  struct Question {
    std::string name;
    LeakQuestion leak;
    Verdict expected = Verdict::Holds;
    /// The question starts here.
    Span span;
  };

  /// Paths in the file count from its folder. The file must outlive this object. Throws Error.
  explicit AuditFile(const SourceFile& file);

  std::vector<std::string> files;
  LoadOptions options;
  std::vector<Question> questions;
};

}  // namespace hypersafe::cli
