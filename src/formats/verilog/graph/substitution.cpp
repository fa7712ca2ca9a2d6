#include "formats/verilog/graph/substitution.hpp"

#include "base/deep_stack.hpp"

namespace hypersafe::verilog {
namespace {

class KeptBits {
 public:
  KeptBits(Graph& graph, Node old, Node replacement) : graph_(graph), old_(old), replacement_(replacement) {}

  /// Bit 0 of the node goes to `position`, which wraps round if that is below the signal.
  Node replace(Node node, Width position) {
    if (node == old_) return position == 0 ? replacement_ : node;
    const WordOp op = graph_[node].op;
    if (node < old_ || (op != WordOp::Slice && op != WordOp::Concatenate && op != WordOp::Select)) return node;
    if (const auto known = rebuilt_.find({node, position}); known != rebuilt_.end()) return known->second;
    Operation own = graph_[node];
    Width at = position - own.offset;
    for (std::size_t index = op == WordOp::Select ? 1 : 0; index < own.operands.size(); ++index) {
      own.operands[index] = with_enough_stack([&] { return replace(own.operands[index], at); });
      if (op == WordOp::Concatenate) at += graph_.width(own.operands[index]);
    }
    return rebuilt_[{node, position}] = own.operands == graph_[node].operands ? node : graph_.make(own);
  }

 private:
  Graph& graph_;
  Node old_;
  Node replacement_;
  std::map<std::pair<Node, Width>, Node> rebuilt_;
};

}  // namespace

Substitution Substitution::assuming(Graph& graph, Node bit, bool value) {
  if (graph[bit].op == WordOp::Invert) return assuming(graph, graph[bit].operands[0], !value);
  const auto [whole, index] = graph.source_of({bit, 0});
  if (graph[whole].op == WordOp::Constant) return {graph, whole, whole};
  return {graph, whole, graph.splice(whole, index, graph.truth(value))};
}

// An operand is older than its user, so a node that is older than `from_` cannot hold it.
Node Substitution::operator()(Node node) {
  if (node < from_) return node;
  if (const auto known = rebuilt_.find(node); known != rebuilt_.end()) return known->second;
  if (graph_[node].operands.empty()) return node;
  Operation own = graph_[node];
  for (Node& operand : own.operands) operand = with_enough_stack([&] { return (*this)(operand); });
  return rebuilt_[node] = own.operands == graph_[node].operands ? node : graph_.make(own);
}

Node with_kept_bits_from(Graph& graph, Node node, Width offset, Node old, Node replacement) {
  return KeptBits(graph, old, replacement).replace(node, offset);
}

}  // namespace hypersafe::verilog
