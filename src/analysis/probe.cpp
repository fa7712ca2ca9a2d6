#include "analysis/probe.hpp"

namespace hypersafe::analysis {

Probe Probe::in(CaseArm::Place place, ExprId condition, const Exprs& exprs, FaultAnalysis& faults) {
  const bool needs_step = place == CaseArm::Place::Step || (exprs[condition].reads & (Expr::kInput | Expr::kNext)) != 0;
  return {place == CaseArm::Place::Initial ? When::Initial
          : needs_step                     ? When::Step
                                           : When::State,
          faults.is(condition, true)};
}

std::vector<bool> probes_met(const Context& context, std::span<const Probe> probes, const Trace& path) {
  std::vector<bool> is_met(probes.size());
  Evaluator evaluator(context);
  for (std::size_t position = 0; position < path.size(); ++position) {
    const bool is_last = position + 1 == path.size();
    evaluator.look_at(path[position], path[is_last ? position : position + 1]);
    for (std::size_t i = 0; i < probes.size(); ++i) {
      const bool applies =
          probes[i].when == Probe::When::Initial ? position == 0 : probes[i].when == Probe::When::State || !is_last;
      if (applies && !is_met[i]) is_met[i] = evaluator(probes[i].condition).is(true);
    }
  }
  return is_met;
}

}  // namespace hypersafe::analysis
