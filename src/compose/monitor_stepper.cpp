#include "compose/monitor_stepper.hpp"

namespace hypersafe::compose {

void Path::extend(const Copies& copies, const std::uint32_t* groups, std::span<const StateId> targets) {
  std::vector<StateId> next = states.back();
  std::vector<LabelId>& step = labels.emplace_back();
  for (std::size_t trace = 0; trace < next.size(); ++trace) {
    const Graph& graph = copies.graph(trace);
    const explore::Shape shape = graph.shape_of(next[trace]);
    step.push_back(shape.label(groups[trace]));
    next[trace] = targets.empty() ? graph.targets_of(next[trace])[shape.offsets(groups[trace])[0]] : targets[trace];
  }
  states.push_back(std::move(next));
}

void Path::append(const Path& more) {
  ending = more.ending;
  loop = labels.size() + more.loop;
  states.insert(states.end(), more.states.begin() + 1, more.states.end());
  labels.insert(labels.end(), more.labels.begin(), more.labels.end());
}

void load_targets(const Copies& copies, std::span<const StateId> ids, const std::uint32_t* groups, Join& join) {
  for (std::size_t trace = 0; trace < ids.size(); ++trace) {
    const Graph& graph = copies.graph(trace);
    const StateId* const targets = graph.targets_of(ids[trace]);
    const std::span<const std::uint32_t> offsets = graph.shape_of(ids[trace]).offsets(groups[trace]);
    join.items[trace].resize(offsets.size());
    std::transform(offsets.begin(), offsets.end(), join.items[trace].begin(),
                   [&](std::uint32_t o) { return targets[o]; });
  }
}

}  // namespace hypersafe::compose
