#include "model/evaluator.hpp"

#include <fmt/core.h>

namespace hypersafe {
namespace {

std::optional<Value> first_outside(Interval offered, const Domain& domain) {
  if (!domain.contains(offered.low)) return offered.low;
  if (!domain.contains(offered.high)) return offered.high;
  for (Value value = offered.low; domain.has_gaps() && value < offered.high; ++value) {
    if (!domain.contains(value)) return value;
  }
  return {};
}

Error out_of_range(const Assignment& assignment, const Variable& target, Value value, const Context& context) {
  const std::string text = target.type.format(value, context);
  return Error(assignment.span,
               fmt::format("'{}' cannot take the value {}, which is out of its range", target.name, text))
      .with_note(target.span,
                 fmt::format("'{}' is declared as {}", target.name, target.domain.describe(target.type, context)));
}

Judgement judge(const Model& model, const Relation& relation, const Valuation& chosen, Evaluator& evaluator) {
  Judgement judgement;
  const Context& context = evaluator.context();
  for (VarId id = 0; id < model.variables.size(); ++id) {
    if (!model.variables[id].domain.contains(chosen[id])) return {true, {}};
  }
  for (const Assignment& assignment : relation.assignments) {
    const Offer offer = offer_of(assignment, model, evaluator);
    if (!offer.faulted()) {
      if (!offer.contains(chosen[assignment.target])) return {true, {}};
    } else if (!judgement.fault) {
      judgement.fault = offer.outside
                            ? out_of_range(assignment, model.variables[assignment.target], *offer.outside, context)
                            : context.error_at(offer.fault);
    }
  }
  for (const ExprId constraint : relation.constraints) {
    const Outcome outcome = evaluator(constraint);
    if (outcome.is(false)) return {true, {}};
    if (outcome.faulted() && !judgement.fault) judgement.fault = context.error_at(outcome.fault);
  }
  return judgement;
}

}  // namespace

Valuation plainest_valuation(const Model& model) {
  Valuation valuation;
  valuation.reserve(model.variables.size());
  for (const Variable& variable : model.variables) valuation.push_back(variable.domain.plainest());
  return valuation;
}

void Evaluator::look_at(std::span<const Frame> frames) {
  frames_.assign(frames.begin(), frames.end());
  ++view_;
}

Outcome Evaluator::operator()(ExprId root) {
  if (root >= memo_.size()) memo_.resize(context_.exprs.size());
  if (memo_[root].view != view_) pending_.push_back(root);
  while (!pending_.empty()) {
    if (const ExprId awaited = advance(pending_.back()); awaited != kNoExpr) {
      pending_.push_back(awaited);
    } else {
      pending_.pop_back();
    }
  }
  return memo_[root].outcome;
}

Value Evaluator::leaf_value(const Expr& node) const {
  if (!is_variable(node.op)) return node.range.low;
  const Frame& frame = frames_[node.trace()];
  return (node.op == Op::Next ? *frame.next : *frame.now)[node.variable()];
}

ExprId Evaluator::advance(ExprId id) {
  const Expr node = context_.exprs[id];
  const auto complete = [&](Outcome outcome) {
    memo_[id] = {view_, outcome};
    return kNoExpr;
  };
  if (arity(node.op) == 0) return complete({leaf_value(node), node.op == Op::Fault ? id : kNoExpr});

  if (memo_[node.args[0]].view != view_) return node.args[0];
  const Outcome first = memo_[node.args[0]].outcome;
  if (first.faulted()) return complete(first);
  if (node.op == Op::Not) return complete({first.value == 0 ? 1 : 0});
  if ((node.op == Op::And && first.value == 0) || (node.op == Op::Or && first.value != 0)) return complete(first);

  const ExprId needed = node.args[node.op == Op::Ite && first.value == 0 ? 2 : 1];
  if (memo_[needed].view != view_) return needed;
  const Outcome second = memo_[needed].outcome;
  if (second.faulted() || node.op == Op::Ite) return complete(second);
  if (node.op == Op::Lookup) return complete({Exprs::look_up(context_.exprs.table(needed), first.value)});
  return complete({apply(node.op, first.value, second.value)});
}

Offer offer_of(const Assignment& assignment, const Model& model, Evaluator& evaluator) {
  Offer offer;
  for (const Choice& choice : assignment.choices) {
    const Outcome guard = evaluator(choice.guard);
    if (guard.is(false)) continue;
    const Outcome low = guard.faulted() ? guard : evaluator(choice.low);
    const Outcome high = low.faulted() ? low : evaluator(choice.high);
    offer.fault = high.fault;
    if (offer.faulted()) break;
    offer.values.push_back({low.value, high.value});
    offer.outside = first_outside(offer.values.back(), model.variables[assignment.target].domain);
    if (offer.faulted()) break;
  }
  return offer;
}

Judgement judge_initial(const Model& model, const Valuation& state, Evaluator& evaluator) {
  evaluator.look_at(state, state);
  return judge(model, model.initial, state, evaluator);
}

Judgement judge_step(const Model& model, const Valuation& now, const Valuation& next, Evaluator& evaluator) {
  return judge_step(model, model.next, now, next, evaluator);
}

Judgement judge_step(const Model& model, const Relation& relation, const Valuation& now, const Valuation& next,
                     Evaluator& evaluator) {
  evaluator.look_at(now, next);
  Judgement judgement = judge(model, relation, next, evaluator);
  for (const Fairness& fairness : model.fairness) {
    for (const ExprId condition : {fairness.request, fairness.grant}) {
      if (judgement.allowed() && evaluator(condition).faulted()) {
        judgement.fault = evaluator.context().error_at(evaluator(condition).fault);
      }
    }
  }
  return judgement;
}

}  // namespace hypersafe
