#pragma once

#include <boost/pending/disjoint_sets.hpp>
#include <deque>

#include "base/budget.hpp"
#include "explore/graph.hpp"

namespace hypersafe::compose {

/// Puts the states of one complete graph into classes, so that the states of any tuple of a product share a class.
///
/// There is a layer of classes for each state of the monitor. The classes are closed if, for each class and each move
/// that is allowed from its layer, all successors along the move's labels share a class too. They are made so by
/// merging, as in Hopcroft and Karp's test of equivalence. A class needs only a few members that between them have all
/// its kinds of successor, so most states are looked at once.
class StateClasses {
 public:
  using Layer = std::uint32_t;
  struct Class {
    Layer layer;
    std::uint32_t end;
  };
  struct Listing {
    /// Class after class.
    std::vector<explore::StateId> members;
    std::vector<Class> classes;
  };

  explicit StateClasses(const explore::Graph& graph) : graph_(graph) {}

  /// States that differ in one of these columns make no tuple in it. The first layer gets the initial states.
  Layer add_layer(std::vector<unsigned> equal_columns);
  /// False if the classes keep to that move already.
  bool allow(Layer from, std::span<const explore::LabelId> labels, Layer to);
  /// False if that takes many passes over the graph.
  bool close(const Budget& budget);
  Listing list();

 private:
  /// A state in a layer, counted from 1.
  using Element = std::uint32_t;
  static constexpr Element kNone = 0;

  /// The moves between two layers. Labels that meet in a move are of one kind.
  struct Arrow {
    Layer to;
    boost::disjoint_sets_with_storage<> kinds;
    std::vector<bool> is_used;
    /// By label, its place in `firsts_`, or 0 if no move has it.
    std::vector<std::uint32_t> places;
  };
  /// All zero until its element is reached.
  struct Entry {
    Element parent;
    /// In the ring of its class's members that are still to be looked at, or stand for the others.
    Element next;
    /// Of a root: some member of that ring.
    Element ring;
    std::uint32_t is_waiting : 1;
    /// Of a root, while the classes are listed.
    std::uint32_t place : 31;
  };

  Element element_of(Layer layer, explore::StateId state) const {
    return static_cast<Element>(layer * graph_.size() + state + 1);
  }
  Layer layer_of(Element element) const { return static_cast<Layer>((element - 1) / graph_.size()); }
  Element root_of(Element element);
  void wake(Element root);
  void join_ring(Element root, Element ring);
  /// Merges a successor with the first of its kind. True if it is the first.
  bool place(std::uint32_t kind, Layer layer, explore::StateId state);
  Element& first_of(std::uint32_t kind, Layer layer, explore::StateId state);
  bool step(Layer layer, explore::StateId state);
  void look_at(Element root);
  void number_kinds();

  const explore::Graph& graph_;
  std::vector<std::vector<unsigned>> equal_columns_;
  std::vector<std::deque<Arrow>> arrows_;
  PageVector<Entry> entries_{1};
  std::vector<Element> reached_;
  std::deque<Element> waiting_;
  bool has_new_moves_ = false;
  std::size_t edges_seen_ = 0;

  // For the class at hand, the first successor of each kind, or of each kind and values.
  std::vector<Element> firsts_{kNone};
  std::vector<std::uint32_t> kinds_met_;
  Interner<Value> valued_kinds_;
  std::vector<Element> valued_firsts_;
  std::vector<Value> key_;
  std::vector<Element> members_;
};

}  // namespace hypersafe::compose
