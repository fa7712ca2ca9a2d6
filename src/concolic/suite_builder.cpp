#include "concolic/suite_builder.hpp"

namespace hypersafe::concolic {

std::optional<Shortfall> shortfall_of(const Budget& budget, double effort,
                                      const std::function<void(const Budget&)>& work) {
  const std::optional<StopCause> stop = budget.attempt_counted(effort, work);
  if (!stop) return {};
  if (stop == StopCause::Memory) return Shortfall::Memory;
  if (stop == StopCause::Interrupted) return Shortfall::Interrupted;
  return budget.end() ? Shortfall::Timeout : Shortfall::Effort;
}

SuiteBuilder::SuiteBuilder(Context& context, const Model& model) : context_(context), model_(model) {
  FaultAnalysis faults(context.exprs);
  for (const CaseArm& arm : model.arms)
    probes_.push_back(analysis::Probe::in(arm.place, arm.taken, context.exprs, faults));
  suite.arms.assign(probes_.size(), Coverage::NotReached);
}

Test& SuiteBuilder::add(Trace path) {
  witness::replay_path(context_, model_, path);
  const std::vector<bool> is_taken = analysis::probes_met(context_, probes_, path);
  Test& test = suite.tests.emplace_back(Test{std::move(path)});
  for (std::size_t arm = 0; arm < is_taken.size(); ++arm) {
    if (!is_taken[arm]) continue;
    test.arms.push_back(arm);
    suite.arms[arm] = Coverage::Covered;
  }
  return test;
}

std::vector<std::size_t> SuiteBuilder::open_arms() const {
  std::vector<std::size_t> open;
  for (std::size_t arm = 0; arm < suite.arms.size(); ++arm) {
    if (suite.arms[arm] == Coverage::NotReached) open.push_back(arm);
  }
  return open;
}

void SuiteBuilder::drop_redundant_tests() {
  std::vector<Test>& tests = suite.tests;
  std::stable_sort(tests.begin(), tests.end(),
                   [](const Test& a, const Test& b) { return a.path.size() < b.path.size(); });
  std::vector<std::size_t> takers(probes_.size());
  for (const Test& test : tests) {
    for (const std::size_t arm : test.arms) ++takers[arm];
  }
  std::vector<Test> kept;
  for (Test& test : tests) {
    if (std::any_of(test.arms.begin(), test.arms.end(), [&](std::size_t arm) { return takers[arm] == 1; })) {
      kept.push_back(std::move(test));
    } else {
      for (const std::size_t arm : test.arms) --takers[arm];
    }
  }
  tests = std::move(kept);
}

}  // namespace hypersafe::concolic
