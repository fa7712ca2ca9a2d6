#include <fmt/format.h>

#include <deque>

#include "base/collections.hpp"
#include "report/alignment.hpp"
#include "report/graph/drawn_monitor.hpp"
#include "report/graph/neighbourhood.hpp"
#include "witness/walker.hpp"

namespace hypersafe::report {
namespace {

constexpr std::size_t kMostStepsPerState = 4096;
constexpr std::size_t kMostValuesPerLabel = 10;

/// The states of a model, with its inputs at their plainest values, and its steps.
class StateGraph {
 public:
  using Steps = std::vector<witness::Walker::Step>;

  StateGraph(const Context& context, const Model& model, const Budget& budget)
      : context_(context), walker_(context, model, budget) {}

  std::vector<Valuation> initial() {
    std::vector<Valuation> states;
    for (const witness::Walker::Step& step : walker_.steps(nullptr, {}, {}, kMostDrawnNodes + 1))
      states.push_back(step.next);
    return states;
  }

  const Steps& steps(const Valuation& state) {
    const auto [entry, is_new] = steps_.try_emplace(state);
    if (is_new) entry->second = walker_.steps(&state, {}, {}, kMostStepsPerState + 1);
    return entry->second;
  }

  Valuation state_of(Valuation valuation) const {
    for (VarId id = 0; id < valuation.size(); ++id) {
      const Variable& variable = walker_.model().variables[id];
      if (variable.is_input()) valuation[id] = variable.domain.plainest();
    }
    return valuation;
  }

  std::vector<std::string> values(const Valuation& valuation, bool of_inputs) const {
    std::vector<std::string> parts;
    for (VarId id = 0; id < valuation.size() && parts.size() <= kMostValuesPerLabel; ++id) {
      const Variable& variable = walker_.model().variables[id];
      if (variable.is_input() != of_inputs) continue;
      parts.push_back(parts.size() == kMostValuesPerLabel ? "..."
                      : variable.type.kind == Type::Boolean
                          ? (valuation[id] != 0 ? "" : "!") + variable.name
                          : variable.name + " = " + variable.type.format(valuation[id], context_));
    }
    return parts;
  }
  std::string line(const Valuation& valuation, bool of_inputs) const {
    return fmt::format("{}", fmt::join(values(valuation, of_inputs), ", "));
  }

 private:
  const Context& context_;
  witness::Walker walker_;
  std::map<Valuation, Steps> steps_;
};

class ProductGraph {
 public:
  /// The bad state has no states of the copies.
  using State = std::pair<std::vector<Valuation>, DrawnMonitor::State>;
  using Arcs = std::vector<Neighbourhood<State>::Arc>;

  ProductGraph(Context& context, const Problem& problem, const Budget& budget)
      : problem_(problem), evaluator_(context), monitor_(context, problem.property, budget) {
    for (const Model* model : problem.models) copies_.emplace_back(context, *model, budget);
  }

  std::optional<Drawing> draw(const std::optional<Witness>& witness, std::optional<std::size_t> around) {
    Neighbourhood<State> graph([&](const State& state) { return expand(state); },
                               [&](const State& state) { return describe(state); });
    std::vector<State> path;
    for (const DrawnMonitor::State& state : witness ? monitor_.run_on(*witness) : std::vector<DrawnMonitor::State>()) {
      State own{{}, state};
      for (std::size_t trace = 0; trace < copies_.size() && !monitor_.is_bad(state); ++trace) {
        own.first.push_back(copies_[trace].state_of(witness->traces[trace][path.size()]));
      }
      path.push_back(std::move(own));
    }
    if (!path.empty()) graph.add_path("", path);
    std::vector<State> initial{{{}, monitor_.initial()}};
    for (StateGraph& copy : copies_) {
      const std::vector<Valuation> starts = copy.initial();
      for (const State& shorter : std::exchange(initial, {})) {
        for (std::size_t i = 0; i < starts.size() && initial.size() <= kMostDrawnNodes; ++i)
          initial.emplace_back(shorter).first.push_back(starts[i]);
      }
    }
    if (!path.empty()) initial.push_back(path[0]);
    std::optional<Drawing> drawing = graph.draw(initial, around);
    if (drawing) drawing->legend = monitor_.legend();
    return drawing;
  }

 private:
  std::string by_trace(std::size_t trace, const std::string& text) const {
    return problem_.property.quantifiers[trace].trace + ": " + text;
  }

  Drawing::Node describe(const State& state) {
    Drawing::Node node{.is_bad = monitor_.is_bad(state.second)};
    for (std::size_t trace = 0; trace < state.first.size(); ++trace)
      node.lines.push_back(by_trace(trace, copies_[trace].line(state.first[trace], false)));
    node.lines.push_back(monitor_.name_of(state.second));
    return node;
  }

  std::optional<Arcs> expand(const State& from) {
    std::vector<const StateGraph::Steps*> steps;
    std::size_t tuples = from.first.empty() ? 0 : 1;
    for (std::size_t trace = 0; trace < from.first.size(); ++trace) {
      tuples *= steps.emplace_back(&copies_[trace].steps(from.first[trace]))->size();
      if (tuples > kMostStepsPerState) return {};
    }
    Arcs arcs;
    for (std::vector<std::size_t> choice(steps.size()); tuples-- > 0;
         next_tuple(choice, [&](std::size_t trace) { return steps[trace]->size(); })) {
      std::vector<Frame> frames;
      std::vector<Valuation> targets;
      std::vector<std::string> inputs;
      for (std::size_t trace = 0; trace < steps.size(); ++trace) {
        const witness::Walker::Step& step = (*steps[trace])[choice[trace]];
        frames.push_back({&step.now, &step.next});
        targets.push_back(step.next);
        if (const std::string own = copies_[trace].line(step.now, true); !own.empty())
          inputs.push_back(by_trace(trace, own));
      }
      evaluator_.look_at(frames);
      for (const witness::Tableau::Move& move : monitor_.moves(from.second, monitor_.tableau().letter(evaluator_))) {
        arcs.push_back({{monitor_.is_bad(move.target) ? std::vector<Valuation>() : targets, move.target},
                        fmt::format("{}", fmt::join(inputs, "; ")),
                        !move.postponed.empty()});
      }
    }
    return arcs;
  }

  const Problem& problem_;
  Evaluator evaluator_;
  DrawnMonitor monitor_;
  std::deque<StateGraph> copies_;
};

}  // namespace

std::optional<Drawing> draw_model(const Context& context, const Model& model, const Checked* checked,
                                  std::optional<std::size_t> around, const Budget& budget) {
  using Arcs = std::vector<Neighbourhood<Valuation>::Arc>;
  StateGraph states(context, model, budget);
  const auto expand = [&](const Valuation& state) -> std::optional<Arcs> {
    if (states.steps(state).size() > kMostStepsPerState) return {};
    Arcs arcs;
    for (const witness::Walker::Step& step : states.steps(state))
      arcs.push_back({step.next, states.line(step.now, true)});
    return arcs;
  };
  Neighbourhood<Valuation> graph(expand,
                                 [&](const Valuation& state) { return Drawing::Node{states.values(state, false)}; });
  std::vector<Valuation> initial = states.initial();
  const Witness* const witness = checked != nullptr && checked->result.witness ? &*checked->result.witness : nullptr;
  for (std::size_t trace = 0; witness != nullptr && trace < witness->traces.size(); ++trace) {
    if (checked->problem->models[trace] != &model) continue;
    std::vector<Valuation> path;
    if (witness->runs.empty()) {
      for (std::size_t step = 0; step < witness->prefix.value_or(witness->length() + 1); ++step)
        path.push_back(states.state_of(witness->traces[trace][step]));
    } else {
      for (const Valuation& values : values_at(moments_of(*witness), *witness, trace))
        path.push_back(states.state_of(values));
      path.pop_back();
    }
    graph.add_path(checked->problem->property.quantifiers[trace].trace, path);
    initial.push_back(path[0]);
  }
  return graph.draw(initial, around);
}

std::optional<Drawing> draw_product(Context& context, const Checked& checked, std::optional<std::size_t> around,
                                    const Budget& budget) {
  return ProductGraph(context, *checked.problem, budget).draw(checked.result.witness, around);
}

}  // namespace hypersafe::report
