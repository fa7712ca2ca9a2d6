#include "formats/verilog/blocks/clocked_block.hpp"

#include "base/collections.hpp"
#include "formats/verilog/graph/substitution.hpp"

namespace hypersafe::verilog {
namespace {

bool is_fixed(const Graph& graph, Node node) {
  const Operation& own = graph[node];
  if (own.op <= WordOp::Floating) return true;
  return own.op >= WordOp::Slice && own.op <= WordOp::SignExtend &&
         std::all_of(own.operands.begin(), own.operands.end(), [&](Node part) { return is_fixed(graph, part); });
}

class ClockedBlock {
 public:
  ClockedBlock(Netlist& netlist, Interpreter& interpreter)
      : netlist_(netlist), graph_(netlist.graph), interpreter_(interpreter) {
    for (const auto& [id, written] : interpreter.written()) {
      for (const auto& [offset, value] : interpreter.state().assigned(interpreter.final_cell(id)))
        updates_.emplace_back(id, Update{{offset, graph_.width(value)}, value});
    }
  }

  void sort_edges(const Edges& edges, const Place& place) {
    std::vector<Node> results = interpreter_.tests;
    for (const auto& [id, update] : updates_) results.push_back(update.data);
    for (const Check& check : interpreter_.checks) append(results, check.nodes());
    for (const Node edge : edges) {
      if (edges.size() > 1 && edge != kGlobalClock && !contains(edges, graph_.invert(edge))) {
        Reset reset{edge, Substitution::assuming(graph_, edge, true), Substitution::assuming(graph_, edge, false)};
        if (std::any_of(results.begin(), results.end(),
                        [&](Node own) { return reset.active(own) != reset.idle(own); })) {
          resets_.push_back(std::move(reset));
          continue;
        }
      }
      clocks_.push_back(edge);
    }
    if (clocks_.empty())
      throw Refusal{{place, "this block tests each of its edges, so it is not clear which is the clock"}};
    if (clocks_.size() == 1 && clocks_[0] != kGlobalClock)
      after_edge_.emplace(Substitution::assuming(graph_, clocks_[0], true));
  }

  void hand_over(std::size_t block, const Place& place) {
    for (auto& [id, update] : updates_) {
      for (std::size_t reset = 0; reset < resets_.size(); ++reset) add_control(id, update, reset);
      update.data = at_edge(update.data);
      update.edges = clocks_;
      update.place = place;
      netlist_.signals[id].updates.push_back(std::move(update));
    }
    for (const auto& [id, written] : interpreter_.written()) {
      for (const std::vector<WordWrite>* writes : {&written.words_at_once, &written.words_at_end}) {
        for (const WordWrite& own : *writes)
          netlist_.signals[id].writes.push_back(
              {at_edge(own.position), at_edge(own.mask), at_edge(own.data), clocks_, block, own.place});
      }
    }
    const auto is_reset = [&](Node edge) {
      return std::any_of(resets_.begin(), resets_.end(), [&](const Reset& own) { return own.edge == edge; });
    };
    for (auto& [id, update] : interpreter_.pasts) std::erase_if(update.edges, is_reset);
    for (Check& check : interpreter_.checks) {
      if (!check.edges.empty()) continue;
      for (Node* const node : check.sampled()) *node = at_edge(*node);
      check.edges = clocks_;
    }
    interpreter_.hand_over_checks();
  }

 private:
  struct Reset {
    Node edge;
    Substitution active;
    Substitution idle;
  };

  /// Code that reads its own clock sees the level after the edge.
  Node at_edge(Node value) { return after_edge_ ? (*after_edge_)(value) : value; }

  void add_control(SignalId id, Update& update, std::size_t index) {
    Reset& reset = resets_[index];
    Node alone = update.data;
    for (Reset& other : resets_) alone = &other != &reset ? other.idle(alone) : alone;
    if (reset.active(alone) == netlist_.part(netlist_.read(id), update.bits)) return;
    if (reset.active(alone) == reset.idle(alone) && !is_fixed(graph_, reset.active(alone)))
      return update.reset_edges.push_back(reset.edge);
    const Node value = Substitution(graph_, netlist_.read(id), netlist_.stored(id))(reset.active(update.data));
    update.controls.push_back({reset.edge, value});
  }

  Netlist& netlist_;
  Graph& graph_;
  Interpreter& interpreter_;
  std::vector<std::pair<SignalId, Update>> updates_;
  Edges clocks_;
  std::vector<Reset> resets_;
  std::optional<Substitution> after_edge_;
};

}  // namespace

void add_updates(Netlist& netlist, Interpreter& interpreter, const Edges& edges, std::size_t block,
                 const Place& place) {
  ClockedBlock own(netlist, interpreter);
  own.sort_edges(edges, place);
  own.hand_over(block, place);
}

}  // namespace hypersafe::verilog
