#include "formats/verilog/builder.hpp"

#include <fmt/core.h>

#include "formats/circuit/signals.hpp"
#include "source/limits.hpp"

namespace hypersafe::verilog {

VarId Builder::declare(const std::string& name, Variable::Kind kind, std::string_view place) {
  const Span span = places.span_of(place);
  if (model.variables.size() >= limits::kVariablesAndInstances) {
    throw Error(span, fmt::format("the design has more than the limit of {} bits of inputs and storage",
                                  limits::kVariablesAndInstances));
  }
  const std::string own = name.starts_with('$') ? fmt::format("{}[{}]", name, numbered_[name]++) : name;
  return circuit::declare_bit(exprs, model, own, kind, span);
}

ExprId Builder::input(const std::string& name) {
  const VarId id = declare(name, Variable::Kind::Input, "");
  return model.variables[id].now;
}

ExprId Builder::state(const std::string& name, Bit initial, std::string_view place, Later next) {
  const VarId id = declare(name, Variable::Kind::State, place);
  connect(id, initial <= kOne ? std::optional<Value>(initial) : std::nullopt, std::move(next));
  return model.variables[id].now;
}

ExprId Builder::word_state(const std::string& name, unsigned width, std::optional<Value> initial,
                           std::string_view place, Later next) {
  const Type type{Type::Unsigned, width};
  const VarId id = model.declare(
      exprs, {.name = name, .type = type, .domain = Domain(type.word_range()), .span = places.span_of(place)});
  model.names.at(name).is_memory_word = true;
  connect(id, initial, std::move(next));
  return model.variables[id].now;
}

void Builder::connect(VarId id, std::optional<Value> initial, Later next) {
  if (initial) model.initial.assignments.push_back({id, {Choice::of(exprs.constant(*initial))}, {}});
  pending_.emplace_back([this, id, next = std::move(next)] {
    const ExprId value = next ? next() : model.variables[id].now;
    model.next.assignments.push_back({id, {Choice::of(value)}, model.variables[id].span});
  });
}

ExprId Builder::undefined(std::string_view place) {
  if (design.options.zero_init) return kFalse;
  const VarId id = declare("$x", Variable::Kind::Input, place);
  model.variables[id].is_undefined = true;
  return model.variables[id].now;
}

Word Builder::undefined_if(ExprId condition, Word value, std::string_view place) {
  if (condition == kFalse) return value;
  for (ExprId& bit : value) bit = exprs.ite(condition, undefined(place), bit);
  return value;
}

bool Builder::cuts(const std::string& name, bool is_register) const {
  return std::any_of(design.secrets.begin(), design.secrets.end(), [&](const SecretName& secret) {
    return secret.covers(name) || (is_register && secret.holds_member(name));
  });
}

ExprId Builder::cut(const std::string& name, Later driver, const Later& stored) {
  Cut own{model.declare_stand_in(exprs, name, {.kind = Variable::Kind::Input, .domain = Domain()})};
  if (stored) {
    const ExprId leaf = stored();
    own.stored = exprs[leaf].variable();
  }
  pending_.emplace_back([this, index = model.cuts.size(), driver = std::move(driver)] {
    const ExprId value = driver();
    model.cuts[index].driver = value;
  });
  model.cuts.push_back(own);
  return model.variables[own.variable].now;
}

void Builder::finish() {
  for (; !pending_.empty(); pending_.pop_front()) pending_.front()();
}

}  // namespace hypersafe::verilog
