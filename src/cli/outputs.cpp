#include "cli/outputs.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <fstream>
#include <optional>

#include "hypersafe/error.hpp"
#include "system/files.hpp"

namespace hypersafe::cli {
namespace {

namespace fs = std::filesystem;

/// A terminal or /dev/null may be both read and written, so a character device has no identity here.
std::optional<std::pair<dev_t, ino_t>> identity_of(const std::string& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0 || S_ISCHR(status.st_mode)) return {};
  return std::pair(status.st_dev, status.st_ino);
}

bool is_regular(const std::string& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

/// Gives a descriptor for writing to this file that the process has inherited, as with `>> log`. To replace that file,
/// or to open it anew, would lose what others have written to it.
std::optional<int> inherited_descriptor_of(const std::string& path) {
  const auto identity = identity_of(path);
  if (!identity) return {};
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator("/proc/self/fd", ignored)) {
    const int descriptor = std::stoi(entry.path().filename());
    const bool is_inherited = (fcntl(descriptor, F_GETFD) & FD_CLOEXEC) == 0;
    if (is_inherited && (fcntl(descriptor, F_GETFL) & O_ACCMODE) != O_RDONLY && identity_of(entry.path()) == identity)
      return descriptor;
  }
  return {};
}

bool are_one_file(const std::string& a, const std::string& b) {
  std::error_code ignored;
  if (fs::exists(a, ignored)) return is_replaceable(a) && identity_of(a) == identity_of(b);
  return fs::weakly_canonical(fs::absolute(a, ignored), ignored) ==
         fs::weakly_canonical(fs::absolute(b, ignored), ignored);
}

bool is_own_result(const std::string& path) {
  const std::string head = head_of(path);
  constexpr std::array kMarks{"$version hypersafe $end", "<title>hypersafe: ", "\"Created by hypersafe\""};
  return std::any_of(kMarks.begin(), kMarks.end(),
                     [&](const char* mark) { return head.find(mark) != std::string::npos; });
}

Error unwritable(const std::string& path) {
  return Error(fmt::format("cannot write {}: {}", path, std::strerror(errno)));
}

void remove_file(const std::string& path, std::error_code& failure) {
  if (access(path.c_str(), W_OK) == 0) fs::remove(fs::canonical(path, failure), failure);
}

}  // namespace

bool is_replaceable(const std::string& path) { return is_regular(path) && !inherited_descriptor_of(path); }

std::string head_of(const std::string& path) {
  constexpr std::size_t kHeadBytes = 512;
  std::string head(is_regular(path) ? kHeadBytes : 0, '\0');
  if (!head.empty()) head.resize(static_cast<std::size_t>(std::ifstream(path).read(head.data(), kHeadBytes).gcount()));
  return head;
}

void Outputs::plan(const std::string& path, IfUnwritten old) {
  if (path.empty() || path == "-") return;
  if (std::any_of(planned_.begin(), planned_.end(),
                  [&](const Planned& other) { return are_one_file(other.path, path); }))
    throw Error(fmt::format("two outputs would both be written to {}", path));
  planned_.push_back({path, old});
  refuse_inputs();
}

void Outputs::protect(const std::string& path) {
  protected_.push_back(path);
  const auto identity = identity_of(path);
  if (std::any_of(planned_.begin(), planned_.end(),
                  [&](const Planned& own) { return identity && identity_of(own.path) == identity; }))
    refuse_inputs();
}

bool Outputs::is_protected(const std::string& path) const {
  const auto identity = identity_of(path);
  return identity && std::any_of(protected_.begin(), protected_.end(),
                                 [&](const std::string& input) { return identity_of(input) == identity; });
}

void Outputs::refuse_inputs() const {
  for (const Planned& output : planned_) {
    if (is_protected(output.path)) throw Error(output.path + " is an input, and would be overwritten");
  }
}

void Outputs::accept() {
  if (std::exchange(is_accepted_, true)) return;
  for (const auto& [path, old] : planned_) {
    std::error_code failure;
    if (old == IfUnwritten::Remove && is_replaceable(path)) remove_file(path, failure);
    if (failure) throw Error(fmt::format("cannot replace {}: {}", path, failure.message()));
  }
}

void Outputs::remove_own_results() const {
  for (const auto& [path, old] : is_accepted_ ? std::vector<Planned>() : planned_) {
    std::error_code ignored;
    if (old == IfUnwritten::Remove && is_replaceable(path) && !is_protected(path) && is_own_result(path))
      remove_file(path, ignored);
  }
}

void Outputs::write(const std::string& path, std::string_view bytes,
                    const std::function<void(std::string_view)>& print) const {
  if (path == "-") return print(bytes);
  const auto is_it = [&](const Planned& own) { return own.path == path; };
  if (!is_accepted_ || std::none_of(planned_.begin(), planned_.end(), is_it))
    throw std::logic_error("an output is written that was not planned and accepted");
  const std::optional<int> descriptor = inherited_descriptor_of(path);
  if (!descriptor) {
    // A rename would replace even a file that its owner has made read-only.
    if (is_regular(path) && access(path.c_str(), W_OK) != 0) throw unwritable(path);
    return write_file(path, bytes);
  }
  while (!bytes.empty()) {
    const ssize_t written = ::write(*descriptor, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) throw unwritable(path);
    bytes.remove_prefix(static_cast<std::size_t>(std::max<ssize_t>(written, 0)));
  }
}

}  // namespace hypersafe::cli
