#include "compose/fair_product.hpp"

#include "base/collections.hpp"

namespace hypersafe::compose {

FairProduct::FairProduct(const Copies& copies, MonitorStepper& stepper, Purpose purpose,
                         search::LassoSearch::GoesOn goes_on)
    : copies_(copies),
      stepper_(stepper),
      purpose_(purpose),
      join_(stepper.traces()),
      conditions_(copies, stepper.traces(), stepper.conditions()),
      acceptance_(conditions_.size() + 1),
      search_([this](search::NodeId from, std::vector<search::Edge>& edges) { expand(from, edges); }, acceptance_,
              copies.search_context().budget, std::move(goes_on)),
      marks_(acceptance_.blank()) {
  // The last condition is never requested, and only this edge misses it.
  for (std::size_t condition = 0; condition < acceptance_.conditions(); ++condition)
    acceptance_.set(marks_, condition, false, true);
  handover_ = acceptance_.intern(marks_);
  for (std::size_t trace = 0; trace < stepper.traces(); ++trace) {
    if (purpose == Purpose::Continuation && copies.source(trace).slice.total->may_fault) joins_states_ = false;
  }
}

search::NodeId FairProduct::node(std::span<const StateId> ids, State state) {
  key_.assign(ids.begin(), ids.end());
  key_.push_back(state);
  return nodes_.intern(key_);
}

Tuple FairProduct::tuple(search::NodeId node) const {
  const std::span<const std::uint32_t> key = nodes_[node];
  return {to_vector(key.first(key.size() - 1)), key.back()};
}

std::vector<search::NodeId> FairProduct::initial_nodes(State state, std::size_t most) {
  std::vector<search::NodeId> roots;
  for (std::size_t trace = 0; trace < stepper_.traces(); ++trace) join_.items[trace] = copies_.graph(trace).initial;
  std::size_t tried = 0;
  const auto has_room = [&](std::size_t /*trace*/) {
    return ++tried <= most * stepper_.traces() && roots.size() < most;
  };
  join_.run(copies_, stepper_.state_equalities(state), has_room, [&] {
    if (roots.size() < most) roots.push_back(node(join_.chosen, state));
  });
  return roots;
}

std::uint32_t FairProduct::marks_of(const Tuple& from, const std::uint32_t* groups, const JointMoves::Move& move) {
  std::fill(marks_.begin(), marks_.end(), 0);
  for (std::uint32_t condition = 0; condition < conditions_.size(); ++condition) {
    const Conditions::Mark mark = conditions_.mark(condition, from.ids, groups, move);
    acceptance_.set(marks_, condition, mark.is_requested, mark.is_missed);
  }
  return acceptance_.intern(marks_);
}

search::NodeId FairProduct::first_alike(search::NodeId from, const Tuple& source) {
  constexpr double kFewestStepsPerTarget = 2;
  double steps = 1;
  key_.clear();
  for (std::size_t trace = 0; trace < source.ids.size(); ++trace) {
    copies_.ensure_expanded(trace, source.ids[trace]);
    const Graph& graph = copies_.graph(trace);
    append(key_, std::span(graph.targets_of(source.ids[trace]), graph.shape_of(source.ids[trace]).degree()));
    steps *= graph.shape_of(source.ids[trace]).degree();
  }
  if (counts_depth_ || steps <= kFewestStepsPerTarget * static_cast<double>(key_.size())) return from;
  const JointMoves& joint = stepper_.joint_moves(source.ids, source.state);
  if (joint.serial == 0 || joint.moves.empty() || joint.model_faults || !joint.faulting_groups.empty()) return from;
  key_.push_back(joint.serial);
  const std::uint32_t signature = signatures_.intern(key_);
  if (signature == first_with_signature_.size()) first_with_signature_.push_back(from);
  return first_with_signature_[signature];
}

// A fault that ends the search is a node whose only edge is an accepted loop.
void FairProduct::expand(search::NodeId from, std::vector<search::Edge>& edges) {
  const Tuple source = tuple(from);
  if (const search::NodeId alike = first_alike(from, source); alike != from) return edges.push_back({alike, handover_});
  const JointMoves::Move* marked = nullptr;
  std::uint32_t marks = 0;
  const JointMoves& joint = for_each_step(
      source, [&](const std::uint32_t* groups, std::span<const StateId> targets, const JointMoves::Move& move) {
        if (std::exchange(marked, &move) != &move) marks = marks_of(source, groups, move);
        edges.push_back({node(targets, move.target), marks});
      });
  if (ends_in_fault(joint)) edges = {{from, search::Acceptance::kAsksNothing}};
}

void FairProduct::extend(Path& path, const Tuple& from, const Tuple& to, std::optional<std::uint32_t> marks) {
  const std::size_t length = path.labels.size();
  for_each_step(from, [&](const std::uint32_t* groups, std::span<const StateId> targets, const JointMoves::Move& move) {
    const bool matches = path.labels.size() == length && move.target == to.state &&
                         std::equal(targets.begin(), targets.end(), to.ids.begin());
    if (matches && (!marks || marks_of(from, groups, move) == *marks)) path.extend(copies_, groups, targets);
  });
  if (path.labels.size() == length) throw std::logic_error("an edge of a lasso is no step of the product");
}

std::optional<std::pair<Path, State>> FairProduct::find(std::span<const search::NodeId> roots,
                                                        std::optional<std::size_t> depth) {
  counts_depth_ = depth.has_value();
  std::optional<search::Lasso> lasso = search_.find(roots, depth);
  if (!lasso) return {};
  // A loop must close on a step. The node before a handover can take the step that follows it.
  if (lasso->edges.back().marks == handover_) lasso->edges.push_back(lasso->edges[lasso->loop++]);
  const auto is_handover = [&](const search::Edge& edge) { return edge.marks == handover_; };
  lasso->loop -=
      static_cast<std::size_t>(std::count_if(lasso->edges.data(), lasso->edges.data() + lasso->loop, is_handover));
  std::erase_if(lasso->edges, is_handover);
  Tuple at = tuple(lasso->start);
  std::pair<Path, State> found{{{at.ids}, {}, Path::Ending::Loop, lasso->loop}, at.state};
  Path& path = found.first;
  for (const search::Edge& edge : lasso->edges) {
    if (const JointMoves& joint = stepper_.joint_moves(at.ids, at.state); ends_in_fault(joint)) {
      path.ending = joint.model_faults ? Path::Ending::ModelFault : Path::Ending::SpecFault;
      if (!joint.model_faults) path.extend(copies_, joint.faulting_groups.data());
      break;
    }
    Tuple next = tuple(edge.target);
    extend(path, at, next, edge.marks);
    at = std::move(next);
  }
  return found;
}

}  // namespace hypersafe::compose
