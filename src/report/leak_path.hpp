#pragma once

#include "report/report.hpp"

namespace hypersafe::report {

/// The signals that a counterexample to a leak question turns on. All are empty for any other result.
struct LeakPath {
  /// Those of the secrets that differ or, if none does, their names.
  std::vector<std::string> secrets;
  /// What differs on the way from there to the observation, the earliest first: registers or, if there are none, wires.
  std::vector<std::string> carriers;
  /// What is equal in both runs, but opens that way.
  std::vector<std::string> steering_inputs;
  std::vector<std::string> steering_states;
};

LeakPath leak_path(const Context& context, const Checked& checked);

}  // namespace hypersafe::report
