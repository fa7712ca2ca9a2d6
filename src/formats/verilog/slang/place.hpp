#pragma once

#include <filesystem>
#include <map>

#include "model/context.hpp"

namespace hypersafe::verilog {

/// A stretch of source text, as slang counts it. Few places are ever shown, so they become spans only on demand.
struct Place {
  const SourceFile* file = nullptr;
  std::uint32_t line = 0;
  std::uint32_t column = 0;
  std::uint32_t end_line = 0;
  std::uint32_t end_column = 0;

  Span span() const;
  bool operator==(const Place&) const = default;
};

/// The texts of the files that slang names.
class SourceFiles {
 public:
  /// slang's paths count from `folder`.
  SourceFiles(Context& context, std::filesystem::path folder) : context_(context), folder_(std::move(folder)) {}

  /// Says that slang reads the text of `file` from `path`.
  void add(const std::filesystem::path& path, const SourceFile& file);
  /// The same, for a file that hypersafe has written.
  void add_own(const std::filesystem::path& path, const SourceFile& file);
  /// A name that only a `line directive gives has an empty text. Throws Error.
  const SourceFile* named(std::string_view path);
  /// These are the user's files.
  const std::vector<const SourceFile*>& all() const { return all_; }

 private:
  Context& context_;
  std::filesystem::path folder_;
  std::map<std::filesystem::path, const SourceFile*> by_real_path_;
  std::map<std::string, const SourceFile*, std::less<>> by_spelling_;
  std::vector<const SourceFile*> all_;
};

}  // namespace hypersafe::verilog
