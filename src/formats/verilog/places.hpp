#pragma once

#include <filesystem>
#include <map>

#include "model/context.hpp"

namespace hypersafe::verilog {

/// The way back from the places that Yosys names to the user's files.
class Places {
 public:
  explicit Places(Context& context) : context_(context) {}

  /// Yosys knows `file` as `path`.
  void add(const std::filesystem::path& path, const SourceFile& file);
  /// The line of `file:line`, `file:line:column` or `file:line.column-line.column`. Of several places, joined by `|`,
  /// the last is taken. Nowhere if there is none.
  Span span_of(std::string_view place);
  /// The text of a file with blanks in place of its comments and strings.
  const std::string& code_of(const SourceFile& file);
  /// The files that were added or that a place has named.
  std::vector<const SourceFile*> files() const;

 private:
  const SourceFile* file_named(const std::string& path);

  Context& context_;
  std::map<std::filesystem::path, const SourceFile*> files_;
  std::map<std::string, Span, std::less<>> spans_;
  std::map<const SourceFile*, std::string> code_;
};

std::string without_comments(std::string_view text);

}  // namespace hypersafe::verilog
