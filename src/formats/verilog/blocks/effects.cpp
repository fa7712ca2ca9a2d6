#include "formats/verilog/blocks/effects.hpp"

#include "base/deep_stack.hpp"

namespace hypersafe::verilog {

void Effects::add(const Statement& statement, const Instance& instance) {
  const auto add_part = [&](const auto* part) {
    if (part == nullptr) return;
    with_enough_stack([&] {
      add(*part, instance);
      return true;
    });
  };
  if (statement.claim) claims.emplace_back(&statement, &instance);
  // It may end a block of another process.
  has_unknown_target |= statement.kind == Statement::Kind::Disable &&
                        (statement.symbol == nullptr || !open_blocks_.contains(statement.symbol));
  const bool is_opened = statement.kind == Statement::Kind::Block && open_blocks_.insert(statement.symbol).second;
  if (statement.kind == Statement::Kind::Declare) add_part(statement.symbol->value);
  add_part(statement.expression);
  add_part(statement.otherwise);
  for (const Statement* part : statement.parts) add_part(part);
  for (const Expression* part : statement.starts) add_part(part);
  for (const Expression* part : statement.steps) add_part(part);
  for (const Statement::Arm& arm : statement.arms) {
    for (const Expression* label : arm.labels) add_part(label);
    add_part(arm.body);
  }
  if (is_opened) open_blocks_.erase(statement.symbol);
}

void Effects::add(const Expression& expression, const Instance& instance, bool is_target) {
  using Kind = Expression::Kind;
  if (!is_target && !expression.has_effects) return;
  if (expression.kind == Kind::Name) return add_target(expression.symbol, instance);
  if (expression.kind == Kind::Call) add_call(expression, instance);
  has_unknown_target |= is_target && expression.kind == Kind::Unsupported;
  const bool assigns = expression.kind == Kind::Assignment ||
                       (expression.kind == Kind::Unary && expression.op >= Operator::PreIncrement);
  const bool has_target_parts =
      is_target && (expression.kind == Kind::Concatenation || expression.kind == Kind::Stream);
  for (std::size_t index = 0; index < expression.operands.size(); ++index) {
    with_enough_stack([&] {
      add(*expression.operands[index], instance, has_target_parts || (index == 0 && (assigns || is_target)));
      return true;
    });
  }
  for (const Expression::Setter& setter : expression.setters) add(*setter.value, instance);
}

void Effects::add_target(const Symbol* symbol, const Instance& instance) {
  if (symbol != nullptr && (symbol->kind == Symbol::Kind::Local || symbol->kind == Symbol::Kind::Constant)) return;
  const Instance* const owner = hierarchy_.owner_of(symbol, instance);
  if (owner == nullptr) {
    has_unknown_target = true;
  } else if (symbol->kind == Symbol::Kind::Net || symbol->kind == Symbol::Kind::Variable) {
    targets.insert(owner->first_signal + static_cast<SignalId>(symbol->slot));
  } else if (entered_.emplace(symbol, owner).second) {
    symbol->value != nullptr ? add(*symbol->value, *owner, true) : add_target(symbol->target, *owner);
  }
}

void Effects::add_call(const Expression& call, const Instance& instance) {
  const Symbol* const callee = call.symbol;
  const Instance* const owner = hierarchy_.owner_of(callee, instance);
  if (owner == nullptr) return;
  for (std::size_t index = 0; index < std::min(call.operands.size(), callee->arguments.size()); ++index) {
    if (callee->arguments[index]->direction == Direction::Reference) add(*call.operands[index], instance, true);
  }
  open_blocks_.insert(callee);
  if (callee->code != nullptr && entered_.emplace(callee, owner).second) add(*callee->code, *owner);
}

}  // namespace hypersafe::verilog
