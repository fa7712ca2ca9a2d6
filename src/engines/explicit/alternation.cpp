#include "base/collections.hpp"
#include "compose/alternation/outer_product.hpp"
#include "compose/alternation/simulation_game.hpp"
#include "engines/explicit/lassos.hpp"
#include "engines/explicit/level_search.hpp"
#include "problem/continuation.hpp"
#include "spec/split_body.hpp"

namespace hypersafe::engines {
namespace {

using compose::Acceptor;
using compose::GameResult;
using search::Flag;

/// As multiples of the cost of a transition in a plain product.
constexpr double kCostWithSubsets = 4;
constexpr double kCostWithLassos = 64;
/// Even a short search with alternation is worth this many such transitions.
constexpr double kLeastEffort = 1 << 18;

const char* method_of(const compose::InnerQuantifiers& inner) {
  switch (inner.hardest()) {
    case Acceptor::Strength::Safety:
      return inner.subsets() != nullptr ? "subset construction with antichains" : "subset construction";
    case Acceptor::Strength::Weak: return "breakpoint construction";
    default: return "Safra complementation";
  }
}

Acceptor::Strength strength_of(const spec::NormalForm::Node& formula) {
  if (formula.has_recurrence) return Acceptor::Strength::General;
  return formula.has_until ? Acceptor::Strength::Weak : Acceptor::Strength::Safety;
}

/// A prefix can settle only a body that is whole, and only of such a body does a search meet each atom that matters.
spec::SplitBody parts_of(const Task& task, spec::NormalForm& form, Workspace& workspace) {
  const Property& property = task.property();
  const spec::SplitBody whole = spec::whole_body(form, property);
  const bool seeks_prefix = task.wants_prefix || !form[whole.inner].has_until;
  if (seeks_prefix || workspace.settings.general_method || spec_may_fault(workspace.context.exprs, property.body))
    return whole;
  return spec::split_body(workspace.context.exprs, form, property);
}

/// One try on the graphs as they are.
class OuterSearch {
 public:
  OuterSearch(const ExplicitSearch& search, compose::Copies& copies, const compose::BodyPart& inner,
              const std::optional<compose::BodyPart>& outer)
      : search_(search),
        copies_(copies),
        inner_(copies, search.task.property(), {inner, outer, paths_go_on(), search.task.wants_prefix}),
        product_(copies, inner_),
        stepper_(inner_, 0, true) {}

  Attempt run() {
    search_.workspace.method = method_of(inner_);
    if (inner_.subsets() == nullptr)
      return search_lassos(search_, copies_, product_, stepper_, kCostWithLassos, [this] { return try_game(); });
    LevelSearch levels(search_, copies_, product_, stepper_, compose::FairProduct::Purpose::Continuation);
    return levels.conclude(search_prefixes(levels));
  }

 private:
  bool is_known_live(std::size_t trace) const { return copies_.is_known_live(trace); }

  std::vector<bool> paths_go_on() const {
    std::vector<bool> goes_on;
    for (std::size_t trace = 0; trace < copies_.size(); ++trace)
      goes_on.push_back(
          path_goes_on(search_.task, search_.facts, trace, std::bind_front(&OuterSearch::is_known_live, this)));
    return goes_on;
  }

  /// Outer prefixes that leave no candidate for the inner traces.
  Attempt search_prefixes(LevelSearch& levels) {
    for (; !levels.is_exhausted(); search_.stats.depth = levels.bfs().depth()) {
      if (search_.is_at_bound()) return evidence_of(copies_, CheckedUpTo{search_.stats.depth});
      if (std::optional<Evidence> proof = try_game()) return proof;
      if (levels.try_quotient(kCostWithSubsets)) return {};
      if (!levels.advance()) break;
      if (levels.is_at(Flag::Fault) || inner_.has_met_fault()) return Evidence{FaultMet{}};
      if (levels.is_at(Flag::GoalFault)) return levels.spec_fault();
      if (!levels.is_at(Flag::Goal)) continue;
      const bool goes_on = prefix_goes_on(search_.workspace.context.exprs, search_.task, search_.facts, {},
                                          std::bind_front(&OuterSearch::is_known_live, this));
      const std::optional<compose::Path> path = goes_on ? levels.least_goal() : levels.continued_goal();
      if (!path) continue;
      Attempt evidence = evidence_of(search_, copies_, *path, levels.bfs().depth());
      if (Found* const found = evidence ? std::get_if<Found>(&evidence->outcome) : nullptr)
        found->is_shortest = levels.bfs().depth() == 1 || all_candidates_go_on();
      return evidence;
    }
    return evidence_of(copies_, Proved{});
  }

  /// A candidate that leads to no trace stays in the subsets all the same, so it can put off the step that refutes.
  bool all_candidates_go_on() const {
    constexpr std::uint64_t kWorkToCompleteGraph = 1 << 20;
    const auto is_live = [&](std::size_t trace) {
      copies_.source(trace).explorer->run_ahead(kWorkToCompleteGraph);
      return copies_.is_known_live(trace);
    };
    for (std::size_t trace = inner_.traces(); trace < copies_.size(); ++trace) {
      if (!path_goes_on(search_.task, search_.facts, trace, is_live)) return false;
    }
    return true;
  }

  /// A game only ever proves, and leaves the graphs as they are. A fault must be met as the search would meet it, and
  /// a bounded search must not go further than it was told to.
  bool may_play() const {
    const auto may_fault = [](const Total& atom) { return atom.fault != kFalse; };
    return search_.search_context.reductions.game && search_.task.depth == kAnyDepth && copies_.are_complete() &&
           !copies_.has_seen(explore::Status::Faults) &&
           std::none_of(copies_.atoms().begin(), copies_.atoms().end(), may_fault);
  }

  /// The game gets a share of what the sets of candidates have cost, since it only pays where they are many.
  std::optional<Evidence> try_game() {
    constexpr std::size_t kFreeMoves = 1 << 15;
    constexpr std::size_t kGrowthBetweenGames = 4;
    const std::size_t moves_per_set = inner_.subsets() != nullptr ? 2 : 256;
    const std::size_t moves = kFreeMoves + moves_per_set * inner_.top().states();
    if (moves < next_game_ || !may_play()) return {};
    const GameResult game = compose::play_simulation_game(copies_, inner_, moves);
    next_game_ = game.outcome == GameResult::Lost ? SIZE_MAX : kGrowthBetweenGames * moves;
    if (game.outcome != GameResult::Won) return {};
    search_.workspace.method = "a simulation game";
    search_.stats.states = game.positions;
    search_.stats.transitions = game.moves;
    search_.stats.model_states = copies_.model_states();
    search_.stats.depth = 0;
    return evidence_of(copies_, Proved{});
  }

  const ExplicitSearch& search_;
  compose::Copies& copies_;
  compose::InnerQuantifiers inner_;
  compose::OuterProduct product_;
  compose::InnerQuantifiers::Stepper stepper_;
  std::size_t next_game_ = 0;
};

}  // namespace

Evidence find_outer_traces(const Task& task, const Facts& facts, Workspace& workspace) {
  const Property& property = task.property();
  spec::NormalForm form(workspace.context.exprs, property.body);
  const spec::SplitBody parts = parts_of(task, form, workspace);
  ExplicitSearch search(task, facts, workspace);
  search.mode.labels_only = true;
  search.search_context.cluster = nullptr;
  search.search_context.reductions.game &= !workspace.settings.general_method;
  spec::Automaton of_inner(workspace.context.exprs, form, {.rest = parts.inner}, workspace.budget);
  spec::Automaton of_outer(workspace.context.exprs, form, {.rest = parts.outer}, workspace.budget);
  const compose::BodyPart inner{
      of_inner, workspace.settings.general_method ? Acceptor::Strength::General : strength_of(form[parts.inner]),
      property.quantifiers.size()};
  std::optional<compose::BodyPart> outer;
  if (parts.outer != spec::NormalForm::kTrueFormula)
    outer.emplace(
        compose::BodyPart{of_outer, strength_of(form[parts.outer]), property.outer_block(), of_inner.atoms().size()});
  std::vector<ExprId> atoms = of_inner.atoms();
  append(atoms, of_outer.atoms());
  compose::Copies copies(search.search_context, *task.problem, atoms, search.mode);
  if (!copies.start()) return {FaultMet{0}};
  copies.try_quotient(kLeastEffort);
  Evidence evidence = with_restarts(copies, [&] { return OuterSearch(search, copies, inner, outer).run(); });
  // With alternation, an atom matters exactly if this search needs it.
  evidence.spec_fault_free = kAnyDepth;
  return evidence;
}

}  // namespace hypersafe::engines
