#include "engines/explicit/survey.hpp"

#include <boost/multiprecision/cpp_int.hpp>

#include "compose/packed_system.hpp"
#include "explore/tracer.hpp"

namespace hypersafe::engines {
namespace {

using search::Flag;

class Survey {
 public:
  /// Without `whole`, it looks only at what can cause a fault or a dead end.
  Survey(const ExplicitSearch& search, bool whole)
      : search_(search),
        context_(search.workspace.context),
        slice_(context_.exprs, search.facts.total(*search.task.problem->models[0]), {},
               {.cone = search.search_context.reductions.cone && !whole,
                .free_as_inputs = search.search_context.reductions.free_inputs,
                .fairness = false}),
        system_(search.search_context, slice_),
        bfs_(system_, search.workspace.workers, search.workspace.budget, search.workspace.cluster,
             [&search] { search.workspace.report_progress(); }) {
    search.workspace.method = "breadth-first search of the model";
  }

  const Slice& slice() const { return slice_; }

  /// False once the search is exhaustive.
  bool advance() {
    const bool goes_on = bfs_.advance();
    search_.stats.depth = bfs_.depth();
    search_.stats.states = bfs_.states();
    return goes_on;
  }

  bool is_at(Flag flag) const { return !bfs_.flagged(flag).empty(); }

  /// The path to a fault in the last level, with the move that faults. It ends the search.
  std::optional<Trace> fault() {
    if (system_.has_faulty_start()) return Trace{tracer().faulty_start()};
    if (!is_at(Flag::Fault)) return {};
    Trace trace = path_to(Flag::Fault);
    Valuation next = tracer().faulty_step(trace.back());
    trace.push_back(std::move(next));
    return trace;
  }

  /// It ends the search.
  Trace path_to(Flag flag) {
    const std::vector<search::Key> keys = bfs_.path_to(bfs_.least(flag));
    explore::Tracer steps = tracer();
    Trace trace{steps.start(system_.state_of(keys[0].data()).data())};
    for (const search::Key& key : std::span(keys).subspan(1)) {
      Valuation next = steps.step(trace.back(), system_.state_of(key.data()).data(), {});
      trace.push_back(std::move(next));
    }
    return trace;
  }

 private:
  explore::Tracer tracer() const { return {context_, slice_, {}, false, search_.workspace.budget}; }

  const ExplicitSearch& search_;
  Context& context_;
  Slice slice_;
  compose::PackedSystem system_;
  search::Bfs bfs_;
};

boost::multiprecision::cpp_int unstored_combinations(const Slice& slice) {
  boost::multiprecision::cpp_int combinations = 1;
  for (VarId id = 0; id < slice.roles.size(); ++id) {
    const Variable& variable = slice.model().variables[id];
    if (variable.is_input() || slice.roles[id] == Slice::Role::Stored) continue;
    combinations *= boost::multiprecision::cpp_int(variable.domain.last_code()) + 1;
  }
  return combinations;
}

}  // namespace

Evidence find_model_fault(const ExplicitSearch& search) {
  Survey survey(search, false);
  while (!search.is_at_bound()) {
    const bool goes_on = survey.advance();
    if (std::optional<Trace> path = survey.fault())
      return {FaultMet{path->size() - 1, Witness{.traces = {std::move(*path)}}}};
    if (!goes_on) return {Proved{}};
  }
  return {CheckedUpTo{search.stats.depth}};
}

Evidence find_dead_end(const ExplicitSearch& search) {
  Survey survey(search, false);
  while (search.stats.states < search.task.most_states) {
    if (!survey.advance()) return {Proved{}};
    if (survey.is_at(Flag::DeadEnd)) return {Found{Witness{.traces = {survey.path_to(Flag::DeadEnd)}}}};
  }
  return {CheckedUpTo{search.stats.depth}};
}

Evidence count_states(const ExplicitSearch& search) {
  Survey survey(search, true);
  Known dead_ends = Known::No;
  for (bool goes_on = true; goes_on;) {
    goes_on = survey.advance();
    if (std::optional<Trace> path = survey.fault())
      return {FaultMet{path->size() - 1, Witness{.traces = {std::move(*path)}}}};
    if (survey.is_at(Flag::DeadEnd)) dead_ends = Known::Yes;
  }
  const boost::multiprecision::cpp_int states = unstored_combinations(survey.slice()) * search.stats.states;
  return {.outcome = Counted{states.str(), search.stats.depth},
          .fault_free = kAnyDepth,
          .dead_ends = dead_ends,
          .covers_models = true};
}

}  // namespace hypersafe::engines
