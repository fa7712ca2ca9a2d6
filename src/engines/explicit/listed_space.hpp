#pragma once

#include "engines/explicit/state_graph.hpp"

namespace hypersafe::engines {

/// The space of a CtlEvaluation, with a bit for each state of a graph.
class ListedSpace {
 public:
  using Set = boost::dynamic_bitset<>;
  using State = explore::StateId;

  class Walk {
   public:
    Walk(ListedSpace& space, Set starts) : space_(space), here_(std::move(starts)) {}

    /// Whether the walk can stand in the set. If so, it does.
    bool narrow(const Set& set);
    void go_to(const Set& through, const Set& target);
    void step_into(const Set& target);
    void loop_within(const Set& states);
    Witness finish();

   private:
    std::vector<State> ends() const;
    void add(State from, std::span<const search::Edge> edges);

    ListedSpace& space_;
    /// Until it has a start.
    Set here_;
    std::optional<State> start_;
    std::vector<search::Edge> edges_;
    std::optional<std::size_t> loop_;
  };

  ListedSpace(StateGraph& graph, bool stutters, Workspace& workspace);

  const Set& initial() const { return graph_.initial; }
  const Set& fair() const { return fair_; }
  static bool is_empty(const Set& set) { return set.none(); }
  State state_of(const Valuation& values) const;
  static bool contains(const Set& set, State state) { return state < set.size() && set[state]; }

  /// The condition cannot fault.
  Set where(ExprId condition) const;
  Set before(const Set& targets) const;
  Set until(const Set& through, Set targets) const;
  /// Where a fair path starts that never leaves the set.
  Set always(const Set& states);
  /// Nothing for infinity.
  std::optional<std::size_t> least_steps(const Set& from, const Set& to) const;
  /// The most states of `within` in a row, from one of `from` on.
  std::optional<std::size_t> most_steps(const Set& from, const Set& within) const;

 private:
  /// Hides all other states from the search for cycles.
  void restrict_to(const Set& states);
  void tick() const;

  StateGraph& graph_;
  Workspace& workspace_;
  Set fair_;
  mutable std::size_t ticks_ = 0;
};

}  // namespace hypersafe::engines
