#pragma once

#include "base/interner.hpp"
#include "explore/generator.hpp"

namespace hypersafe::explore {

using StateId = std::uint32_t;
using LabelId = std::uint32_t;
using ShapeId = std::uint32_t;

/// How a state's edges are grouped by label. The targets are given as offsets into the state's list of distinct
/// targets, so most states share one shape, and whatever is worked out for a shape serves them all.
class Shape {
 public:
  /// status, degree, groups, then (label, end of its offsets) per group, then the offsets.
  explicit Shape(std::span<const std::uint32_t> code) : code_(code) {}

  Status status() const { return static_cast<Status>(code_[0]); }
  std::uint32_t degree() const { return code_[1]; }
  std::uint32_t groups() const { return code_[2]; }
  LabelId label(std::size_t group) const { return code_[label_position(group)]; }
  std::span<const std::uint32_t> offsets(std::size_t group) const {
    const std::size_t begin = group == 0 ? 0 : code_[label_position(group) - 1];
    return code_.subspan(label_position(groups()) + begin, code_[label_position(group) + 1] - begin);
  }

  static constexpr std::size_t label_position(std::size_t group) { return 3 + 2 * group; }

 private:
  std::span<const std::uint32_t> code_;
};

/// A step of one state, before its label and target have their final numbers.
struct RawEdge {
  Word label;
  Word target;
  auto operator<=>(const RawEdge&) const = default;
};

/// Encodes the edges of one state after another.
class ShapeWriter {
 public:
  /// Sorts `edges`, appends their distinct targets, and returns the code of the shape. Labels must fit in 32 bits.
  std::span<const std::uint32_t> write(Status status, std::span<RawEdge> edges, std::vector<Word>& targets);

 private:
  std::vector<std::uint32_t> code_;
  Interner<Word> many_targets_;
};

/// One copy of a model as a spec sees it: states with observed values, and edges with labels.
struct Graph {
  static constexpr ShapeId kUnexpanded = UINT32_MAX;

  struct Node {
    std::uint32_t first_target = 0;
    ShapeId shape = kUnexpanded;
  };

  std::vector<StateId> initial;
  PageVector<Node> nodes;
  PageVector<StateId> targets;
  Interner<std::uint32_t> shapes;
  std::size_t state_columns = 0;
  PageVector<Value> state_values;
  std::size_t label_columns = 0;
  PageVector<Value> label_values;

  std::size_t size() const { return nodes.size(); }
  /// The view dies when the graph grows.
  Shape shape_of(StateId id) const { return Shape(shapes[nodes[id].shape]); }
  const StateId* targets_of(StateId id) const { return targets.data() + nodes[id].first_target; }
  const Value* values_of_state(StateId id) const { return state_values.data() + id * state_columns; }
  const Value* values_of_label(LabelId id) const { return label_values.data() + id * label_columns; }

  template <class Visit>
  void for_each_edge(StateId id, Visit visit) const {
    const Shape shape = shape_of(id);
    for (std::size_t group = 0; group < shape.groups(); ++group) {
      for (const std::uint32_t offset : shape.offsets(group)) visit(shape.label(group), targets_of(id)[offset]);
    }
  }
};

}  // namespace hypersafe::explore
