#include "formats/verilog/bits/variables.hpp"

#include <fmt/core.h>

#include "formats/circuit/signals.hpp"
#include "source/limits.hpp"

namespace hypersafe::verilog {

Span Variables::span_of(const Place& place) {
  if (place != last_span_.first) last_span_ = {place, place.span()};
  return last_span_.second;
}

VarId Variables::declare(const std::string& name, Variable::Kind kind, const Place& place) {
  if (model_.variables.size() >= limits::kVariablesAndInstances) {
    throw Error(place.span(), fmt::format("the design has more than the limit of {} bits of inputs and storage",
                                          limits::kVariablesAndInstances));
  }
  const std::string own = name.starts_with('$') ? fmt::format("{}[{}]", name, numbered_[name]++) : name;
  return circuit::declare_bit(exprs_, model_, own, kind, span_of(place));
}

VarId Variables::input(const std::string& name, const Place& place) {
  return declare(name, Variable::Kind::Input, place);
}

VarId Variables::state(const std::string& name, const Place& place, Later next) {
  const VarId id = declare(name, Variable::Kind::State, place);
  connect(id, std::move(next));
  return id;
}

VarId Variables::word_state(const std::string& name, Width width, const Place& place, Later next) {
  const Type type{Type::Unsigned, static_cast<unsigned>(width)};
  const VarId id =
      model_.declare(exprs_, {.name = name, .type = type, .domain = Domain(type.word_range()), .span = span_of(place)});
  model_.names.at(name).is_memory_word = true;
  connect(id, std::move(next));
  return id;
}

void Variables::connect(VarId id, Later next) {
  later([this, id, next = std::move(next)] {
    const ExprId value = next();
    model_.next.assignments.push_back({id, {Choice::of(value)}, model_.variables[id].span});
  });
}

void Variables::start_at(VarId id, Value value) {
  model_.initial.assignments.push_back({id, {Choice::of(exprs_.constant(value))}, {}});
}

ExprId Variables::undefined(const Place& place) {
  if (has_zero_init_) return kFalse;
  const VarId id = input("$x", place);
  model_.variables[id].is_undefined = true;
  return now(id);
}

ExprId Variables::cut(const std::string& name, Later driver, std::optional<VarId> stored,
                      std::optional<VarId> copy_of) {
  const VarId id = model_.declare_stand_in(exprs_, name, {.kind = Variable::Kind::Input, .domain = Domain()});
  later([this, index = model_.cuts.size(), driver = std::move(driver)] {
    const ExprId value = driver();
    model_.cuts[index].driver = value;
  });
  model_.cuts.push_back({id, kNoExpr, stored, copy_of});
  return now(id);
}

void Variables::finish() {
  for (; !pending_.empty(); pending_.pop_front()) pending_.front()();
}

}  // namespace hypersafe::verilog
