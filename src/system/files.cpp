#include "system/files.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>
#include <cstring>
#include <mutex>
#include <set>

#include "source/error.hpp"

namespace hypersafe {

namespace fs = std::filesystem;

namespace {

constexpr int kMostLinks = 40;

std::mutex temporaries_mutex;
std::set<fs::path> temporaries;

void note_temporary(const fs::path& path) {
  const std::lock_guard lock(temporaries_mutex);
  temporaries.insert(path);
}

void remove_temporary(const fs::path& path) {
  const std::lock_guard lock(temporaries_mutex);
  std::error_code ignored;
  if (temporaries.erase(path) != 0) fs::remove_all(path, ignored);
}

}  // namespace

void remove_all_temporaries() {
  const std::lock_guard lock(temporaries_mutex);
  std::error_code ignored;
  for (const fs::path& path : temporaries) fs::remove_all(path, ignored);
}

DraftFile::DraftFile(const fs::path& path) : path_(path), target_(path) {
  std::error_code ignored;
  // A device or a pipe cannot be replaced, and a link is followed rather than overwritten.
  if (!fs::exists(path, ignored) || fs::is_regular_file(path, ignored)) {
    for (int links = 0; links < kMostLinks && fs::is_symlink(target_, ignored); ++links)
      target_ = target_.parent_path() / fs::read_symlink(target_, ignored);
    draft_ = fmt::format("{}.{}.part", target_.string(), getpid());
  }
  file_ = std::fopen((draft_.empty() ? target_ : draft_).c_str(), "wbe");
  require(file_ != nullptr);
  if (!draft_.empty()) note_temporary(draft_);
}

DraftFile::~DraftFile() {
  std::fclose(file_);
  remove_temporary(draft_);
}

void DraftFile::require(bool succeeded) const {
  if (!succeeded) throw Error(fmt::format("cannot write {}: {}", path_.string(), std::strerror(errno)));
}

void DraftFile::write(std::string_view bytes) {
  require(std::fwrite(bytes.data(), 1, bytes.size(), file_) == bytes.size());
}

void DraftFile::commit() {
  require(std::fflush(file_) == 0);
  require(draft_.empty() || (fsync(fileno(file_)) == 0 && std::rename(draft_.c_str(), target_.c_str()) == 0));
}

void DraftFile::remove_abandoned(const fs::path& path) {
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(path.parent_path(), ignored)) {
    if (entry.path().extension() == ".part" && entry.path().stem().stem() == path.filename())
      fs::remove(entry, ignored);
  }
}

void write_file(const fs::path& path, std::string_view bytes) {
  DraftFile file(path);
  file.write(bytes);
  file.commit();
}

TemporaryFolder::TemporaryFolder() {
  std::error_code failure;
  std::string name = (fs::temp_directory_path(failure) / "hypersafe-XXXXXX").string();
  if (failure || mkdtemp(name.data()) == nullptr) {
    throw Error(fmt::format("cannot make a temporary folder: {}", failure ? failure.message() : std::strerror(errno)));
  }
  path_ = fs::absolute(name);
  note_temporary(path_);
}

TemporaryFolder::~TemporaryFolder() { remove_temporary(path_); }

}  // namespace hypersafe
