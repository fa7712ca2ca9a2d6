#include <fmt/core.h>

#include "base/collections.hpp"
#include "base/deep_stack.hpp"
#include "formats/smv/lowering.hpp"
#include "source/limits.hpp"

// The part of Lowering that expands calls, loops and quantifiers over indices.
namespace hypersafe::smv {
namespace {

Error too_many_rounds(const Span& span) {
  return {span, fmt::format("this expands to more than the limit of {} rounds and calls", limits::kRoundsAndCalls)};
}

}  // namespace

void Lowering::count_round(const Span& span) {
  if (++rounds_ > limits::kRoundsAndCalls) throw too_many_rounds(span);
}

std::optional<Closure> Lowering::unfold(NodeId id, const Scope& scope) {
  const Node& node = tree_[id];
  if (const int trace = selected_trace(node, scope); trace != kNoTrace)
    return Closure{node.children[0], scope.on(trace)};
  if (node.kind != Kind::Name && node.kind != Kind::Call) return {};
  if (const Local* const local = node.kind == Kind::Name ? scope.find(node.text) : nullptr) {
    if (local->argument.id == kNoNode) return {};
    return Closure{local->argument.id, local->argument.scope.on(scope.trace)};
  }
  if (!names_.has_functions() || (node.kind == Kind::Name && !is_spec_)) return {};
  const NodeId callee = node.kind == Kind::Call ? node.children[0] : id;
  if (tree_[callee].kind == Kind::Member && !is_name(callee, scope)) return {};
  const std::string name =
      tree_[callee].kind == Kind::Name ? member_name(scope.instance, tree_[callee].text) : fixed_name(callee, scope);
  const Function* const function = names_.function(name, scope);
  if (function == nullptr || (node.kind == Kind::Name && tree_[function->head].kind == Kind::Call)) return {};
  return Closure{function->body, scope_of_call(node, *function, scope)};
}

Scope Lowering::scope_of_call(const Node& call, const Function& function, const Scope& caller) {
  const std::vector<NodeId>& head = tree_[function.head].children;
  const Node& name = function.name(tree_);
  if (const std::size_t size = std::max<std::size_t>(head.size(), 1);
      std::max<std::size_t>(call.children.size(), 1) != size) {
    throw Error(call.span, fmt::format("'{}' takes {} argument{}, not {}", name.text, size - 1, size == 2 ? "" : "s",
                                       call.children.size() - 1))
        .with_note(name.span, "it is defined here");
  }
  const std::size_t depth = (caller.locals != nullptr ? caller.locals->depth : 0) + 1;
  if (depth > limits::kCallNesting) {
    throw Error(call.span, fmt::format("calls nest deeper than the limit of {} levels; is '{}' recursive?",
                                       limits::kCallNesting, name.text));
  }
  Locals locals = std::make_shared<const Local>(Local{.outer = caller.locals, .call = call.span, .depth = depth});
  for (std::size_t i = 1; i < head.size(); ++i) {
    locals = std::make_shared<const Local>(Local{.name = tree_[head[i]].text,
                                                 .outer = locals,
                                                 .argument = {call.children[i], caller},
                                                 .path = site_.path,
                                                 .depth = depth});
  }
  return {function.instance, caller.trace, std::move(locals), function.is_of_model};
}

// At a site of a model, an argument is lowered once, so its arms count as standing at the call. In a formula, each use
// has its own trace and its own mentions.
Term Lowering::value_of(const Local& local, const Scope& scope) {
  if (local.value) return *local.value;
  if (!site_.place) count_round(tree_[local.argument.id].span);
  const ExprId path = std::exchange(site_.path, local.path);
  Term value = term(local.argument.id, local.argument.scope.on(scope.trace));
  site_.path = path;
  if (site_.place || (!value.is_set() && exprs_[value.value].op == Op::Constant)) local.value = value;
  return value;
}

bool Lowering::is_temporal(NodeId id, const Scope& scope) {
  const Node& node = tree_[id];
  if (node.has_temporal || !is_spec_ || !names_.has_functions()) return node.has_temporal;
  return with_enough_stack([&] {
    const std::optional<Closure> closure = unfold(id, scope);
    if (closure) count_round(node.span);
    const auto holds_one = [&](NodeId child) { return is_temporal(child, scope); };
    return closure ? is_temporal(closure->id, closure->scope)
                   : std::any_of(node.children.begin(), node.children.end(), holds_one);
  });
}

const ValueList* Lowering::type_named(NodeId id, const Scope& scope) {
  const Node& node = tree_[id];
  if (node.kind != Kind::Name || scope.find(node.text) != nullptr) return nullptr;
  return names_.values_of_type(full_name(node.text, scope), scope.trace, node.span);
}

ValueList Lowering::values_in(NodeId id, const Scope& scope) {
  const Node& node = tree_[id];
  if (const std::optional<Closure> closure = unfold(id, scope))
    return with_enough_stack([&] { return values_in(closure->id, closure->scope); });
  if (const ValueList* const type = type_named(id, scope)) return *type;
  if (node.text == "boolean") return {kBoolean, {0, 1}, {}};
  if (node.kind == Kind::Range)
    return {kInteger, {constant(node.children[0], scope), constant(node.children[1], scope)}, {}};
  const Term set = term(id, scope);
  ValueList values{set.type, {1, 0}, {}};
  std::set<Value> seen;
  const auto is_fixed = [&](ExprId part) { return exprs_[part].op == Op::Constant; };
  const auto is_fixed_choice = [&](const Choice& own) {
    return is_fixed(own.guard) && is_fixed(own.low) && is_fixed(own.high);
  };
  if (!set.is_set() || !std::all_of(set.set.begin(), set.set.end(), is_fixed_choice))
    throw Error(node.span, "a type, a range or a set of constants is needed here");
  for (const auto& [guard, low, high] : set.set) {
    const ValueList own{set.type, {exprs_[low].range.low, exprs_[high].range.low}, {}};
    if (own.size() > limits::kRoundsAndCalls - values.listed.size()) throw too_many_rounds(node.span);
    for (std::uint64_t i = 0; guard == kTrue && i < own.size(); ++i) {
      if (seen.insert(own[i]).second) values.listed.push_back(own[i]);
    }
  }
  return values;
}

// The product of nested loops shows at once that they are too long.
void Lowering::for_each_round(NodeId index, NodeId values, const Scope& scope, const Round& round) {
  const Node& name = tree_[index];
  if (name.kind != Kind::Name) throw Error(name.span, "an index is a name");
  const ValueList list = values_in(values, scope);
  if (list.size() > limits::kRoundsAndCalls / rounds_around_) throw too_many_rounds(tree_[values].span);
  const std::uint64_t outer_rounds =
      std::exchange(rounds_around_, rounds_around_ * std::max<std::uint64_t>(list.size(), 1));
  const Locals outer = operators_.locals;
  for (std::uint64_t i = 0; i < list.size(); ++i) {
    count_round(tree_[values].span);
    const Scope inner = scope.with(name.text, {list.type, exprs_.constant(list[i]), {}});
    operators_.locals = inner.locals;
    round(inner);
  }
  operators_.locals = outer;
  rounds_around_ = outer_rounds;
}

void Lowering::for_each_binding(std::span<const NodeId> bindings, const Scope& scope, const Round& round) {
  if (bindings.empty()) return round(scope);
  const Node& binding = tree_[bindings[0]];
  if (binding.kind != Kind::In) throw Error(binding.span, "an index and its values are needed here, as in 'i in 0..3'");
  for_each_round(binding.children[0], binding.children[1], scope, [&](const Scope& inner) {
    with_enough_stack([&] {
      for_each_binding(bindings.subspan(1), inner, round);
      return true;
    });
  });
}

void Lowering::for_each_binding(const Node& quantified, const Scope& scope, const Round& round) {
  for_each_binding(std::span(quantified.children).subspan(1, quantified.children.size() - 2), scope, round);
}

Term Lowering::lower_quantified(const Node& node, const Scope& scope) {
  const Node& word = tree_[node.children[0]];
  if (word.kind != Kind::Name || !contains(std::array{"forall", "exists", "count", "sum"}, word.text))
    throw Error(word.span, "only 'forall', 'exists', 'count' and 'sum' range over indices");
  const bool is_numeric = word.text == "count" || word.text == "sum";
  const Node join{.kind = is_numeric              ? Kind::Plus
                          : word.text == "forall" ? Kind::And
                                                  : Kind::Or,
                  .text = word.text,
                  .span = node.span};
  const NodeId body = node.children.back();
  std::optional<Term> all;
  for_each_binding(node, scope, [&](const Scope& inner) {
    const Term own =
        word.text == "sum" ? term(body, inner) : Term{is_numeric ? kInteger : kBoolean, condition(body, inner), {}};
    if (is_numeric && (own.is_set() || (own.type != kInteger && !own.type.is_word())))
      throw Error(tree_[body].span, fmt::format("'sum' needs numbers, not {}", Operators::describe(own)));
    all = all ? operators_.binary(join, *all, own) : own;
  });
  return all.value_or(Term{is_numeric ? kInteger : kBoolean, word.text == "forall" ? kTrue : kFalse, {}});
}

}  // namespace hypersafe::smv
