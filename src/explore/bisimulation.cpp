#include "explore/bisimulation.hpp"

#include <numeric>

#include "base/collections.hpp"

namespace hypersafe::explore {
namespace {

/// Signature refinement. A state is looked at again only when a successor has moved to a new block, and the largest
/// part of a split block never moves, so a state moves at most log n times.
class Refinement {
 public:
  Refinement(const Graph& graph, const Budget& budget)
      : graph_(graph), budget_(budget), block_of_(graph.size()), members_(graph.size()), is_dirty_(graph.size(), true) {
    std::iota(members_.begin(), members_.end(), 0);
    position_of_ = dirty_ = members_;
    blocks_.push_back({0, static_cast<std::uint32_t>(graph.size())});
    index_predecessors();
  }

  std::vector<StateId> run() {
    split_by([&](StateId id) {
      signature_.assign(graph_.values_of_state(id), graph_.values_of_state(id) + graph_.state_columns);
      signature_.push_back(static_cast<Word>(graph_.shape_of(id).status()));
    });
    dirty_ = members_;
    while (!dirty_.empty() && blocks_.size() < graph_.size()) {
      split_by([&](StateId id) {
        signature_.clear();
        graph_.for_each_edge(
            id, [&](LabelId label, StateId target) { signature_.push_back(Word{label} << 32 | block_of_[target]); });
        sort_unique(signature_);
      });
    }
    return std::move(block_of_);
  }

 private:
  struct Block {
    std::uint32_t begin;
    std::uint32_t end;
    std::uint32_t size() const { return end - begin; }
  };

  void index_predecessors() {
    const auto for_each_arc = [&](auto visit) {
      for (StateId id = 0; id < graph_.size(); ++id) {
        for (const StateId target : std::span(graph_.targets_of(id), graph_.shape_of(id).degree())) visit(id, target);
      }
    };
    first_predecessor_.assign(graph_.size() + 1, 0);
    for_each_arc([&](StateId /*source*/, StateId target) { ++first_predecessor_[target]; });
    std::partial_sum(first_predecessor_.begin(), first_predecessor_.end(), first_predecessor_.begin());
    predecessors_.resize(first_predecessor_.back());
    for_each_arc([&](StateId source, StateId target) { predecessors_[--first_predecessor_[target]] = source; });
  }

  // A dirty state has a successor in a block that is newer than any that a clean state reaches, so the two differ.
  template <class Sign>
  void split_by(Sign sign) {
    signatures_.clear();
    std::vector<std::pair<Word, StateId>> parts;
    parts.reserve(dirty_.size());
    for (const StateId id : dirty_) {
      if (parts.size() % 1024 == 0) budget_.check();
      is_dirty_[id] = false;
      if (blocks_[block_of_[id]].size() == 1) continue;
      sign(id);
      parts.emplace_back(Word{block_of_[id]} << 32 | signatures_.intern(signature_), id);
    }
    dirty_.clear();
    std::sort(parts.begin(), parts.end());
    std::vector<Block> pieces;
    for (std::size_t i = 0; i < parts.size();) {
      const auto block = static_cast<std::uint32_t>(parts[i].first >> 32);
      std::uint32_t boundary = blocks_[block].end;
      pieces.clear();
      for (; i < parts.size() && parts[i].first >> 32 == block; ++i) {
        if (pieces.empty() || parts[i].first != parts[i - 1].first) pieces.push_back({boundary, boundary});
        place(parts[i].second, pieces.back().begin = --boundary);
      }
      if (boundary != blocks_[block].begin) pieces.push_back({blocks_[block].begin, boundary});
      const auto largest =
          std::max_element(pieces.begin(), pieces.end(), [](Block a, Block b) { return a.size() < b.size(); });
      blocks_[block] = *largest;
      pieces.erase(largest);
      for (const Block piece : pieces) add_block(piece);
    }
  }

  void place(StateId id, std::uint32_t position) {
    const StateId other = members_[position];
    std::swap(members_[position], members_[position_of_[id]]);
    std::swap(position_of_[id], position_of_[other]);
  }

  void add_block(Block block) {
    for (const StateId id : std::span(members_).subspan(block.begin, block.size())) {
      block_of_[id] = static_cast<StateId>(blocks_.size());
      for (std::size_t i = first_predecessor_[id]; i < first_predecessor_[id + 1]; ++i) {
        if (!is_dirty_[predecessors_[i]]) dirty_.push_back(predecessors_[i]);
        is_dirty_[predecessors_[i]] = true;
      }
    }
    blocks_.push_back(block);
  }

  const Graph& graph_;
  const Budget& budget_;
  std::vector<StateId> block_of_;
  std::vector<StateId> members_;
  std::vector<std::uint32_t> position_of_;
  std::vector<Block> blocks_;
  std::vector<std::uint32_t> first_predecessor_;
  std::vector<StateId> predecessors_;
  std::vector<StateId> dirty_;
  std::vector<bool> is_dirty_;
  std::vector<Word> signature_;
  Interner<Word> signatures_;
};

}  // namespace

Partition bisimilar_states(const Graph& graph, const Budget& budget) {
  Partition partition{Refinement(graph, budget).run(), 0};
  std::vector<StateId> number_of(graph.size(), UINT32_MAX);
  for (StateId& block : partition.class_of) {
    if (number_of[block] == UINT32_MAX) number_of[block] = static_cast<StateId>(partition.classes++);
    block = number_of[block];
  }
  return partition;
}

Graph quotient_of(const Graph& graph, const Partition& partition) {
  Graph quotient;
  quotient.state_columns = graph.state_columns;
  quotient.label_columns = graph.label_columns;
  quotient.label_values.append(graph.label_values.view(0, graph.label_values.size()));
  for (const StateId id : graph.initial) quotient.initial.push_back(partition.class_of[id]);
  sort_unique(quotient.initial);
  ShapeWriter writer;
  std::vector<RawEdge> edges;
  std::vector<Word> targets;
  for (StateId id = 0; id < graph.size(); ++id) {
    if (partition.class_of[id] != quotient.size()) continue;
    edges.clear();
    targets.clear();
    graph.for_each_edge(id, [&](LabelId label, StateId target) {
      edges.push_back({label, partition.class_of[target]});
    });
    const ShapeId shape = quotient.shapes.intern(writer.write(graph.shape_of(id).status(), edges, targets));
    quotient.nodes.push_back({static_cast<std::uint32_t>(quotient.targets.size()), shape});
    for (const Word target : targets) quotient.targets.push_back(static_cast<StateId>(target));
    quotient.state_values.append({graph.values_of_state(id), graph.state_columns});
  }
  return quotient;
}

}  // namespace hypersafe::explore
