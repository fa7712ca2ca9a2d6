#include "formats/autohyper/program_builder.hpp"

#include <fmt/core.h>

#include "base/collections.hpp"
#include "source/limits.hpp"

namespace hypersafe {

void ProgramBuilder::check_width(std::uint64_t width) const {
  if (width <= limits::kProgramBits) return;
  throw Error(scanner.last(), fmt::format("this is more than the limit of {} bits", limits::kProgramBits));
}

void ProgramBuilder::expect_width(std::size_t width, std::size_t needed) const {
  if (width != needed)
    throw Error(scanner.last(), fmt::format("this value has {} bits, but {} are needed", width, needed));
}

void ProgramBuilder::declare(const Span& name, Value width) {
  check_width(model_.variables.size() + static_cast<std::uint64_t>(width));
  const auto [entry, is_new] = variables_.try_emplace(name.text());
  if (!is_new) throw Error(name, fmt::format("'{}' is declared twice", name.text()));
  for (Value bit = 0; bit < width; ++bit) {
    entry->second.push_back(
        model_.declare(exprs_, {fmt::format("{}@{}", name.text(), bit), Variable::Kind::State, {}, Domain(), name}));
  }
}

const std::vector<VarId>& ProgramBuilder::variable(const Span& name) const {
  if (const auto found = variables_.find(name.text()); found != variables_.end()) return found->second;
  NearestName nearest(name.text());
  for (const auto& [known, bits] : variables_) nearest.consider(known);
  throw Error(name, fmt::format("'{}' is not declared{}", name.text(), nearest.hint()));
}

ProgramBuilder::Bits ProgramBuilder::pop() {
  Bits bits = std::move(values_.back());
  values_.pop_back();
  return bits;
}

void ProgramBuilder::push_variable() {
  Bits& bits = values_.emplace_back();
  for (const VarId bit : variable(scanner.last())) bits.push_back(model_.variables[bit].now);
}

void ProgramBuilder::negate() {
  for (ExprId& bit : values_.back()) bit = exprs_.negate(bit);
}

void ProgramBuilder::combine(Op op) {
  const Bits right = pop();
  Bits& left = values_.back();
  expect_width(right.size(), left.size());
  for (std::size_t i = 0; i < left.size(); ++i) left[i] = exprs_.make(op, left[i], right[i]);
}

void ProgramBuilder::concatenate() {
  const Bits right = pop();
  append(values_.back(), right);
  check_width(values_.back().size());
}

void ProgramBuilder::repeat(Value times) {
  const Bits once = pop();
  check_width(static_cast<std::uint64_t>(times));
  check_width(static_cast<std::uint64_t>(times) * once.size());
  Bits& bits = values_.emplace_back();
  for (Value i = 0; i < times; ++i) append(bits, once);
}

void ProgramBuilder::slice(Value first, Value last) {
  const Bits whole = pop();
  if (first > last || last >= static_cast<Value>(whole.size())) {
    throw Error(scanner.last(), fmt::format("a value of {} bits has no bits {} to {}", whole.size(), first, last));
  }
  values_.emplace_back(whole.begin() + first, whole.begin() + last + 1);
}

void ProgramBuilder::lead_exits_to(std::size_t step) {
  for (const Exit& exit : exits_) steps_[exit.step].next[exit.branch] = static_cast<Value>(step);
  exits_.clear();
}

void ProgramBuilder::add_step(Step step) {
  lead_exits_to(steps_.size());
  exits_ = {{steps_.size(), 1}};
  steps_.push_back(std::move(step));
}

void ProgramBuilder::assign(const Span& name, bool any) {
  const std::vector<VarId>& target = variable(name);
  const Bits value = any ? Bits(target.size()) : pop();
  expect_width(value.size(), target.size());
  Step step;
  for (std::size_t i = 0; i < target.size(); ++i) {
    step.writes.emplace_back(target[i], any ? Choice{kTrue, kFalse, kTrue} : Choice::of(value[i]));
  }
  add_step(std::move(step));
}

void ProgramBuilder::test(bool any) {
  const Bits condition = any ? Bits{kNoExpr} : pop();
  expect_width(condition.size(), 1);
  open_tests_.push_back({steps_.size(), {}});
  add_step({condition[0], {}, {}});
}

void ProgramBuilder::begin_else() {
  open_tests_.back().exits_of_then = std::exchange(exits_, {{open_tests_.back().step, 0}});
}

void ProgramBuilder::end_if() {
  append(exits_, open_tests_.back().exits_of_then);
  open_tests_.pop_back();
}

void ProgramBuilder::end_while() {
  lead_exits_to(open_tests_.back().step);
  exits_ = {{open_tests_.back().step, 0}};
  open_tests_.pop_back();
}

Model ProgramBuilder::finish() {
  lead_exits_to(steps_.size());
  const Domain counters(Interval{0, static_cast<Value>(steps_.size())});
  const VarId counter = model_.declare(exprs_, {"pc", Variable::Kind::State, {Type::Integer}, counters, {}});
  for (VarId id = 0; id <= counter; ++id) {
    model_.initial.assignments.push_back({id, {Choice::of(kFalse)}, {}});
    model_.next.assignments.push_back({id, {Choice::of(model_.variables[id].now)}, {}});
  }
  model_.next.assignments[counter].choices.push_back({kFalse, kFalse, kFalse});
  for (std::size_t i = 0; i < steps_.size(); ++i) {
    const Step& step = steps_[i];
    const ExprId here = exprs_.equal(model_.variables[counter].now, exprs_.constant(static_cast<Value>(i)));
    const auto write = [&](Choice& choice, const Choice& own) {
      choice = {exprs_.ite(here, own.guard, choice.guard), exprs_.ite(here, own.low, choice.low),
                exprs_.ite(here, own.high, choice.high)};
    };
    for (const auto& [target, value] : step.writes) write(model_.next.assignments[target].choices[0], value);
    std::vector<Choice>& jumps = model_.next.assignments[counter].choices;
    const ExprId otherwise = exprs_.constant(step.next[0]);
    const bool is_free = step.condition == kNoExpr;
    write(jumps[0], Choice::of(exprs_.ite(is_free ? kTrue : step.condition, exprs_.constant(step.next[1]), otherwise)));
    if (is_free) write(jumps[1], Choice::of(otherwise));
  }
  return std::move(model_);
}

}  // namespace hypersafe
