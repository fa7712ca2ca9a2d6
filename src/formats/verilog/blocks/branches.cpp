// The part of Interpreter that runs `if` and `case`.
#include "formats/verilog/blocks/interpreter.hpp"

namespace hypersafe::verilog {

Interpreter::State::Changes Interpreter::on_trial(Node runs, Node fact, const std::function<void()>& work) {
  const bool is_inverse = graph_[fact].op == WordOp::Invert;
  const Node bit = is_inverse ? graph_[fact].operands[0] : fact;
  const bool is_new = graph_[bit].op != WordOp::Constant && facts_.emplace(bit, !is_inverse).second;
  if (edges_.size() > 1) tests.push_back(fact);
  const Node outer = std::exchange(path_, graph_.both(path_, runs));
  State::Changes changes = state_.on_trial(work);
  path_ = outer;
  if (is_new) facts_.erase(bit);
  return changes;
}

Node Interpreter::settled(Node node) {
  for (;;) {
    const Operation& own = graph_[node];
    const bool is_inverse = own.op == WordOp::Invert;
    if (const auto fact = facts_.find(is_inverse ? own.operands[0] : node); fact != facts_.end())
      return graph_.truth(fact->second != is_inverse);
    const auto test = own.op == WordOp::Select ? facts_.find(own.operands[0]) : facts_.end();
    if (test == facts_.end()) return node;
    node = own.operands[test->second ? 1 : 2];
  }
}

void Interpreter::branch(Node condition, const std::function<void()>& then, const std::function<void()>& otherwise) {
  if (graph_.is_all(condition, true)) return then();
  if (graph_.is_all(condition, false)) return otherwise ? otherwise() : void();
  std::array<State::Changes, 2> changes{on_trial(condition, condition, then)};
  if (otherwise) changes[1] = on_trial(graph_.invert(condition), graph_.invert(condition), otherwise);
  state_.merge(changes, [&](std::span<const State::Outcome> outcomes, Node old) {
    return graph_.select(condition, outcomes.front().branch == 0 ? outcomes.front().value : old,
                         outcomes.back().branch == 1 ? outcomes.back().value : old);
  });
}

Branching Interpreter::branching_of(const Statement& statement) {
  const Expression* const subject = statement.expression;
  if (subject != nullptr && !subject->type->has_bits() && subject->type->kind != DataType::Kind::String)
    throw Refusal{{subject->place, "hypersafe cannot read a 'case' on a value of this type"}};
  const Node selector = subject != nullptr ? evaluate(*subject) : kNoNode;
  Branching branching(graph_, statement, selector);
  for (const Statement::Arm& arm : statement.arms) {
    Node is_met = graph_.truth(false);
    std::vector<Node> labels;
    for (const Expression* label : arm.labels) {
      const bool is_set = label->kind == Expression::Kind::Between || label->type != &label->type->word();
      const bool is_value = subject != nullptr && !(is_set && statement.wildcards == Statement::Wildcards::Inside);
      labels.push_back(is_value ? evaluate(*label) : kNoNode);
      is_met = graph_.either(is_met, is_value             ? matches(selector, labels.back(), statement.wildcards)
                                     : subject != nullptr ? is_member(selector, subject->type->is_signed, *label)
                                                          : truth_of(*label));
    }
    if (!branching.add(*arm.body, settled(is_met), labels)) break;
  }
  branching.finish();
  return branching;
}

void Interpreter::run_choice(const Statement& statement) {
  const Branching branching = branching_of(statement);
  if (branching.branches().size() == 1)
    return branching.branches()[0].body != nullptr ? run(*branching.branches()[0].body) : void();
  std::vector<State::Changes> changes;
  for (const Branching::Branch& own : branching.branches())
    changes.push_back(own.body != nullptr ? on_trial(own.runs, own.fact, [&] { run(*own.body); }) : State::Changes());
  state_.merge(changes,
               [&](std::span<const State::Outcome> outcomes, Node old) { return branching.combine(outcomes, old); });
}

}  // namespace hypersafe::verilog
