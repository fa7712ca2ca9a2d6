#pragma once

#include "analysis/probe.hpp"
#include "concolic/suite.hpp"

namespace hypersafe::concolic {

/// Runs `work` under `budget`, and with at most so much counted `effort`. Returns what cut it short.
std::optional<Shortfall> shortfall_of(const Budget& budget, double effort,
                                      const std::function<void(const Budget&)>& work);

/// Gathers tests, and keeps count of the arms that they take.
class SuiteBuilder {
 public:
  SuiteBuilder(Context& context, const Model& model);

  /// By arm.
  const std::vector<analysis::Probe>& probes() const { return probes_; }
  Test& add(Trace path);
  /// The arms that are still `NotReached`.
  std::vector<std::size_t> open_arms() const;
  void drop_redundant_tests();

  Suite suite;

 private:
  const Context& context_;
  const Model& model_;
  std::vector<analysis::Probe> probes_;
};

}  // namespace hypersafe::concolic
