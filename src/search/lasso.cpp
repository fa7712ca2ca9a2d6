#include "search/lasso.hpp"

#include "base/collections.hpp"

namespace hypersafe::search {

Acceptance::Acceptance(std::size_t conditions) : conditions_(conditions), words_(conditions / 64 + 1) {
  intern(blank());
}

void Acceptance::set(std::vector<Word>& marks, std::size_t condition, bool requested, bool missed) const {
  marks[condition / 64] |= Word{requested} << (condition % 64);
  marks[words_ + condition / 64] |= Word{missed} << (condition % 64);
}

/// A breadth-first or depth-first traversal that can be run in instalments.
class LassoSearch::Walk {
 public:
  Walk(LassoSearch& search, std::span<const NodeId> roots, bool depth_first, std::size_t levels = SIZE_MAX)
      : search_(search),
        depth_first_(depth_first),
        pending_(to_vector(roots)),
        level_end_(roots.size()),
        levels_left_(levels) {
    for (const NodeId root : roots) {
      if (!has(root, kQueued)) progress_[root] = kQueued;
    }
    if (depth_first) std::reverse(pending_.begin(), pending_.end());
  }

  bool is_exhausted() const { return head_ == pending_.size(); }
  bool is_finished() const { return is_exhausted() || levels_left_ == 0; }
  const std::vector<NodeId>& queued() const { return pending_; }

  void run(std::size_t edges) {
    for (std::size_t spent = 0; spent < edges && !is_finished();) {
      const NodeId node = depth_first_ ? pending_.back() : pending_[head_++];
      if (depth_first_) pending_.pop_back();
      if (has(node, kWalked) || search_.graph_.nodes[node].is_hopeless) continue;
      progress_[node] = kWalked;
      const std::span<const Edge> out = search_.expand(node);
      spent += out.size() + 1;
      for (std::size_t i = 0; i < out.size(); ++i) {
        const NodeId target = out[depth_first_ ? out.size() - 1 - i : i].target;
        if (has(target, depth_first_ ? kWalked : kQueued)) continue;
        progress_[target] = kQueued;
        pending_.push_back(target);
      }
      if (head_ >= level_end_) {
        level_end_ = pending_.size();
        --levels_left_;
      }
    }
  }

 private:
  static constexpr std::uint8_t kQueued = 1;
  static constexpr std::uint8_t kWalked = 2;

  bool has(NodeId node, std::uint8_t stage) {
    if (node >= progress_.size()) progress_.resize(search_.graph_.nodes.size());
    return progress_[node] >= stage;
  }

  LassoSearch& search_;
  bool depth_first_;
  std::vector<NodeId> pending_;
  std::size_t head_ = 0;
  std::size_t level_end_;
  std::size_t levels_left_;
  std::vector<std::uint8_t> progress_;
};

LassoSearch::LassoSearch(Expand expand, const Acceptance& acceptance, const Budget& budget, GoesOn goes_on)
    : expand_(std::move(expand)), acceptance_(acceptance), budget_(budget), goes_on_(std::move(goes_on)) {}

std::span<const Edge> LassoSearch::expand(NodeId node) {
  if (graph_.nodes[node].is_expanded) return graph_.edges_of(node);
  budget_.check();
  scratch_.clear();
  expand_(node, scratch_);
  sort_unique(scratch_);
  if (!scratch_.empty()) graph_.nodes.grow_to(std::size_t{scratch_.back().target} + 1, {});
  graph_.nodes[node] = {graph_.edges.size(), static_cast<std::uint32_t>(scratch_.size()), true, false};
  graph_.edges.append(scratch_);
  return graph_.edges_of(node);
}

std::optional<Lasso> LassoSearch::find(std::span<const NodeId> roots, std::optional<std::size_t> depth) {
  constexpr std::size_t kFirstRound = 64;
  constexpr std::size_t kShortLasso = 8;
  was_stopped_ = false;
  for (const NodeId root : roots) graph_.nodes.grow_to(std::size_t{root} + 1, {});
  if (std::all_of(roots.begin(), roots.end(), [&](NodeId root) { return graph_.nodes[root].is_hopeless; })) return {};
  Walk wide(*this, roots, false, depth.value_or(SIZE_MAX));
  Walk deep(*this, roots, true);
  for (std::size_t round = kFirstRound; !wide.is_finished(); round *= 2) {
    wide.run(round);
    if (!wide.is_finished() && !depth) deep.run(round);
    if (std::optional<Lasso> lasso = accepted_lasso(graph_, acceptance_, roots, budget_)) {
      if (lasso->edges.size() <= kShortLasso || wide.is_finished()) return lasso;
      // A lasso that the deep walk closed often has a shortcut just beyond the wide one.
      wide.run(round);
      std::optional<Lasso> other = accepted_lasso(graph_, acceptance_, roots, budget_);
      return other->edges.size() < lasso->edges.size() ? other : lasso;
    }
    was_stopped_ = goes_on_ && !goes_on_(*this);
    if (was_stopped_) return {};
  }
  for (const NodeId node : wide.queued()) graph_.nodes[node].is_hopeless = wide.is_exhausted();
  return {};
}

}  // namespace hypersafe::search
