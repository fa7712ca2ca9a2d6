#include "spec/implications.hpp"

#include <fmt/core.h>

#include "base/collections.hpp"

namespace hypersafe::spec {
namespace {

bool is_always(const Formula::Node& node) {
  return node.connective == Connective::Always && node.paths != Paths::Some && !node.window;
}

/// The atoms of a part without temporal operators.
std::optional<std::vector<ExprId>> atoms_if_plain(const Formula& formula, std::uint32_t root) {
  std::vector<ExprId> atoms;
  for (std::vector<std::uint32_t> pending{root}; !pending.empty();) {
    const Formula::Node& node = formula.nodes[pending.back()];
    pending.pop_back();
    if (node.connective >= Connective::Next) return {};
    if (node.connective == Connective::Atom) atoms.push_back(node.atom);
    if (atoms.size() > formula.nodes.size()) return {};
    append(pending, node.operands);
  }
  return atoms;
}

}  // namespace

Implications implications_of(const Formula& formula) {
  Implications found;
  for (std::vector<std::pair<std::uint32_t, bool>> pending{{formula.root(), false}}; !pending.empty();) {
    const auto [id, is_under_always] = pending.back();
    pending.pop_back();
    const Formula::Node& node = formula.nodes[id];
    if (node.connective == Connective::Implies && is_under_always) {
      found.nodes.push_back(id);
    } else if (node.connective == Connective::Implies) {
      pending.emplace_back(node.operands[1], false);
    } else if (node.connective == Connective::And || is_always(node)) {
      for (const std::uint32_t operand : node.operands)
        pending.emplace_back(operand, is_under_always || is_always(node));
    } else {
      found.demands_more = true;
    }
  }
  sort_unique(found.nodes);
  return found;
}

std::optional<std::string> warn_of_missing_brackets(const Exprs& exprs, const Formula& formula,
                                                    std::span<const Model* const> models) {
  const Formula::Node& root = formula.nodes.back();
  if (root.operands.size() < 2 || root.connective >= Connective::Next) return {};
  const std::optional<std::vector<ExprId>> atoms = atoms_if_plain(formula, root.operands.back());
  const auto can_change = [&](ExprId leaf) {
    return models[exprs[leaf].trace()]->variables[exprs[leaf].variable()].kind != Variable::Kind::Frozen;
  };
  const std::vector<ExprId> leaves = exprs.leaves(atoms.value_or(std::vector<ExprId>()));
  if (std::none_of(leaves.begin(), leaves.end(), can_change)) return {};

  // The operator stands at the very start, and no bracket of its own shuts it off.
  const Formula::Node* first = &formula.nodes[root.operands[0]];
  while (first->operands.size() > 1 && first->connective < Connective::Next && !first->span.text().starts_with('('))
    first = &formula.nodes[first->operands[0]];
  if (first->connective < Connective::Next || first->operands.size() != 1 || first->span.text().starts_with('('))
    return {};
  const std::string_view whole = root.span.text();
  const std::string_view name =
      first->span.text().substr(0, formula.nodes[first->operands[0]].span.begin - first->span.begin);
  const Span rest{root.span.file, formula.nodes[first->operands[0]].span.begin,
                  formula.nodes[root.operands.back()].span.end};
  if (name.empty() || name.size() >= whole.size()) return {};
  constexpr std::size_t kLongestExcerpt = 200;
  return fmt::format(
      "Warning: '{}' is read only at step 0, since it is outside '{}'. To read it with that, write {}({}).",
      formula.nodes[root.operands.back()].span.summary(kLongestExcerpt), first->span.summary(kLongestExcerpt), name,
      rest.summary(kLongestExcerpt));
}

}  // namespace hypersafe::spec
