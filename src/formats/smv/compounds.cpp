#include <fmt/core.h>

#include "base/deep_stack.hpp"
#include "formats/smv/lowering.hpp"
#include "formats/smv/nuxmv.hpp"

// The part of Lowering for expressions whose value is a whole array or record. They are lowered for one scalar at a
// time, which a suffix such as `[2].clock` names.
namespace hypersafe::smv {
namespace {

bool is_next_call(const Tree& tree, const Node& node) {
  return node.kind == Kind::Call && node.children.size() == 2 && tree[node.children[0]].kind == Kind::Name &&
         tree[node.children[0]].text == "next";
}

std::string first_suffix(const Named& array) {
  return array.parts != nullptr ? array.parts->suffixes[0] : element_name("", array.indices.low);
}

}  // namespace

const Named* Lowering::compound_of(NodeId id, Scope scope, std::string suffix) {
  while (!is_name(id, scope)) {
    const Node& node = tree_[id];
    if (std::optional<Closure> closure = unfold(id, scope)) {
      id = closure->id;
      scope = std::move(closure->scope);
      continue;
    }
    if (node.kind == Kind::Call) refuse_nuxmv_function(tree_[node.children[0]].span);
    if (node.kind == Kind::Index) {
      const Named* const outer = with_enough_stack([&] { return compound_of(node.children[0], scope); });
      if (outer == nullptr || outer->kind != Named::Kind::Array) return nullptr;
      suffix.insert(0, first_suffix(*outer));
    } else if (node.kind == Kind::Member) {
      suffix.insert(0, '.' + std::string(node.text));
    } else if (node.kind != Kind::Case && node.kind != Kind::Ternary && !is_next_call(tree_, node)) {
      return nullptr;
    }
    id = node.children[node.kind == Kind::Index || node.kind == Kind::Member ? 0 : 1];
  }
  // This is no use of the name, and leaves no record.
  const Site outer = enter({});
  const std::size_t mentions = mentions_.size();
  const std::size_t comparisons = spec_comparisons_.size();
  const Reference reference = resolve(id, scope, Wanted::AnyOption);
  mentions_.resize(mentions);
  spec_comparisons_.resize(comparisons);
  enter(outer);
  const Span& span = tree_[id].span;
  const Named* named = names_.find(reference.options[0].name, reference.trace, span);
  if (named != nullptr && named->is_compound() && !suffix.empty())
    named = names_.find(follow_aliases(reference, span).options[0].name + suffix, reference.trace, span);
  return named != nullptr && named->is_compound() && named->bits.empty() ? named : nullptr;
}

Term Lowering::element(NodeId id, const Scope& scope, const std::string& suffix) {
  const Node& node = tree_[id];
  if (suffix.empty()) return term(id, scope);
  return within(scope, [&] {
    if (const std::optional<Closure> closure = unfold(id, scope)) {
      count_round(node.span);
      return element(closure->id, closure->scope, suffix);
    }
    if (is_name(id, scope)) return read(follow_aliases(resolve(id, scope), node.span), suffix, node.span, scope);
    if (node.kind == Kind::Index) return lower_index(node, scope, suffix);
    if (node.kind == Kind::Member) return lower_member(node, scope, suffix);
    if (node.kind == Kind::Case || node.kind == Kind::Ternary) return lower_case(node, scope, suffix);
    if (is_next_call(tree_, node)) return lower_next(node, scope, suffix);
    throw Error(node.span, suffix[0] == '[' ? "an array is needed here" : "a record is needed here");
  });
}

Term Lowering::lower_member(const Node& node, const Scope& scope, const std::string& suffix) {
  const Named* const record = compound_of(node.children[0], scope);
  if (record == nullptr || record->kind != Named::Kind::Record)
    throw Error(node.span, "only a record or a module instance has members");
  return element(node.children[0], scope, fmt::format(".{}{}", node.text, suffix));
}

Term Lowering::lower_index(const Node& node, const Scope& scope, const std::string& suffix) {
  const Named* const array = compound_of(node.children[0], scope);
  if (array == nullptr || array->kind != Named::Kind::Array)
    throw Error(node.span, is_spec_ ? "the brackets hold no quantified trace" : "only an array can be indexed");
  std::vector<Operators::Arm> arms;
  for (const auto& [selects, own] : elements_at(*array, index_of(node, scope, array), Wanted::AllOptions).first)
    arms.push_back({selects, element(node.children[0], scope, own + suffix)});
  return operators_.select(node.span, arms, kOutOfBounds);
}

ExprId Lowering::equal_elements(const Node& equality, const Closure& left, const Closure& right,
                                const std::string& suffix) {
  const Named* const shape = compound_of(left.id, left.scope, suffix);
  const Named* const other = compound_of(right.id, right.scope, suffix);
  if ((shape == nullptr) != (other == nullptr) || (shape != nullptr && !shape->has_parts_of(*other)))
    throw Error(equality.span, "the two sides do not have the same shape");
  if (shape == nullptr) {
    const Term first = element(left.id, left.scope, suffix);
    return operators_.binary(equality, first, element(right.id, right.scope, suffix)).value;
  }
  ExprId all = kTrue;
  for (const std::string& part : shape->suffixes())
    all = exprs_.both(all, with_enough_stack([&] { return equal_elements(equality, left, right, suffix + part); }));
  return all;
}

void Lowering::match_shapes(const std::string& target, const Closure& value, const Match& match) {
  const Span& span = tree_[value.id].span;
  const std::function<bool(const std::string&, const std::string&)> descend = [&](const std::string& to,
                                                                                  const std::string& from) {
    const Named* const whole = names_.find(target + to, kNoTrace, span);
    if (whole == nullptr || !whole->is_compound()) {
      match(to, from);
      return true;
    }
    const Named* const given = compound_of(value.id, value.scope, from);
    const bool is_alike = given != nullptr && given->has_parts_of(*whole);
    const bool spreads =
        from.empty() && (given == nullptr || (given->kind == Named::Kind::Record && whole->kind == Named::Kind::Array));
    if (!is_alike && !spreads)
      throw Error(span, fmt::format("'{}' and '{}' do not have the same shape", target, span.summary(60)));
    for (const std::string& part : whole->suffixes())
      with_enough_stack([&] { return descend(to + part, is_alike ? from + part : from); });
    return true;
  };
  descend("", "");
}

}  // namespace hypersafe::smv
