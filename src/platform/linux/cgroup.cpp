#include "platform/linux/cgroup.hpp"

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <set>
#include <sstream>
#include <vector>

namespace hypersafe::platform {
namespace {

bool lists(const std::string& commas, const std::string& name) {
  return (',' + commas + ',').find(',' + name + ',') != std::string::npos;
}

/// It shows the group `top` and those below it at `folder`.
struct Mount {
  bool is_unified;
  std::string top;
  std::string folder;
};

std::vector<Mount> mounts_of(const std::string& root, const std::string& controller) {
  // The usual places come first, for a sandbox that shows no table of mounts.
  std::vector<Mount> mounts{{true, "", "/sys/fs/cgroup"}, {false, "", "/sys/fs/cgroup/" + controller}};
  std::ifstream table(root + "/proc/self/mountinfo");
  for (std::string line; std::getline(table, line);) {
    const std::size_t dash = line.find(" - cgroup");
    if (dash == std::string::npos) continue;
    std::string skipped;
    std::string top;
    std::string folder;
    std::string type;
    std::string options;
    std::istringstream(line) >> skipped >> skipped >> skipped >> top >> folder;
    std::istringstream(line.substr(dash)) >> skipped >> type >> skipped >> options;
    if (type == "cgroup2" || lists(options, controller))
      mounts.push_back({type == "cgroup2", top == "/" ? "" : top, folder});
  }
  return mounts;
}

/// The folders in which the controller may have files for this process's group, or for one above it.
std::set<std::string> group_folders(const std::string& root, const std::string& controller) {
  const std::vector<Mount> mounts = mounts_of(root, controller);
  std::set<std::string> folders;
  std::ifstream groups(root + "/proc/self/cgroup");
  for (std::string id, controllers, group;
       std::getline(groups, id, ':') && std::getline(groups, controllers, ':') && std::getline(groups, group);) {
    if (!controllers.empty() && !lists(controllers, controller)) continue;
    for (const Mount& mount : mounts) {
      if (mount.is_unified != controllers.empty() || !(group + '/').starts_with(mount.top + '/')) continue;
      const std::string below = group.substr(mount.top.size()) + '/';
      for (std::size_t end = 0; end != std::string::npos; end = below.find('/', end + 1))
        folders.insert(root + mount.folder + below.substr(0, end + 1));
    }
  }
  return folders;
}

/// It is 0 for no limit, which version 2 writes as `max`, and version 1 as -1.
std::size_t read_limit(const std::string& path) {
  std::int64_t number = 0;
  std::ifstream(path) >> number;
  return static_cast<std::size_t>(std::max<std::int64_t>(number, 0));
}

void tighten(std::optional<std::size_t>& limit, std::size_t further) {
  if (further != 0) limit = std::min(limit.value_or(further), further);
}

std::size_t cores_of(std::size_t quota, std::size_t period) { return period == 0 ? 0 : (quota + period - 1) / period; }

}  // namespace

std::optional<std::size_t> cgroup_bytes(const std::string& root) {
  std::optional<std::size_t> bytes;
  for (const std::string& folder : group_folders(root, "memory")) {
    for (const char* const name : {"memory.max", "memory.high", "memory.limit_in_bytes"})
      tighten(bytes, read_limit(folder + name));
  }
  return bytes;
}

std::optional<std::size_t> cgroup_cores(const std::string& root) {
  std::optional<std::size_t> cores;
  for (const std::string& folder : group_folders(root, "cpu")) {
    std::size_t quota = 0;
    std::size_t period = 0;
    std::ifstream(folder + "cpu.max") >> quota >> period;
    tighten(cores, cores_of(quota, period));
    tighten(cores, cores_of(read_limit(folder + "cpu.cfs_quota_us"), read_limit(folder + "cpu.cfs_period_us")));
  }
  return cores;
}

}  // namespace hypersafe::platform
