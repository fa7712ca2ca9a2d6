// The part of Interpreter for values that are put together: concatenations, streams and assignment patterns.
#include "base/deep_stack.hpp"
#include "formats/verilog/blocks/interpreter.hpp"

namespace hypersafe::verilog {
namespace {

Width width_of_target(const Expression& target) {
  if (target.kind != Expression::Kind::Stream) return target.type->width;
  Width width = 0;
  for (const Expression* part : target.operands) width += with_enough_stack([&] { return width_of_target(*part); });
  return width;
}

/// Cuts the value into slices from its lowest bit on, and reverses their order. The first slice may be shorter.
Node with_slices_reversed(Graph& graph, Node value, Width slice_width, Width first_width) {
  if (slice_width == 0) return value;
  std::vector<Node> slices;
  for (Width offset = 0; offset < graph.width(value); offset += graph.width(slices.back())) {
    const Width width = offset == 0 && first_width != 0 ? first_width : slice_width;
    slices.push_back(graph.slice(value, offset, std::min(width, graph.width(value) - offset)));
  }
  std::reverse(slices.begin(), slices.end());
  return graph.concatenate(slices);
}

}  // namespace

Node Interpreter::concatenation(std::span<const Expression* const> parts) {
  std::vector<Node> values;
  for (const Expression* part : parts) values.push_back(evaluate(*part));
  std::reverse(values.begin(), values.end());
  return graph_.concatenate(values);
}

Node Interpreter::stream(const Expression& expression) {
  if (!expression.text.empty()) return unsupported(expression, expression.text);
  return with_slices_reversed(graph_, concatenation(expression.operands), expression.slice_width, 0);
}

// A stream takes its bits from the left of the value, and undoes what the same stream would do as a source.
void Interpreter::assign_parts(const Expression& target, Node value, const Expression& assignment) {
  if (target.kind == Expression::Kind::Stream) {
    const Width width = width_of_target(target);
    if (!target.text.empty() || width == 0 || width > graph_.width(value))
      throw Refusal{{target.place, "hypersafe cannot read a stream whose size varies"}};
    value = with_slices_reversed(graph_, graph_.slice(value, graph_.width(value) - width, width), target.slice_width,
                                 target.slice_width == 0 ? 0 : width % target.slice_width);
  }
  Width end = graph_.width(value);
  for (const Expression* part : target.operands) {
    // Each element of a pattern is an assignment of its own, which may convert it.
    const bool is_element = part->kind == Expression::Kind::Assignment;
    const Expression* source = is_element ? part->operands[1] : nullptr;
    while (source != nullptr && source->kind == Expression::Kind::Conversion) source = source->operands[0];
    const Width width = is_element ? source->type->width : width_of_target(*part);
    Node own = graph_.slice(value, end - width, width);
    end -= width;
    if (is_element) {
      const Node outer = std::exchange(result_, own);
      own = evaluate(*part->operands[1]);
      result_ = outer;
    }
    assign(is_element ? *part->operands[0] : *part, own, assignment);
  }
}

Node Interpreter::pattern(const Expression& expression, const DataType& type) {
  const bool is_array = type.kind == DataType::Kind::Array;
  if (!is_array && type.kind != DataType::Kind::Struct) return unsupported(expression, "a pattern of this type");
  std::map<Width, Node> keyed;
  for (const Expression::Setter& setter : expression.setters) {
    if (const DataType::Member* const member = type.member(setter.member))
      keyed[member->offset] = evaluate(*setter.value);
    if (setter.index == nullptr) continue;
    const std::optional<Value> index = integer_of(*setter.index);
    if (!index || !is_array || !type.range.indices().contains(*index)) return unsupported(expression, "this pattern");
    keyed[static_cast<Width>(std::abs(*index - type.range.right)) * type.element->width] = evaluate(*setter.value);
  }
  std::vector<Node> parts;
  for (auto member = type.members.rbegin(); member != type.members.rend(); ++member)
    parts.push_back(keyed.contains(member->offset) ? keyed[member->offset] : filled(expression, *member->type));
  if (!is_array) return graph_.concatenate(parts);
  const bool has_gaps = keyed.size() < type.range.size();
  Node rest = has_gaps ? filled(expression, *type.element) : graph_.zeros(type.element->width);
  // Each element has an x of its own.
  const bool is_undefined = graph_[rest].op == WordOp::Undefined;
  rest = is_undefined ? graph_.undefined(type.width, expression.place) : graph_.repeat(rest, type.range.size());
  Width done = 0;
  for (const auto& [offset, value] : keyed) {
    parts.insert(parts.end(), {graph_.slice(rest, done, offset - done), value});
    done = offset + type.element->width;
  }
  parts.push_back(graph_.slice(rest, done, type.width - done));
  return graph_.concatenate(parts);
}

// This is the rule of IEEE 1800, 10.9, for an element that has no key of its own.
Node Interpreter::filled(const Expression& pattern, const DataType& type) {
  const Expression* otherwise = nullptr;
  for (auto setter = pattern.setters.rbegin(); setter != pattern.setters.rend(); ++setter) {
    if (setter->type == &type) return evaluate(*setter->value);
    if (setter->type == nullptr && setter->index == nullptr && setter->member.empty()) otherwise = setter->value;
  }
  const bool is_aggregate = (type.kind == DataType::Kind::Array && !type.is_vector() && type.labels.empty()) ||
                            type.kind == DataType::Kind::Struct;
  if (otherwise != nullptr && (otherwise->type == &type || !is_aggregate || !otherwise->type->has_bits()))
    return default_for(*otherwise, type);
  if (type.kind == DataType::Kind::Array) {
    const Node element = filled(pattern, *type.element);
    if (graph_[element].op == WordOp::Undefined) return graph_.undefined(type.width, pattern.place);
    return graph_.repeat(element, type.range.size());
  }
  if (!is_aggregate) return graph_.unsupported(type.width, {pattern.place, "hypersafe cannot read this pattern"});
  std::vector<Node> parts;
  for (auto member = type.members.rbegin(); member != type.members.rend(); ++member)
    parts.push_back(filled(pattern, *member->type));
  return graph_.concatenate(parts);
}

// The tree has a default with its own width only, and not with that of each element.
Node Interpreter::default_for(const Expression& value, const DataType& type) {
  if (value.kind == Expression::Kind::Pattern && !value.type->has_bits() && type.kind != DataType::Kind::Bit)
    return pattern(value, type);
  if (value.kind == Expression::Kind::Fill && !value.digits.empty())
    return converted(graph_.of_digits(std::string(type.width, value.digits[0]), value.place), *value.type, type);
  if (!value.type->has_bits() || (type.width > value.type->width && value.takes_width_from_context()))
    return graph_.unsupported(type.width,
                              {value.place, "hypersafe cannot read this default; cast it to the type of the elements"});
  return converted(evaluate(value), *value.type, type);
}

}  // namespace hypersafe::verilog
