#include "engines/engine.hpp"

namespace hypersafe::engines {

Evidence evidence_from(const Engine& engine, const Task& task, const Facts& facts, Workspace workspace) {
  const Exprs::Watch watch(workspace.context.exprs, workspace.budget);
  Evidence evidence;
  if (const std::optional<StopCause> cause = stop_of([&] { evidence = engine.run(task, facts, workspace); })) {
    if (workspace.cluster != nullptr) workspace.cluster->stop(*cause);
    evidence.outcome = GaveUp{reason_of(*cause)};
  }
  evidence.method = std::move(workspace.method);
  evidence.stats = std::move(workspace.stats);
  return evidence;
}

}  // namespace hypersafe::engines
