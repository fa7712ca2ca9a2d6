#include "engines/explicit/lassos.hpp"

#include "base/collections.hpp"
#include "compose/product.hpp"
#include "engines/explicit/level_search.hpp"
#include "search/hull.hpp"

// Three searches share the work. A first look on one thread, which also goes deep, finds most lassos at once. The
// breadth-first search builds the product on all cores; where the monitor comes to accept all, only the models are left
// to go on. And each time that the product has grown much, the hull says whether it has an accepted cycle. Counts of
// states decide whose turn it is, so the lasso is the same for any number of threads.
namespace hypersafe::engines {
namespace {

using compose::Path;
using search::Flag;
using Purpose = compose::FairProduct::Purpose;

constexpr std::size_t kStatesOfFirstHull = 1 << 15;
constexpr std::size_t kGrowthBetweenHulls = 16;

class LassoLevels {
 public:
  LassoLevels(const ExplicitSearch& search, compose::Copies& copies, compose::TupleSystem& system,
              compose::MonitorStepper& stepper, double cost)
      : search_(search),
        copies_(copies),
        system_(system),
        cost_(cost),
        levels_(search, copies, system, stepper, Purpose::Lasso),
        first_look_(copies, stepper, Purpose::Lasso, [this](const search::LassoSearch& own) { return looks_on(own); }) {
  }

  Attempt run(const Shortcut& shortcut) { return levels_.conclude(search_levels(shortcut)); }

 private:
  Attempt search_levels(const Shortcut& shortcut) {
    std::optional<Path> path = look_on_one_thread();
    for (std::size_t next_hull = kStatesOfFirstHull; !path && !must_stop();) {
      if (std::optional<Evidence> evidence = shortcut ? shortcut() : std::nullopt) return evidence;
      if (levels_.try_quotient(cost_)) return {};
      levels_.advance();
      search_.stats.depth = levels_.bfs().depth();
      if (must_stop()) break;
      if (levels_.is_at(Flag::GoalFault)) return levels_.spec_fault();
      if (levels_.is_at(Flag::Goal)) path = levels_.continued_goal();
      const bool is_last = levels_.bfs().upcoming() == 0 || search_.is_at_bound();
      if (path || (!is_last && levels_.bfs().states() < next_hull)) continue;
      next_hull = kGrowthBetweenHulls * levels_.bfs().states();
      if (!is_last) path = look_on_one_thread();
      if (!path && !must_stop()) path = lasso_in_hull();
      if (!path && is_last) return exhausted();
    }
    if (system_.has_met_inner_fault()) return Evidence{FaultMet{}};
    return path ? evidence_of(search_, copies_, *path, {}) : Attempt();
  }

  bool must_stop() const { return has_new_graphs_ || system_.has_met_inner_fault(); }

  Evidence exhausted() {
    if (levels_.bfs().upcoming() != 0) return evidence_of(copies_, CheckedUpTo{search_.stats.depth});
    Evidence evidence = evidence_of(copies_, Proved{});
    evidence.spec_fault_free = kAnyDepth;
    return evidence;
  }

  std::size_t most_edges() { return edges_of_first_look(search_.search_context.reductions, levels_.bfs().states()); }

  bool looks_on(const search::LassoSearch& own) {
    constexpr double kEffortPerEdge = 32;
    has_new_graphs_ = !must_stop() && copies_.try_quotient(kEffortPerEdge * static_cast<double>(own.edges()));
    return !must_stop() && own.edges() < most_edges();
  }

  std::optional<Path> look_on_one_thread() {
    constexpr std::size_t kEdgesPerRoot = 4;
    std::vector<search::NodeId> roots;
    for (const compose::State state : system_.initial_monitor_states())
      append(roots, first_look_.initial_nodes(state, most_edges() / kEdgesPerRoot));
    const Depth depth = search_.task.depth;
    auto lasso = first_look_.find(roots, depth == kAnyDepth ? std::nullopt : std::optional(depth));
    if (levels_.bfs().depth() == 0) {
      search_.stats.states = first_look_.search().nodes();
      search_.stats.transitions = first_look_.search().edges();
      search_.stats.model_states = copies_.model_states();
    }
    return lasso ? std::optional(std::move(lasso->first)) : std::nullopt;
  }

  std::optional<Path> lasso_in_hull() {
    constexpr double kOffersPerHalfStep = 16;
    const compose::SearchContext& context = search_.search_context;
    const double sweeps =
        system_.spared_stepwise() / kOffersPerHalfStep / static_cast<double>(search_.stats.transitions + 1);
    search::Hull hull(system_, system_, levels_.bfs(), context.workers, context.budget,
                      static_cast<std::size_t>(sweeps));
    if (hull.empty()) return {};
    if (!search_.task.wants_witness) return Path();
    search::Bfs stems(system_, context.workers, context.budget, nullptr, {});
    while (stems.advance()) {
      if (const std::optional<search::Cycle> cycle = hull.cycle_through_any(stems.level()))
        return system_.lasso_through(stems.path_to(cycle->front().key), *cycle);
    }
    throw std::logic_error("a hull has no accepted cycle");
  }

  const ExplicitSearch& search_;
  compose::Copies& copies_;
  compose::TupleSystem& system_;
  double cost_;
  LevelSearch levels_;
  compose::FairProduct first_look_;
  bool has_new_graphs_ = false;
};

}  // namespace

std::size_t edges_of_first_look(const Reductions& reductions, std::size_t states) {
  constexpr std::size_t kFreeEdges = 1 << 15;
  constexpr std::size_t kStatesPerEdge = 64;
  return reductions.first_look ? kFreeEdges + states / kStatesPerEdge : 0;
}

Attempt search_lassos(const ExplicitSearch& search, compose::Copies& copies, compose::TupleSystem& system,
                      compose::MonitorStepper& stepper, double cost, const Shortcut& shortcut) {
  if (search.task.depth == 0) return evidence_of(copies, CheckedUpTo{0});
  return LassoLevels(search, copies, system, stepper, cost).run(shortcut);
}

Evidence find_lasso(ExplicitSearch search, const spec::NormalForm& form, spec::Goal goal) {
  constexpr double kPassesPerTransition = 3;
  search.workspace.method = "lasso search of the Büchi product";
  search.search_context.cluster = nullptr;
  goal.never_completes = true;
  spec::Automaton automaton(search.workspace.context.exprs, form, goal, search.workspace.budget);
  compose::Copies copies(search.search_context, *search.task.problem, automaton.atoms(), search.mode, goal.invariant,
                         search.task.sharing);
  if (!copies.start()) return {FaultMet{0}};
  const compose::Monitor monitor(copies, automaton);
  return with_restarts(copies, [&] {
    compose::Product product(copies, monitor, compose::TupleSystem::Aim::Lassos, false);
    compose::AutomatonStepper stepper(monitor, true);
    return search_lassos(search, copies, product, stepper, kPassesPerTransition);
  });
}

}  // namespace hypersafe::engines
