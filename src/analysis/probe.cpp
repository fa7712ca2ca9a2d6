#include "analysis/probe.hpp"

#include <stdexcept>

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

void replay_path(const Context& context, const Model& model, std::span<const Valuation> path) {
  Evaluator evaluator(context);
  for (std::size_t position = 0; position < path.size(); ++position) {
    const Judgement judgement = position == 0 ? judge_initial(model, path[0], evaluator)
                                              : judge_step(model, path[position - 1], path[position], evaluator);
    if (!judgement.allowed()) throw std::logic_error("a path fails its replay");
  }
}

ReachableFault fault_at_end(const Context& context, const Model& model, Trace path) {
  const Valuation last = std::move(path.back());
  path.pop_back();
  replay_path(context, model, path);
  Evaluator evaluator(context);
  const Judgement judgement =
      path.empty() ? judge_initial(model, last, evaluator) : judge_step(model, path.back(), last, evaluator);
  if (!judgement.fault) throw std::logic_error("a fault fails its replay");
  return {*judgement.fault, {{"", &model, std::move(path)}}};
}

}  // namespace hypersafe::analysis
