// The part of Graph that computes: each operator's simplifications, and the bounds on its values.
#include "base/deep_stack.hpp"
#include "formats/verilog/graph/graph.hpp"

namespace hypersafe::verilog {
namespace {

/// From this many words on, a read of an array that the block has written looks past each write.
constexpr Width kFewestWordsToReadPast = 64;

std::uint64_t power_of(std::uint64_t base, std::uint64_t exponent) {
  std::uint64_t result = 1;
  for (; exponent != 0; exponent >>= 1, base *= base) result *= (exponent & 1) != 0 ? base : 1;
  return result;
}

/// Only for the operators whose constants the arcs do not work out by themselves.
std::optional<std::uint64_t> value_of_constants(const Operation& operation, const Arc& a, const Arc& b) {
  const auto integer = [&](const Arc& own) { return static_cast<Value>(own.resized(64, operation.is_signed).low); };
  const auto by = [&](Op op) { return static_cast<std::uint64_t>(apply(op, integer(a), integer(b))); };
  switch (operation.op) {
    case WordOp::And: return a.low & b.low;
    case WordOp::Or: return a.low | b.low;
    case WordOp::Xor: return a.low ^ b.low;
    case WordOp::Divide: return by(operation.is_signed ? Op::Divide : Op::DivideUnsigned);
    case WordOp::Modulo: return by(operation.is_signed ? Op::Modulo : Op::ModuloUnsigned);
    case WordOp::Power: return power_of(a.low, b.low);
    default: return {};
  }
}

}  // namespace

Arc Graph::values_of(const Operation& operation) const {
  const auto width = static_cast<unsigned>(operation.width);
  const auto& operands = operation.operands;
  if (operation.op == WordOp::Constant) return {width, operation.number, 0};
  if (operands.empty() ||
      std::any_of(operands.begin(), operands.end(), [&](Node own) { return this->width(own) > 64; }))
    return Arc::all(width);
  const Arc& a = values(operands[0]);
  const Arc& b = values(operands.back());
  if (const std::optional<std::uint64_t> value =
          a.is_point() && b.is_point() ? value_of_constants(operation, a, b) : std::nullopt)
    return {width, *value & low_mask(width), 0};
  const Arc::Bounds first = a.bounds(false);
  const Arc::Bounds second = b.bounds(false);
  const bool is_natural = !operation.is_signed || (first.greatest | second.greatest) <= low_mask(width) / 2;
  switch (operation.op) {
    case WordOp::Slice:
      if (operation.offset == 0) return a.resized(width, false);
      return Arc::of(width, first.least >> operation.offset,
                     (first.greatest >> operation.offset) - (first.least >> operation.offset));
    case WordOp::Concatenate: {
      Arc sum{width, 0, 0};
      Width position = 0;
      for (const Node part : operands) {
        sum = sum.plus(values(part).resized(width, false).times({width, std::uint64_t{1} << position, 0}));
        position += this->width(part);
      }
      return sum;
    }
    case WordOp::SignExtend: return a.resized(width, true);
    case WordOp::Invert: return a.inverted();
    case WordOp::And: return Arc::of(width, 0, std::min(first.greatest, second.greatest));
    case WordOp::Or:
    case WordOp::Xor: return Arc::of(width, 0, low_mask(std::bit_width(first.greatest | second.greatest)));
    case WordOp::Select: return this->width(operands[0]) == 1 ? values(operands[1]).hull(b) : Arc::all(width);
    case WordOp::Add: return a.plus(b);
    case WordOp::Subtract: return a.minus(b);
    case WordOp::Multiply: return a.times(b);
    case WordOp::Divide:
      return is_natural && second.least != 0 ? Arc::of(width, 0, first.greatest / second.least) : Arc::all(width);
    case WordOp::Modulo:
      return is_natural && second.least != 0 ? Arc::of(width, 0, second.greatest - 1) : Arc::all(width);
    case WordOp::ShiftRight: return operation.is_signed ? Arc::all(width) : Arc::of(width, 0, first.greatest);
    case WordOp::Parity: return a.is_point() ? Arc{1, std::popcount(a.low) % 2U, 0} : Arc::all(1);
    default: return Arc::all(width);
  }
}

Node Graph::invert(Node node) {
  const Operation& own = (*this)[node];
  if (own.op == WordOp::Invert) return own.operands[0];
  if (own.width > 64 && (is_all(node, false) || is_all(node, true)))
    return repeat(truth(is_all(node, false)), own.width);
  return intern({WordOp::Invert, false, own.width, 0, 0, {node}});
}

Node Graph::bitwise(WordOp op, Node a, Node b) {
  require(width(a) == width(b));
  if (a > b) std::swap(a, b);
  for (const auto& [one, other] : {std::pair(a, b), std::pair(b, a)}) {
    if (is_all(one, false)) return op == WordOp::And ? one : other;
    if (is_all(one, true)) return op == WordOp::And ? other : op == WordOp::Or ? one : invert(other);
  }
  if (a == b) return op == WordOp::Xor ? zeros(width(a)) : a;
  if ((*this)[b].op == WordOp::Invert && (*this)[b].operands[0] == a) return repeat(truth(op != WordOp::And), width(a));
  return intern({op, false, width(a), 0, 0, {a, b}});
}

// One bit that is chosen stays a Select, and does not become And or Or, since that is how a latch is found.
Node Graph::select(Node condition, Node then, Node otherwise) {
  require(width(then) == width(otherwise) && (width(condition) == 1 || width(condition) == width(then)));
  if (is_all(condition, true) || (*this)[otherwise].op == WordOp::Unused) return then;
  if (is_all(condition, false) || (*this)[then].op == WordOp::Unused) return otherwise;
  const Operation& test = (*this)[condition];
  if (test.op == WordOp::Invert) return select(test.operands[0], otherwise, then);
  if (test.op == WordOp::Repeat && width(test.operands[0]) == 1) return select(test.operands[0], then, otherwise);
  const auto where = [&](Node node, bool holds) {
    const Operation& own = (*this)[node];
    return own.op == WordOp::Select && own.operands[0] == condition ? own.operands[holds ? 1 : 2] : node;
  };
  then = where(then, true);
  otherwise = where(otherwise, false);
  if (then == otherwise) return then;
  const auto digit_where = [&](Node node, bool holds) {
    const bool is_inverse = (*this)[node].op == WordOp::Invert && (*this)[node].operands[0] == condition;
    return node == condition || is_inverse ? std::optional<std::uint64_t>(holds != is_inverse) : constant_value(node);
  };
  if (const auto high = digit_where(then, true), low = digit_where(otherwise, false); width(then) == 1 && high && low)
    return high == low ? truth(*high != 0) : *high != 0 ? condition : invert(condition);
  return intern({WordOp::Select, false, width(then), 0, 0, {condition, then, otherwise}});
}

Node Graph::shift_by_constant(WordOp op, Node node, std::uint64_t amount, bool is_signed) {
  const Width whole = width(node);
  amount = std::min(amount, op == WordOp::ShiftRight && is_signed && whole != 0 ? whole - 1 : whole);
  if (op == WordOp::ShiftRight) return resize(slice(node, amount, whole - amount), whole, is_signed);
  const Node low = zeros(amount);
  return concatenate({low, slice(node, 0, whole - amount)});
}

Node Graph::arithmetic(WordOp op, Node a, Node b, bool is_signed) {
  require(op >= WordOp::Power || width(a) == width(b));
  if ((op == WordOp::Add || op == WordOp::Multiply) && constant_value(a)) std::swap(a, b);
  if (const std::optional<std::uint64_t> known = constant_value(b)) {
    if (op >= WordOp::ShiftLeft) return shift_by_constant(op, a, *known, is_signed);
    if (op <= WordOp::Subtract && *known == 0) return a;
    if (op == WordOp::Multiply && std::has_single_bit(*known))
      return shift_by_constant(WordOp::ShiftLeft, a, std::countr_zero(*known), false);
  }
  const bool minds_sign = op == WordOp::Divide || op == WordOp::Modulo || op == WordOp::ShiftRight;
  return intern({op, is_signed && minds_sign, width(a), 0, 0, {a, b}});
}

Node Graph::equal(Node a, Node b) {
  require(width(a) == width(b));
  if (a == b) return truth(true);
  if (width(a) == 1) return invert(bitwise(WordOp::Xor, a, b));
  if (width(a) <= 64 && !values(a).contains(values(b).low) && !values(b).contains(values(a).low)) return truth(false);
  if (is_all(a, false) || is_all(b, false)) return invert(any(is_all(a, false) ? b : a));
  return intern({WordOp::Equal, false, 1, 0, 0, {std::min(a, b), std::max(a, b)}});
}

Node Graph::less(Node a, Node b, bool is_signed) {
  require(width(a) == width(b));
  if (a == b) return truth(false);
  if (const std::optional<bool> known = width(a) <= 64 ? is_less(values(a), values(b), is_signed) : std::nullopt)
    return truth(*known);
  return intern({WordOp::Less, is_signed, 1, 0, 0, {a, b}});
}

Node Graph::any(Node node) {
  const Operation& own = (*this)[node];
  if (own.width == 1) return node;
  if (is_all(node, false) || (own.width <= 64 && !values(node).contains(0))) return truth(!is_all(node, false));
  const bool is_extended = own.op == WordOp::Concatenate && own.operands.size() == 2 && is_all(own.operands[1], false);
  if (is_extended || own.op == WordOp::SignExtend || own.op == WordOp::Repeat) return any(own.operands[0]);
  return intern({WordOp::Any, false, 1, 0, 0, {node}});
}

Node Graph::pick(Node array, Node position, Width stride, Width width) {
  require(stride != 0 && width != 0 && width <= this->width(array));
  const Width last = (this->width(array) - width) / stride;
  if (const std::optional<std::uint64_t> known = last == 0 ? 0 : constant_value(position))
    return slice(array, std::min(*known, last) * stride, width);
  position = resize(position, std::bit_width(last), false);
  if (stride == width && last + 1 >= kFewestWordsToReadPast) {
    if (const std::optional<Node> word = pick_past_writes(array, position, width)) return *word;
  }
  return intern({WordOp::Pick, false, width, stride, 0, {array, position}});
}

// The word is then read from the array as it was before the block, so that a memory stays recognisable as one.
std::optional<Node> Graph::pick_past_writes(Node array, Node position, Width width) {
  const Operation& own = (*this)[array];
  if (own.op != WordOp::Select) return {};
  if (const auto known = picks_.find({array, position}); known != picks_.end() && this->width(known->second) == width)
    return known->second;
  Node condition = own.operands[0];
  if (this->width(condition) != 1) {
    const Operation& mask = (*this)[condition];
    if (mask.op != WordOp::Spread || this->width(mask.operands[0]) != width) return {};
    condition = both(mask.operands[0], repeat(equal(mask.operands[1], position), width));
  }
  const auto word_of = [&](Node whole) {
    const bool is_one_word =
        (*this)[whole].op == WordOp::Repeat && width % this->width((*this)[whole].operands[0]) == 0;
    return is_one_word ? slice(whole, 0, width)
                       : with_enough_stack([&] { return pick(whole, position, width, width); });
  };
  const Node written = word_of(own.operands[1]);
  return picks_[{array, position}] = select(condition, written, word_of(own.operands[2]));
}

Node Graph::spread(Node mask, Node position, Width width) {
  const Width stride = this->width(mask);
  require(stride != 0 && width != 0 && width % stride == 0);
  const Width last = width / stride - 1;
  if (is_all(mask, false)) return zeros(width);
  if (const std::optional<std::uint64_t> known = last == 0 ? 0 : constant_value(position))
    return *known > last ? zeros(width) : splice(zeros(width), *known * stride, mask);
  return intern({WordOp::Spread, false, width, 0, 0, {mask, resize(position, std::bit_width(last), false)}});
}

Node Graph::make(const Operation& operation) {
  const auto& operands = operation.operands;
  const WordOp op = operation.op;
  if (op >= WordOp::And && op <= WordOp::Xor) return bitwise(op, operands[0], operands[1]);
  if (op >= WordOp::Add && op <= WordOp::ShiftRight)
    return arithmetic(op, operands[0], operands[1], operation.is_signed);
  switch (op) {
    case WordOp::Slice: return slice(operands[0], operation.offset, operation.width);
    case WordOp::Concatenate: return concatenate(std::span(operands.data(), operands.size()));
    case WordOp::Repeat: return repeat(operands[0], operation.width / width(operands[0]));
    case WordOp::SignExtend: return resize(operands[0], operation.width, true);
    case WordOp::Invert: return invert(operands[0]);
    case WordOp::Select: return select(operands[0], operands[1], operands[2]);
    case WordOp::Equal: return equal(operands[0], operands[1]);
    case WordOp::Less: return less(operands[0], operands[1], operation.is_signed);
    case WordOp::Any: return any(operands[0]);
    case WordOp::Pick: return pick(operands[0], operands[1], operation.number, operation.width);
    case WordOp::Spread: return spread(operands[0], operands[1], operation.width);
    default: return intern(operation);
  }
}

}  // namespace hypersafe::verilog
