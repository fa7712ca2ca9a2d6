#pragma once

#include <map>
#include <set>

#include "report/graph/drawing.hpp"

namespace hypersafe::report {

/// Turns the part of any graph around some paths, or all that is reachable, into a Drawing.
template <class State>
class Neighbourhood {
 public:
  struct Arc {
    State target;
    std::string label;
    bool waits = false;
  };
  /// The arcs of a state, or nothing if they are too many.
  using Expand = std::function<std::optional<std::vector<Arc>>(const State&)>;
  using Describe = std::function<Drawing::Node(const State&)>;

  /// One run of a witness. It may stay in a state without taking a step, while it waits for another run.
  struct Path {
    struct Step {
      /// The step leaves the state with this index.
      std::size_t from;
      State source;
      State target;
      /// Without its own label, the step has those of the graph's arcs.
      std::optional<std::string> label;
    };

    std::string name;
    /// The run is here in each column of the traces.
    std::vector<State> states;
    std::vector<Step> steps;
  };

  Neighbourhood(Expand expand, Describe describe) : expand_(std::move(expand)), describe_(std::move(describe)) {}

  /// Of a long path, only the end is kept, unless the view names some steps.
  void add_path(const Path& path, const View& view = {}) {
    constexpr std::size_t kMostSteps = 40;
    std::size_t first = 0;
    std::size_t last = path.states.size() - 1;
    if (view.steps) {
      first = std::min(view.steps->first, last);
      last = std::min(view.steps->second, last);
    } else if (std::set(path.states.begin(), path.states.end()).size() > kMostDrawnNodes / 2) {
      first = path.states.size() - kMostSteps;
    }
    const auto mark = [&](const State& state) {
      const std::size_t node = number_of(state, 0);
      drawing_.nodes[node].is_on_path = true;
      return node;
    };
    std::vector<std::size_t> nodes;
    for (std::size_t index = first; index <= last; ++index) nodes.push_back(mark(path.states[index]));
    for (const typename Path::Step& step : path.steps) {
      if (step.from < first || step.from > last) continue;
      std::set<std::string>& labels = path_edges_[{mark(step.source), mark(step.target)}];
      if (step.label) labels.insert(*step.label);
    }
    drawing_.paths.push_back({path.name, first, std::move(nodes)});
  }

  std::optional<Drawing> draw(std::span<const State> initial, std::optional<std::size_t> around) {
    const bool starts_anywhere = !around || states_.empty();
    for (const State& state : initial) {
      if (starts_anywhere || numbers_.contains(state)) drawing_.nodes[number_of(state, 0)].is_initial = true;
      if (states_.size() > kMostDrawnNodes) return {};
    }
    for (std::size_t source = 0; source < states_.size(); ++source) {
      if (!add_edges(source, around) || states_.size() > kMostDrawnNodes || drawing_.edges.size() > 8 * kMostDrawnNodes)
        return {};
    }
    return std::move(drawing_);
  }

 private:
  std::size_t number_of(const State& state, std::size_t distance) {
    const auto [entry, is_new] = numbers_.try_emplace(state, states_.size());
    if (is_new) {
      states_.emplace_back(state, distance);
      drawing_.nodes.push_back(describe_(state));
    }
    return entry->second;
  }

  bool add_edges(std::size_t source, std::optional<std::size_t> around) {
    const auto [state, distance] = states_[source];
    const bool is_at_rim = around && distance >= *around;
    const std::optional<std::vector<Arc>> arcs = expand_(state);
    if (!arcs && !is_at_rim) return false;
    drawing_.nodes[source].is_cut = !arcs;
    std::map<std::size_t, std::set<std::string>> labels;
    std::set<std::size_t> eager;
    for (const Arc& arc : arcs.value_or(std::vector<Arc>())) {
      if (is_at_rim && !numbers_.contains(arc.target)) {
        drawing_.nodes[source].is_cut = true;
        continue;
      }
      const std::size_t target = number_of(arc.target, distance + 1);
      labels[target].insert(arc.label);
      if (!arc.waits) eager.insert(target);
      if (states_.size() > kMostDrawnNodes) return false;
    }
    for (auto edge = path_edges_.lower_bound({source, 0}); edge != path_edges_.end() && edge->first.first == source;
         ++edge) {
      const auto& [ends, used] = *edge;
      const auto [entry, is_new] = labels.try_emplace(ends.second);
      std::set<std::string>& unused = entry->second;
      drawing_.edges.push_back(
          {source, ends.second, joined(used.empty() ? unused : used), true, !is_new && !eager.contains(ends.second)});
      // The inputs that the run did not use get an edge of their own.
      for (const std::string& label : used) unused.erase(label);
      if (used.empty() || unused.empty()) labels.erase(entry);
    }
    for (const auto& [target, own] : labels)
      drawing_.edges.push_back({source, target, joined(own), false, !eager.contains(target)});
    return true;
  }

  static std::string joined(const std::set<std::string>& labels) {
    constexpr std::size_t kMostLabels = 3;
    if (labels.size() > kMostLabels) return *labels.begin() + " | " + std::to_string(labels.size() - 1) + " more";
    std::string text;
    for (const std::string& label : labels) text += (text.empty() ? "" : " | ") + label;
    return text;
  }

  Expand expand_;
  Describe describe_;
  Drawing drawing_;
  std::map<State, std::size_t> numbers_;
  std::vector<std::pair<State, std::size_t>> states_;  ///< with their distances from the paths
  /// Each edge of a path has the labels of the steps that took it.
  std::map<std::pair<std::size_t, std::size_t>, std::set<std::string>> path_edges_;
};

}  // namespace hypersafe::report
