#include "base/collections.hpp"
#include "compose/monitor.hpp"
#include "engines/explicit/search.hpp"

namespace hypersafe::engines {

Attempt search_lassos(const ExplicitSearch& search, compose::Copies& copies, compose::MonitorStepper& stepper,
                      std::span<const compose::State> initial, const std::function<MonitorState()>& monitor_state) {
  constexpr double kEffortPerEdge = 32;
  const auto record = [&](const search::LassoSearch& lassos) {
    search.stats.states = lassos.nodes();
    search.stats.transitions = lassos.edges();
    search.stats.model_states = copies.model_states();
    search.stats.savings = copies.savings();
  };
  bool has_new_graphs = false;
  const auto goes_on = [&](const search::LassoSearch& lassos) {
    record(lassos);
    search.workspace.report_progress();
    const auto [work, has_met_fault] = monitor_state();
    if (has_met_fault) return false;
    has_new_graphs = copies.try_quotient(kEffortPerEdge * static_cast<double>(lassos.edges() + work));
    return !has_new_graphs;
  };
  compose::FairProduct product(copies, stepper, compose::FairProduct::Purpose::Lasso, goes_on);
  std::vector<search::NodeId> roots;
  for (const compose::State state : initial) append(roots, product.initial_nodes(state));
  const Depth depth = search.task.depth;
  const auto lasso = product.find(roots, depth == kAnyDepth ? std::nullopt : std::optional(depth));
  record(product.search());
  if (monitor_state().has_met_fault) return Evidence{FaultMet{}};
  if (has_new_graphs) return {};
  if (lasso) return evidence_of(search, copies, lasso->first, {});
  if (product.search().was_cut()) {
    search.stats.depth = depth;
    return evidence_of(copies, CheckedUpTo{depth});
  }
  Evidence evidence = evidence_of(copies, Proved{});
  evidence.spec_fault_free = kAnyDepth;
  return evidence;
}

Evidence find_lasso(const ExplicitSearch& search, const spec::NormalForm& form, const spec::Goal& goal) {
  spec::Automaton automaton(search.workspace.context.exprs, form, goal, search.workspace.budget);
  compose::Copies copies(search.search_context, *search.task.problem, automaton.atoms(), search.mode, goal.invariant);
  if (!copies.start()) return {FaultMet{0}};
  const compose::Monitor monitor(copies, automaton);
  return with_restarts([&] {
    compose::AutomatonStepper stepper(monitor, true);
    return search_lassos(search, copies, stepper, std::array{spec::Automaton::kInitial}, [] { return MonitorState(); });
  });
}

}  // namespace hypersafe::engines
