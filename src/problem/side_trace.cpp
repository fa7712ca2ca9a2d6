#include "problem/side_trace.hpp"

#include "source/limits.hpp"

namespace hypersafe {

SideTrace::SideTrace(Exprs& exprs, const Problem& source, Value last, Value after_last)
    : exprs_(exprs), source_(source) {
  if (source.models.size() >= limits::kQuantifiers)
    throw Error(source.property.span, "the formula has too many quantifiers for this");
  const ExprId step = declare("step", Variable::Kind::State, last);
  const ExprId following =
      exprs.ite(exprs.less(step, exprs.constant(last)), exprs.make(Op::Add, step, kTrue), exprs.constant(after_last));
  model_.next.assignments.push_back({exprs[step].variable(), {Choice::of(following)}, {}});
  step_ = exprs.on_trace(step, index());
}

ExprId SideTrace::declare(const char* name, Variable::Kind kind, Value last) {
  const VarId id = model_.declare(
      exprs_, {.name = name, .kind = kind, .type = {Type::Integer}, .domain = Domain(Interval{0, last})});
  if (kind == Variable::Kind::State) model_.initial.assignments.push_back({id, {Choice::of(kFalse)}, {}});
  return model_.variables[id].now;
}

ExprId SideTrace::read(std::size_t trace, VarId id) const {
  return exprs_.on_trace(source_.models[trace]->variables[id].now, static_cast<unsigned>(trace));
}

ExprId SideTrace::add_spending(Value most) {
  const ExprId spent = declare("spent", Variable::Kind::State, most);
  const ExprId cost = declare("cost", Variable::Kind::Input, most);
  const ExprId total = exprs_.make(Op::Add, spent, cost);
  const ExprId fits = exprs_.at_most(total, exprs_.constant(most));
  model_.next.assignments.push_back({exprs_[spent].variable(), {Choice::of(exprs_.ite(fits, total, spent))}, {}});
  return exprs_.on_trace(exprs_.ite(fits, cost, kFalse), index());
}

ExprId SideTrace::follows(std::size_t trace, VarId id, const Trace& given) const {
  std::vector<Value> values;
  values.reserve(given.size());
  for (const Valuation& valuation : given) values.push_back(valuation[id]);
  return exprs_.equal(read(trace, id), exprs_.make(Op::Lookup, step_, exprs_.add_table(std::move(values))));
}

Problem SideTrace::under(ExprId condition) const {
  Problem problem = source_;
  const bool is_universal = problem.property.quantifiers[0].universal;
  problem.property.kind = Property::Kind::Hyper;
  problem.property.quantifiers.insert(problem.property.quantifiers.begin() + index(), {is_universal, "step count"});
  problem.models.insert(problem.models.begin() + index(),
                        problem.own_models.emplace_back(std::make_shared<Model>(model_)).get());
  Formula& body = problem.property.body;
  for (Formula::Node& node : body.nodes) {
    if (node.connective != Connective::Atom || !source_.property.alternates()) continue;
    node.atom = exprs_.substitute({&node.atom, 1}, [&](ExprId id) {
      const Expr leaf = exprs_[id];
      return is_variable(leaf.op) && leaf.trace() >= index() ? exprs_.on_trace(id, leaf.trace() + 1) : kNoExpr;
    })[0];
  }
  const std::uint32_t whole = body.root();
  body.add({Connective::Atom, {}, condition, {}, {}});
  const std::uint32_t premise = body.add({Connective::Always, {body.root()}, kNoExpr, {}, {}});
  body.add({is_universal ? Connective::Implies : Connective::And, {premise, whole}, kNoExpr, {}, {}});
  return problem;
}

}  // namespace hypersafe
