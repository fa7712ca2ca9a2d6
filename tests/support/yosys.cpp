#include "support/yosys.hpp"

#include <cstdlib>

namespace hypersafe::testing {

void WithEachYosys::SetUp() {
  const char* const path = std::getenv("PATH");
  path_ = path != nullptr ? path : "";
  if (GetParam() != "Current") return;
  const char* const folder = std::getenv("HYPERSAFE_CURRENT_YOSYS");
  if (folder == nullptr) GTEST_SKIP() << "HYPERSAFE_CURRENT_YOSYS is not set";
  setenv("PATH", (std::string(folder) + ':' + path_).c_str(), 1);
}

void WithEachYosys::TearDown() { setenv("PATH", path_.c_str(), 1); }

}  // namespace hypersafe::testing
