#pragma once

#include <cstddef>
#include <optional>
#include <string>

// The limits that control groups of version 1 or 2 put on this process. Each is the tightest of the process's own group
// and the groups above it. All files are looked for under `root`, which only tests set.
namespace hypersafe::platform {

/// The memory above which the process is killed, or throttled (`memory.high`).
std::optional<std::size_t> cgroup_bytes(const std::string& root = "");
/// The quota of processor time in whole cores, rounded up.
std::optional<std::size_t> cgroup_cores(const std::string& root = "");

}  // namespace hypersafe::platform
