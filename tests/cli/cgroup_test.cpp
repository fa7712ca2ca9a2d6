#include "platform/linux/cgroup.hpp"

#include "support/program.hpp"

namespace hypersafe::testing {
namespace {

/// A folder that stands for the root of the file system.
class Cgroup : public ::testing::Test {
 protected:
  void put(const std::string& file, const std::string& text) const {
    std::filesystem::create_directories((root_.path() / file).parent_path());
    root_.write(file, text + '\n');
  }
  std::optional<std::size_t> bytes() const { return platform::cgroup_bytes(root_.path()); }
  std::optional<std::size_t> cores() const { return platform::cgroup_cores(root_.path()); }

 private:
  Scratch root_;
};

TEST_F(Cgroup, MissingUnlimitedAndMalformedFilesSetNoLimit) {
  EXPECT_FALSE(bytes() || cores());
  put("proc/self/cgroup", "0::/job\n3:cpu:/\n4:memory:\nnonsense");
  put("proc/self/mountinfo", "nonsense - cgroup");
  put("sys/fs/cgroup/job/memory.max", "max");
  put("sys/fs/cgroup/job/memory.high", "");
  put("sys/fs/cgroup/job/cpu.max", "max 100000");
  put("sys/fs/cgroup/cpu.max", "100000 0");
  put("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1");
  put("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000");
  EXPECT_FALSE(bytes() || cores());
}

TEST_F(Cgroup, TheTightestLimitOfTheGroupsAboveCounts) {
  put("proc/self/cgroup", "0::/user/job:1");
  put("sys/fs/cgroup/user/job:1/memory.max", "9000");
  put("sys/fs/cgroup/user/job:1/cpu.max", "800000 100000");
  put("sys/fs/cgroup/user/other/memory.max", "1000");
  EXPECT_EQ(bytes(), 9000U);
  EXPECT_EQ(cores(), 8U);
  put("sys/fs/cgroup/user/memory.high", "5000");
  put("sys/fs/cgroup/user/cpu.max", "125000 50000");
  EXPECT_EQ(bytes(), 5000U);
  EXPECT_EQ(cores(), 3U);
}

TEST_F(Cgroup, AContainerSeesItsOwnGroupAsTheRoot) {
  put("proc/self/cgroup", "0::/");
  put("sys/fs/cgroup/memory.max", "max");
  put("sys/fs/cgroup/memory.high", "8589934592");
  put("sys/fs/cgroup/cpu.max", "10000 100000");
  EXPECT_EQ(bytes(), std::size_t{8} << 30);
  EXPECT_EQ(cores(), 1U);
}

TEST_F(Cgroup, Version1HasAGroupForEachController) {
  put("proc/self/cgroup", "5:cpuset:/pinned\n4:memory:/small\n3:cpu,cpuacct:/slow\n0::/");
  put("sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712");
  put("sys/fs/cgroup/memory/small/memory.limit_in_bytes", "7000");
  for (const auto& [group, quota] : {std::pair("slow", "200000"), std::pair("pinned", "100000")}) {
    put(std::string("sys/fs/cgroup/cpu/") + group + "/cpu.cfs_quota_us", quota);
    put(std::string("sys/fs/cgroup/cpu/") + group + "/cpu.cfs_period_us", "100000");
  }
  EXPECT_EQ(bytes(), 7000U);
  EXPECT_EQ(cores(), 2U);
}

TEST_F(Cgroup, AMountMayStandAnywhereAndShowOnlyAPartOfTheGroups) {
  put("proc/self/cgroup", "3:cpu,cpuacct:/box/job\n0::/box/job");
  put("proc/self/mountinfo",
      "30 20 0:30 /box /groups/all rw shared:4 - cgroup2 cgroup2 rw\n"
      "31 20 0:30 /bo /groups/other rw - cgroup2 cgroup2 rw\n"
      "32 20 0:31 /box /groups/cpu,cpuacct rw - cgroup cgroup rw,cpu,cpuacct");
  put("groups/all/job/memory.high", "6000");
  put("groups/other/memory.high", "1000");
  put("groups/cpu,cpuacct/job/cpu.cfs_quota_us", "400000");
  put("groups/cpu,cpuacct/job/cpu.cfs_period_us", "100000");
  EXPECT_EQ(bytes(), 6000U);
  EXPECT_EQ(cores(), 4U);
}

}  // namespace
}  // namespace hypersafe::testing
