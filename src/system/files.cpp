#include "system/files.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>
#include <cstring>

#include "hypersafe/source/error.hpp"

namespace hypersafe {

namespace fs = std::filesystem;

void write_file(const fs::path& path, std::string_view bytes) {
  std::error_code ignored;
  // A device or a pipe cannot be replaced, and a link is followed rather than overwritten.
  const bool is_direct = fs::exists(path, ignored) && !fs::is_regular_file(path, ignored);
  const fs::path target = !is_direct && fs::is_symlink(path, ignored) ? fs::weakly_canonical(path, ignored) : path;
  const std::string draft = is_direct ? target.string() : fmt::format("{}.{}.part", target.string(), getpid());
  std::FILE* const file = std::fopen(draft.c_str(), "wb");
  bool is_written =
      file != nullptr && std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size() && std::fflush(file) == 0;
  is_written =
      is_written && (is_direct || (fsync(fileno(file)) == 0 && std::rename(draft.c_str(), target.c_str()) == 0));
  const int cause = errno;
  if (file != nullptr) std::fclose(file);
  if (is_written) return;
  if (!is_direct) fs::remove(draft, ignored);
  throw Error(fmt::format("cannot write {}: {}", path.string(), std::strerror(cause)));
}

TemporaryFolder::TemporaryFolder() {
  std::error_code failure;
  std::string name = (fs::temp_directory_path(failure) / "hypersafe-XXXXXX").string();
  if (failure || mkdtemp(name.data()) == nullptr) {
    throw Error(fmt::format("cannot make a temporary folder: {}", failure ? failure.message() : std::strerror(errno)));
  }
  path_ = fs::absolute(name);
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace hypersafe
