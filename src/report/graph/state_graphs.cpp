#include <fmt/format.h>

#include <deque>

#include "base/collections.hpp"
#include "model/actions.hpp"
#include "report/alignment.hpp"
#include "report/graph/drawn_monitor.hpp"
#include "report/graph/neighbourhood.hpp"
#include "report/trace_table.hpp"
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
      : evaluator_(context), walker_(context, model, budget) {
    std::set<std::string> known;
    const std::vector<bool> is_of_action = action_inputs(model);
    for (VarId id = 0; id < model.variables.size(); ++id) {
      const Variable& variable = model.variables[id];
      const std::string whole = model.whole_signal(variable.name);
      const auto named = model.names.find(whole);
      const bool is_word = named != model.names.end() && (!named->second.bits.empty() || named->second.is_memory_word);
      if (is_of_action[id] || !known.insert(whole).second) continue;
      (variable.is_input() ? inputs_ : stored_)
          .emplace_back(whole, is_word ? named->second : Named{.term = {variable.type, variable.now, {}}});
    }
  }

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

  /// No two states get the same: where their values look alike or are cut short, the later ones are numbered.
  std::vector<std::string> label(const Valuation& state) {
    std::vector<std::string> lines = values(stored_, state);
    std::vector<Valuation>& alike = labelled_[lines];
    const auto number = std::find(alike.begin(), alike.end(), state) - alike.begin();
    if (number == std::ssize(alike)) alike.push_back(state);
    if (number != 0) lines.push_back(fmt::format("(number {})", number + 1));
    return lines;
  }
  std::string line(const Valuation& state) { return fmt::format("{}", fmt::join(label(state), ", ")); }
  std::string inputs(const Valuation& step) {
    std::vector<std::string> parts = values(inputs_, step);
    if (!walker_.model().actions.empty()) parts.insert(parts.begin(), action_text(evaluator_, walker_.model(), step));
    return fmt::format("{}", fmt::join(parts, ", "));
  }

 private:
  using Signals = std::vector<std::pair<std::string, Named>>;

  std::vector<std::string> values(const Signals& signals, const Valuation& valuation) {
    std::vector<std::string> parts;
    evaluator_.look_at(valuation, valuation);
    for (const auto& [name, named] : std::span(signals).first(std::min(signals.size(), kMostValuesPerLabel))) {
      const bool is_flag = named.bits.empty() && named.term.type.kind == Type::Boolean;
      parts.push_back(is_flag ? (evaluator_(named.term.value).is(true) ? "" : "!") + name
                              : name + " = " + text_of(evaluator_, named));
    }
    if (signals.size() > parts.size()) parts.emplace_back("...");
    return parts;
  }

  Evaluator evaluator_;
  witness::Walker walker_;
  Signals stored_;
  Signals inputs_;
  std::map<Valuation, Steps> steps_;
  std::map<std::vector<std::string>, std::vector<Valuation>> labelled_;
};

/// Where a witness is after some steps, if its loop is followed.
std::size_t position_after(const Witness& witness, std::size_t steps) {
  if (witness.prefix || steps < witness.length()) return steps;
  const std::size_t loop = witness.loop.value_or(witness.length());
  return loop == witness.length() ? steps : loop + (steps - loop) % (witness.length() - loop);
}

class ModelGraph {
 public:
  ModelGraph(const Context& context, const Model& model, const Checked* checked, const Budget& budget)
      : states_(context, model, budget),
        initial_(states_.initial()),
        is_example_(checked != nullptr && !checked->refutes()) {
    const Witness* const witness = checked != nullptr && checked->result.witness ? &*checked->result.witness : nullptr;
    for (std::size_t trace = 0; witness != nullptr && trace < witness->traces.size(); ++trace) {
      if (checked->problem->models[trace] != &model) continue;
      std::vector<Valuation> path;
      if (witness->runs.empty()) {
        for (std::size_t step = 0; step < witness->prefix.value_or(witness->length() + 1); ++step)
          path.push_back(states_.state_of(witness->traces[trace][position_after(*witness, step)]));
      } else {
        for (const Valuation& values : values_at(moments_of(*witness), *witness, trace))
          path.push_back(states_.state_of(values));
        path.pop_back();
      }
      initial_.push_back(path[0]);
      paths_.emplace_back(checked->problem->property.quantifiers[trace].trace, std::move(path));
    }
  }

  std::optional<Drawing> draw(const View& view) {
    Neighbourhood<Valuation> graph([&](const Valuation& state) { return expand(state); },
                                   [&](const Valuation& state) { return Drawing::Node{states_.label(state)}; });
    for (const auto& [name, path] : paths_) graph.add_path(name, path, view);
    std::optional<Drawing> drawing = graph.draw(initial_, view.around);
    if (drawing) drawing->is_example = is_example_;
    return drawing;
  }

 private:
  using Arcs = std::vector<Neighbourhood<Valuation>::Arc>;

  std::optional<Arcs> expand(const Valuation& state) {
    if (states_.steps(state).size() > kMostStepsPerState) return {};
    Arcs arcs;
    for (const witness::Walker::Step& step : states_.steps(state))
      arcs.push_back({step.next, states_.inputs(step.now)});
    return arcs;
  }

  StateGraph states_;
  std::vector<Valuation> initial_;
  bool is_example_;
  std::vector<std::pair<std::string, std::vector<Valuation>>> paths_;
};

class ProductGraph {
 public:
  /// The bad state has no states of the copies.
  using State = std::pair<std::vector<Valuation>, DrawnMonitor::State>;
  using Arcs = std::vector<Neighbourhood<State>::Arc>;

  ProductGraph(Context& context, const Checked& checked, const Budget& budget)
      : problem_(*checked.problem),
        is_example_(!checked.refutes()),
        evaluator_(context),
        monitor_(context, problem_.property, budget) {
    for (const Model* model : problem_.models) copies_.emplace_back(context, *model, budget);
    if (const std::optional<Witness>& witness = checked.result.witness) follow(*witness);
    initial_.emplace_back(std::vector<Valuation>(), monitor_.initial());
    for (StateGraph& copy : copies_) {
      const std::vector<Valuation> starts = copy.initial();
      for (const State& shorter : std::exchange(initial_, {})) {
        for (std::size_t i = 0; i < starts.size() && initial_.size() <= kMostDrawnNodes; ++i)
          initial_.emplace_back(shorter).first.push_back(starts[i]);
      }
    }
    if (!path_.empty()) initial_.push_back(path_[0]);
  }

  std::optional<Drawing> draw(const View& view) {
    Neighbourhood<State> graph([&](const State& state) { return expand(state); },
                               [&](const State& state) { return describe(state); });
    if (!path_.empty()) graph.add_path("", path_, view);
    std::optional<Drawing> drawing = graph.draw(initial_, view.around);
    if (drawing) drawing->legend = monitor_.legend();
    if (drawing) drawing->is_example = is_example_;
    return drawing;
  }

 private:
  void follow(const Witness& witness) {
    for (const DrawnMonitor::State& state : monitor_.run_on(witness)) {
      const std::size_t position = position_after(witness, path_.size());
      State& own = path_.emplace_back(std::vector<Valuation>(), state);
      for (std::size_t trace = 0; trace < copies_.size() && !monitor_.is_bad(state); ++trace)
        own.first.push_back(copies_[trace].state_of(witness.traces[trace][position]));
    }
  }

  std::string by_trace(std::size_t trace, const std::string& text) const {
    return problem_.property.quantifiers[trace].trace + ": " + text;
  }

  Drawing::Node describe(const State& state) {
    Drawing::Node node{.is_bad = monitor_.is_bad(state.second)};
    for (std::size_t trace = 0; trace < state.first.size(); ++trace)
      node.lines.push_back(by_trace(trace, copies_[trace].line(state.first[trace])));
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
        if (const std::string own = copies_[trace].inputs(step.now); !own.empty())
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
  bool is_example_;
  Evaluator evaluator_;
  DrawnMonitor monitor_;
  std::deque<StateGraph> copies_;
  std::vector<State> initial_;
  std::vector<State> path_;
};

}  // namespace

Drawer model_drawer(const Context& context, const Model& model, const Checked* checked, const Budget& budget) {
  return std::bind_front(&ModelGraph::draw, std::make_shared<ModelGraph>(context, model, checked, budget));
}

Drawer product_drawer(Context& context, const Checked& checked, const Budget& budget) {
  return std::bind_front(&ProductGraph::draw, std::make_shared<ProductGraph>(context, checked, budget));
}

}  // namespace hypersafe::report
