#include "check/families.hpp"

#include <fmt/format.h>

#include "problem/facts.hpp"
#include "spec/normal_form.hpp"

namespace hypersafe::check {
namespace {

struct Shape {
  std::vector<spec::Signed> premises;
  std::size_t first_step = 0;
  ExprId invariant = kTrue;
};

std::optional<Shape> shape_of(Exprs& exprs, const Property& property) {
  using Kind = spec::NormalForm::Kind;
  if (property.kind == Property::Kind::Other || !property.has_product() || !property.quantifiers[0].universal ||
      spec_may_fault(exprs, property.body))
    return {};
  const Formula::Node& root = property.body.nodes.back();
  const bool has_premises = root.connective == Connective::Implies;
  Shape shape;
  if (has_premises) shape.premises = spec::conjuncts_of(property.body, {root.operands[0], true});
  spec::NormalForm form(exprs, property.body);
  spec::NnfId id = form.of(has_premises ? root.operands[1] : property.body.root(), true);
  for (; form[id].kind == Kind::Next; id = form[id].operands[0]) ++shape.first_step;
  if (form[id].kind != Kind::Release || form[id].operands[0] != spec::NormalForm::kFalseFormula ||
      form[form[id].operands[1]].kind != Kind::Literal)
    return {};
  shape.invariant = form[form[id].operands[1]].literal;
  return shape;
}

/// In a spec with secrets, such an atom may name a group, which holds only what can influence its own formula. To
/// equate more than that rules out no behaviour that the formula sees.
std::optional<std::uint32_t> atom_of_group(const Problem& problem, const spec::Signed& premise) {
  const std::vector<Formula::Node>& nodes = problem.property.body.nodes;
  const std::uint32_t id =
      nodes[premise.node].connective == Connective::Always ? nodes[premise.node].operands[0] : premise.node;
  const bool is_atom = premise.positive && nodes[id].connective == Connective::Atom;
  return is_atom && !problem.models[0]->secrets.empty() ? std::optional(id) : std::nullopt;
}

/// Two problems have one key exactly if they are of one family.
std::string key_of(const Problem& problem, const Shape& shape, bool is_guard) {
  std::string key =
      fmt::format("{} {} {}", problem.property.kind == Property::Kind::Invariant, shape.first_step, is_guard);
  for (const Model* model : problem.models) key += fmt::format(" {}", fmt::ptr(model));
  const std::vector<Formula::Node>& nodes = problem.property.body.nodes;
  for (const Quantifier& quantifier : problem.property.quantifiers) key += ' ' + quantifier.trace;
  for (const spec::Signed& premise : shape.premises) {
    key += fmt::format("\n{} {}", premise.positive, static_cast<int>(nodes[premise.node].connective));
    if (const std::optional<std::uint32_t> atom = atom_of_group(problem, premise)) {
      key += fmt::format(" {} {}", fmt::ptr(nodes[*atom].span.file), nodes[*atom].span.text());
      continue;
    }
    // A node that is met again stands as its number in the order of this walk.
    std::map<std::uint32_t, std::size_t> numbers{{premise.node, 0}};
    for (std::vector<std::uint32_t> pending{premise.node}; !pending.empty();) {
      const Formula::Node& node = nodes[pending.back()];
      pending.pop_back();
      key += fmt::format(" ({} {}", static_cast<int>(node.connective), node.atom);
      for (const std::uint32_t operand : node.operands) {
        const auto [number, is_new] = numbers.try_emplace(operand, numbers.size());
        if (is_new) pending.push_back(operand);
        key += fmt::format(" {}", number->second);
      }
    }
  }
  return key;
}

}  // namespace

std::vector<Family> families_of(Exprs& exprs, std::span<const query::Obligations> properties) {
  std::vector<Family> families;
  std::map<std::string, std::pair<std::size_t, Shape>> known;
  const auto add = [&](const Problem* problem, bool is_guard) {
    const std::optional<Shape> shape = problem != nullptr ? shape_of(exprs, problem->property) : std::nullopt;
    if (!shape) return;
    const auto [entry, is_new] = known.try_emplace(key_of(*problem, *shape, is_guard), families.size(), *shape);
    if (is_new) families.push_back({*problem, shape->first_step});
    Family& family = families[entry->second.first];
    family.members.push_back({problem, shape->invariant});
    for (std::size_t i = 0; i < shape->premises.size() && !is_new; ++i) {
      const std::optional<std::uint32_t> own = atom_of_group(*problem, shape->premises[i]);
      if (!own) continue;
      ExprId& all =
          family.host.property.body.nodes[atom_of_group(family.host, entry->second.second.premises[i]).value()].atom;
      if (all != problem->property.body.nodes[*own].atom)
        all = exprs.both(all, problem->property.body.nodes[*own].atom);
    }
  };
  for (const query::Obligations& property : properties) {
    add(&property.usual.problem, false);
    add(property.usual.with_free_undefined(), true);
  }
  return families;
}

}  // namespace hypersafe::check
