// The part of Interpreter that runs functions and tasks.
#include <fmt/core.h>

#include "formats/verilog/blocks/interpreter.hpp"
#include "source/limits.hpp"

namespace hypersafe::verilog {

Node Interpreter::call(const Expression& expression) {
  const Symbol* const callee = expression.symbol;
  const Instance* const owner = surroundings_.hierarchy.owner_of(callee, *frames_.back().instance);
  if (owner == nullptr || callee->code == nullptr || callee->arguments.size() != expression.operands.size())
    throw Refusal{{expression.place, fmt::format("hypersafe cannot read a call of '{}'", expression.text)}};
  if (frames_.size() > limits::kModuleNesting || ++rounds_ > limits::kRoundsOfOneBlock)
    throw Refusal{
        {expression.place, fmt::format("hypersafe cannot tell that the recursion of '{}' ends", expression.text)}};

  Frame frame{owner, callee};
  for (std::size_t index = 0; index < callee->arguments.size(); ++index) {
    const Symbol& formal = *callee->arguments[index];
    const Expression& actual = *expression.operands[index];
    const bool is_assigned = actual.kind == Expression::Kind::Assignment && formal.direction != Direction::In;
    if (!formal.type->has_bits()) continue;
    if (formal.direction == Direction::Reference) {
      frame.locals[&formal] = select(actual);
      continue;
    }
    const bool is_zero = !formal.is_static && !formal.type->is_four_state;
    const Expression& source = is_assigned ? *actual.operands[0] : actual;
    const Node value = formal.direction != Direction::Out ? converted(evaluate(source), *source.type, *formal.type)
                       : is_zero                          ? graph_.zeros(formal.type->width)
                                                          : graph_.undefined(formal.type->width, formal.place);
    frame.locals[&formal] = {.cell = state_.add(value, true), .bits = {0, formal.type->width}};
  }

  frames_.push_back(std::move(frame));
  const Width width = callee->result != nullptr ? callee->result->type->width : 0;
  if (width != 0) declare(*callee->result);
  frames_.back().returned = state_.add(graph_.leaf(WordOp::Unused, 0, width), true);
  Node value = kNoNode;
  with_exit(Statement::Kind::Return, nullptr, [&] {
    run(*callee->code);
    if (width == 0) return;
    const Node named = load(frames_.back().locals.at(callee->result), expression.place);
    value = graph_.select(is_leaving(), state_.read(frames_.back().returned, 0, width), named);
  });
  const Frame finished = std::move(frames_.back());
  frames_.pop_back();

  for (std::size_t index = 0; index < callee->arguments.size(); ++index) {
    const Symbol& formal = *callee->arguments[index];
    if (formal.direction != Direction::Out && formal.direction != Direction::InOut) continue;
    hand_out(*expression.operands[index],
             formal.type->has_bits()
                 ? load(finished.locals.at(&formal), expression.place)
                 : graph_.unsupported(1, {formal.place, "hypersafe cannot read a value of this type"}));
  }
  return value != kNoNode ? value
                          : graph_.unsupported(1, {expression.place, "hypersafe cannot read a value of this type"});
}

}  // namespace hypersafe::verilog
