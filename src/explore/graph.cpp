#include "explore/graph.hpp"

namespace hypersafe::explore {

std::span<const std::uint32_t> ShapeWriter::write(Status status, std::span<RawEdge> edges, std::vector<Word>& targets) {
  constexpr std::size_t kFewEdges = 24;
  std::sort(edges.begin(), edges.end(), [](const RawEdge& a, const RawEdge& b) {
    return a.label != b.label ? a.label < b.label : a.target < b.target;
  });
  edges = edges.first(static_cast<std::size_t>(std::unique(edges.begin(), edges.end()) - edges.begin()));

  code_.resize(std::max(code_.size(), Shape::label_position(edges.size()) + edges.size()));
  std::uint32_t* out = code_.data() + Shape::label_position(0);
  std::uint32_t groups = 0;
  for (std::uint32_t i = 0; i < edges.size(); ++i) {
    if (i + 1 != edges.size() && edges[i + 1].label == edges[i].label) continue;
    *out++ = static_cast<std::uint32_t>(edges[i].label);
    *out++ = i + 1;
    ++groups;
  }

  const std::size_t first = targets.size();
  const bool has_many = edges.size() > kFewEdges && groups > 1;
  if (has_many) many_targets_.clear();
  for (const RawEdge& edge : edges) {
    const std::size_t degree = targets.size() - first;
    std::size_t offset = degree;
    if (has_many) {
      offset = many_targets_.intern({&edge.target, 1});
    } else if (groups > 1) {
      for (std::size_t i = 0; i < degree; ++i) offset = targets[first + i] == edge.target ? i : offset;
    }
    if (offset == degree) targets.push_back(edge.target);
    *out++ = static_cast<std::uint32_t>(offset);
  }
  code_[0] = static_cast<std::uint32_t>(status);
  code_[1] = static_cast<std::uint32_t>(targets.size() - first);
  code_[2] = groups;
  return {code_.data(), out};
}

}  // namespace hypersafe::explore
