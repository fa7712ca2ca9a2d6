#include <fmt/core.h>

#include "formats/smv/lowering.hpp"

// The part of Lowering that compares whole things: arrays, records, instances and actions, also between traces.
namespace hypersafe::smv {

Term Lowering::lower_same(const Node& node, const Scope& scope) {
  const Node& call = tree_[node.children[0]];
  if (!is_spec_ || call.kind != Kind::Call || tree_[call.children[0]].text != "same" || call.children.size() < 2) {
    throw Error(node.span,
                is_spec_ ? "only same(...) takes several traces" : "an index is one expression; write a[i][j]");
  }
  std::vector<Scope> traces;
  for (const NodeId child : std::span(node.children).subspan(1)) {
    traces.push_back(scope.on(trace_at(child, scope)));
    if (traces.back().trace == kNoTrace) throw Error(tree_[child].span, "this is not a quantified trace");
  }
  ExprId all = kTrue;
  for (const NodeId argument : std::span(call.children).subspan(1)) {
    for (std::size_t i = 1; i < traces.size(); ++i) all = exprs_.both(all, same_in(argument, traces[i - 1], traces[i]));
  }
  return {{Type::Boolean}, all, {}};
}

// kNoExpr unless the node is `a[1:3]` or `a[1..3]` of an array.
ExprId Lowering::same_slice(const Node& equality, const Scope& first, const Scope& second) {
  const std::vector<NodeId>& children = equality.children;
  const std::vector<NodeId> ends =
      children.size() == 3 ? std::vector{children[1], children[2]} : tree_[children[1]].children;
  const Named* const array = compound_of(children[0], first);
  if (array == nullptr || array->kind != Named::Kind::Array || array->parts != nullptr) return kNoExpr;
  Interval wanted{constant(ends[0], first), constant(ends[1], first)};
  if (children.size() == 3 && wanted.low > wanted.high) std::swap(wanted.low, wanted.high);
  if (wanted.low <= wanted.high && !wanted.within(array->indices)) {
    throw Error(equality.span, fmt::format("'{}' has only the indices {} to {}", tree_[children[0]].span.summary(60),
                                           array->indices.low, array->indices.high));
  }
  ExprId all = kTrue;
  for (Value i = wanted.low; i <= wanted.high; ++i)
    all = exprs_.both(all, equal_elements(equality, {children[0], first}, {children[0], second}, element_name("", i)));
  return all;
}

ExprId Lowering::same_in(NodeId id, const Scope& first, const Scope& second) {
  if (const std::optional<Closure> closure = unfold(id, first)) {
    count_round(tree_[id].span);
    const Closure other = unfold(id, second).value();
    return with_enough_stack([&] { return same_in(closure->id, closure->scope, other.scope); });
  }
  Node equality = tree_[id];
  equality.kind = Kind::Equal;
  equality.text = "same";
  const std::vector<ExprId>* const group = tree_[id].kind == Kind::Name ? names_.group(tree_[id].text) : nullptr;
  const auto parts_in = [&](const Scope& scope) {
    return group == nullptr ? sliced_bits(tree_[id], scope)
                            : exprs_.on_trace(*group, static_cast<unsigned>(scope.trace));
  };
  if (const std::vector<ExprId> left = parts_in(first); group != nullptr || !left.empty()) {
    const std::vector<ExprId> right = parts_in(second);
    if (left.size() != right.size()) throw Error(equality.span, "the two sides do not hold the same variables");
    ExprId all = kTrue;
    for (std::size_t i = 0; i < left.size(); ++i) all = exprs_.both(all, exprs_.equal(left[i], right[i]));
    return all;
  }
  const Node& node = tree_[id];
  if (node.kind == Kind::Slice || (node.kind == Kind::Index && tree_[node.children[1]].kind == Kind::Range)) {
    if (const ExprId agreement = same_slice(equality, first, second); agreement != kNoExpr) return agreement;
  }
  if (is_name(id, first)) {
    const Reference left = resolve(id, first);
    const Reference right = resolve(id, second);
    if (const ExprId agreement = agree(equality, left, right); agreement != kNoExpr) return agreement;
    const Named* const action = names_.find(left.options[0].name, left.trace, node.span);
    if (action != nullptr && action->parts != nullptr) {
      const ExprId is_taken_alike = agree_on(equality, left, right, {""});
      return exprs_.both(is_taken_alike, agree_on(equality, left, right, action->suffixes()));
    }
  } else if (compound_of(id, first) != nullptr) {
    return equal_elements(equality, {id, first}, {id, second}, "");
  }
  const Term left = term(id, first);
  return operators_.binary(equality, left, term(id, second)).value;
}

std::optional<Term> Lowering::compare_whole(const Node& node, const Scope& scope) {
  const bool is_equality = node.kind == Kind::Equal || node.kind == Kind::NotEqual;
  if (!is_equality) return {};
  Node equality = node;
  equality.kind = Kind::Equal;
  ExprId agreement = kNoExpr;
  if (is_spec_ && is_name(node.children[0], scope) && is_name(node.children[1], scope)) {
    const Reference left = resolve(node.children[0], scope);
    agreement = agree(equality, left, resolve(node.children[1], scope));
  } else if (compound_of(node.children[1], scope) != nullptr) {
    agreement = equal_elements(equality, {node.children[0], scope}, {node.children[1], scope}, "");
  }
  if (agreement == kNoExpr) return {};
  return Term{{Type::Boolean}, node.kind == Kind::Equal ? agreement : exprs_.negate(agreement), {}};
}

// kNoExpr unless `left` is an array, a record or a module.
ExprId Lowering::agree(const Node& node, const Reference& left, const Reference& right) {
  if (left.options.empty() || right.options.empty()) return kNoExpr;
  const Named* whole = names_.find(left.options[0].name, left.trace, node.span);
  if (whole == nullptr || whole->kind == Named::Kind::Term) return kNoExpr;
  if (names_.implied_symbol(left.options[0].name, {"", left.trace})) return kNoExpr;
  if (names_.find(right.options[0].name, right.trace, node.span) == nullptr) {
    throw names_.undefined(node.span, right.options[0].name, {"", right.trace});
  }
  const std::vector<std::string> parts = names_.parts(left.options[0].name, left.trace);
  if (parts.empty()) throw Error(node.span, fmt::format("'{}' holds no variable to compare", left.options[0].name));
  if (parts != names_.parts(right.options[0].name, right.trace)) {
    throw Error(node.span, "the two sides do not hold the same variables");
  }
  return agree_on(node, left, right, parts);
}

ExprId Lowering::agree_on(const Node& node, const Reference& left, const Reference& right,
                          const std::vector<std::string>& parts) {
  ExprId all = kTrue;
  for (const std::string& part : parts) {
    const Term first = read(left, part, node.span, {"", left.trace});
    all = exprs_.both(all, operators_.binary(node, first, read(right, part, node.span, {"", right.trace})).value);
  }
  return all;
}

}  // namespace hypersafe::smv
