#include "base/collections.hpp"
#include "check/query.hpp"
#include "compose/monitor.hpp"

namespace hypersafe::check {

Finding search_lassos(const Query& query, compose::Copies& copies, compose::Mover& mover,
                      std::span<const compose::State> initial, const std::function<std::size_t()>& work) {
  constexpr double kEffortPerEdge = 32;
  const auto record = [&](const search::LassoSearch& search) {
    query.stats.states = search.nodes();
    query.stats.transitions = search.edges();
    query.stats.model_states = copies.model_states();
    query.stats.savings = copies.savings();
  };
  compose::FairProduct product(copies, mover, compose::FairProduct::OnFault::Stop,
                               [&](const search::LassoSearch& search) {
                                 record(search);
                                 query.report_progress();
                                 if (copies.improve(kEffortPerEdge * static_cast<double>(search.edges() + work())))
                                   throw Restart{};
                               });
  std::vector<search::NodeId> roots;
  for (const compose::State state : initial) append(roots, product.initial_nodes(state));
  const auto lasso = product.find(roots, query.options.depth);
  record(product.search());
  if (lasso) return found(query, copies, lasso->first, {});
  if (product.search().was_cut()) query.stats.depth = query.options.depth.value_or(0);
  return not_found(copies, product.search().was_cut());
}

Finding find_lasso(const Query& query, const spec::NormalForm& form, const spec::Goal& goal) {
  spec::Automaton automaton(query.workshop.context.exprs, form, goal, query.workshop.budget);
  compose::Copies copies(query.workshop, query.problem, automaton.atoms(), query.mode, goal.invariant);
  copies.start();
  const compose::Monitor monitor(copies, automaton);
  return with_restarts([&] {
    compose::MonitorMover mover(monitor, true);
    return search_lassos(query, copies, mover, std::array{spec::Automaton::kInitial}, [] { return 0; });
  });
}

}  // namespace hypersafe::check
