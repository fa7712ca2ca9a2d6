#include <fmt/core.h>

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>

#include "base/collections.hpp"
#include "formats/dot/dot.hpp"
#include "formats/dot/labels.hpp"

namespace hypersafe::automata {
namespace {

constexpr State kMissing = UINT32_MAX;

class AutomatonReader {
 public:
  explicit AutomatonReader(const SourceFile& file) : graph_(file), state_of_(graph_.nodes.size(), kMissing) {}

  Automaton read(std::vector<Remark>& warnings) {
    find_states();
    find_transitions();
    choose_kind();
    find_inputs();
    check_size();
    automaton_.targets.assign(automaton_.edge(automaton_.size(), 0), kMissing);
    automaton_.resumed.assign(automaton_.return_count(), kMissing);
    label_states();
    for (const Transition& transition : transitions_) add(transition);
    complete(warnings);
    return std::move(automaton_);
  }

 private:
  struct Transition {
    const DotGraph::Edge* edge;
    EdgeLabel label;
  };

  /// An arrow that marks the initial state comes from a node that is no state.
  static bool is_arrow_tail(const DotGraph::Node& node, bool has_labelled_edge) {
    const std::string shape = node.attributes["shape"];
    const bool is_unseen = shape == "none" || shape == "point" || shape.starts_with("plain") ||
                           node.attributes["style"].starts_with("invis");
    return node.name.starts_with("__start") || (is_unseen && !has_labelled_edge);
  }

  void find_states() {
    std::vector<bool> has_labelled_edge(graph_.nodes.size());
    for (const DotGraph::Edge& edge : graph_.edges) {
      has_labelled_edge[edge.head] = true;
      if (edge.attributes.has("label") || edge.attributes.has("input")) has_labelled_edge[edge.tail] = true;
    }
    for (std::size_t node = 0; node < graph_.nodes.size(); ++node) {
      if (is_arrow_tail(graph_.nodes[node], has_labelled_edge[node])) continue;
      state_of_[node] = automaton_.states.add(graph_.nodes[node].name);
      node_of_.push_back(&graph_.nodes[node]);
    }
  }

  void find_transitions() {
    std::vector<State> marked;
    for (const DotGraph::Edge& edge : graph_.edges) {
      if (state_of_[edge.head] == kMissing) throw Error(graph_.span_of(edge), "this edge leads to no state");
      if (state_of_[edge.tail] == kMissing) {
        marked.push_back(state_of_[edge.head]);
      } else if (transitions_.emplace_back(Transition{&edge, edge_label(edge.attributes)}).label.inputs.empty()) {
        throw Error(graph_.span_of(edge), "this edge has no input in its label");
      }
    }
    const bool has_arrow = !marked.empty();
    for (State state = 0; state < automaton_.size() && !has_arrow; ++state) {
      if (node_of_[state]->attributes["color"] == "red") marked.push_back(state);
    }
    sort_unique(marked);
    if (marked.empty()) {
      throw Error(graph_.span(), "no state is initial; mark one with an edge from __start0, or with color=\"red\"");
    }
    if (marked.size() > 1) {
      throw Error(graph_.span_of(*node_of_[marked[1]]),
                  fmt::format("both '{}' and '{}' are marked as initial", name_of(marked[0]), name_of(marked[1])));
    }
    if (transitions_.empty()) throw Error(graph_.span(), "the automaton has no transition, and so no input");
    automaton_.initial = marked[0];
  }

  /// A DFA's symbols and names may hold `/` and `|` too, so one with an accepting state is never in doubt.
  void choose_kind() {
    const auto has_output = [](const Transition& transition) { return transition.label.output.has_value(); };
    const auto shows_output = [](const DotGraph::Node* node) { return state_output(node->attributes).has_value(); };
    const auto bare_edge = std::find_if_not(transitions_.begin(), transitions_.end(), has_output);
    const auto bare_node = std::find_if_not(node_of_.begin(), node_of_.end(), shows_output);
    if (graph_.attributes.has("calls")) return;
    if (bare_edge == transitions_.end()) {
      automaton_.kind = Kind::Mealy;
    } else if (bare_node == node_of_.end()) {
      automaton_.kind = Kind::Moore;
    } else if (std::none_of(node_of_.begin(), node_of_.end(), is_accepting)) {
      if (std::any_of(transitions_.begin(), transitions_.end(), has_output))
        throw Error(graph_.span_of(*bare_edge->edge), "this edge has no '/ output' in its label, as others do");
      if (std::any_of(node_of_.begin(), node_of_.end(), shows_output))
        throw Error(graph_.span_of(**bare_node), "this state has no '| output' in its label, as others do");
    }
  }

  static bool is_accepting(const DotGraph::Node* node) {
    return node->attributes["shape"] == "doublecircle" || node->attributes["peripheries"] == "2";
  }

  void find_inputs() {
    Alphabet& inputs = automaton_.inputs;
    for (Transition& transition : transitions_) {
      if (automaton_.kind != Kind::Mealy) transition.label.inputs = {transition.label.whole};
      for (const std::string& input : transition.label.inputs) inputs.add(input);
    }
    for (const auto& [key, symbols] : {std::pair{"calls", &inputs.calls}, std::pair{"returns", &inputs.returns}}) {
      std::vector<std::string> names;
      boost::split(names, graph_.attributes[key], boost::is_any_of(" "));
      std::erase(names, "");
      for (const std::string& name : names) symbols->push_back(inputs.add(name));
      sort_unique(*symbols);
    }
    const auto is_return = [&](Symbol input) { return inputs.is_return(input); };
    if (inputs.calls.empty() != inputs.returns.empty() ||
        std::any_of(inputs.calls.begin(), inputs.calls.end(), is_return))
      throw Error(graph_.span(), "a pushdown automaton needs both 'calls' and 'returns', with no symbol in common");
  }

  void check_size() const {
    const Alphabet& inputs = automaton_.inputs;
    const double states = automaton_.size();
    if (states * (inputs.size() + states * static_cast<double>(inputs.calls.size() * inputs.returns.size())) >
        kMostTransitions) {
      throw Error(graph_.span(), fmt::format("when complete, the automaton has more than the limit of {} transitions",
                                             kMostTransitions));
    }
  }

  void label_states() {
    if (automaton_.kind == Kind::Mealy) return automaton_.labels.resize(automaton_.targets.size());
    if (automaton_.kind == Kind::Dfa) automaton_.outputs = Names(dfa_outputs());
    for (const DotGraph::Node* node : node_of_) {
      automaton_.labels.push_back(automaton_.kind == Kind::Moore
                                      ? automaton_.outputs.add(state_output(node->attributes).value())
                                  : is_accepting(node) ? kAccept
                                                       : kReject);
    }
  }

  std::size_t return_edge_of(const DotGraph::Edge& edge, Symbol input) const {
    const std::optional<State> caller = automaton_.states.find(edge.attributes["caller"]);
    const std::optional<Symbol> call = automaton_.inputs.find(edge.attributes["call"]);
    if (!caller || !call || !automaton_.inputs.is_call(*call))
      throw Error(graph_.span_of(edge), "a return needs a state as its 'caller' and one of the calls as its 'call'");
    return automaton_.return_edge({state_of_[edge.tail], {*caller, *call}, input});
  }

  void add(const Transition& transition) {
    const DotGraph::Edge& edge = *transition.edge;
    for (const std::string& name : transition.label.inputs) {
      const Symbol input = automaton_.inputs.add(name);
      if (automaton_.inputs.is_call(input))
        throw Error(graph_.span_of(edge), "a call has no edge: it always leads to the initial state");
      const std::size_t index = automaton_.edge(state_of_[edge.tail], input);
      State& target = automaton_.inputs.is_return(input) ? automaton_.resumed[return_edge_of(edge, input)]
                                                         : automaton_.targets[index];
      bool conflicts = target != kMissing && target != state_of_[edge.head];
      if (automaton_.kind == Kind::Mealy) {
        const Symbol output = automaton_.outputs.add(transition.label.output.value());
        conflicts |= target != kMissing && automaton_.labels[index] != output;
        automaton_.labels[index] = output;
      }
      if (conflicts) {
        throw Error(graph_.span_of(edge),
                    fmt::format("'{}' has another edge for '{}'; an automaton must be deterministic",
                                graph_.nodes[edge.tail].name, name));
      }
      target = state_of_[edge.head];
    }
  }

  /// Sends each missing transition to a new state that rejects, or whose output is `undefined`.
  void complete(std::vector<Remark>& warnings) {
    const Alphabet& inputs = automaton_.inputs;
    for (State state = 0; state < automaton_.size(); ++state) {
      for (const Symbol input : joined(inputs.calls, inputs.returns))
        automaton_.targets[automaton_.edge(state, input)] = 0;
    }
    const auto gap = static_cast<std::size_t>(
        std::find(automaton_.targets.begin(), automaton_.targets.end(), kMissing) - automaton_.targets.begin());
    if (gap == automaton_.targets.size() && !contains(automaton_.resumed, kMissing)) return;
    const Automaton partial = automaton_;
    const State sink = automaton_.states.add(fresh(partial.states, "sink"));
    Symbol output = kReject;
    if (automaton_.kind != Kind::Dfa) {
      output = automaton_.outputs.add(fresh(partial.outputs, "undefined"));
      const DotGraph::Node& node = *node_of_[gap / inputs.size()];
      warnings.push_back({Location::of(graph_.span_of(node)),
                          fmt::format("'{}' has no edge for '{}'; from a missing edge on, the output is '{}'",
                                      node.name, inputs[gap % inputs.size()], automaton_.outputs[output])});
    }
    automaton_.targets.resize(automaton_.edge(sink + 1, 0), kMissing);
    automaton_.labels.resize(automaton_.kind == Kind::Mealy ? automaton_.targets.size() : sink + 1, output);
    for (std::size_t index = 0; index < automaton_.targets.size(); ++index) {
      if (automaton_.targets[index] != kMissing) continue;
      automaton_.targets[index] = sink;
      if (automaton_.kind == Kind::Mealy) automaton_.labels[index] = output;
    }
    automaton_.resumed.assign(automaton_.return_count(), sink);
    for (std::size_t index = 0; index < partial.resumed.size(); ++index) {
      if (partial.resumed[index] != kMissing)
        automaton_.resumed[automaton_.return_edge(partial.return_at(index))] = partial.resumed[index];
    }
  }

  static std::string fresh(const Names& taken, std::string name) {
    while (taken.find(name)) name += '_';
    return name;
  }

  const std::string& name_of(State state) const { return automaton_.states[state]; }

  const DotGraph graph_;
  std::vector<State> state_of_;
  std::vector<const DotGraph::Node*> node_of_;
  std::vector<Transition> transitions_;
  Automaton automaton_;
};

}  // namespace

Automaton read_automaton(const SourceFile& file, std::vector<Remark>& warnings) {
  return AutomatonReader(file).read(warnings);
}

Model read_dot(Context& context, const SourceFile& file) {
  return to_model(context, read_automaton(file, context.warnings), file.name());
}

}  // namespace hypersafe::automata
