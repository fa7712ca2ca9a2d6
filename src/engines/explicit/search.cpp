#include "engines/explicit/search.hpp"

#include <fmt/core.h>

#include "compose/concrete.hpp"

namespace hypersafe::engines {
namespace {

// In bits of choice for one copy. Past the last, a single state takes minutes.
constexpr double kWidestEasyStep = 16;
constexpr double kWidestEasyStart = 24;
constexpr double kWidestPossible = 34;

Known dead_ends_in(const compose::Copies& copies) {
  return copies.has_seen(explore::Status::DeadEnd) ? Known::Yes : Known::No;
}

}  // namespace

ExplicitSearch::ExplicitSearch(const Task& own_task, const Facts& own_facts, Workspace& own_workspace)
    : task(own_task),
      facts(own_facts),
      workspace(own_workspace),
      stats(workspace.stats),
      search_context{workspace.context,
                     workspace.workers,
                     workspace.budget,
                     workspace.settings.reductions,
                     facts,
                     workspace.cluster,
                     nullptr,
                     &stats},
      mode{task.stuttering, task.is_fair} {
  // An invariant of states must see the dead ends too, which a stuttering step shows to the monitor.
  if (is_invariant_of_states(workspace.context.exprs, task.property())) mode.stuttering = Stuttering::All;
  // The first path that such a task finds is all it needs.
  if (!task.wants_witness) search_context.reductions.bisimulation = false;
  mode.serves_witness = task.wants_witness;
  // Only a property's own search does, since the others may be cut short at any time.
  const bool is_own_search = task.question == Task::Question::Traces && task.wants_witness && !task.wants_prefix;
  if (is_own_search && task.depth == kAnyDepth && task.checkpoint.empty() && workspace.cluster == nullptr)
    search_context.kept = &workspace.settings.cache->of<compose::KeptGraphs>();
}

Fit fit_of_enumeration(const Facts& facts, bool has_late_choices) {
  const double start_bits = facts.start.bits - (has_late_choices ? facts.late_bits : 0);
  const bool is_step = facts.step.bits >= start_bits;
  const Width& widest = is_step ? facts.step : facts.start;
  if (std::max(facts.step.bits, start_bits) > kWidestPossible) {
    return {Fit::Remote, fmt::format("{} has {:.0f} bits of {}, too many to enumerate.", widest.model->name,
                                     widest.bits, is_step ? "input" : "initial values")};
  }
  if (facts.step.bits > kWidestEasyStep || start_bits > kWidestEasyStart)
    return {.prospect = Fit::Poor, .goes_first = true};
  return {.prospect = Fit::Good, .goes_first = true};
}

Attempt evidence_of(const ExplicitSearch& search, compose::Copies& copies, const compose::Path& path,
                    std::optional<std::size_t> prefix) {
  const bool spec_faults = path.ending == compose::Path::Ending::SpecFault;
  std::optional<Witness> witness;
  if (search.task.wants_witness) {
    witness = compose::concretize(copies, path, prefix);
    if (!witness && !copies.drop_quotients()) throw std::logic_error("a lasso of concrete states does not close");
    if (!witness) return {};
  }
  Evidence evidence{.dead_ends = dead_ends_in(copies)};
  if (spec_faults) {
    evidence.outcome = FaultMet{path.labels.size(), std::move(witness), true};
  } else {
    evidence.outcome = Found{std::move(witness)};
  }
  return evidence;
}

Evidence evidence_of(const compose::Copies& copies, Outcome outcome) {
  Evidence evidence{.outcome = std::move(outcome), .dead_ends = dead_ends_in(copies)};
  evidence.covers_models = copies.are_complete() && !copies.has_seen(explore::Status::Faults);
  if (evidence.covers_models) evidence.fault_free = kAnyDepth;
  return evidence;
}

}  // namespace hypersafe::engines
