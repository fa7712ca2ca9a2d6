// The part of Interpreter that reads and writes variables and their parts. A read out of range gives x, and a write out
// of range does nothing.
#include <fmt/core.h>

#include "base/deep_stack.hpp"
#include "formats/verilog/blocks/interpreter.hpp"
#include "formats/verilog/graph/substitution.hpp"
#include "source/limits.hpp"

namespace hypersafe::verilog {
namespace {

/// Positions within any type fit in this many bits, with their sign.
constexpr Width kPositionBits = 64;
/// An assignment to more words of an array than this at once is not taken apart.
constexpr Width kMostWordsAtOnce = 4096;

/// The index as a signed position. One that does not fit becomes a position that no array has.
Node as_position(Graph& graph, Node index, bool is_signed) {
  constexpr Width kKeptBits = 48;
  if (graph.width(index) <= kKeptBits) return graph.resize(index, kPositionBits, is_signed);
  const Node low = graph.slice(index, 0, kKeptBits);
  const Node fits = graph.equal(graph.resize(low, graph.width(index), is_signed), index);
  const Node outside = graph.constant(Width{1} << kKeptBits, kPositionBits);
  return graph.select(fits, graph.resize(low, kPositionBits, is_signed), outside);
}

}  // namespace

Interpreter::Selection Interpreter::select(const Expression& expression) {
  using Kind = Expression::Kind;
  const bool is_part = expression.kind >= Kind::Element && expression.kind <= Kind::Member;
  const auto of_value = [&](Node value) { return Selection{.value = value, .bits = {0, graph_.width(value)}}; };
  if (!expression.digits.empty() || (expression.kind != Kind::Name && !is_part)) return of_value(evaluate(expression));
  if (expression.kind == Kind::Name) return select_name(expression, expression.symbol);

  const Expression& whole = *expression.operands[0];
  Selection selection = with_enough_stack([&] { return select(whole); });
  if (!whole.type->has_bits() || !expression.type->has_bits() || selection.width() != whole.type->width)
    return of_value(unsupported(expression, "a part of a value of this type"));
  if (expression.kind != Kind::Member) {
    select_elements(selection, expression);
  } else if (const DataType::Member* const member = whole.type->member(expression.text)) {
    select_bits(selection, member->offset, member->type->width);
  } else {
    return of_value(unsupported(expression, "this member"));
  }
  return selection;
}

Interpreter::Selection Interpreter::select_name(const Expression& name, const Symbol* symbol) {
  using Kind = Symbol::Kind;
  Frame& frame = frames_.back();
  const auto of_value = [&](Node value) { return Selection{.value = value, .bits = {0, graph_.width(value)}}; };
  if (symbol != nullptr && symbol->kind == Kind::Constant && symbol->value != nullptr)
    return of_value(evaluate(*symbol->value));
  if (symbol != nullptr && !symbol->type->has_bits() && symbol->kind != Kind::Alias)
    return of_value(
        unsupported(name, fmt::format("'{}', whose type is not made of a fixed number of bits", symbol->name)));
  if (symbol != nullptr && symbol->kind == Kind::Local) {
    const auto known = frame.locals.find(symbol);
    return known != frame.locals.end() ? known->second
                                       : add_local(*symbol, graph_.undefined(symbol->type->width, name.place), false);
  }
  const Instance* const owner = surroundings_.hierarchy.owner_of(symbol, *frame.instance);
  if (owner != nullptr && (symbol->kind == Kind::Net || symbol->kind == Kind::Variable))
    return {.signal = owner->first_signal + static_cast<SignalId>(symbol->slot), .bits = {0, symbol->type->width}};
  if (owner == nullptr || symbol->kind != Kind::Alias || frames_.size() > limits::kModuleNesting)
    throw Refusal{{name.place, "hypersafe cannot read what this name stands for"}};
  frames_.push_back({owner});
  Selection selection = symbol->value != nullptr ? select(*symbol->value) : select_name(name, symbol->target);
  frames_.pop_back();
  return selection;
}

void Interpreter::select_bits(Selection& selection, Width offset, Width width) {
  if (selection.steps.empty()) {
    selection.bits = {selection.bits.offset + offset, width};
  } else {
    selection.steps.push_back({graph_.constant(offset, kPositionBits), graph_.truth(true), 1, width});
  }
}

void Interpreter::select_elements(Selection& selection, const Expression& expression) {
  using Kind = Expression::Kind;
  const DataType& array = *expression.operands[0]->type;
  // A packed struct or a single bit is indexed as a vector.
  const bool is_array = array.kind == DataType::Kind::Array;
  const Range range = is_array ? array.range : Range{static_cast<Value>(array.width) - 1, 0};
  const Width stride = is_array ? array.element->width : 1;
  const Width width = expression.type->width;
  const Width count = std::max<Width>(width / stride, 1);

  const Expression& index = *expression.operands[expression.kind == Kind::Slice ? 2 : 1];
  const auto number = [&](auto value) { return graph_.constant(static_cast<std::uint64_t>(value), kPositionBits); };
  const Node own = as_position(graph_, evaluate(index), index.type->is_signed);
  // An indexed slice may name its most significant element, which lies count - 1 above its position.
  const bool names_top = expression.kind == (range.is_ascending() ? Kind::SliceUp : Kind::SliceDown);
  const Value shift = names_top ? static_cast<Value>(count) - 1 : 0;
  Node position = range.is_ascending() ? graph_.arithmetic(WordOp::Subtract, number(range.right - shift), own)
                                       : graph_.arithmetic(WordOp::Subtract, own, number(range.right + shift));
  const Node is_whole =
      count > range.size() ? graph_.truth(false) : graph_.less(position, number(range.size() - count + 1), false);
  if (const std::optional<std::uint64_t> known = graph_.constant_value(position);
      known && graph_.is_all(is_whole, true) && (selection.steps.empty() || array.is_packed))
    return select_bits(selection, *known * stride, width);

  Step step{position, is_whole, stride, width};
  if (count > 1 && !graph_.is_all(is_whole, true)) {
    step.position = graph_.arithmetic(WordOp::Add, position, number(count - 1));
    step.is_inside = graph_.less(step.position, number(range.size() + count - 1), false);
    step.padding = width - stride;
  }
  // The indices of a memory with several dimensions become one address.
  Step* const row = selection.steps.empty() ? nullptr : &selection.steps.back();
  if (row == nullptr || !array.is_unpacked_array() || count != 1 || row->stride != row->width)
    return selection.steps.push_back(step);
  const auto narrow = [&](Node any, Width size) {
    return graph_.resize(graph_.slice(any, 0, std::bit_width(size - 1)), kPositionBits, false);
  };
  const Node start = graph_.arithmetic(WordOp::Multiply, row->position, number(range.size()));
  *row = {graph_.arithmetic(WordOp::Add, start, narrow(position, range.size())), graph_.both(row->is_inside, is_whole),
          stride, width};
}

Node Interpreter::load(const Selection& selection, const Place& place) {
  const auto [offset, width] = selection.bits;
  Node value = selection.signal ? load_signal(*selection.signal, selection.bits)
               : selection.cell ? settled(state_.read(*selection.cell, offset, width))
                                : graph_.slice(selection.value, offset, width);
  for (const Step& step : selection.steps) {
    if (step.padding != 0) {
      const Node below = graph_.undefined(step.padding, place);
      value = graph_.concatenate({below, value, graph_.undefined(step.padding, place)});
    }
    value = graph_.pick(value, step.position, step.stride, step.width);
    if (const Node is_inside = settled(step.is_inside); !graph_.is_all(is_inside, true))
      value = graph_.select(is_inside, value, graph_.undefined(step.width, place));
  }
  return value;
}

Node Interpreter::load_signal(SignalId id, const BitRange& bits) {
  const Node shown = netlist_.part(netlist_.read(id), bits);
  const auto written = written_.find(id);
  const std::optional<Cell> cell = written != written_.end() ? written->second.at_once : std::nullopt;
  const Node value = cell ? settled(state_.read(*cell, bits.offset, bits.width)) : shown;
  const std::vector<BitRange>& secrets = netlist_.signals[id].secret_bits;
  const bool is_initial = process_ != nullptr && process_->kind == Process::Kind::Initial;
  if (value == shown || is_initial ||
      std::none_of(secrets.begin(), secrets.end(), [&](const BitRange& own) { return own.meets(bits); }))
    return value;
  netlist_.signals[id].is_tapped = true;
  return graph_.make({WordOp::Tap, false, bits.width, id, bits.offset, {value}});
}

Node Interpreter::assignment(const Expression& expression) {
  using Kind = Expression::Kind;
  const Expression& target = *expression.operands[0];
  if (expression.has_delay && process_ != nullptr && process_->kind == Process::Kind::Initial)
    throw Refusal{{expression.place, "hypersafe cannot read an initial block that waits"}};
  const bool has_parts = target.kind == Kind::Concatenation || target.kind == Kind::Stream;
  const Selection selection = has_parts ? Selection() : select(target);
  const bool is_compound = expression.op != Operator::Plus;
  const Node outer = old_value_;
  if (is_compound) old_value_ = has_parts ? evaluate(target) : load(selection, target.place);
  const Node value = evaluate(*expression.operands[1]);
  old_value_ = outer;
  if (has_parts) assign_parts(target, value, expression);
  if (!has_parts && target.type->has_bits()) store(selection, value, expression.is_nonblocking, expression.place);
  return value;
}

// A variable without bits cannot be read, so what is assigned to it does not matter.
void Interpreter::assign(const Expression& target, Node value, const Expression& assignment) {
  if (target.kind == Expression::Kind::Concatenation || target.kind == Expression::Kind::Stream) {
    with_enough_stack([&] {
      assign_parts(target, value, assignment);
      return true;
    });
  } else if (target.type->has_bits()) {
    store(select(target), value, assignment.is_nonblocking, assignment.place);
  }
}

void Interpreter::hand_out(const Expression& assignment, Node value) {
  if (assignment.kind != Expression::Kind::Assignment) return;
  const Node outer = std::exchange(result_, value);
  const Node converted = evaluate(*assignment.operands[1]);
  result_ = outer;
  assign(*assignment.operands[0], converted, assignment);
}

void Interpreter::initialize(SignalId signal, const Expression& value) {
  store({.signal = signal, .bits = {0, netlist_.signals[signal].width}}, evaluate(value), false, value.place);
}

Interpreter::Cell Interpreter::cell_of(SignalId id, bool is_nonblocking) {
  std::optional<Cell>& cell = is_nonblocking ? written_[id].at_end : written_[id].at_once;
  if (!cell)
    cell = state_.add(graph_.leaf(is_nonblocking ? WordOp::Kept : WordOp::Read, id, netlist_.signals[id].width), false);
  return *cell;
}

Interpreter::Cell Interpreter::final_cell(SignalId id) {
  const Cell cell = cell_of(id, false);
  const std::optional<Cell> at_end = std::exchange(written_[id].at_end, std::nullopt);
  if (!at_end) return cell;
  const Width width = netlist_.signals[id].width;
  const Node kept = graph_.leaf(WordOp::Kept, id, width);
  Substitution on_top(graph_, kept, state_.read(cell, 0, width));
  for (const auto& [offset, value] : state_.assigned(*at_end)) state_.write(cell, offset, on_top(value));
  return cell;
}

Interpreter::Selection& Interpreter::add_local(const Symbol& symbol, Node value, bool is_temporary) {
  return frames_.back().locals[&symbol] = {.cell = state_.add(value, is_temporary), .bits = {0, graph_.width(value)}};
}

std::pair<Node, Node> Interpreter::undo_step(const Step& step, Width width, Node mask, Node data) {
  mask = graph_.both(mask, graph_.repeat(step.is_inside, step.width));
  if (step.stride == step.width && width % step.width == 0)
    return {graph_.spread(mask, step.position, width), graph_.repeat(data, width / step.width)};
  const Width padded = width + 2 * step.padding;
  const Node position =
      graph_.resize(graph_.slice(step.position, 0, std::bit_width(padded / step.stride)), kPositionBits, false);
  const Node distance = graph_.arithmetic(WordOp::Multiply, position, graph_.constant(step.stride, kPositionBits));
  const auto moved = [&](Node part) {
    return graph_.slice(graph_.arithmetic(WordOp::ShiftLeft, graph_.resize(part, padded, false), distance),
                        step.padding, width);
  };
  const Node moved_mask = moved(mask);
  return {moved_mask, moved(data)};
}

void Interpreter::store(const Selection& selection, Node value, bool is_nonblocking, const Place& place) {
  if (!selection.signal && (!selection.cell || is_nonblocking))
    throw Refusal{{place, selection.cell ? "hypersafe cannot read '<=' to a variable of a subroutine"
                                         : "hypersafe cannot read an assignment to this"}};
  if (graph_.width(value) != selection.width())
    throw Refusal{{place, "hypersafe cannot work out the width of this assignment"}};
  Node mask = graph_.ones(selection.width());
  Node data = value;
  for (std::size_t index = selection.steps.size(); index-- > 0;)
    std::tie(mask, data) = undo_step(selection.steps[index],
                                     index == 0 ? selection.bits.width : selection.steps[index - 1].width, mask, data);
  if (graph_.is_all(mask, false)) return;
  BitRange bits = selection.bits;
  // A constant slice that sticks out of its vector drives only the bits that exist.
  const auto is_fixed = [&](const Step& step) { return graph_.constant_value(step.position).has_value(); };
  if (!selection.steps.empty() && std::all_of(selection.steps.begin(), selection.steps.end(), is_fixed)) {
    BitRange run{0, bits.width};
    for (; run.width > 1 && graph_.digit({mask, run.offset}) == '0'; --run.width) ++run.offset;
    while (run.width > 1 && graph_.digit({mask, run.end() - 1}) == '0') --run.width;
    mask = netlist_.part(mask, run);
    data = netlist_.part(data, run);
    bits = {bits.offset + run.offset, run.width};
  }
  const Cell cell = selection.signal ? cell_of(*selection.signal, is_nonblocking) : *selection.cell;
  state_.write(cell, bits.offset,
               selection.steps.empty() ? data : graph_.select(mask, data, state_.read(cell, bits.offset, bits.width)));
  if (!selection.signal || process_ == nullptr || process_->kind == Process::Kind::Initial) return;
  Signal& signal = netlist_.signals[*selection.signal];
  if (is_nonblocking || !signal.is_loop_counter) signal.sites.push_back({bits, path_, place, !edges_.empty()});
  if (!edges_.empty() && signal.type->is_unpacked_array()) note_word_writes(selection, value, is_nonblocking, place);
}

void Interpreter::note_word_writes(const Selection& selection, Node value, bool is_nonblocking, const Place& place) {
  const SignalId id = selection.signal.value();
  Written& written = written_[id];
  Signal& signal = netlist_.signals[id];
  const Width word = signal.type->word().width;
  const BitRange& bits = selection.bits;
  const bool has_address = !selection.steps.empty() && bits.width > word;
  Node mask = graph_.repeat(path_, selection.width());
  Node data = value;
  for (std::size_t index = selection.steps.size(); index-- > (has_address ? 1 : 0);)
    std::tie(mask, data) =
        undo_step(selection.steps[index], index == 0 ? bits.width : selection.steps[index - 1].width, mask, data);

  Node first = graph_.constant(bits.offset / word, kPositionBits);
  if (has_address) {
    const Step& address = selection.steps[0];
    signal.has_only_word_writes &= address.padding == 0;
    const Node words = graph_.constant(address.stride / word, kPositionBits);
    first = graph_.arithmetic(WordOp::Add, first, graph_.arithmetic(WordOp::Multiply, address.position, words));
    mask = graph_.both(mask, graph_.repeat(address.is_inside, graph_.width(mask)));
  } else if (bits.width < word) {
    mask = graph_.splice(graph_.zeros(word), bits.offset % word, mask);
    data = graph_.splice(graph_.zeros(word), bits.offset % word, data);
  }
  signal.has_only_word_writes &= graph_.width(mask) / word <= kMostWordsAtOnce;
  for (Width index = 0; signal.has_only_word_writes && index < graph_.width(mask) / word; ++index) {
    const Node position = graph_.arithmetic(WordOp::Add, first, graph_.constant(index, kPositionBits));
    (is_nonblocking ? written.words_at_end : written.words_at_once)
        .push_back(
            {position, graph_.slice(mask, index * word, word), graph_.slice(data, index * word, word), {}, 0, place});
  }
}

}  // namespace hypersafe::verilog
