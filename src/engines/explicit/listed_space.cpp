#include "engines/explicit/listed_space.hpp"

#include "base/collections.hpp"
#include "explore/machine.hpp"
#include "explore/tracer.hpp"

namespace hypersafe::engines {
namespace {

std::vector<ListedSpace::State> members_of(const ListedSpace::Set& set) {
  std::vector<ListedSpace::State> members;
  for (std::size_t id = set.find_first(); id != ListedSpace::Set::npos; id = set.find_next(id))
    members.push_back(static_cast<ListedSpace::State>(id));
  return members;
}

}  // namespace

ListedSpace::ListedSpace(StateGraph& graph, bool stutters, Workspace& workspace)
    : graph_(graph), workspace_(workspace), fair_(stutters ? ~Set(graph.size()) : ~graph.dead_ends) {
  if (graph.fairness.conditions() != 0 || !fair_.all()) fair_ = always(fair_);
}

void ListedSpace::tick() const {
  if (++ticks_ % 4096 == 0) workspace_.budget.check();
}

ListedSpace::State ListedSpace::state_of(const Valuation& values) const {
  std::vector<Word> packed(graph_.state.words());
  for (std::size_t i = 0; i < graph_.state.size(); ++i) {
    const VarId id = workspace_.context.exprs[graph_.state.exprs[i]].variable();
    graph_.state.layout[i].put(packed.data(), graph_.state.domains[i].code(values[id]));
  }
  return graph_.states.find(packed.data());
}

ListedSpace::Set ListedSpace::where(ExprId condition) const {
  if (condition <= kTrue) return condition == kTrue ? ~Set(graph_.size()) : Set(graph_.size());
  const explore::Program program(workspace_.context.exprs, {{graph_.state.exprs, {condition}}});
  const std::vector<explore::Slot> inputs = explore::slots_of(program, graph_.state.exprs);
  explore::Machine machine(program);
  std::array<Value, explore::Machine::kMostRows> values;
  Set set(graph_.size());
  for (std::size_t first = 0; first < set.size(); first += machine.capacity()) {
    workspace_.budget.check();
    const std::size_t rows = std::min(machine.capacity(), set.size() - first);
    machine.unpack(graph_.state, inputs, rows, graph_.states[static_cast<State>(first)], graph_.state.words());
    machine.run(0, rows);
    machine.read(program.slot(condition), rows, values.data());
    for (std::size_t row = 0; row < rows; ++row) set[first + row] = values[row] != 0;
  }
  return set;
}

ListedSpace::Set ListedSpace::before(const Set& targets) const {
  Set set(graph_.size());
  for (const State target : members_of(targets)) {
    tick();
    for (const State source : graph_.sources_of(target)) set.set(source);
  }
  return set;
}

ListedSpace::Set ListedSpace::until(const Set& through, Set targets) const {
  std::vector<State> found = members_of(targets);
  for (std::size_t i = 0; i < found.size(); ++i) {
    tick();
    for (const State source : graph_.sources_of(found[i])) {
      if (through[source] && !targets.test_set(source)) found.push_back(source);
    }
  }
  return targets;
}

void ListedSpace::restrict_to(const Set& states) {
  for (std::size_t id = 0; id < graph_.size(); ++id) graph_.steps.nodes[id].is_hopeless = !states[id];
}

ListedSpace::Set ListedSpace::always(const Set& states) {
  restrict_to(states);
  Set on_cycles(graph_.size());
  for (const State id :
       search::nodes_on_accepted_cycles(graph_.steps, graph_.fairness, members_of(states), workspace_.budget))
    on_cycles.set(id);
  return until(states, std::move(on_cycles));
}

std::optional<std::size_t> ListedSpace::least_steps(const Set& from, const Set& to) const {
  Set seen = to;
  std::vector<State> level = members_of(to);
  for (std::size_t steps = 0; !level.empty(); ++steps) {
    for (const State target : std::exchange(level, {})) {
      tick();
      if (from[target]) return steps;
      for (const State source : graph_.sources_of(target)) {
        if (!seen.test_set(source)) level.push_back(source);
      }
    }
  }
  return {};
}

// A state is settled once all its successors within the set are. One that never is lies on a cycle or before one.
std::optional<std::size_t> ListedSpace::most_steps(const Set& from, const Set& within) const {
  std::vector<std::uint32_t> open_edges(graph_.size());
  std::vector<std::uint32_t> lengths(graph_.size());
  std::vector<State> settled;
  for (const State id : members_of(within)) {
    tick();
    for (const search::Edge& edge : graph_.steps.edges_of(id)) open_edges[id] += within[edge.target] ? 1 : 0;
    if (open_edges[id] == 0) settled.push_back(id);
  }
  for (std::size_t i = 0; i < settled.size(); ++i) {
    tick();
    const std::uint32_t length = ++lengths[settled[i]];
    for (const State source : graph_.sources_of(settled[i])) {
      if (!within[source]) continue;
      lengths[source] = std::max(lengths[source], length);
      if (--open_edges[source] == 0) settled.push_back(source);
    }
  }
  std::size_t most = 0;
  for (const State id : members_of(from)) {
    if (open_edges[id] != 0) return {};
    most = std::max<std::size_t>(most, lengths[id]);
  }
  return most;
}

std::vector<ListedSpace::State> ListedSpace::Walk::ends() const {
  return start_ ? std::vector{edges_.back().target} : members_of(here_);
}

void ListedSpace::Walk::add(State from, std::span<const search::Edge> edges) {
  if (!start_) start_ = from;
  append(edges_, edges);
}

bool ListedSpace::Walk::narrow(const Set& set) {
  if (start_) return set[edges_.back().target];
  if (!here_.intersects(set)) return false;
  here_ &= set;
  return true;
}

void ListedSpace::Walk::go_to(const Set& through, const Set& target) {
  if (narrow(target)) return;
  // By state, its parent and the marks of the edge from there.
  std::vector<search::Edge> parents(target.size());
  Set seen(target.size());
  std::vector<State> order = ends();
  for (const State id : order) {
    parents[id].target = id;
    seen.set(id);
  }
  for (std::size_t i = 0; i < order.size(); ++i) {
    space_.tick();
    State id = order[i];
    if (target[id]) {
      std::vector<search::Edge> way;
      for (; parents[id].target != id; id = parents[id].target) way.push_back({id, parents[id].marks});
      std::reverse(way.begin(), way.end());
      return add(id, way);
    }
    for (const search::Edge& edge : space_.graph_.steps.edges_of(id)) {
      if (!through[id] || seen.test_set(edge.target)) continue;
      parents[edge.target] = {id, edge.marks};
      order.push_back(edge.target);
    }
  }
  throw std::logic_error("no path leads to a state that should be reachable");
}

void ListedSpace::Walk::step_into(const Set& target) {
  const State from = ends()[0];
  for (const search::Edge& edge : space_.graph_.steps.edges_of(from)) {
    if (target[edge.target]) return add(from, {&edge, 1});
  }
  throw std::logic_error("a state lacks a successor that it should have");
}

void ListedSpace::Walk::loop_within(const Set& states) {
  space_.restrict_to(states);
  const search::Lasso lasso =
      search::accepted_lasso(space_.graph_.steps, space_.graph_.fairness, ends(), space_.workspace_.budget).value();
  loop_ = edges_.size() + lasso.loop;
  add(lasso.start, lasso.edges);
}

Witness ListedSpace::Walk::finish() {
  StateGraph& graph = space_.graph_;
  explore::Tracer tracer(space_.workspace_.context, graph.slice, graph.label, true, space_.workspace_.budget);
  Trace trace{tracer.start(graph.states[start_ ? *start_ : ends()[0]])};
  for (const search::Edge& edge : edges_) {
    Valuation next = tracer.step(trace.back(), graph.states[edge.target], graph.labels[edge.marks]);
    trace.push_back(std::move(next));
  }
  return Witness::of_path(std::move(trace), loop_);
}

}  // namespace hypersafe::engines
