#pragma once

#include "report/report.hpp"

namespace hypersafe::report {

/// Whether the result is a pair of runs in lockstep that refutes a property with secrets.
bool shows_leak(const Checked& checked);

/// Evaluates expressions of a model in one step of both runs of such a result.
class TwoRuns {
 public:
  TwoRuns(const Context& context, const Witness& witness) : first(context), second(context), witness_(witness) {}

  Evaluator first;
  Evaluator second;

  void look_at(std::size_t step) {
    first.look_at(witness_.traces[0][step], witness_.traces[0][step + 1]);
    second.look_at(witness_.traces[1][step], witness_.traces[1][step + 1]);
  }
  bool differ(ExprId id) { return first(id).value != second(id).value; }

 private:
  const Witness& witness_;
};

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
