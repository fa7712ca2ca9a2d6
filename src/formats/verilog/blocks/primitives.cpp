#include "formats/verilog/blocks/primitives.hpp"

#include <fmt/core.h>

namespace hypersafe::verilog {
namespace {

struct Gate {
  WordOp op;
  bool inverts;
};

const std::map<std::string_view, Gate> kGates{{"and", {WordOp::And, false}}, {"nand", {WordOp::And, true}},
                                              {"or", {WordOp::Or, false}},   {"nor", {WordOp::Or, true}},
                                              {"xor", {WordOp::Xor, false}}, {"xnor", {WordOp::Xor, true}},
                                              {"buf", {WordOp::And, false}}, {"not", {WordOp::And, true}}};

/// Nothing for a type that is not known.
std::optional<Node> output_of(Graph& graph, const Primitive& primitive, std::span<const Node> inputs) {
  const std::string& type = primitive.type;
  if (type == "pullup" || type == "pulldown") return graph.truth(type == "pullup");
  if (const auto gate = kGates.find(type); gate != kGates.end() && !inputs.empty()) {
    Node value = inputs[0];
    for (const Node input : inputs.subspan(1)) value = graph.bitwise(gate->second.op, value, input);
    return gate->second.inverts ? graph.invert(value) : value;
  }
  if (inputs.size() != (type == "cmos" ? 3 : 2)) return {};
  Node data = inputs[0];
  Node is_open = type.ends_with('0') || type == "pmos" ? graph.invert(inputs[1]) : inputs[1];
  if (type == "cmos") {
    is_open = graph.either(is_open, graph.invert(inputs[2]));
  } else if (type == "notif0" || type == "notif1") {
    data = graph.invert(data);
  } else if (type == "bufif0" || type == "bufif1") {
    // A buffer turns z into x, while a switch passes it on.
    const Node floats = graph.make({WordOp::Floats, false, 1, 0, 0, {data}});
    data = graph.select(floats, graph.undefined(1, primitive.place), data);
  } else if (type != "nmos" && type != "pmos") {
    return {};
  }
  return graph.select(is_open, data, graph.floating(1, primitive.place));
}

}  // namespace

Strengths strengths_of(const Primitive& primitive) {
  return primitive.strengths.value_or(primitive.type.starts_with("pull") ? Strengths{Strength::Pull, Strength::Pull}
                                                                         : Strengths());
}

void run_primitive(Graph& graph, Interpreter& interpreter, Joints& joints, const Primitive& primitive) {
  const Refusal refusal{
      {primitive.place, fmt::format("hypersafe cannot read the primitive '{}' here", primitive.type)}};
  const auto is_output = [](const Expression* terminal) { return terminal->kind == Expression::Kind::Assignment; };
  std::vector<Node> inputs;
  if (primitive.type == "tran" || primitive.type == "alias") {
    for (const Expression* terminal : primitive.terminals) {
      inputs.push_back(interpreter.evaluate(is_output(terminal) ? *terminal->operands[0] : *terminal));
      if (!joints.join(inputs[0], inputs.back())) throw Error(primitive.place.span(), refusal.origin.message);
    }
    return;
  }
  for (const Expression* terminal : primitive.terminals) {
    if (!is_output(terminal)) inputs.push_back(graph.resize(interpreter.evaluate(*terminal), 1, false));
  }
  const std::optional<Node> value = output_of(graph, primitive, inputs);
  if (!value) throw Refusal(refusal);
  for (const Expression* terminal : primitive.terminals) interpreter.hand_out(*terminal, *value);
}

}  // namespace hypersafe::verilog
