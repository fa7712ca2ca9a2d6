#pragma once

#include <string>
#include <vector>

namespace hypersafe::testing {

/// A module `top` that any simulator runs in one way. No condition and no write address can be `x`, since a simulator
/// then picks a branch where we allow both.
struct RandomDesign {
  struct Signal {
    std::string name;
    unsigned width = 1;
  };

  explicit RandomDesign(unsigned seed);

  std::string text;
  /// All but `clk`. Only latches read `gate`, and `key` is the secret.
  std::vector<Signal> inputs;
  /// The first is `out`.
  std::vector<Signal> shown;
};

}  // namespace hypersafe::testing
