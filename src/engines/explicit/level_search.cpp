#include "engines/explicit/level_search.hpp"

#include "base/collections.hpp"

namespace hypersafe::engines {

using compose::JointMoves;
using compose::Path;
using compose::Tuple;
using search::Flag;

LevelSearch::LevelSearch(const ExplicitSearch& search, compose::Copies& copies, compose::PrefixSystem& system,
                         compose::MonitorStepper& stepper, compose::FairProduct::Purpose purpose,
                         search::LassoSearch::GoesOn goes_on)
    : search_(search),
      copies_(copies),
      system_(system),
      stepper_(stepper),
      bfs_(system, search.search_context.workers, search.search_context.budget, search.search_context.cluster,
           [&search] { search.workspace.report_progress(); }),
      continuations_(copies, stepper, purpose, std::move(goes_on)) {
  search.stats.depth = 0;
}

// The effort is the transitions up to the end of the next level. It is estimated from counts that do not depend on
// scheduling, because it decides which graphs the witness comes from.
bool LevelSearch::try_quotient(double cost) {
  constexpr double kMostPairsPerInitialState = 1024;
  double initial_tuples = 1;
  double initial_states = 0;
  double degrees = 0;
  for (std::size_t trace = 0; trace < stepper_.traces(); ++trace) {
    const compose::Graph& graph = copies_.graph(trace);
    initial_tuples *= static_cast<double>(graph.initial.size());
    initial_states += static_cast<double>(graph.initial.size());
    degrees += 1 + static_cast<double>(graph.targets.size()) / static_cast<double>(graph.size() + 1);
  }
  const double tuples = bfs_.depth() != 0 ? static_cast<double>(bfs_.states())
                                          : std::min(initial_tuples, kMostPairsPerInitialState * initial_states);
  return copies_.try_quotient(cost * degrees * tuples);
}

bool LevelSearch::advance() {
  search_.workspace.report_depth(bfs_.depth());
  if (!bfs_.advance()) return false;
  search_.workspace.report_depth({});
  search_.stats.states = bfs_.states();
  search_.stats.transitions = bfs_.transitions();
  search_.stats.model_states = copies_.model_states();
  return true;
}

Attempt LevelSearch::conclude(Attempt attempt) {
  search_.stats.savings = copies_.savings();
  append(search_.stats.savings, system_.savings(bfs_));
  return attempt;
}

const JointMoves& LevelSearch::joint_moves_of(const Tuple& tuple) {
  for (std::size_t trace = 0; trace < tuple.ids.size(); ++trace) copies_.ensure_expanded(trace, tuple.ids[trace]);
  return stepper_.joint_moves(tuple.ids, tuple.state);
}

Attempt LevelSearch::spec_fault() {
  const search::Key key = bfs_.least(Flag::GoalFault);
  const Tuple last = system_.tuple_of(key);
  Path path = path_to(key);
  path.extend(copies_, joint_moves_of(last).faulting_groups.data());
  path.ending = Path::Ending::SpecFault;
  return evidence_of(search_, copies_, path, {});
}

Path LevelSearch::least_goal() {
  if (!search_.task.wants_witness) return {};
  const search::Key key = bfs_.least(Flag::Goal);
  const Tuple last = system_.tuple_of(key);
  Path path = path_to(key);
  const JointMoves& joint = joint_moves_of(last);
  const auto completes = [](const JointMoves::Move& move) { return spec::Automaton::is_complete(move.target); };
  path.extend(copies_, joint.groups_of(*std::find_if(joint.moves.begin(), joint.moves.end(), completes)));
  return path;
}

// The goals are tried in growing batches: the first usually goes on, and each try has a fixed cost.
std::optional<Path> LevelSearch::continued_goal() {
  const std::vector<search::Key> goals = search::sorted_keys(system_, bfs_.flagged(Flag::Goal));
  for (std::size_t first = 0; first < goals.size(); first = 2 * first + 1) {
    std::vector<search::NodeId> roots;
    std::unordered_map<search::NodeId, const search::Key*> goal_before;
    for (const search::Key& key : std::span(goals).subspan(first, std::min(first + 1, goals.size() - first))) {
      const Tuple goal = system_.tuple_of(key);
      const search::NodeId own = continuations_.node(goal.ids, goal.state);
      if (continuations_.first_alike(own, goal) != own) continue;
      continuations_.for_each_step(goal, [&](const auto* /*groups*/, auto targets, const JointMoves::Move& move) {
        if (!spec::Automaton::is_complete(move.target)) return;
        const search::NodeId root = continuations_.node(targets, move.target);
        if (goal_before.emplace(root, &key).second) roots.push_back(root);
      });
    }
    const auto continuation = continuations_.find(roots);
    if (continuations_.search().was_stopped()) return {};
    if (!continuation) continue;
    if (!search_.task.wants_witness) return Path();
    const Tuple start{continuation->first.states[0], continuation->second};
    const search::Key& key = *goal_before.at(continuations_.node(start.ids, start.state));
    const Tuple last = system_.tuple_of(key);
    Path path = path_to(key);
    continuations_.extend(path, last, start);
    path.append(continuation->first);
    return path;
  }
  return {};
}

}  // namespace hypersafe::engines
