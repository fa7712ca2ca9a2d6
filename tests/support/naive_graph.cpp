#include <map>

#include "support/reference.hpp"
#include "witness/replay.hpp"

namespace hypersafe::testing {
namespace {

/// `base` with every combination of values for the inputs, or for the other variables.
std::vector<Valuation> variations(const Model& model, const Valuation& base, bool of_inputs) {
  std::vector<Valuation> all{base};
  for (VarId id = 0; id < base.size(); ++id) {
    if (model.variables[id].is_input() != of_inputs) continue;
    for (Valuation valuation : std::exchange(all, {})) {
      for (std::uint64_t code = 0; code <= model.variables[id].domain.last_code(); ++code) {
        valuation[id] = model.variables[id].domain.value(code);
        all.push_back(valuation);
      }
    }
  }
  return all;
}

}  // namespace

NaiveGraph::NaiveGraph(const Context& context, const Model& model, bool stutter) {
  Valuation least;
  for (const Variable& variable : model.variables) least.push_back(variable.domain.value(0));
  const std::vector<Valuation> candidates = variations(model, least, false);
  std::map<Valuation, std::size_t> numbers;
  std::vector<std::size_t> depths;
  const auto reach = [&](const Valuation& state, std::size_t depth) {
    if (numbers.emplace(state, states.size()).second) {
      states.push_back(state);
      depths.push_back(diameter = depth);
    }
    return numbers[state];
  };
  Evaluator evaluator(context);
  for (const Valuation& state : candidates) {
    const Judgement judgement = judge_initial(model, state, evaluator);
    if (judgement.allowed()) initial.push_back(reach(state, 1));
    if (!judgement.refuted && judgement.fault) fault_length = 0;
  }
  for (std::size_t id = 0; id < states.size(); ++id) {
    const std::vector<Valuation> with_inputs = variations(model, states[id], true);
    std::vector<Step>& out = steps.emplace_back();
    faults.push_back(false);
    for (const Valuation& now : with_inputs) {
      for (const Valuation& next : candidates) {
        const Judgement judgement = judge_step(model, now, next, evaluator);
        if (judgement.allowed()) out.push_back({now, reach(next, depths[id] + 1)});
        if (!judgement.refuted && judgement.fault) faults.back() = true;
      }
    }
    if (faults.back() && !fault_length) fault_length = depths[id];
    if (faults.back() || !out.empty()) continue;
    has_dead_end = true;
    for (const Valuation& now : stutter ? with_inputs : std::vector<Valuation>{}) out.push_back({now, id});
  }
}

void for_each_lasso(const Context& context, const Problem& problem, const NaiveGraph& graph, std::size_t most,
                    const std::function<void(const Witness&)>& visit) {
  const Budget budget({}, SIZE_MAX);
  std::vector<std::size_t> path;
  Trace trace;
  const std::function<void(std::size_t)> extend = [&](std::size_t state) {
    if (path.size() == most) return;
    path.push_back(state);
    for (const NaiveGraph::Step& step : graph.steps[state]) {
      trace.push_back(step.now);
      for (std::size_t loop = 0; loop < path.size(); ++loop) {
        if (path[loop] != step.target) continue;
        Witness lasso{.traces = {trace}, .loop = loop};
        lasso.traces[0].push_back(trace[loop]);
        if (!witness::replay_traces(context, problem, lasso, Stuttering::All, budget)) visit(lasso);
      }
      extend(step.target);
      trace.pop_back();
    }
    path.pop_back();
  };
  for (const std::size_t start : graph.initial) extend(start);
}

}  // namespace hypersafe::testing
