#include "hypersafe/base/budget.hpp"

#include <malloc.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <string>

namespace hypersafe {
namespace {

constexpr auto kMemoryCheckPeriod = std::chrono::milliseconds(2);

std::size_t page_bytes() { return static_cast<std::size_t>(sysconf(_SC_PAGESIZE)); }

std::size_t resident_bytes() {
  std::size_t mapped = 0;
  std::size_t resident = 0;
  std::ifstream("/proc/self/statm") >> mapped >> resident;
  return resident * page_bytes();
}

/// The tightest limit on this process's cgroup or one above it.
std::size_t cgroup_limit(std::size_t limit) {
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const bool unified = line.starts_with("0::");
    if (!unified && line.find(":memory:") == std::string::npos) continue;
    for (std::string group = line.substr(line.find('/'));; group.erase(group.rfind('/'))) {
      std::ifstream file(unified ? "/sys/fs/cgroup" + group + "/memory.max"
                                 : "/sys/fs/cgroup/memory" + group + "/memory.limit_in_bytes");
      if (std::size_t bytes = 0; file >> bytes) limit = std::min(limit, bytes);
      if (group.empty()) break;
    }
  }
  return limit;
}

std::size_t default_memory_limit() {
  return cgroup_limit(static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) * page_bytes()) / 5 * 4;
}

}  // namespace

Budget::Budget(std::optional<double> seconds, std::optional<std::size_t> memory_bytes)
    : memory_limit_(memory_bytes ? *memory_bytes : default_memory_limit()) {
  if (seconds) {
    const std::chrono::duration<double> span(std::min(*seconds, kNoLimit));
    deadline_ = Clock::now() + std::chrono::duration_cast<Clock::duration>(span);
  }
}

bool Budget::attempt(double seconds, const std::function<void(const Budget&)>& work) const {
  Budget brief(seconds, memory_limit_);
  brief.whole_ = this;
  try {
    work(brief);
    return true;
  } catch (const Stopped&) {
    return false;
  } catch (const std::bad_alloc&) {
    return false;
  }
}

void Budget::check() const {
  if (whole_ != nullptr) whole_->check();
  if (interrupted_.load(std::memory_order_relaxed)) throw Stopped(StopCause::Interrupted);
  const auto now = Clock::now();
  if (now >= deadline_) throw Stopped(StopCause::Timeout);
  if (now < next_memory_check_.load(std::memory_order_relaxed)) return;
  reserve(0);
  next_memory_check_.store(now + kMemoryCheckPeriod, std::memory_order_relaxed);
}

bool Budget::affords(std::size_t bytes) const {
  const auto fits = [&] { return bytes <= memory_limit_ && resident_bytes() <= memory_limit_ - bytes; };
  // What an earlier search freed may still be resident.
  return fits() || (malloc_trim(0) != 0 && fits());
}

std::size_t Budget::spare_bytes() const { return memory_limit_ - std::min(memory_limit_, resident_bytes()); }

void Budget::reserve(std::size_t bytes) const {
  if (!affords(bytes)) throw Stopped(StopCause::Memory);
}

}  // namespace hypersafe
