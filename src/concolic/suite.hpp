#pragma once

#include "base/budget.hpp"
#include "witness/witness.hpp"

namespace hypersafe::concolic {

struct Test {
  /// How the guard of an arm came out.
  struct Branch {
    std::size_t arm;
    bool is_taken;
    auto operator<=>(const Branch&) const = default;
  };

  /// It has been replayed. No step leaves its last position.
  Trace path;
  std::vector<std::size_t> arms;  ///< those of the model that it takes
  /// Its path condition, step by step; empty unless paths were asked for.
  std::vector<std::vector<Branch>> condition;
};

enum class Coverage {
  Covered,
  Dead,        ///< no run takes it
  Infeasible,  ///< no run takes it within the suite's depth
  NotReached,
};

/// Why a suite may lack tests that were asked for.
enum class Shortfall {
  Timeout,
  Memory,
  Interrupted,
  Effort,     ///< the default effort is used up
  MostPaths,  ///< there are more than `SuiteOptions::most_paths`
  Solver,     ///< it gave up on a query
};

struct Suite {
  std::vector<Test> tests;
  std::vector<Coverage> arms;
  std::size_t depth = 0;
  bool made_concrete = false;
  /// Set if paths were asked for: whether the tests take all of them.
  std::optional<bool> has_all_paths;
  /// It is set whenever an arm is `NotReached` or a path is missing.
  std::optional<Shortfall> shortfall;

  bool is_complete() const { return !shortfall; }
};

struct SuiteOptions {
  std::optional<std::size_t> depth;
  /// The search ends by itself after a default effort.
  bool limits_effort = true;
  std::size_t most_paths = 1'000;
};

/// A few tests that take every arm that can be reached. If the budget runs out, it gives what it has.
/// Throws ReachableFault, and Error in a build without Z3.
Suite cover_arms(Context& context, const Model& model, const SuiteOptions& options, const Budget& budget);
/// In the same way, a test for each feasible path of `depth` steps, or of one.
Suite cover_paths(Context& context, const Model& model, const SuiteOptions& options, const Budget& budget);

}  // namespace hypersafe::concolic
