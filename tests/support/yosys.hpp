#pragma once

#include <gtest/gtest.h>

#include <string>

namespace hypersafe::testing {

/// Each test runs with the Yosys on PATH ("Installed"), and with the one in the folder HYPERSAFE_CURRENT_YOSYS
/// ("Current"), if that is set.
class WithEachYosys : public ::testing::TestWithParam<std::string> {
 protected:
  void SetUp() override;
  void TearDown() override;

 private:
  std::string path_;
};

}  // namespace hypersafe::testing

#define RUN_WITH_EACH_YOSYS(Suite)                                                               \
  INSTANTIATE_TEST_SUITE_P(Yosys, Suite, ::testing::Values<std::string>("Installed", "Current"), \
                           [](const auto& name) { return name.param; })
