#pragma once

#include <unordered_map>

#include "formats/verilog/graph/graph.hpp"
#include "formats/verilog/graph/views.hpp"
#include "formats/verilog/words.hpp"

namespace hypersafe::verilog {

class Nets;

/// What a driver does to one bit of a net.
struct Drive {
  ExprId floats = kFalse;
  /// It means nothing where the bit floats.
  ExprId level = kFalse;
};

/// The bit-blaster. It makes the gates of a bit when that bit is first asked for, so what nobody asks for costs
/// nothing, and a vector may feed its own other bits. All methods throw Error and Stopped.
class Gates {
 public:
  Gates(const Graph& graph, Exprs& exprs, Nets& nets) : graph_(graph), exprs_(exprs), words_(exprs), nets_(nets) {}

  ExprId bit(Node node, Width index, View view = kSettled);
  Word word(Node node, View view = kSettled);
  /// The one bit of a condition, if it needs no signal and no `x` that is not lowered yet. Otherwise it is kNoExpr.
  ExprId known_bit(Node condition);
  Drive drive(Node node, Width index, View view);

 private:
  std::vector<ExprId>& known(Node node, View view);
  ExprId compute(Node node, Width index, View view);
  ExprId bitwise(const Operation& operation, Width index, View view);
  Word whole_word(const Operation& operation, View view);
  Word pick(const Operation& operation, View view);
  ExprId is_selected(Node position, Width element, View view);

  const Graph& graph_;
  Exprs& exprs_;
  Words words_;
  Nets& nets_;
  /// By view and node, the bits that have been made, and kNoExpr for the others.
  std::deque<std::vector<std::vector<ExprId>>> known_;
  std::map<std::pair<View, Node>, std::unordered_map<Width, ExprId>> selections_;
  std::map<std::tuple<View, Node, Width>, Drive> drives_;
  /// `known_bit` has looked at these.
  std::unordered_set<Node> unknown_;
};

}  // namespace hypersafe::verilog
