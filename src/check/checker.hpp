#pragma once

#include <memory>

#include "base/budget.hpp"
#include "check/decision.hpp"
#include "check/options.hpp"
#include "witness/saved.hpp"

namespace hypersafe {

namespace check {
class Session;
}

/// Decides properties. What it learns about a model serves all later properties, so the models must outlive it.
class Checker {
 public:
  Checker(Context& context, Options options, const Budget& budget);
  ~Checker();

  /// The formulation that `check` decides. The first call for a property may take a search. Throws ReachableFault,
  /// Error or Stopped.
  const query::Formulation& formulation_of(const query::Obligations& obligations);
  /// The result points into the obligations. If the verdict takes more than `seconds`, it is unknown as after a
  /// time-out. Throws ReachableFault, or Error.
  Checked check(const query::Obligations& obligations, std::optional<double> seconds = {});
  /// Whether the result is unknown only because the `seconds` of `check` were too few.
  bool needs_more_time(const Decision& result) const;
  /// Decides a problem that has no further obligations. Throws ReachableFault, or Error.
  Decision check(const Problem& problem);

  /// Throws Error or Stopped.
  Replayed replay(const Problem& problem, const SavedWitness& saved);
  /// Throws ReachableFault.
  Census count_states(const Model& model);
  check::Session& session();

 private:
  struct Shared;
  std::unique_ptr<Shared> shared_;
};

}  // namespace hypersafe
