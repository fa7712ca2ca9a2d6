#pragma once

#include <cstdio>
#include <filesystem>
#include <string_view>

namespace hypersafe {

/// A file that appears whole or not at all: an earlier file of that name stays until `commit`. All methods throw Error.
class DraftFile {
 public:
  explicit DraftFile(const std::filesystem::path& path);
  DraftFile(const DraftFile&) = delete;
  DraftFile& operator=(const DraftFile&) = delete;
  ~DraftFile();

  void write(std::string_view bytes);
  void commit();
  /// Removes the drafts of `path` that killed processes left.
  static void remove_abandoned(const std::filesystem::path& path);

 private:
  void require(bool succeeded) const;

  std::filesystem::path path_;
  std::filesystem::path target_;
  std::filesystem::path draft_;  ///< empty if the target is written directly
  std::FILE* file_;
};

void write_file(const std::filesystem::path& path, std::string_view bytes);

/// Removes every draft and temporary folder, for a process that is about to end without unwinding.
void remove_all_temporaries();

/// A private folder that goes away with this object.
class TemporaryFolder {
 public:
  /// Throws Error.
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace hypersafe
