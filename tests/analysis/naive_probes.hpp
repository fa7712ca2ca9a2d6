#pragma once

#include "analysis/probe.hpp"
#include "support/reference.hpp"

namespace hypersafe::testing {

/// Whether some state or step of the graph meets the probe.
inline bool is_met(const Context& context, const NaiveGraph& graph, const analysis::Probe& probe) {
  using When = analysis::Probe::When;
  Evaluator evaluator(context);
  const auto holds = [&](const Valuation& now, const Valuation& next) {
    evaluator.look_at(now, next);
    return evaluator(probe.condition).is(true);
  };
  for (std::size_t state = 0; state < graph.states.size(); ++state) {
    const bool is_initial = std::find(graph.initial.begin(), graph.initial.end(), state) != graph.initial.end();
    const bool looks_at_state = probe.when == When::State || (probe.when == When::Initial && is_initial);
    if (looks_at_state && holds(graph.states[state], graph.states[state])) return true;
    for (const NaiveGraph::Step& step : graph.steps[state]) {
      if (probe.when == When::Step && holds(step.now, graph.states[step.target])) return true;
    }
  }
  return false;
}

inline std::vector<analysis::Probe> arm_probes(Context& context, const Model& model) {
  FaultAnalysis faults(context.exprs);
  std::vector<analysis::Probe> probes;
  for (const CaseArm& arm : model.arms)
    probes.push_back(analysis::Probe::in(arm.place, arm.taken, context.exprs, faults));
  return probes;
}

}  // namespace hypersafe::testing
