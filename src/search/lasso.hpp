#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "base/budget.hpp"
#include "base/interner.hpp"
#include "base/layout.hpp"

namespace hypersafe::search {

using NodeId = std::uint32_t;

struct Edge {
  NodeId target;
  std::uint32_t marks;  ///< a set of bits, interned in the Acceptance
  auto operator<=>(const Edge&) const = default;
};

/// A cycle is accepted if, for each condition that one of its edges requests, one of its edges does not miss it.
class Acceptance {
 public:
  explicit Acceptance(std::size_t conditions);

  static constexpr std::uint32_t kAsksNothing = 0;

  std::size_t conditions() const { return conditions_; }
  /// Marks are built in a buffer that starts out asking nothing.
  std::vector<Word> blank() const { return std::vector<Word>(2 * words_); }
  void set(std::vector<Word>& marks, std::size_t condition, bool requested, bool missed) const;
  std::uint32_t intern(std::span<const Word> marks) { return sets_.intern(marks); }

  std::size_t words() const { return words_; }
  std::span<const Word> requested(std::uint32_t marks) const { return sets_[marks].first(words_); }
  std::span<const Word> missed(std::uint32_t marks) const { return sets_[marks].last(words_); }

 private:
  std::size_t conditions_;
  std::size_t words_;
  Interner<Word> sets_;
};

/// The part of a graph that has been expanded so far.
struct ExpandedGraph {
  struct Node {
    std::uint64_t first_edge = 0;
    std::uint32_t degree = 0;
    bool is_expanded = false;
    bool is_hopeless = false;  ///< it is known to reach no accepted cycle
  };

  PageVector<Node> nodes;
  PageVector<Edge> edges;

  std::span<const Edge> edges_of(NodeId node) const { return edges.view(nodes[node].first_edge, nodes[node].degree); }
};

struct Lasso {
  NodeId start = 0;
  std::vector<Edge> edges;
  std::size_t loop = 0;  ///< the last edge leads back to the source of this one
};

/// A short accepted lasso from one of the roots, within the expanded part.
std::optional<Lasso> accepted_lasso(const ExpandedGraph& graph, const Acceptance& acceptance,
                                    std::span<const NodeId> roots, const Budget& budget);

std::vector<NodeId> nodes_on_accepted_cycles(const ExpandedGraph& graph, const Acceptance& acceptance,
                                             std::span<const NodeId> roots, const Budget& budget);

/// Looks for an accepted lasso in a graph that is built on the fly. It grows the graph breadth-first, which finds
/// shallow lassos, and depth-first, which closes deep ones early, and looks for cycles whenever the graph has doubled.
class LassoSearch {
 public:
  /// Appends a node's edges. Nodes are numbered densely.
  using Expand = std::function<void(NodeId, std::vector<Edge>&)>;
  /// Asked between rounds. If it says no, `find` gives nothing, and that means nothing.
  using GoesOn = std::function<bool(const LassoSearch&)>;

  LassoSearch(Expand expand, const Acceptance& acceptance, const Budget& budget, GoesOn goes_on = {});

  /// Nothing means that there is none. Later calls do not search the same nodes again.
  /// With `depth`, only that many levels are expanded.
  std::optional<Lasso> find(std::span<const NodeId> roots, std::optional<std::size_t> depth = {});
  /// `goes_on` has ended the last call.
  bool was_stopped() const { return was_stopped_; }

  std::size_t nodes() const { return graph_.nodes.size(); }
  std::size_t edges() const { return graph_.edges.size(); }

 private:
  class Walk;

  std::span<const Edge> expand(NodeId node);

  Expand expand_;
  const Acceptance& acceptance_;
  const Budget& budget_;
  GoesOn goes_on_;
  ExpandedGraph graph_;
  std::vector<Edge> scratch_;
  bool was_stopped_ = false;
};

}  // namespace hypersafe::search
