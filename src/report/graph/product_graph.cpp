#include <fmt/format.h>

#include <deque>

#include "base/collections.hpp"
#include "report/graph/drawn_monitor.hpp"
#include "report/graph/neighbourhood.hpp"
#include "report/graph/state_graph.hpp"

namespace hypersafe::report {
namespace {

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
    for (const Model* model : problem_.models) copies_.emplace_back(context, *model, &checked, budget);
    if (const std::optional<Witness>& witness = checked.result.witness) follow(*witness);
    initial_.emplace_back(std::vector<Valuation>(), monitor_.initial());
    for (StateGraph& copy : copies_) {
      const std::vector<Valuation> starts = copy.initial();
      for (const State& shorter : std::exchange(initial_, {})) {
        for (std::size_t i = 0; i < starts.size() && initial_.size() <= kMostDrawnNodes; ++i)
          initial_.emplace_back(shorter).first.push_back(starts[i]);
      }
    }
    if (!path_.states.empty()) initial_.push_back(path_.states[0]);
  }

  std::optional<Drawing> draw(const View& view) {
    Neighbourhood<State> graph([&](const State& state) { return expand(state); },
                               [&](const State& state) { return describe(state); });
    if (!path_.states.empty()) graph.add_path(path_, view);
    std::optional<Drawing> drawing = graph.draw(initial_, view.around);
    if (drawing) drawing->legend = monitor_.legend();
    if (drawing) drawing->is_example = is_example_;
    return drawing;
  }

 private:
  void follow(const Witness& witness) {
    std::size_t position = 0;
    for (const DrawnMonitor::State& state : monitor_.run_on(witness)) {
      if (path_.states.empty()) {
        path_.states.push_back(state_at(witness, 0, state));
        continue;
      }
      // Variables that cannot affect the formula may take longer to repeat. The path then ends after the first round.
      if (position == witness.length()) {
        if (!witness.loop || state_at(witness, *witness.loop, path_.states.back().second) != path_.states.back())
          return;
        position = *witness.loop;
      }
      std::vector<std::string> inputs;
      for (std::size_t trace = 0; trace < copies_.size(); ++trace)
        inputs.push_back(
            copies_[trace].inputs_taken(witness.traces[trace][position], witness.traces[trace][position + 1]));
      const State target = state_at(witness, ++position, state);
      if (!monitor_.is_bad(path_.states.back().second))
        path_.steps.push_back({path_.states.size() - 1, path_.states.back(), target, label_of(inputs)});
      path_.states.push_back(target);
    }
  }

  State state_at(const Witness& witness, std::size_t position, const DrawnMonitor::State& state) const {
    State own{{}, state};
    for (std::size_t trace = 0; trace < copies_.size() && !monitor_.is_bad(state); ++trace)
      own.first.push_back(copies_[trace].state_of(witness.traces[trace][position]));
    return own;
  }

  std::string label_of(std::span<const std::string> inputs) const {
    std::vector<std::string> parts;
    for (std::size_t trace = 0; trace < inputs.size(); ++trace) {
      if (!inputs[trace].empty()) parts.push_back(by_trace(trace, inputs[trace]));
    }
    return fmt::format("{}", fmt::join(parts, "; "));
  }

  std::string by_trace(std::size_t trace, const std::string& text) const {
    return problem_.property.quantifiers[trace].trace + ": " + text;
  }

  Drawing::Node describe(const State& state) {
    Drawing::Node node{.is_bad = monitor_.is_bad(state.second)};
    for (std::size_t trace = 0; trace < state.first.size(); ++trace)
      node.lines.push_back(
          by_trace(trace, fmt::format("{}", fmt::join(copies_[trace].label(state.first[trace]), ", "))));
    node.lines.push_back(monitor_.name_of(state.second));
    return node;
  }

  std::optional<Arcs> expand(const State& from) {
    std::vector<const StateGraph::Steps*> steps;
    std::size_t tuples = from.first.empty() ? 0 : 1;
    for (std::size_t trace = 0; trace < from.first.size(); ++trace) {
      tuples *= steps.emplace_back(&copies_[trace].steps(from.first[trace]))->size();
      if (tuples > StateGraph::kMostStepsPerState) return {};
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
        inputs.push_back(copies_[trace].inputs(step.now));
      }
      evaluator_.look_at(frames);
      for (const witness::Tableau::Move& move : monitor_.moves(from.second, monitor_.tableau().letter(evaluator_))) {
        arcs.push_back({{monitor_.is_bad(move.target) ? std::vector<Valuation>() : targets, move.target},
                        label_of(inputs),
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
  Neighbourhood<State>::Path path_;
};

}  // namespace

Drawer product_drawer(Context& context, const Checked& checked, const Budget& budget) {
  return std::bind_front(&ProductGraph::draw, std::make_shared<ProductGraph>(context, checked, budget));
}

}  // namespace hypersafe::report
