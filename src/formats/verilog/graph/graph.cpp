// The part of Graph that keeps the nodes, and that moves bits without changing them.
#include "formats/verilog/graph/graph.hpp"

#include <fmt/core.h>

#include <boost/container_hash/hash.hpp>

#include "source/limits.hpp"

namespace hypersafe::verilog {

Graph::Graph(const Budget& budget) : budget_(budget), known_(1024, Sameness{this}, Sameness{this}) {}

std::size_t Graph::Sameness::operator()(Node node) const {
  const Operation& own = (*graph)[node];
  std::size_t hash = boost::hash_range(own.operands.begin(), own.operands.end());
  for (const std::uint64_t part : {static_cast<std::uint64_t>(own.op), own.width, own.number, own.offset})
    boost::hash_combine(hash, part);
  return hash;
}

bool Graph::Sameness::operator()(Node a, Node b) const {
  const auto parts = [](const Operation& own) {
    return std::tie(own.op, own.is_signed, own.width, own.number, own.offset, own.operands);
  };
  return parts((*graph)[a]) == parts((*graph)[b]);
}

void Graph::require(bool widths_fit) {
  if (!widths_fit) throw Error("the widths in the tree that slang wrote do not fit together");
}

Node Graph::intern(Operation operation) {
  constexpr std::uint32_t kLookupsPerCheck = 4096;
  if (++lookups_ % kLookupsPerCheck == 0) budget_.check();
  if (nodes_.size() >= limits::kExpressionNodes)
    throw Error(fmt::format("the design expands to more than the limit of {} operations", limits::kExpressionNodes));
  if (operation.width == 0) operation = {};
  const Arc arc = operation.width <= 64 ? values_of(operation) : Arc::all(64);
  if (arc.is_point()) operation = {WordOp::Constant, false, operation.width, arc.low};
  nodes_.push_back({std::move(operation), arc, {}});
  const auto [known, is_new] = known_.insert(static_cast<Node>(nodes_.size() - 1));
  if (!is_new) nodes_.pop_back();
  if (Entry& entry = nodes_.back(); is_new && entry.operation.op == WordOp::Concatenate) {
    for (const Node part : entry.operation.operands)
      entry.ends.push_back((entry.ends.empty() ? 0 : entry.ends.back()) + width(part));
  }
  return *known;
}

Node Graph::with_origin(WordOp op, Width width, Origin origin) {
  origins_.push_back(std::move(origin));
  return intern({op, false, width, origins_.size() - 1});
}

Node Graph::constant(std::uint64_t value, Width width) {
  if (width <= 64) return intern({WordOp::Constant, false, width, value & low_mask(static_cast<unsigned>(width))});
  return value == 0 ? repeat(truth(false), width) : concatenate({constant(value, 64), zeros(width - 64)});
}

Node Graph::of_digits(std::string_view digits, const Place& place) {
  std::vector<Node> parts;
  for (; !digits.empty(); digits.remove_prefix(width(parts.back()))) {
    if (digits[0] == 'x' || digits[0] == 'z') {
      const Width run = std::min(digits.find_first_not_of(digits[0]), digits.size());
      parts.push_back(digits[0] == 'x' ? undefined(run, place) : floating(run, place));
      continue;
    }
    std::uint64_t value = 0;
    Width run = 0;
    for (; run < std::min<Width>(digits.size(), 64) && digits[run] != 'x' && digits[run] != 'z'; ++run)
      value |= std::uint64_t{digits[run] == '1'} << run;
    parts.push_back(constant(value, run));
  }
  return concatenate(parts);
}

std::pair<std::size_t, Width> Graph::part_at(Node concatenation, Width index) const {
  const std::vector<Width>& ends = nodes_[concatenation].ends;
  const auto part = static_cast<std::size_t>(std::upper_bound(ends.begin(), ends.end(), index) - ends.begin());
  return {part, part == 0 ? 0 : ends[part - 1]};
}

Node Graph::slice(Node node, Width offset, Width width) {
  const Operation& whole = (*this)[node];
  require(offset <= whole.width && width <= whole.width - offset);
  if (width == whole.width) return node;
  if (width == 0) return zeros(0);
  const Width inner = whole.operands.empty() ? 0 : this->width(whole.operands[0]);
  switch (whole.op) {
    case WordOp::Constant: return constant(whole.number >> offset, width);
    case WordOp::Unused: return leaf(WordOp::Unused, 0, width);
    case WordOp::Slice: return slice(whole.operands[0], whole.offset + offset, width);
    case WordOp::Concatenate: return slice_of_concatenation(node, offset, width);
    case WordOp::Repeat:
      if (offset % inner + width <= inner) return slice(whole.operands[0], offset % inner, width);
      if (offset % inner == 0 && width % inner == 0) return repeat(whole.operands[0], width / inner);
      break;
    case WordOp::SignExtend:
      if (offset + width <= inner) return slice(whole.operands[0], offset, width);
      if (offset == 0) return resize(whole.operands[0], width, true);
      break;
    default: break;
  }
  return intern({WordOp::Slice, false, width, 0, offset, {node}});
}

Node Graph::slice_of_concatenation(Node node, Width offset, Width width) {
  std::vector<Node> parts;
  for (const Width end = offset + width; offset < end; offset += this->width(parts.back())) {
    const auto [index, start] = part_at(node, offset);
    const Node part = (*this)[node].operands[index];
    parts.push_back(slice(part, offset - start, std::min(end, start + this->width(part)) - offset));
  }
  return concatenate(parts);
}

/// Joins `part` to the last one where both are constants, or adjoining slices of one node.
void Graph::add_part(std::vector<Node>& parts, Node part) {
  const Operation& high = (*this)[part];
  if (high.width == 0) return;
  if (!parts.empty()) {
    const Operation& low = (*this)[parts.back()];
    const Width joint = low.width + high.width;
    if (low.op == WordOp::Constant && high.op == WordOp::Constant && joint <= 64) {
      parts.back() = constant(low.number | high.number << low.width, joint);
      return;
    }
    if (low.op == WordOp::Slice && high.op == WordOp::Slice && low.operands == high.operands &&
        low.offset + low.width == high.offset) {
      parts.back() = slice(low.operands[0], low.offset, joint);
      return;
    }
  }
  parts.push_back(part);
}

// A long concatenation stays one part, so that building on it again and again takes no quadratic time.
Node Graph::concatenate(std::span<const Node> parts) {
  constexpr std::size_t kMostPartsTakenOver = 8;
  if (parts.size() == 1) return parts[0];
  std::vector<Node> flat;
  Width total = 0;
  for (const Node part : parts) {
    const Operation& own = (*this)[part];
    require(!__builtin_add_overflow(total, own.width, &total));
    const bool is_opened = own.op == WordOp::Concatenate && own.operands.size() <= kMostPartsTakenOver;
    for (const Node inner : is_opened ? std::span(own.operands.data(), own.operands.size()) : std::span(&part, 1))
      add_part(flat, inner);
  }
  if (flat.size() == 1) return flat[0];
  return intern({WordOp::Concatenate, false, total, 0, 0, {flat.begin(), flat.end()}});
}

Node Graph::repeat(Node node, Width times) {
  const Operation& part = (*this)[node];
  Width total = 0;
  require(!__builtin_mul_overflow(part.width, times, &total));
  if (times == 1) return node;
  if (total == 0) return zeros(0);
  if (part.op == WordOp::Repeat) return repeat(part.operands[0], total / width(part.operands[0]));
  if (part.op == WordOp::Constant && total <= 64) {
    std::uint64_t value = 0;
    for (Width copy = 0; copy < times; ++copy) value |= part.number << (copy * part.width);
    return constant(value, total);
  }
  return intern({WordOp::Repeat, false, total, 0, 0, {node}});
}

Node Graph::resize(Node node, Width width, bool is_signed) {
  const Width own = this->width(node);
  if (width <= own) return slice(node, 0, width);
  const char sign = is_signed && own != 0 ? digit({node, own - 1}) : '0';
  if (sign == '0' || sign == '1') return concatenate({node, repeat(truth(sign == '1'), width - own)});
  const bool is_extended = (*this)[node].op == WordOp::SignExtend;
  return intern({WordOp::SignExtend, false, width, 0, 0, {is_extended ? (*this)[node].operands[0] : node}});
}

Node Graph::splice(Node whole, Width offset, Node part) {
  const Width end = offset + width(part);
  require(end <= width(whole));
  const Node below = slice(whole, 0, offset);
  return concatenate({below, part, slice(whole, end, width(whole) - end)});
}

Graph::Bit Graph::source_of(Bit bit) const {
  for (;;) {
    const Operation& own = (*this)[bit.node];
    switch (own.op) {
      case WordOp::Slice: bit = {own.operands[0], own.offset + bit.index}; break;
      case WordOp::Repeat: bit = {own.operands[0], bit.index % width(own.operands[0])}; break;
      case WordOp::SignExtend: bit = {own.operands[0], std::min(bit.index, width(own.operands[0]) - 1)}; break;
      case WordOp::Concatenate: {
        const auto [part, start] = part_at(bit.node, bit.index);
        bit = {own.operands[part], bit.index - start};
        break;
      }
      default: return bit;
    }
  }
}

char Graph::digit(Bit bit) const {
  const auto [node, index] = source_of(bit);
  const Operation& own = (*this)[node];
  if (own.op == WordOp::Constant) return (own.number >> index & 1) != 0 ? '1' : '0';
  return own.op == WordOp::Undefined ? 'x' : own.op == WordOp::Floating ? 'z' : '-';
}

bool Graph::is_all(Node node, bool digit) const {
  const Operation& own = (*this)[node];
  if (own.op == WordOp::Constant) return own.number == (digit ? low_mask(static_cast<unsigned>(own.width)) : 0);
  const auto is_plain_run = [&](Node part) { return (*this)[part].op != WordOp::Concatenate && is_all(part, digit); };
  return (own.op == WordOp::Repeat || own.op == WordOp::Concatenate) &&
         std::all_of(own.operands.begin(), own.operands.end(), is_plain_run);
}

std::optional<std::uint64_t> Graph::constant_value(Node node) const {
  const Operation& own = (*this)[node];
  if (own.op == WordOp::Constant) return own.number;
  if (is_all(node, false)) return 0;
  const bool has_low_constant = own.op == WordOp::Concatenate && (*this)[own.operands[0]].op == WordOp::Constant;
  const auto is_zero = [&](Node part) { return is_all(part, false); };
  if (has_low_constant && std::all_of(own.operands.begin() + 1, own.operands.end(), is_zero))
    return (*this)[own.operands[0]].number;
  return {};
}

}  // namespace hypersafe::verilog
