#include "formats/verilog/bits/gates.hpp"

#include <fmt/core.h>

#include "base/deep_stack.hpp"
#include "formats/verilog/bits/nets.hpp"
#include "source/limits.hpp"

namespace hypersafe::verilog {

std::vector<ExprId>& Gates::known(Node node, View view) {
  while (known_.size() <= view) known_.emplace_back();
  if (known_[view].empty()) known_[view].resize(graph_.size());
  std::vector<ExprId>& bits = known_[view][node];
  if (bits.empty() && graph_.width(node) > limits::kExpressionNodes)
    throw Error(fmt::format("a value in the design has more than the limit of {} bits", limits::kExpressionNodes));
  if (bits.empty()) bits.assign(graph_.width(node), kNoExpr);
  return bits;
}

ExprId Gates::bit(Node node, Width index, View view) {
  const Graph::Bit source = graph_.source_of({node, index});
  const Operation& own = graph_[source.node];
  const auto signal = static_cast<SignalId>(own.number);
  switch (own.op) {
    case WordOp::Constant: return (own.number >> source.index & 1) != 0 ? kTrue : kFalse;
    case WordOp::Unused: return kFalse;
    case WordOp::Unsupported: throw Error(graph_.origin(source.node).place.span(), graph_.origin(source.node).message);
    case WordOp::Read:
    case WordOp::Kept: return nets_.read(signal, source.index, view);
    case WordOp::Stored: return nets_.stored(signal, source.index, view);
    case WordOp::Undefined:
    case WordOp::Floating: view = kSettled; break;
    default: break;
  }
  std::vector<ExprId>& bits = known(source.node, view);
  if (bits[source.index] == kNoExpr)
    bits[source.index] = with_enough_stack([&] { return compute(source.node, source.index, view); });
  return bits[source.index];
}

Word Gates::word(Node node, View view) {
  if (graph_.width(node) > limits::kExpressionNodes) known(node, view);
  Word bits(graph_.width(node));
  for (Width index = 0; index < bits.size(); ++index) bits[index] = bit(node, index, view);
  return bits;
}

// A condition on the way to an assignment is made of the tests of the branches, which have been lowered if they matter.
ExprId Gates::known_bit(Node condition) {
  const auto [source, index] = graph_.source_of({condition, 0});
  const Operation& own = graph_[source];
  if (own.op == WordOp::Constant) return bit(condition, 0);
  if (own.op == WordOp::Read)
    return nets_.is_known(static_cast<SignalId>(own.number), index) ? bit(condition, 0) : kNoExpr;
  if (own.width != 1) return own.operands.empty() ? kNoExpr : known(source, kSettled)[index];
  if (const ExprId made = known(source, kSettled)[0]; made != kNoExpr) return made;
  if (own.op < WordOp::Invert || own.op > WordOp::Or || !unknown_.insert(source).second) return kNoExpr;
  for (const Node operand : own.operands) {
    if (with_enough_stack([&] { return known_bit(operand); }) == kNoExpr) return kNoExpr;
  }
  return bit(condition, 0);
}

ExprId Gates::compute(Node node, Width index, View view) {
  const Operation& own = graph_[node];
  const auto& operands = own.operands;
  switch (own.op) {
    case WordOp::Undefined:
    case WordOp::Floating: return nets_.variables().undefined(graph_.origin(node).place);
    case WordOp::Invert: return exprs_.negate(bit(operands[0], index, view));
    case WordOp::And:
    case WordOp::Or:
    case WordOp::Xor:
    case WordOp::Select: return bitwise(own, index, view);
    case WordOp::Spread: {
      const Width stride = graph_.width(operands[0]);
      const ExprId is_here = is_selected(operands[1], index / stride, view);
      return is_here == kFalse ? kFalse : exprs_.both(is_here, bit(operands[0], index % stride, view));
    }
    case WordOp::Floats: return drive(operands[0], index, view).floats;
    case WordOp::Tap:
      return nets_.tap(static_cast<SignalId>(own.number), own.offset + index, {operands[0], index}, view);
    case WordOp::InView: return bit(operands[0], index, own.number);
    case WordOp::ByWave: return bit(operands[std::min(waves_before(view), operands.size() - 1)], index);
    default: {
      const Word bits = whole_word(own, view);
      std::copy(bits.begin(), bits.end(), known(node, view).begin());
      return bits[index];
    }
  }
}

// An operand that cannot matter is not asked for, since it may be unsupported, a loop or a latch.
ExprId Gates::bitwise(const Operation& operation, Width index, View view) {
  const auto& operands = operation.operands;
  if (operation.op == WordOp::Select) {
    const ExprId condition = bit(operands[0], graph_.width(operands[0]) == 1 ? 0 : index, view);
    if (condition <= kTrue) return bit(operands[condition == kTrue ? 1 : 2], index, view);
    const ExprId then = bit(operands[1], index, view);
    return exprs_.ite(condition, then, bit(operands[2], index, view));
  }
  const bool is_second_known = graph_[graph_.source_of({operands[1], index}).node].op == WordOp::Constant;
  const ExprId a = bit(operands[is_second_known ? 1 : 0], index, view);
  if (operation.op != WordOp::Xor && a == (operation.op == WordOp::And ? kFalse : kTrue)) return a;
  const ExprId b = bit(operands[is_second_known ? 0 : 1], index, view);
  if (operation.op == WordOp::Xor) return words_.differ(a, b);
  return exprs_.make(operation.op == WordOp::And ? Op::And : Op::Or, std::min(a, b), std::max(a, b));
}

Word Gates::whole_word(const Operation& operation, View view) {
  if (operation.op == WordOp::Pick) return pick(operation, view);
  const Word a = word(operation.operands[0], view);
  const Word b = operation.operands.size() > 1 ? word(operation.operands[1], view) : Word();
  switch (operation.op) {
    case WordOp::Add: return words_.add(a, b);
    case WordOp::Subtract: return words_.subtract(a, b);
    case WordOp::Multiply: return words_.multiply(a, b);
    case WordOp::Divide: return words_.divide(a, b, operation.is_signed).first;
    case WordOp::Modulo: return words_.divide(a, b, operation.is_signed).second;
    case WordOp::Power: return words_.power(a, b);
    case WordOp::ShiftLeft: return words_.shift_left(a, b);
    case WordOp::ShiftRight: return words_.shift_right(a, b, operation.is_signed ? a.back() : kFalse);
    case WordOp::Equal: return {words_.equal(a, b)};
    case WordOp::Less: return {words_.less(a, b, operation.is_signed)};
    case WordOp::Any: return {words_.any(a)};
    default: return {words_.parity(a)};
  }
}

// Only the elements that the constant bits of the position allow are asked for.
Word Gates::pick(const Operation& operation, View view) {
  const Node array = operation.operands[0];
  const Word position = word(operation.operands[1], view);
  if (std::optional<Word> data = nets_.memories().read(operation, position)) return std::move(*data);
  const Width count = (graph_.width(array) - operation.width) / operation.number + 1;
  const std::function<Word(std::size_t, Width)> among = [&](std::size_t open_bits, Width first) {
    if (open_bits == 0) {
      Word element(operation.width);
      for (Width index = 0; index < element.size(); ++index)
        element[index] = bit(array, first * operation.number + index, view);
      return element;
    }
    const ExprId is_high = position[open_bits - 1];
    const Width middle = first + (Width{1} << (open_bits - 1));
    if (is_high <= kTrue || middle >= count)
      return among(open_bits - 1, is_high == kTrue && middle < count ? middle : first);
    Word low = among(open_bits - 1, first);
    return words_.select(is_high, among(open_bits - 1, middle), std::move(low));
  };
  return among(position.size(), 0);
}

ExprId Gates::is_selected(Node position, Width element, View view) {
  std::unordered_map<Width, ExprId>& known = selections_[{view, position}];
  if (const auto found = known.find(element); found != known.end()) return found->second;
  const Word bits = word(position, view);
  return known[element] = words_.equal(bits, word_for(element, bits.size()));
}

Drive Gates::drive(Node node, Width index, View view) {
  const auto [source, position] = graph_.source_of({node, index});
  const Operation& own = graph_[source];
  if (own.op == WordOp::Floating) return {kTrue, kFalse};
  if (own.op == WordOp::Read) return nets_.drive(static_cast<SignalId>(own.number), position, view);
  if (own.op != WordOp::Select) return {kFalse, bit(node, index, view)};
  const std::tuple key(view, source, position);
  if (const auto found = drives_.find(key); found != drives_.end()) return found->second;
  const ExprId condition = bit(own.operands[0], graph_.width(own.operands[0]) == 1 ? 0 : position, view);
  const auto arm = [&, at = position](std::size_t operand) {
    return with_enough_stack([&] { return drive(own.operands[operand], at, view); });
  };
  if (condition <= kTrue) return drives_[key] = arm(condition == kTrue ? 1 : 2);
  const Drive then = arm(1);
  const Drive otherwise = arm(2);
  const ExprId level = then.floats == kTrue        ? otherwise.level
                       : otherwise.floats == kTrue ? then.level
                                                   : exprs_.ite(condition, then.level, otherwise.level);
  return drives_[key] = {exprs_.ite(condition, then.floats, otherwise.floats), level};
}

}  // namespace hypersafe::verilog
