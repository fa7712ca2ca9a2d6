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

  Neighbourhood(Expand expand, Describe describe) : expand_(std::move(expand)), describe_(std::move(describe)) {}

  /// `states` has one more entry than the path has steps to mark. Of a long path, only the end is kept, unless the view
  /// names some steps.
  void add_path(std::string name, std::span<const State> states, const View& view = {}) {
    constexpr std::size_t kMostSteps = 40;
    std::size_t first = 0;
    if (view.steps) {
      first = std::min(view.steps->first, states.size() - 1);
      states = states.first(std::min(view.steps->second + 2, states.size()));
    } else if (std::set(states.begin(), states.end()).size() > kMostDrawnNodes / 2) {
      first = states.size() - kMostSteps;
    }
    std::vector<std::size_t> nodes;
    for (const State& state : states.subspan(first)) {
      if (!nodes.empty()) path_edges_.emplace(nodes.back(), number_of(state, 0));
      nodes.push_back(number_of(state, 0));
      drawing_.nodes[nodes.back()].is_on_path = true;
    }
    drawing_.paths.push_back({std::move(name), first, std::move(nodes)});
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
    constexpr std::size_t kMostLabels = 3;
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
    for (auto edge = path_edges_.lower_bound({source, 0}); edge != path_edges_.end() && edge->first == source; ++edge) {
      if (labels.try_emplace(edge->second).second) eager.insert(edge->second);
    }
    for (const auto& [target, own] : labels) {
      std::string label;
      for (const std::string& one : own) label += (label.empty() ? "" : " | ") + one;
      if (own.size() > kMostLabels) label = *own.begin() + " | " + std::to_string(own.size() - 1) + " more";
      drawing_.edges.push_back(
          {source, target, label, path_edges_.contains({source, target}), !eager.contains(target)});
    }
    return true;
  }

  Expand expand_;
  Describe describe_;
  Drawing drawing_;
  std::map<State, std::size_t> numbers_;
  std::vector<std::pair<State, std::size_t>> states_;  ///< with their distances from the paths
  std::set<std::pair<std::size_t, std::size_t>> path_edges_;
};

}  // namespace hypersafe::report
