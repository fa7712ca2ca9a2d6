#include "formats/circuit/signals.hpp"

#include <charconv>

namespace hypersafe::circuit {
namespace {

/// Splits `x[3]` into `x` and 3.
std::optional<std::pair<std::string, Value>> split_index(const std::string& name) {
  const std::size_t open = name.rfind('[');
  if (open == std::string::npos || open == 0 || !name.ends_with(']')) return {};
  Value index = 0;
  std::from_chars(&name[open + 1], &name.back(), index);
  if (name.substr(open + 1) != std::to_string(index) + ']') return {};
  return std::pair{name.substr(0, open), index};
}

}  // namespace

VarId declare_bit(Exprs& exprs, Model& model, std::string name, Variable::Kind kind, const Span& span) {
  while (model.names.contains(name)) name += '\'';
  return model.declare(exprs, {.name = std::move(name), .kind = kind, .domain = Domain(), .span = span});
}

Named& name_bit(Model& model, const std::string& name, ExprId value) {
  Named& named = model.names[name];
  named.term = {{Type::Boolean}, value, {}};
  return named;
}

void name_bus(Exprs& exprs, Model& model, const std::string& name, std::vector<ExprId> bits, Interval indices) {
  Named bus{Named::Kind::Array, {}, indices, std::move(bits)};
  if (bus.bits.size() <= 64) {
    bus.kind = Named::Kind::Term;
    bus.term = {{Type::Unsigned, static_cast<unsigned>(bus.bits.size())}, exprs.number_of(bus.bits), {}};
  }
  model.names[name] = std::move(bus);
}

void name_groups(Exprs& exprs, Model& model) {
  // A group is named before the group that holds it, whose name sorts earlier.
  std::map<std::string, std::map<Value, const Named*>, std::greater<>> groups;
  const auto enrol = [&](const std::string& name) {
    if (const auto part = split_index(name)) groups[part->first][part->second] = &model.names.at(name);
  };
  for (const auto& entry : model.names) enrol(entry.first);
  for (const auto& [name, members] : groups) {
    const Interval indices{members.begin()->first, members.rbegin()->first};
    if (model.names.contains(name) || indices.width() != members.size() - 1) continue;
    std::vector<ExprId> bits;
    for (const auto& [index, member] : members) {
      if (member->kind == Named::Kind::Term && member->term.type.kind == Type::Boolean)
        bits.push_back(member->term.value);
    }
    if (bits.size() == members.size()) name_bus(exprs, model, name, std::move(bits), indices);
    model.names.try_emplace(name, Named{Named::Kind::Array, {}, indices});
    enrol(name);
  }
}

Property never(Context& context, const Model& model, std::string name, ExprId bad, const Span& span) {
  for (const ExprId constraint : model.next.constraints) bad = context.exprs.both(bad, constraint);
  Property property{
      .name = std::move(name), .kind = Property::Kind::Invariant, .quantifiers = {{true, "A"}}, .span = span};
  const std::uint32_t atom = property.body.add({Connective::Atom, {}, context.exprs.negate(bad), {}, span});
  property.body.add({Connective::Always, {atom}, kNoExpr, {}, span});
  return property;
}

}  // namespace hypersafe::circuit
