#pragma once

#include <filesystem>
#include <string_view>

namespace hypersafe {

/// Writes a file whole or not at all: an earlier file of that name stays until the new one is complete. Throws Error.
void write_file(const std::filesystem::path& path, std::string_view bytes);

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
