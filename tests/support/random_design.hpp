#pragma once

#include <map>
#include <string>
#include <vector>

namespace hypersafe::testing {

/// A design that any simulator runs in one way. No condition and no write address can be `x`, since a simulator then
/// picks a branch where we allow both.
struct RandomDesign {
  struct Signal {
    std::string name;
    unsigned width = 1;
  };

  std::string top;
  std::string text;
  /// By their names, the texts of the files that it loads.
  std::map<std::string, std::string> files;
  /// All but `clk`. Only latches read `gate`, and `key` is the secret.
  std::vector<Signal> inputs{{"rst"}, {"arst_n"}, {"gate"}, {"key", 4}, {"a", 5}, {"s", 4}, {"b", 3}};
  /// The first is `out`.
  std::vector<Signal> shown;
};

/// It is Verilog-2005 with `x` and `z`, for a simulator with four states. Its top module is `top`.
RandomDesign random_verilog(unsigned seed);
/// It uses all of synthesisable SystemVerilog, and no value in it is `x`. Its global names hold the seed, so that many
/// designs can be compiled together.
RandomDesign random_system_verilog(unsigned seed);

}  // namespace hypersafe::testing
