#include "support/naive_ctl.hpp"

namespace hypersafe::testing {
namespace {

std::vector<bool> complement(std::vector<bool> states) {
  states.flip();
  return states;
}

}  // namespace

NaiveCtl::NaiveCtl(const Context& context, const Model& model, const NaiveGraph& graph)
    : model_(model), graph_(graph), evaluator_(context), fair_(graph.states.size(), true) {
  fair_ = always(fair_);
}

NaiveCtl::States NaiveCtl::until(const States& left, States right) const {
  for (std::size_t state = 0; state < right.size(); ++state) right[state] = right[state] && fair_[state];
  for (std::size_t round = 0; round < right.size(); ++round) {
    for (std::size_t state = 0; state < right.size(); ++state) {
      for (const NaiveGraph::Step& step : graph_.steps[state])
        right[state] = right[state] || (left[state] && right[step.target]);
    }
  }
  return right;
}

// A fair path ends in a cycle that never makes some of the requests, and has a grant for each of the others.
NaiveCtl::States NaiveCtl::always(const States& within) {
  const std::size_t size = within.size();
  States on_cycle(size);
  for (unsigned avoided = 0; avoided < 1U << model_.fairness.size(); ++avoided) {
    std::vector<States> reaches(size, States(size));
    std::vector<std::tuple<std::size_t, std::size_t, unsigned>> edges;
    for (std::size_t state = 0; state < size; ++state) {
      reaches[state][state] = true;
      for (const NaiveGraph::Step& step : graph_.steps[state]) {
        unsigned requests = 0;
        unsigned grants = 0;
        evaluator_.look_at(step.now, step.now);
        for (std::size_t i = 0; i < model_.fairness.size(); ++i) {
          requests |= static_cast<unsigned>(evaluator_(model_.fairness[i].request).value) << i;
          grants |= static_cast<unsigned>(evaluator_(model_.fairness[i].grant).value) << i;
        }
        if (!within[state] || !within[step.target] || (requests & avoided) != 0) continue;
        edges.emplace_back(state, step.target, grants);
        reaches[state][step.target] = true;
      }
    }
    for (std::size_t via = 0; via < size; ++via) {
      for (States& row : reaches) {
        for (std::size_t to = 0; row[via] && to < size; ++to) row[to] = row[to] || reaches[via][to];
      }
    }
    for (std::size_t state = 0; state < size; ++state) {
      std::optional<unsigned> met;
      for (const auto& [from, to, grants] : edges) {
        if (reaches[state][from] && reaches[to][state]) met = met.value_or(avoided) | grants;
      }
      if (met == (1U << model_.fairness.size()) - 1) on_cycle[state] = true;
    }
  }
  return until(within, on_cycle);
}

bool NaiveCtl::until_within(std::size_t state, bool on_all, const States& left, const States& right,
                            Interval window) const {
  if (window.low <= 0 && right[state]) return true;
  if (window.high == 0 || !left[state]) return false;
  States is_tried = complement(fair_);
  for (const NaiveGraph::Step& step : graph_.steps[state]) {
    if (is_tried[step.target]) continue;
    is_tried[step.target] = true;
    if (until_within(step.target, on_all, left, right, {window.low - 1, window.high - 1}) != on_all) return !on_all;
  }
  return on_all;
}

NaiveCtl::States NaiveCtl::where(const Formula& formula, std::uint32_t id) {
  const Formula::Node& node = formula.nodes[id];
  std::vector<States> parts;
  parts.reserve(node.operands.size());
  for (const std::uint32_t operand : node.operands) parts.push_back(where(formula, operand));
  const auto by_state = [&](const std::function<bool(std::size_t)>& test) {
    States states;
    for (std::size_t state = 0; state < fair_.size(); ++state) states.push_back(test(state));
    return states;
  };
  const auto count_at = [&](std::size_t state) {
    return std::count_if(parts.begin(), parts.end(), [&](const States& part) { return part[state]; });
  };
  switch (node.connective) {
    case Connective::Atom:
      return by_state([&](std::size_t state) {
        evaluator_.look_at(graph_.states[state], graph_.states[state]);
        return evaluator_(node.atom).is(true);
      });
    case Connective::Not: return complement(parts[0]);
    case Connective::And: return by_state([&](std::size_t state) { return count_at(state) == std::ssize(parts); });
    case Connective::Or: return by_state([&](std::size_t state) { return count_at(state) != 0; });
    case Connective::Iff: return by_state([&](std::size_t state) { return count_at(state) != 1; });
    case Connective::Implies: return by_state([&](std::size_t state) { return !parts[0][state] || parts[1][state]; });
    default: break;
  }
  // G p is !F !p on the other paths.
  const bool is_always = node.connective == Connective::Always;
  const bool on_all = (node.paths == Paths::All) != is_always;
  const States left = parts.size() == 2 ? parts[0] : States(fair_.size(), true);
  const States right = is_always ? complement(parts[0]) : parts.back();
  States states;
  if (const std::optional<Interval> window = node.connective == Connective::Next ? Interval{1, 1} : node.window) {
    states = by_state([&](std::size_t state) { return until_within(state, on_all, left, right, *window); });
  } else if (on_all) {
    const States never = always(complement(right));
    const States too_late =
        until(complement(right), by_state([&](std::size_t state) { return !left[state] && !right[state]; }));
    states = by_state([&](std::size_t state) { return !never[state] && !too_late[state]; });
  } else {
    states = until(left, right);
  }
  return is_always ? complement(states) : states;
}

std::optional<bool> NaiveCtl::holds(const Formula& formula) {
  const States states = where(formula, formula.root());
  std::optional<bool> in_all;
  for (const std::size_t start : graph_.initial) {
    if (fair_[start]) in_all = in_all.value_or(true) && states[start];
  }
  return in_all;
}

Distance NaiveCtl::measure(const Property& property) {
  const bool is_most = property.kind == Property::Kind::Maximum;
  States open = where(property.body, property.body.nodes.back().operands[0]);
  const States to = where(property.body, property.body.nodes.back().operands[1]);
  const auto is_met = [&](const States& one, const States& other) {
    for (std::size_t state = 0; state < fair_.size(); ++state) {
      if (fair_[state] && one[state] && other[state]) return true;
    }
    return false;
  };
  if (is_most && (!is_met(open, open) || !is_met(to, to))) return {Distance::Undefined};
  for (std::size_t steps = 0; steps <= fair_.size(); ++steps) {
    if (is_most ? !is_met(open, complement(to)) : is_met(open, to)) return {Distance::Steps, steps};
    States next(fair_.size());
    for (std::size_t state = 0; state < fair_.size(); ++state) {
      for (const NaiveGraph::Step& step : graph_.steps[state])
        next[step.target] = next[step.target] || (open[state] && !to[state]);
    }
    open = next;
  }
  return {Distance::Infinity};
}

}  // namespace hypersafe::testing
