#include "compose/monitor_arcs.hpp"

#include "search/lasso.hpp"

namespace hypersafe::compose {

void MonitorArcs::add(State from, std::span<const StateId> ids, const JointMoves& joint) {
  std::vector<std::uint32_t> arc;
  for (const JointMoves::Move& move : joint.moves) {
    if (spec::Automaton::is_complete(move.target)) continue;
    arc.assign({from, move.target});
    for (std::uint32_t condition = 0; condition < conditions_.size(); ++condition) {
      const Conditions::Mark mark = conditions_.mark(condition, ids, joint.groups_of(move), move);
      arc.push_back((mark.is_requested ? kRequested : 0) | (mark.is_missed ? kMissed : 0));
    }
    arcs_.intern(arc);
  }
}

void MonitorArcs::add(const MonitorArcs& others) {
  for (std::uint32_t id = 0; id < others.arcs_.size(); ++id) arcs_.intern(others.arcs_[id]);
}

std::vector<bool> MonitorArcs::recurrent_states(std::size_t states, const Budget& budget) const {
  search::Acceptance acceptance(conditions_.size());
  std::vector<std::vector<search::Edge>> edges(states);
  for (std::uint32_t id = 0; id < arcs_.size(); ++id) {
    const std::span<const std::uint32_t> arc = arcs_[id];
    std::vector<Word> marks = acceptance.blank();
    for (std::size_t i = 0; i < conditions_.size(); ++i)
      acceptance.set(marks, i, (arc[i + 2] & kRequested) != 0, (arc[i + 2] & kMissed) != 0);
    edges[arc[0]].push_back({arc[1], acceptance.intern(marks)});
  }
  search::ExpandedGraph graph;
  for (const std::vector<search::Edge>& own : edges) {
    graph.nodes.push_back({graph.edges.size(), static_cast<std::uint32_t>(own.size()), true, false});
    graph.edges.append(own);
  }
  std::vector<bool> is_recurrent(states);
  for (const search::NodeId state :
       search::nodes_on_accepted_cycles(graph, acceptance, std::array{spec::Automaton::kInitial}, budget))
    is_recurrent[state] = true;
  return is_recurrent;
}

std::vector<search::CycleSource::Condition> MonitorArcs::conditions_among(const std::vector<bool>& states) const {
  std::vector<search::CycleSource::Condition> open;
  for (std::uint32_t condition = 0; condition < conditions_.size(); ++condition) {
    bool can_break = false;
    for (std::uint32_t id = 0; id < arcs_.size() && !can_break; ++id) {
      const std::span<const std::uint32_t> arc = arcs_[id];
      can_break = states[arc[0]] && states[arc[1]] && arc[condition + 2] == (kRequested | kMissed);
    }
    if (can_break) open.push_back({condition, conditions_.is_compassion(condition)});
  }
  return open;
}

}  // namespace hypersafe::compose
