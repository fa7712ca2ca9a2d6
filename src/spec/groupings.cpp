#include "spec/groupings.hpp"

#include <fmt/format.h>

#include "source/error.hpp"

namespace hypersafe::spec {
namespace {

/// It bounds the recursion too.
constexpr std::size_t kLongestShown = 400;

bool is_operator(const smv::Node& node) { return !node.children.empty() && node.kind != smv::Kind::Index; }
bool is_open(const smv::Node& node) { return is_operator(node) && !node.is_bracketed; }

/// The operand that stands next to an infix operator, with the prefix operators before it.
struct Factor {
  Factor(const smv::Tree& tree, smv::NodeId side, bool is_left) {
    while (is_open(tree[side]) && tree[side].children.size() == 2) side = tree[side].children[is_left ? 1 : 0];
    for (; is_open(tree[side]); side = tree[side].children[0]) {
      if (tree[side].kind == smv::Kind::Temporal) temporal_prefixes += tree[side].text;
    }
    has_temporal = !temporal_prefixes.empty() || tree[side].has_temporal;
    has_brackets = tree[side].is_bracketed;
  }

  std::string temporal_prefixes;
  bool has_temporal;
  bool has_brackets;
};

bool can_be(Sort sort, Sort wanted) { return sort == wanted || sort == Sort::Unknown; }

/// The sort of an operator's result, or nothing if its operands do not suit it. It accepts all that the lowering does.
std::optional<Sort> sort_of_result(const smv::Node& node, Sort left, Sort right) {
  if (node.kind == smv::Kind::Equal || node.kind == smv::Kind::NotEqual) {
    const auto suits = [](Sort one, Sort other) {
      return one != Sort::Boolean || other == Sort::Bit || can_be(other, Sort::Boolean);
    };
    return suits(left, right) && suits(right, left) ? std::optional(Sort::Boolean) : std::nullopt;
  }
  const bool has_boolean = left == Sort::Boolean || right == Sort::Boolean;
  if (node.kind >= smv::Kind::Less && node.kind <= smv::Kind::AtLeast)
    return has_boolean ? std::nullopt : std::optional(Sort::Boolean);
  if (can_be(left, Sort::Boolean) && can_be(right, Sort::Boolean))
    return has_boolean || node.kind == smv::Kind::Temporal ? Sort::Boolean : Sort::Unknown;
  const bool is_bitwise =
      node.kind != smv::Kind::Temporal && !has_boolean && (left == Sort::Word || right == Sort::Word);
  return is_bitwise ? std::optional(Sort::Word) : std::nullopt;
}

/// What stands in one pair of brackets, or in none, without the insides of further brackets.
struct Level {
  smv::NodeId root = 0;
  /// For each of its operators in postfix order, where the operands start. Two groupings are the same if these are.
  std::vector<std::uint32_t> shape;
  bool is_well_typed = true;
};

/// The levels come in the order in which they end, which is the same for every grouping.
std::vector<Level> levels_of(const smv::Tree& tree, const SortOfAtom& sort_of_atom) {
  std::vector<Level> levels;
  std::vector<std::size_t> level_of(tree.size());
  for (auto id = static_cast<smv::NodeId>(tree.size()); id-- > 0;) {
    if (tree[id].is_bracketed || levels.empty()) {
      level_of[id] = levels.size();
      levels.push_back({id});
    }
    for (const smv::NodeId child : tree[id].children) level_of[child] = level_of[id];
  }
  std::vector<Sort> sorts(tree.size(), Sort::Unknown);
  for (smv::NodeId id = 0; id < tree.size(); ++id) {
    const smv::Node& node = tree[id];
    Level& level = levels[level_of[id]];
    if (node.kind == smv::Kind::Index) sorts[id] = sort_of_atom(tree, node);
    if (node.kind == smv::Kind::Literal)
      sorts[id] = node.type == kBoolean ? Sort::Boolean : node.value <= 1 ? Sort::Bit : Sort::Other;
    if (!is_operator(node)) continue;
    const std::optional<Sort> sort = sort_of_result(node, sorts[node.children[0]], sorts[node.children.back()]);
    sorts[id] = sort.value_or(Sort::Unknown);
    level.is_well_typed &= sort.has_value();
    for (const smv::NodeId child : node.children) level.shape.push_back(tree[child].span.begin);
  }
  std::reverse(levels.begin(), levels.end());
  return levels;
}

std::string with_brackets(const smv::Tree& tree, const smv::Node& node) {
  const auto operand = [&](smv::NodeId id) {
    if (!is_open(tree[id])) return tree[id].span.summary(kLongestShown);
    return tree[id].kind == smv::Kind::Not ? with_brackets(tree, tree[id]) : '(' + with_brackets(tree, tree[id]) + ')';
  };
  const std::string rest =
      fmt::format("{}{}{}", node.text, node.kind == smv::Kind::Not ? "" : " ", operand(node.children.back()));
  return node.children.size() == 1 ? rest : operand(node.children[0]) + ' ' + rest;
}

bool is_short(const smv::Node& node) { return node.span.text().size() <= kLongestShown; }

Error ambiguity(const smv::Tree& loose, smv::NodeId loose_root, const smv::Tree& tight, smv::NodeId tight_root) {
  Error error(loose[loose_root].span,
              "with a capital Forall or Exists this is HyperQB's dialect, where '=' binds loosest; add brackets");
  if (!is_short(loose[loose_root])) return error;
  return std::move(error)
      .with_note("in that dialect it is " + with_brackets(loose, loose[loose_root]))
      .with_note("with the usual precedence it would be " + with_brackets(tight, tight[tight_root]));
}

}  // namespace

std::vector<std::uint32_t> equated_formulas(const smv::Tree& loose) {
  std::vector<std::uint32_t> offsets;
  for (const smv::Node& node : loose) {
    if (node.kind != smv::Kind::Equal && node.kind != smv::Kind::NotEqual) continue;
    const Factor left(loose, node.children[0], true);
    const Factor right(loose, node.children[1], false);
    // `G a = X b` is left out, since it may well mean `G (a = X b)`.
    const bool is_closed = left.has_brackets || left.temporal_prefixes == right.temporal_prefixes;
    if (!left.temporal_prefixes.empty() && right.has_temporal && is_closed)
      offsets.push_back(loose[node.children[1]].span.begin);
  }
  std::sort(offsets.begin(), offsets.end());
  return offsets;
}

bool needs_tight_grouping(const smv::Tree& loose, const smv::Tree& tight, const SortOfAtom& sort_of_atom,
                          std::vector<Remark>& warnings) {
  const std::vector<Level> loose_levels = levels_of(loose, sort_of_atom);
  const std::vector<Level> tight_levels = levels_of(tight, sort_of_atom);
  const auto refusal = [&](std::size_t i) {
    return ambiguity(loose, loose_levels[i].root, tight, tight_levels[i].root);
  };
  std::optional<std::size_t> only_tight;
  bool has_only_loose = false;
  for (std::size_t i = 0; i < loose_levels.size(); ++i) {
    if (loose_levels[i].shape == tight_levels[i].shape) continue;
    if (loose_levels[i].is_well_typed && tight_levels[i].is_well_typed) throw refusal(i);
    has_only_loose |= loose_levels[i].is_well_typed;
    if (tight_levels[i].is_well_typed && !only_tight) only_tight = i;
  }
  if (!only_tight) return false;
  if (has_only_loose) throw refusal(*only_tight);
  const smv::Node& root = tight[tight_levels[*only_tight].root];
  warnings.push_back({Location::of(root.span),
                      "HyperQB's '=' binds loosest, which does not suit the types here, so it binds as usual" +
                          (is_short(root) ? ": " + with_brackets(tight, root) : "")});
  return true;
}

}  // namespace hypersafe::spec
