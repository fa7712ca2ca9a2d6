#include <fmt/core.h>

#include <numeric>

#include "compose/trajectories/frontiers.hpp"
#include "engines/explicit/search.hpp"
#include "spec/split_body.hpp"

namespace hypersafe::engines {
namespace {

using compose::GameResult;
using compose::Runs;

/// Whether the formula cannot tell how often a trace repeats a letter. That needs a body without X and Y, in which each
/// temporal operator reads one trajectory.
bool ignores_repeats(const Exprs& exprs, const Property& property) {
  // By node, the trajectories that it reads, as a bit mask.
  std::vector<std::uint64_t> reads;
  for (const Formula::Node& node : property.body.nodes) {
    std::uint64_t own = 0;
    for (const std::uint32_t operand : node.operands) own |= reads[operand];
    switch (node.connective) {
      case Connective::Atom:
        for (const ExprId leaf : exprs.leaves({&node.atom, 1}))
          own |= std::uint64_t{1} << exprs[leaf].trace() / property.runs();
        break;
      case Connective::Not:
      case Connective::And:
      case Connective::Or:
      case Connective::Implies:
      case Connective::Iff: break;
      case Connective::Next:
      case Connective::Yesterday:
      case Connective::WeakYesterday: return false;
      default:
        if (std::popcount(own) > 1) return false;
    }
    reads.push_back(own);
  }
  return true;
}

/// The runs go on side by side until all their loops close at once.
compose::Path side_by_side(std::span<const Runs::Run> runs, const Budget& budget) {
  compose::Path path{.ending = compose::Path::Ending::Loop};
  std::size_t period = 1;
  for (const Runs::Run& run : runs) {
    path.loop = std::max(path.loop, run.loop);
    period = std::lcm(period, run.labels.size() - run.loop);
  }
  for (std::size_t step = 0; step <= path.loop + period; ++step) {
    budget.check();
    path.states.emplace_back();
    path.labels.emplace_back();
    for (const Runs::Run& run : runs) {
      const std::size_t place = step < run.loop ? step : run.loop + (step - run.loop) % (run.labels.size() - run.loop);
      path.states.back().push_back(run.states[place]);
      path.labels.back().push_back(run.labels[place]);
    }
  }
  path.labels.pop_back();
  return path;
}

GaveUp unsupported(std::string why) { return {Reason::Unsupported, std::move(why)}; }

class PacedSearch {
 public:
  PacedSearch(const ExplicitSearch& search, compose::Copies& copies, compose::Acceptor& body)
      : search_(search),
        copies_(copies),
        property_(search.task.property()),
        problem_{property_, search.search_context, body, words_} {
    const bool merges_repeats = ignores_repeats(search.workspace.context.exprs, property_);
    for (std::size_t trace = 0; trace < property_.runs(); ++trace)
      words_.emplace_back(runs_.emplace_back(copies, property_, trace, merges_repeats), search.workspace.budget);
  }

  Evidence run() {
    if (has_one_inner_block(property_) && !search_.workspace.settings.general_method) return search_frontiers();
    search_.workspace.method = "all words of the traces";
    if (const std::optional<std::string> why = why_many_words())
      return evidence_of(copies_, unsupported(*why + " With this prefix of quantifiers, that is not decided."));
    return conclude(compose::try_all_words(problem_, search_.task.depth));
  }

 private:
  std::optional<std::string> why_many_words() const {
    for (std::size_t trace = 0; trace < compose::enumerated_runs(property_); ++trace) {
      if (runs_[trace].has_few_words()) continue;
      return fmt::format(
          "The values that the formula reads of {} can {}.", property_.quantifiers[trace].trace,
          runs_[trace].merges_repeats() ? "change any number of times" : "change after any number of steps");
    }
    return {};
  }

  Evidence conclude(const compose::WordSearch& found) {
    if (!found.witness)
      return evidence_of(copies_, found.is_exhausted ? Outcome(Proved{}) : CheckedUpTo{search_.task.depth});
    std::vector<Runs::Run> runs;
    for (const compose::Spelling& word : *found.witness)
      runs.push_back(runs_[runs.size()].run_with(word.letters, word.halts));
    return evidence_of(search_, copies_, side_by_side(runs, search_.workspace.budget), {}).value();
  }

  /// The game and the search take turns with ever more work. Where the words need not halt, the search may never end,
  /// and its end would prove nothing, so it gets a fixed amount.
  Evidence search_frontiers() {
    constexpr std::size_t kFirstWork = 1 << 14;
    constexpr std::size_t kWorkOnEndlessWords = 1 << 26;
    const bool is_bounded = search_.task.depth != kAnyDepth;
    const std::optional<std::string> why_endless = why_many_words();
    compose::FrontierSearch frontiers(problem_);
    // The second game is larger, but the trajectory knows more of the future in it.
    std::deque<compose::Words> with_states;
    for (const Runs& runs : runs_) with_states.emplace_back(runs, search_.workspace.budget, true);
    std::deque games{&words_, &with_states};
    if (!search_.search_context.reductions.game || is_bounded) games.clear();
    for (std::size_t work = kFirstWork;; work = std::min(work, SIZE_MAX / 16) * 4) {
      search_.workspace.method = "all alignments of the traces' words";
      const std::size_t limit = why_endless && !is_bounded ? std::min(work, kWorkOnEndlessWords) : work;
      compose::WordSearch found = frontiers.run(limit, search_.task.depth);
      search_.stats.states = frontiers.frontiers();
      search_.stats.transitions = frontiers.work();
      const bool is_at_bound = is_bounded && frontiers.work() < limit;
      const bool has_ended = found.is_exhausted || limit < work;
      found.is_exhausted &= !why_endless;
      if (found.witness || found.is_exhausted || is_at_bound) return conclude(found);
      while (!games.empty()) {
        const GameResult game =
            compose::play_trajectory_game({property_, problem_.context, problem_.body, *games.front()}, work);
        if (game.outcome == GameResult::Won) return won(game);
        if (game.outcome == GameResult::TooLarge) break;
        games.pop_front();
      }
      if (has_ended && games.empty() && why_endless) {
        return evidence_of(copies_,
                           unsupported(*why_endless + " No prefixes were found that refute the formula, and no "
                                                      "trajectory that meets it by looking one value ahead."));
      }
    }
  }

  Evidence won(const GameResult& game) {
    search_.workspace.method = "a game for the trajectory";
    search_.stats.states = game.positions;
    search_.stats.transitions = game.moves;
    return evidence_of(copies_, Proved{});
  }

  const ExplicitSearch& search_;
  compose::Copies& copies_;
  const Property& property_;
  std::deque<Runs> runs_;
  std::deque<compose::Words> words_;
  compose::PacedProblem problem_;
};

bool changes_kind_twice(const Property& property) {
  std::size_t changes = 0;
  for (std::size_t i = property.runs() + 1; i < property.quantifiers.size(); ++i)
    changes += property.quantifiers[i].universal != property.quantifiers[i - 1].universal ? 1 : 0;
  return changes > 1;
}

}  // namespace

Evidence find_paced_traces(const Task& task, const Facts& facts, Workspace& workspace) {
  const Property& property = task.property();
  if (changes_kind_twice(property)) return {unsupported("The trajectories may change between A and E only once.")};
  ExplicitSearch search(task, facts, workspace);
  search.mode.labels_only = true;
  search.search_context.cluster = nullptr;
  spec::NormalForm form(workspace.context.exprs, property.body);
  spec::Automaton automaton(workspace.context.exprs, form, {.rest = spec::whole_body(form, property).inner},
                            workspace.budget);
  compose::Copies copies(search.search_context, *task.problem, automaton.atoms(), search.mode);
  if (!copies.start()) return {FaultMet{0}};
  workspace.method = "breadth-first search of the model";
  for (std::size_t trace = 0; trace < property.runs(); ++trace) copies.source(trace).explorer->run_ahead(UINT64_MAX);
  search.stats.model_states = copies.model_states();
  if (copies.has_seen(explore::Status::Faults)) return {FaultMet{}};

  std::vector<compose::Acceptor::Faults> faults(1);
  const std::unique_ptr<compose::Acceptor> body =
      compose::make_body(copies, {automaton, compose::Acceptor::Strength::General, copies.size()}, faults);
  try {
    Evidence evidence = PacedSearch(search, copies, *body).run();
    evidence.spec_fault_free = kAnyDepth;
    return evidence;
  } catch (const compose::FaultingAtom&) {
    return {unsupported("An atom can fault, and under a trajectory it is not decided whether that matters.")};
  }
}

}  // namespace hypersafe::engines
