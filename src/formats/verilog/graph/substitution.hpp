#pragma once

#include <unordered_map>

#include "formats/verilog/graph/graph.hpp"

namespace hypersafe::verilog {

/// Rebuilds nodes with one node in place of another. It does not look into the signals that they read.
class Substitution {
 public:
  Substitution(Graph& graph, Node from, Node to) : graph_(graph), from_(from), rebuilt_{{from, to}} {}
  /// The substitution under which one bit, such as a reset, has a value.
  static Substitution assuming(Graph& graph, Node bit, bool value);

  Node operator()(Node node);

 private:
  Graph& graph_;
  Node from_;
  std::unordered_map<Node, Node> rebuilt_;
};

/// `node` is a value for the bits of `old` from `offset` on. Gives it with `replacement` wherever it merely keeps a bit
/// of `old` in its place, as the result of `if (enable) q = d` does.
Node with_kept_bits_from(Graph& graph, Node node, Width offset, Node old, Node replacement);

}  // namespace hypersafe::verilog
