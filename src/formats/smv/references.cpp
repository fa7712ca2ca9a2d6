#include <fmt/core.h>

#include "base/collections.hpp"
#include "base/deep_stack.hpp"
#include "formats/smv/lowering.hpp"

// The part of Lowering that follows names through instances, parameters, indices and traces.
namespace hypersafe::smv {

std::string member_name(std::string_view owner, std::string_view member) {
  return owner.empty() ? std::string(member) : fmt::format("{}.{}", owner, member);
}

std::string element_name(std::string_view array, Value index) { return fmt::format("{}[{}]", array, index); }

bool Lowering::is_name(NodeId id, const Scope& scope) {
  while (tree_[id].kind == Kind::Member || tree_[id].kind == Kind::Index) id = tree_[id].children[0];
  if (const std::optional<Closure> closure = unfold(id, scope))
    return with_enough_stack([&] { return is_name(closure->id, closure->scope); });
  return tree_[id].kind == Kind::Name && scope.find(tree_[id].text) == nullptr;
}

int Lowering::trace_at(NodeId id, const Scope& scope) const {
  const Scope* own = &scope;
  while (is_spec_ && id != kNoNode && tree_[id].kind == Kind::Name) {
    const Local* const local = own->find(tree_[id].text);
    if (local == nullptr) return own->is_in_function ? kNoTrace : names_.trace_named(tree_[id].text);
    id = local->argument.id;
    own = &local->argument.scope;
  }
  return kNoTrace;
}

int Lowering::selected_trace(const Node& node, const Scope& scope) const {
  return node.kind == Kind::Index ? trace_at(node.children[1], scope) : kNoTrace;
}

std::string Lowering::full_name(std::string_view written, const Scope& scope) const {
  std::string own = member_name(scope.instance, written);
  return !scope.instance.empty() && names_.is_inherited(written, own, scope.trace) ? std::string(written) : own;
}

Lowering::Reference Lowering::resolve(NodeId id, const Scope& scope, Wanted wanted) {
  const Node& node = tree_[id];
  return with_enough_stack([&]() -> Reference {
    if (const std::optional<Closure> closure = unfold(id, scope)) return resolve(closure->id, closure->scope, wanted);
    if (node.kind == Kind::Name) {
      const bool is_self = !is_spec_ && node.text == "self";
      return {{{kTrue, is_self ? std::string(scope.instance) : full_name(node.text, scope)}}, scope.trace};
    }
    if (node.kind == Kind::Index) return resolve_index(node, scope, wanted);
    Reference reference = follow_aliases(resolve(node.children[0], scope, wanted), node.span);
    for (Reference::Option& option : reference.options) option.name = member_name(option.name, node.text);
    return reference;
  });
}

Lowering::Reference Lowering::target(NodeId id, const Scope& scope) {
  if (!is_name(id, scope)) throw Error(tree_[id].span, "only a variable can be assigned");
  return follow_aliases(resolve(id, scope), tree_[id].span);
}

ExprId Lowering::index_of(const Node& node, const Scope& scope, const Named* array) {
  const Span& span = tree_[node.children[1]].span;
  const Term index = term(node.children[1], scope);
  const Type wanted = array != nullptr && array->kind == Named::Kind::Array && array->parts != nullptr
                          ? array->parts->indices.type
                          : kInteger;
  const bool fits = index.type == wanted || (wanted == kInteger && index.type.is_word()) ||
                    (wanted.kind == Type::Mixed && index.type.is_enumerable());
  if (fits && !index.is_set()) return index.value;
  throw Error(span, wanted == kInteger ? fmt::format("an index must be an integer, not {}", Operators::describe(index))
                                       : fmt::format("the indices of this array are {}, not {}", wanted.name(),
                                                     Operators::describe(index)));
}

std::pair<std::vector<std::pair<ExprId, std::string>>, bool> Lowering::elements_at(const Named& array, ExprId index,
                                                                                   Wanted wanted) {
  const Expr value = exprs_[index];
  std::vector<std::pair<ExprId, std::string>> elements;
  const auto add = [&](Value own, std::string suffix) {
    elements.emplace_back(exprs_.equal(index, exprs_.constant(own)), std::move(suffix));
  };
  if (array.parts != nullptr) {
    for (std::size_t i = 0; i < array.parts->suffixes.size(); ++i) {
      if (value.range.contains(array.parts->indices[i])) add(array.parts->indices[i], array.parts->suffixes[i]);
    }
  } else if (value.range.meets(array.indices)) {
    const Value first = std::max(array.indices.low, value.range.low);
    const Value last = wanted == Wanted::AnyOption ? first : std::min(array.indices.high, value.range.high);
    for (Value i = first; i <= last; ++i) add(i, element_name("", i));
  }
  const bool is_safe = !value.may_fault() && !elements.empty() && elements.size() - 1 == value.range.width();
  // An index that is never in bounds still has its elements' type: it is a fault only where it is reached.
  if (elements.empty())
    array.parts != nullptr ? add(array.parts->indices[0], array.parts->suffixes[0])
                           : add(array.indices.low, element_name("", array.indices.low));
  return {std::move(elements), is_safe};
}

Lowering::Reference Lowering::resolve_index(const Node& node, const Scope& scope, Wanted wanted) {
  const Reference array = follow_aliases(resolve(node.children[0], scope, wanted), node.span);
  const Node& index_node = tree_[node.children[1]];
  const std::string written(index_node.kind == Kind::Name ? index_node.text : "");
  if (is_spec_ && array.trace == kNoTrace && !written.empty() && scope.find(written) == nullptr &&
      names_.find(written, kNoTrace, index_node.span) == nullptr && !names_.symbol(written, kNoTrace)) {
    throw Error(index_node.span, fmt::format("'{}' is not a quantified trace", written));
  }
  const ExprId index =
      index_of(node, scope.on(array.trace), names_.find(array.options[0].name, array.trace, node.span));
  const Expr value = exprs_[index];
  Reference elements{{}, array.trace, array.is_safe};
  for (const Reference::Option& option : array.options) {
    const Named* named = names_.find(option.name, array.trace, node.span);
    const auto names_bit = [&] {
      return named->kind == Named::Kind::Term &&
             names_.find(element_name(option.name, value.range.low), array.trace, node.span) != nullptr;
    };
    if (value.op == Op::Constant && (named == nullptr || names_bit())) {
      // `m[0] : boolean` declares an element without its array, and a circuit names both a word and its bits.
      elements.options.push_back({option.guard, element_name(option.name, value.range.low), option.selects});
      continue;
    }
    if (named == nullptr) throw names_.undefined(tree_[node.children[0]].span, option.name, scope.on(array.trace));
    if (named->kind != Named::Kind::Array) throw Error(node.span, fmt::format("'{}' is not an array", option.name));
    const auto [own, is_safe] = elements_at(*named, index, wanted);
    for (const auto& [selects, suffix] : own) {
      elements.options.push_back(
          {exprs_.both(option.guard, selects), option.name + suffix, exprs_.both(option.selects, selects)});
    }
    // The last index needs no test where all others have failed.
    if (is_safe) elements.options.back().guard = option.guard;
    elements.is_safe &= is_safe;
  }
  return elements;
}

Lowering::Reference Lowering::follow_aliases(Reference reference, const Span& span) {
  std::vector<Reference::Option> followed;
  for (Reference::Option& option : reference.options) {
    const std::optional<Names::Alias> alias = names_.alias(option.name);
    if (!alias) {
      followed.push_back(std::move(option));
      continue;
    }
    if (contains(followed_aliases_, option.name)) {
      throw Error(span, fmt::format("'{}' is defined in terms of itself", option.name));
    }
    followed_aliases_.push_back(option.name);
    const Reference target =
        with_enough_stack([&] { return follow_aliases(resolve(alias->expression, {alias->instance}), span); });
    followed_aliases_.pop_back();
    for (const Reference::Option& inner : target.options) {
      followed.push_back(
          {exprs_.both(option.guard, inner.guard), inner.name, exprs_.both(option.selects, inner.selects)});
    }
    reference.is_safe &= target.is_safe;
  }
  return {std::move(followed), reference.trace, reference.is_safe};
}

std::string Lowering::fixed_name(NodeId id, const Scope& scope) {
  if (!is_name(id, scope)) throw Error(tree_[id].span, "a name is needed here");
  if (const std::optional<Closure> closure = unfold(id, scope))
    return with_enough_stack([&] { return fixed_name(closure->id, closure->scope); });
  const Node& node = tree_[id];
  if (node.kind == Kind::Name) return resolve(id, scope).options[0].name;
  const std::string owner = target_name(node.children[0], scope);
  if (node.kind == Kind::Member) return member_name(owner, node.text);
  const Term index = term(node.children[1], scope);
  if (index.is_set() || index.type == kInteger || index.type.is_word() || exprs_[index.value].op != Op::Constant)
    return element_name(owner, operators_.constant(tree_[node.children[1]].span, index));
  return fmt::format("{}[{}]", owner, operators_.text_of(index.type, exprs_[index.value].range.low));
}

std::string Lowering::target_name(NodeId id, const Scope& scope) {
  const std::string name = with_enough_stack([&] { return fixed_name(id, scope); });
  const Reference target = follow_aliases({{{kTrue, name}}, kNoTrace}, tree_[id].span);
  if (target.options.size() != 1 || target.options[0].guard != kTrue) {
    throw Error(tree_[id].span, "the index of this element must be a constant within the array's bounds");
  }
  return target.options[0].name;
}

Term Lowering::read(const std::string& name, int trace, const Span& span, const Scope& scope) {
  const Named* named = names_.find(name, trace, span);
  if (named == nullptr || named->kind == Named::Kind::Module) {
    if (const std::optional<Value> symbol = names_.implied_symbol(name, {scope.instance, trace}))
      return {{Type::Symbolic}, exprs_.constant(*symbol), {}};
  }
  if (named == nullptr) throw names_.undefined(span, name, {scope.instance, trace});
  if (named->kind != Named::Kind::Term) {
    throw Error(span, fmt::format("'{}' is {}, not a value", name.empty() ? "self" : name,
                                  named->kind == Named::Kind::Array    ? "an array"
                                  : named->kind == Named::Kind::Record ? "a record"
                                                                       : "a module instance"));
  }
  if (site_.place) records_.uses.push_back({*site_.place, site_.owner, name, site_.path, site_.is_next});
  settings_read_ += named->is_setting ? 1 : 0;
  Term term = named->term;
  const auto copy = static_cast<unsigned>(std::max(trace, 0));
  if (!term.is_set() && !named->is_setting) mentions_.push_back({name, copy, term.type, term.value});
  const auto place = [&](ExprId& id) {
    if (is_spec_ && trace == kNoTrace && exprs_[id].reads != 0) throw names_.undefined(span, name, scope);
    if (copy != 0) id = exprs_.on_trace(id, copy);
  };
  if (!term.is_set()) place(term.value);
  for (Choice& choice : term.set) {
    for (ExprId* part : {&choice.guard, &choice.low, &choice.high}) place(*part);
  }
  return term;
}

Term Lowering::read(const Reference& reference, const std::string& suffix, const Span& span, const Scope& scope) {
  std::vector<Operators::Arm> arms;
  for (const Reference::Option& option : reference.options) {
    arms.push_back({option.guard, read(option.name + suffix, reference.trace, span, scope)});
  }
  if (arms.size() == 1 && arms[0].guard == kTrue) return std::move(arms[0].value);
  return operators_.select(span, arms, kOutOfBounds);
}

std::vector<ExprId> Lowering::sliced_bits(const Node& node, const Scope& scope) {
  if (!is_spec_ || node.kind != Kind::Slice || !is_name(node.children[0], scope)) return {};
  const Reference vector = resolve(node.children[0], scope);
  const Named* const named =
      vector.options.size() == 1 ? names_.find(vector.options[0].name, vector.trace, node.span) : nullptr;
  if (named == nullptr || named->bits.empty()) return {};
  const Value left = constant(node.children[1], scope);
  const Value right = constant(node.children[2], scope);
  const Interval indices{std::min(left, right), std::max(left, right)};
  const std::optional<Interval> positions = named->positions_at(indices);
  const bool is_reversed = left != right && (left < right) != (named->is_ascending && indices.within(named->indices));
  // What is no slice in the design's own terms may still be one of the word, whose bits count from 0.
  if ((!positions || is_reversed) && named->kind == Named::Kind::Term && !names_.has_secrets()) return {};
  const std::string& name = vector.options[0].name;
  if (!positions)
    throw Error(node.span,
                fmt::format("{} has only the indices {} to {}", name, named->indices.low, named->indices.high));
  if (vector.trace == kNoTrace) throw names_.undefined(node.span, name, scope);
  std::vector<ExprId> bits(named->bits.begin() + positions->low, named->bits.begin() + positions->high + 1);
  if (is_reversed) std::reverse(bits.begin(), bits.end());
  const auto trace = static_cast<unsigned>(vector.trace);
  for (const ExprId bit : bits) mentions_.push_back({name, trace, {Type::Unsigned, 1}, bit});
  return trace == 0 ? bits : exprs_.on_trace(bits, trace);
}

Named Lowering::meaning(NodeId id, const Scope& scope) {
  return with_enough_stack([&]() -> Named {
    if (is_name(id, scope)) {
      const Named* named =
          names_.find(resolve(id, scope, Wanted::AnyOption).options[0].name, scope.trace, tree_[id].span);
      if (named != nullptr && named->kind != Named::Kind::Term) return *named;
    }
    return {Named::Kind::Term, term(id, scope), {}};
  });
}

Term Lowering::lower_name(NodeId id, const Scope& scope) {
  const Node& node = tree_[id];
  if (const ValueList* const type = type_named(id, scope)) {
    Term all{type->type, kNoExpr, {}};
    for (const Value value : type->listed) all.set.push_back(Choice::of(exprs_.constant(value)));
    if (all.set.empty())
      all.set.push_back({kTrue, exprs_.constant(type->range.low), exprs_.constant(type->range.high)});
    return all;
  }
  const Reference reference = resolve(id, scope);
  if (node.kind == Kind::Name) {
    const std::string written(node.text);
    if (const std::optional<Value> symbol = names_.symbol(written, reference.trace)) {
      const Named* const named = names_.find(reference.options[0].name, reference.trace, node.span);
      const bool is_shadowed = named != nullptr;
      if (!is_shadowed || (is_spec_ && reference.trace == kNoTrace))
        return {{Type::Symbolic}, exprs_.constant(*symbol), {}};
      const bool is_that_process =
          named->kind == Named::Kind::Module && names_.implied_symbol(reference.options[0].name, scope) == symbol;
      if (!is_spec_ && !is_that_process)
        throw Error(node.span, fmt::format("'{}' is both a symbolic constant and a declared name", written));
    }
  }
  const Named* const whole = is_spec_ ? nullptr : names_.find(reference.options[0].name, kNoTrace, node.span);
  // A parameter that stands for a process has the value of that process's own name.
  const bool is_instance = whole != nullptr && whole->kind == Named::Kind::Module;
  return read(is_instance ? follow_aliases(reference, node.span) : reference, "", node.span, scope);
}

}  // namespace hypersafe::smv
