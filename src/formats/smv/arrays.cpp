#include <fmt/core.h>

#include "base/deep_stack.hpp"
#include "formats/smv/lowering.hpp"
#include "formats/smv/nuxmv.hpp"

// The part of Lowering for expressions whose value is a whole array. They are lowered for one element at a time, which
// a suffix such as `[2][0]` names.
namespace hypersafe::smv {
namespace {

bool is_next_call(const Tree& tree, const Node& node) {
  return node.kind == Kind::Call && node.children.size() == 2 && tree[node.children[0]].text == "next";
}

}  // namespace

std::optional<Interval> Lowering::indices_of(NodeId id, const Scope& scope, std::string suffix) {
  if (is_spec_) return {};
  while (!is_name(id)) {
    const Node& node = tree_[id];
    if (node.kind == Kind::Call) refuse_nuxmv_function(tree_[node.children[0]].span);
    if (node.kind == Kind::Index) {
      const std::optional<Interval> outer = with_enough_stack([&] { return indices_of(node.children[0], scope); });
      if (!outer) return {};
      suffix.insert(0, element_name("", outer->low));
    } else if (node.kind != Kind::Case && node.kind != Kind::Ternary && !is_next_call(tree_, node)) {
      return {};
    }
    id = node.children[node.kind == Kind::Index ? 0 : 1];
  }
  // This is no use of the name, and leaves no record.
  const Site outer = enter({});
  const std::size_t mentions = mentions_.size();
  const Reference reference = resolve(id, scope);
  mentions_.resize(mentions);
  enter(outer);
  const Named* named = names_.find(reference.options[0].name, scope.trace, tree_[id].span);
  if (named != nullptr && named->kind == Named::Kind::Array && !suffix.empty())
    named =
        names_.find(follow_aliases(reference, tree_[id].span).options[0].name + suffix, scope.trace, tree_[id].span);
  return named != nullptr && named->kind == Named::Kind::Array ? std::optional(named->indices) : std::nullopt;
}

Term Lowering::element(NodeId id, const Scope& scope, const std::string& suffix) {
  const Node& node = tree_[id];
  if (suffix.empty()) return term(id, scope);
  return with_enough_stack([&] {
    if (is_name(id)) return read(follow_aliases(resolve(id, scope), node.span), suffix, node.span, scope);
    if (node.kind == Kind::Index) return lower_index(node, scope, suffix);
    if (node.kind == Kind::Case || node.kind == Kind::Ternary) return lower_case(node, scope, suffix);
    if (is_next_call(tree_, node)) return lower_next(node, scope, suffix);
    throw Error(node.span, "an array is needed here");
  });
}

Term Lowering::lower_index(const Node& node, const Scope& scope, const std::string& suffix) {
  const std::optional<Interval> indices = indices_of(node.children[0], scope);
  if (!indices)
    throw Error(node.span, is_spec_ ? "the brackets hold no quantified trace" : "only an array can be indexed");
  const ExprId index = index_of(node, scope);
  const Interval range = exprs_[index].range;
  std::vector<Operators::Arm> arms;
  for (Value i = indices->low; i <= indices->high; ++i) {
    if (range.contains(i) || (i == indices->low && !range.meets(*indices)))
      arms.push_back(
          {exprs_.equal(index, exprs_.constant(i)), element(node.children[0], scope, element_name("", i) + suffix)});
  }
  return operators_.select(node.span, arms, "the index is outside the array's bounds");
}

ExprId Lowering::equal_elements(const Node& node, const Scope& scope, const std::string& suffix) {
  const std::optional<Interval> indices = indices_of(node.children[0], scope, suffix);
  if (indices != indices_of(node.children[1], scope, suffix))
    throw Error(node.span, "the two sides do not have the same shape");
  if (!indices) {
    const Term left = element(node.children[0], scope, suffix);
    return operators_.binary(node, left, element(node.children[1], scope, suffix)).value;
  }
  ExprId all = kTrue;
  for (Value i = indices->low; i <= indices->high; ++i)
    all = exprs_.both(all, with_enough_stack([&] { return equal_elements(node, scope, element_name(suffix, i)); }));
  return all;
}

}  // namespace hypersafe::smv
