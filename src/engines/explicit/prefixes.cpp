#include "base/collections.hpp"
#include "compose/packed_system.hpp"
#include "compose/product.hpp"
#include "engines/explicit/checkpoint.hpp"
#include "problem/continuation.hpp"

namespace hypersafe::engines {
namespace {

using compose::JointMoves;
using compose::Path;
using compose::Tuple;
using search::Flag;

class PrefixSearch {
 public:
  PrefixSearch(const ExplicitSearch& search, const spec::Goal& goal, compose::Copies& copies,
               const compose::Monitor& monitor)
      : search_(search),
        automaton_(monitor.automaton),
        goal_(goal),
        copies_(copies),
        system_(make_system(search, copies, monitor)),
        bfs_(*system_, search.search_context.workers, search.search_context.budget, search.search_context.cluster,
             [&search] { search.workspace.report_progress(); }),
        stepper_(monitor, true),
        continuations_(copies, stepper_, compose::FairProduct::Purpose::Continuation) {}

  Attempt run(std::optional<Checkpoint>& checkpoint, bool is_first_try) {
    search_.stats.depth = 0;
    if (checkpoint && is_first_try) checkpoint->resume([&](Archive& archive) { transfer(archive); });
    Attempt evidence = search_levels(checkpoint);
    if (!evidence) return {};
    if (bfs_.on_any_rank(evidence->dead_ends == Known::Yes || system_->met_dead_end()))
      evidence->dead_ends = Known::Yes;
    if (evidence->as<Proved>() != nullptr) {
      evidence->covers_models = !bfs_.on_any_rank(!system_->found_copies_clean());
      evidence->fault_free = evidence->covers_models ? kAnyDepth : 0;
    }
    if (evidence->as<FaultMet>() == nullptr) {
      const Depth searched = evidence->as<Proved>() != nullptr ? kAnyDepth : bfs_.depth() + 1;
      evidence->spec_fault_free = std::min(searched, first_unwatched_);
    }
    search_.stats.savings = copies_.savings();
    append(search_.stats.savings, system_->savings(bfs_));
    return evidence;
  }

 private:
  static std::unique_ptr<compose::PrefixSystem> make_system(const ExplicitSearch& search, compose::Copies& copies,
                                                            const compose::Monitor& monitor) {
    if (copies.size() == 1) return std::make_unique<compose::PackedSystem>(copies, monitor.automaton);
    return std::make_unique<compose::Product>(copies, monitor, search.workspace.settings.measure_reductions);
  }

  void transfer(Archive& archive) {
    copies_.transfer(archive);
    automaton_.transfer(archive);
    system_->transfer(archive);
    bfs_.transfer(archive);
    archive.value(first_unwatched_);
    search_.stats.depth = bfs_.depth();
    search_.stats.states = bfs_.states();
  }

  Attempt search_levels(std::optional<Checkpoint>& checkpoint) {
    Stats& stats = search_.stats;
    while (bfs_.depth() == 0 || bfs_.upcoming() != 0) {
      if (search_.is_too_deep()) return evidence_of(copies_, CheckedUpTo{stats.depth});
      if (copies_.size() > 1 && copies_.try_quotient(effort())) return {};
      const bool goes_on = bfs_.advance();
      if (system_->has_faulty_start()) return Evidence{FaultMet{0}};
      if (!goes_on) break;
      stats.states = bfs_.states();
      stats.transitions = bfs_.transitions();
      stats.model_states = copies_.size() == 1 ? 0 : copies_.model_states();
      if (!bfs_.flagged(Flag::Fault).empty()) return Evidence{FaultMet{bfs_.depth()}};
      if (!bfs_.flagged(Flag::GoalFault).empty()) return spec_fault();
      if (!bfs_.flagged(Flag::Goal).empty() && !goal_.never_completes) {
        if (always_continues()) return least_goal();
        if (const std::optional<Path> path = continued_goal())
          return evidence_of(search_, copies_, *path, bfs_.depth());
        first_unwatched_ = std::min(first_unwatched_, bfs_.depth() + 1);
      }
      stats.depth = bfs_.depth();
      if (checkpoint) checkpoint->offer([&](Archive& archive) { transfer(archive); }, search_.is_too_deep());
    }
    return evidence_of(copies_, Proved{});
  }

  /// The transitions up to the end of the next level. It is estimated from counts that do not depend on scheduling,
  /// because it decides which graphs the witness comes from.
  double effort() const {
    constexpr double kMostPairsPerInitialState = 1024;
    double initial_tuples = 1;
    double initial_states = 0;
    double degrees = 0;
    for (std::size_t trace = 0; trace < copies_.size(); ++trace) {
      const compose::Graph& graph = copies_.graph(trace);
      initial_tuples *= static_cast<double>(graph.initial.size());
      initial_states += static_cast<double>(graph.initial.size());
      degrees += 1 + static_cast<double>(graph.targets.size()) / static_cast<double>(graph.size() + 1);
    }
    if (bfs_.depth() != 0) return degrees * static_cast<double>(bfs_.states());
    return degrees * std::min(initial_tuples, kMostPairsPerInitialState * initial_states);
  }

  bool always_continues() const {
    return prefix_goes_on(search_.workspace.context.exprs, search_.task, search_.facts, goal_,
                          [&](std::size_t trace) { return copies_.is_known_live(trace); });
  }

  Path path_to(const search::Key& key) { return system_->path_through(bfs_.path_to(key)); }

  const JointMoves& joint_moves_of(const Tuple& tuple) {
    for (std::size_t trace = 0; trace < copies_.size(); ++trace) copies_.ensure_expanded(trace, tuple.ids[trace]);
    return stepper_.joint_moves(tuple.ids, tuple.state);
  }

  Attempt spec_fault() {
    const search::Key key = bfs_.least(Flag::GoalFault);
    const Tuple last = system_->tuple_of(key);
    Path path = path_to(key);
    path.extend(copies_, joint_moves_of(last).faulting_groups.data());
    path.ending = Path::Ending::SpecFault;
    return evidence_of(search_, copies_, path, {});
  }

  Attempt least_goal() {
    if (!search_.task.wants_witness) return evidence_of(search_, copies_, {}, {});
    const search::Key key = bfs_.least(Flag::Goal);
    const Tuple last = system_->tuple_of(key);
    Path path = path_to(key);
    const JointMoves& joint = joint_moves_of(last);
    const auto completes = [](const JointMoves::Move& move) { return spec::Automaton::is_complete(move.target); };
    path.extend(copies_, joint.groups_of(*std::find_if(joint.moves.begin(), joint.moves.end(), completes)));
    Attempt evidence = evidence_of(search_, copies_, path, bfs_.depth());
    std::get<Found>(evidence.value().outcome).witness.value().repeats_inputs = goal_.has_premises();
    return evidence;
  }

  // The goals are tried in growing batches: the first usually goes on, and each try has a fixed cost.
  std::optional<Path> continued_goal() {
    const std::vector<search::Key> goals = bfs_.sorted(Flag::Goal);
    for (std::size_t first = 0; first < goals.size(); first = 2 * first + 1) {
      std::vector<search::NodeId> roots;
      std::unordered_map<search::NodeId, const search::Key*> goal_before;
      for (const search::Key& key : std::span(goals).subspan(first, std::min(first + 1, goals.size() - first))) {
        const Tuple goal = system_->tuple_of(key);
        const search::NodeId own = continuations_.node(goal.ids, goal.state);
        if (continuations_.first_alike(own, goal) != own) continue;
        continuations_.for_each_step(goal, [&](const auto* /*groups*/, auto targets, const JointMoves::Move& move) {
          if (!spec::Automaton::is_complete(move.target)) return;
          const search::NodeId root = continuations_.node(targets, move.target);
          if (goal_before.emplace(root, &key).second) roots.push_back(root);
        });
      }
      const auto continuation = continuations_.find(roots);
      if (!continuation) continue;
      if (!search_.task.wants_witness) return Path();
      const Tuple start{continuation->first.states[0], continuation->second};
      const search::Key& key = *goal_before.at(continuations_.node(start.ids, start.state));
      const Tuple last = system_->tuple_of(key);
      Path path = path_to(key);
      continuations_.extend(path, last, start);
      path.append(continuation->first);
      return path;
    }
    return {};
  }

  const ExplicitSearch& search_;
  spec::Automaton& automaton_;
  const spec::Goal& goal_;
  compose::Copies& copies_;
  std::unique_ptr<compose::PrefixSystem> system_;
  search::Bfs bfs_;
  compose::AutomatonStepper stepper_;
  compose::FairProduct continuations_;
  /// From this step on, some premise was followed only as far as a continuation needed, and not watched for faults.
  Depth first_unwatched_ = kAnyDepth;
};

}  // namespace

Evidence find_prefix(const ExplicitSearch& search, const spec::NormalForm& form, const spec::Goal& goal) {
  spec::Automaton automaton(search.search_context.context.exprs, form, goal, search.search_context.budget);
  compose::Copies copies(search.search_context, *search.task.problem, automaton.atoms(), search.mode, goal.invariant);
  if (copies.size() > 1 && !copies.start()) return {FaultMet{0}};
  const compose::Monitor monitor(copies, automaton);
  if (search.search_context.cluster != nullptr) automaton.share(*search.search_context.cluster);
  std::optional<Checkpoint> checkpoint;
  if (!search.task.checkpoint.empty()) checkpoint.emplace(search, copies, search.task.checkpoint);
  bool is_first_try = true;
  return with_restarts(
      [&] { return PrefixSearch(search, goal, copies, monitor).run(checkpoint, std::exchange(is_first_try, false)); });
}

}  // namespace hypersafe::engines
