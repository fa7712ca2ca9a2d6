#pragma once

#include "check/portfolio.hpp"

namespace hypersafe::check {

/// Asks the portfolio for the traces of a task.
///
/// Where the premises read only inputs, it asks in two steps: for a prefix, and then for inputs that keep the premises
/// from there on. The models need not close a loop then, which a wide counter would do only after 2^32 steps.
class TraceSearch {
 public:
  TraceSearch(Session& session, Portfolio& portfolio) : session_(session), portfolio_(portfolio) {}

  /// As `Portfolio::ask`.
  std::optional<Answer> ask(const Task& task, const Terms& terms);
  bool may_improve(const Task& task);

  /// Whether the task is asked in two steps.
  bool continues_by_inputs(const Task& task);
  /// For such a task: Found has the prefix with its inputs going on, and Proved says that they cannot.
  std::optional<Answer> continue_inputs(const Task& task, Witness prefix, Terms terms);

 private:
  /// The problem whose witnesses are lassos of inputs that start as `prefix` does, and that keep the premises.
  const Problem& problem_of_inputs(const Task& task, const Witness& prefix);

  Session& session_;
  Portfolio& portfolio_;
  std::vector<std::pair<Task, bool>> routes_;
  std::map<std::pair<const Problem*, std::vector<Trace>>, const Problem*> input_problems_;
};

}  // namespace hypersafe::check
