#include "formats/smv/lowering.hpp"

#include <fmt/core.h>

#include "base/collections.hpp"
#include "base/deep_stack.hpp"
#include "formats/smv/advice.hpp"
#include "formats/smv/nuxmv.hpp"

namespace hypersafe::smv {
namespace {

/// Generated models have chains of thousands of these, and a browser's stack cannot grow.
constexpr std::array kChained{Kind::And, Kind::Or, Kind::Xor, Kind::Plus, Kind::Subtract, Kind::Union};

}  // namespace

Term Lowering::term(NodeId id, const Scope& scope) {
  return within(scope, [&] { return lower(id, scope); });
}

ExprId Lowering::condition(NodeId id, const Scope& scope) {
  const Term value = term(id, scope);
  if (value.is_set() || value.type.kind != Type::Boolean) {
    throw Error(tree_[id].span, fmt::format("a boolean is needed here, not {}", Operators::describe(value)));
  }
  return value.value;
}

std::vector<Term> Lowering::lower_all(std::span<const NodeId> ids, const Scope& scope) {
  std::vector<Term> terms;
  for (const NodeId id : ids) terms.push_back(term(id, scope));
  return terms;
}

Term Lowering::lower(NodeId id, const Scope& scope) {
  const Node& node = tree_[id];
  if (const Local* const local = node.kind == Kind::Name ? scope.find(node.text) : nullptr)
    return value_of(*local, scope);
  if (const std::optional<Closure> closure = unfold(id, scope)) {
    if (node.kind != Kind::Index) count_round(node.span);
    return term(closure->id, closure->scope);
  }
  if (is_name(id, scope)) return lower_name(id, scope);
  switch (node.kind) {
    case Kind::Literal: return {node.type, exprs_.constant(node.value), {}};
    case Kind::Index: return lower_index(node, scope);
    case Kind::Traces: return lower_same(node, scope);
    case Kind::Quantified: return lower_quantified(node, scope);
    case Kind::Call: return lower_call(node, scope);
    case Kind::Case:
    case Kind::Ternary: return lower_case(node, scope);
    case Kind::Set: return operators_.set(node, lower_all(node.children, scope));
    case Kind::Slice: {
      if (const std::vector<ExprId> bits = sliced_bits(node, scope); !bits.empty())
        return operators_.word_of(node.span, bits);
      const std::vector<Term> parts = lower_all(node.children, scope);
      return operators_.slice(node, parts[0], parts[1], parts[2]);
    }
    case Kind::Not:
    case Kind::Minus: return operators_.unary(node, term(node.children[0], scope));
    case Kind::Member: return lower_member(node, scope);
    case Kind::Array: throw Error(node.span, "a list in brackets can only be the whole of a DEFINE");
    case Kind::Temporal:
    case Kind::Bounded:
      throw Error(node.span, fmt::format("the temporal operator '{}' is not allowed here", node.text));
    default: return lower_binary(node, scope);
  }
}

void Lowering::refuse_foreign_values(NodeId name, const Scope& scope, NodeId other, const Term& values) {
  const Node& node = tree_[name];
  const bool has_trace = selected_trace(node, scope) != kNoTrace;
  const Node& bare = has_trace ? tree_[node.children[0]] : node;
  const int trace = has_trace ? selected_trace(node, scope) : scope.trace;
  const Named* const named =
      bare.kind == Kind::Name && trace != kNoTrace ? names_.find(std::string(bare.text), trace, node.span) : nullptr;
  if (named == nullptr || named->values.empty() || is_name(other, scope) != (tree_[other].kind == Kind::Name)) return;
  for (const Choice& choice : values.choices()) {
    const Expr value = exprs_[choice.low];
    if (choice.low == choice.high && value.op == Op::Constant && !contains(named->values, value.range.low))
      throw Error(tree_[other].span, fmt::format("{} is no {} of this automaton",
                                                 operators_.text_of(values.type, value.range.low), bare.text));
  }
}

// A number is true if it is not 0. But `!` inverts each bit of a word here, which is not what Verilog means by it.
Term Lowering::as_in_verilog(NodeId id, const Term& operand) {
  if (operand.is_set() || (!operand.type.is_word() && operand.type != kInteger)) return operand;
  if (tree_[id].kind == Kind::Not) throw Error(tree_[id].span, "'!' inverts each bit of a vector here; write '== 0'");
  return {kBoolean, exprs_.negate(exprs_.equal(operand.value, kFalse)), {}};
}

Term Lowering::lower_binary(const Node& node, const Scope& scope) {
  const std::uint64_t read_before = settings_read_;
  if (std::optional<Term> whole = compare_whole(node, scope)) return *whole;
  if (is_spec_ && node.kind == Kind::Concatenate) {
    // In a design, `pkg::NAME` is a constant of a package.
    const std::string name = fmt::format("{}::{}", tree_[node.children[0]].text, tree_[node.children[1]].text);
    if (names_.find(name, scope.trace, node.span) != nullptr) return read(name, scope.trace, node.span, scope);
  }
  std::vector<const Node*> chain{&node};
  while (contains(kChained, tree_[chain.back()->children[0]].kind)) chain.push_back(&tree_[chain.back()->children[0]]);
  Term result = term(chain.back()->children[0], scope);
  for (; !chain.empty(); chain.pop_back())
    result = join_right_operand(*chain.back(), std::move(result), scope, read_before);
  return result;
}

Term Lowering::join_right_operand(const Node& node, Term left, const Scope& scope, std::uint64_t read_before) {
  Term right = term(node.children[1], scope);
  if (node.text == "&&" || node.text == "||") {
    left = as_in_verilog(node.children[0], left);
    right = as_in_verilog(node.children[1], right);
  }
  if (is_spec_ && node.kind >= Kind::Equal && node.kind <= Kind::AtLeast && left.type.kind == Type::Unsigned &&
      right.type.kind == Type::Unsigned && !left.is_set() && !right.is_set())
    left.type.width = right.type.width = std::max(left.type.width, right.type.width);
  // A spec may compare a word with a plain number, and a bit with 0 or 1.
  const auto adopt_word_type = [&](Term& number, const Term& word) {
    if (!is_spec_ || number.type.kind != Type::Integer || number.is_set()) return;
    const bool is_equality = node.kind == Kind::Equal || node.kind == Kind::NotEqual;
    if (word.type == kBoolean && is_equality && number.value <= kTrue) number.type = kBoolean;
    if (!word.type.is_word()) return;
    const Expr value = exprs_[number.value];
    const bool has_right_sign = word.type.kind == Type::Signed || value.range.low >= 0;
    if (value.op == Op::Constant && has_right_sign && value.range.within(word.type.word_range()))
      number.type = word.type;
  };
  adopt_word_type(left, right);
  if (node.kind != Kind::ShiftLeft && node.kind != Kind::ShiftRight) adopt_word_type(right, left);
  if (is_spec_ && node.kind >= Kind::In && node.kind <= Kind::NotEqual) {
    refuse_foreign_values(node.children[0], scope, node.children[1], right);
    refuse_foreign_values(node.children[1], scope, node.children[0], left);
  }
  Term result = operators_.binary(node, left, right);
  if (node.kind >= Kind::In && node.kind <= Kind::AtLeast && !is_setting(result.value, read_before)) {
    const ExprId holds = site_.is_next ? in_next_state(node.span, result).value : result.value;
    (site_.place ? records_.comparisons : spec_comparisons_)
        .push_back({site_.place.value_or(CaseArm::Place::Always), site_.owner, node.span, holds});
  }
  return result;
}

void Lowering::Records::switch_off(const Sizes& since, ExprId path) {
  arms.resize(since[0]);
  comparisons.resize(since[1]);
  for (Use& use : std::span(uses).subspan(since[2])) use.path = path;
}

Term Lowering::lower_case(const Node& node, const Scope& scope, const std::string& suffix) {
  std::vector<Operators::Arm> arms;
  const ExprId outer_path = site_.path;
  bool is_settled = false;
  for (std::size_t i = 0; i < node.children.size(); i += 2) {
    const Records::Sizes recorded = records_.sizes();
    const std::uint64_t read_before = settings_read_;
    const bool is_else = i + 1 == node.children.size();
    const NodeId value = node.children[is_else ? i : i + 1];
    const ExprId guard = is_else ? kTrue : condition(node.children[i], scope);
    const bool is_switch = is_setting(guard, read_before);
    const ExprId tested = !site_.place    ? kTrue
                          : site_.is_next ? in_next_state(node.span, {{}, guard, {}}).value
                                          : guard;
    const ExprId later = exprs_.both(site_.path, exprs_.negate(tested));
    const ExprId before = std::exchange(site_.path, exprs_.both(site_.path, tested));
    if (site_.place) {
      const Span& first = tree_[node.children[i]].span;
      records_.arms.push_back({*site_.place, site_.owner, first.through(tree_[value].span), site_.path, before,
                               is_else ? Span{} : first, std::string(scope.instance)});
    }
    arms.push_back({guard, element(value, scope, suffix)});
    if (is_settled || (is_switch && guard == kFalse)) records_.switch_off(recorded, outer_path);
    is_settled |= is_switch && guard == kTrue;
    site_.path = later;
  }
  site_.path = outer_path;
  return operators_.select(node.span, arms, "no guard of this 'case' is true");
}

Term Lowering::lower_call(const Node& node, const Scope& scope) {
  const std::string_view function = tree_[node.children[0]].text;
  const std::span<const NodeId> arguments = std::span(node.children).subspan(1);
  if (tree_[node.children[0]].kind != Kind::Name)
    throw Error(node.span, fmt::format("'{}' is not a function", tree_[node.children[0]].span.summary(60)));
  if (function == "enabled" && arguments.size() == 1) return lower_enabled(node, scope);
  if (function == "forall" || function == "exists" || function == "sum")
    throw Error(node.span, fmt::format("'{0}' needs an index and a colon, as in {0}(i in 0..3 : a[i])", function));
  if (function == "init") throw Error(node.span, "'init' can only stand on the left of ':='");
  if (function == "same" && is_spec_) throw Error(node.span, "'same' needs its traces, as in same(x, y)[A, B]");
  if (function == "changed" && is_spec_) return lower_changed(node, scope);
  if (function == "next" && arguments.size() == 1) return lower_next(node, scope);
  refuse_nuxmv_function(tree_[node.children[0]].span);
  if (const std::optional<std::string> advice = advice_for_word(function, is_spec_))
    throw Error(tree_[node.children[0]].span, fmt::format("'{}' is not a function; {}", function, *advice));
  return operators_.call(node, function, lower_all(arguments, scope));
}

Term Lowering::lower_enabled(const Node& node, const Scope& scope) {
  const NodeId argument = node.children[1];
  const Span& span = tree_[argument].span;
  const Reference action = is_name(argument, scope) ? follow_aliases(resolve(argument, scope), span) : Reference();
  std::vector<Operators::Arm> arms;
  for (const Reference::Option& option : action.options) {
    if (is_spec_ && action.trace == kNoTrace)
      throw Error(node.span, fmt::format("this needs a trace, as in enabled({})[A]", span.summary(60)));
    const ExprId is_enabled = names_.enabled(option.name, action.trace, span);
    if (is_enabled == kNoExpr) break;
    if (site_.place) records_.uses.push_back({*site_.place, site_.owner, guard_name(option.name), site_.path});
    arms.push_back({option.guard, {kBoolean, exprs_.on_trace(is_enabled, std::max(action.trace, 0)), {}}});
  }
  if (arms.empty()) throw Error(span, "'enabled' needs the name of an action");
  return operators_.select(span, arms, kOutOfBounds);
}

Term Lowering::lower_next(const Node& node, const Scope& scope, const std::string& suffix) {
  if (is_spec_)
    throw Error(node.span,
                "a spec has no 'next'; use the operator X, as in G (x[A] = 1 -> X x[A] = 2), or write changed(x)[A]");
  const bool was_next = std::exchange(site_.is_next, true);
  Term argument = element(node.children[1], scope, suffix);
  site_.is_next = was_next;
  return in_next_state(node.span, std::move(argument));
}

Reading Lowering::reading(NodeId id) {
  allows_changed_ = true;
  Reading at{condition(id, {"", Reading::kNow}), take_mentions()};
  allows_changed_ = false;
  std::erase_if(at.mentions, [](const Mention& mention) { return mention.trace != Reading::kNow; });
  return at;
}

Term Lowering::lower_changed(const Node& node, const Scope& scope) {
  if (!allows_changed_)
    throw Error(node.span, "'changed' can only be joined by logical and temporal operators, or stand after 'at'");
  if (node.children.size() < 2) throw Error(node.span, "'changed' needs an argument");
  allows_changed_ = false;
  ExprId changes = Reading::is_first_step(exprs_);
  for (const NodeId argument : std::span(node.children).subspan(1))
    changes = exprs_.either(changes, exprs_.negate(same_in(argument, scope, scope.on(Reading::kBefore))));
  allows_changed_ = true;
  return {{Type::Boolean}, changes, {}};
}

Term Lowering::in_next_state(const Span& span, Term term) {
  const auto advance = [&](ExprId& root) {
    const std::uint8_t reads = exprs_[root].reads;
    if ((reads & Expr::kNext) != 0) throw Error(span, "'next' cannot be nested");
    if ((reads & Expr::kInput) != 0) throw Error(span, "an input variable has no next value");
    const auto is_known = [&](ExprId id) { return next_of_.contains(id); };
    for (const ExprId id : exprs_.below({&root, 1}, is_known)) {
      if (is_known(id)) continue;
      Expr node = exprs_[id];
      for (int i = 0; i < arity(node.op); ++i) node.args[i] = next_of_[node.args[i]];
      next_of_[id] = node.op == Op::State  ? exprs_.variable(Op::Next, node.variable(), node.range)
                     : arity(node.op) == 0 ? id
                                           : exprs_.make(node.op, node.args[0], node.args[1], node.args[2]);
    }
    root = next_of_[root];
  };
  if (!term.is_set()) advance(term.value);
  for (Choice& choice : term.set) {
    for (ExprId* part : {&choice.guard, &choice.low, &choice.high}) advance(*part);
  }
  return term;
}

}  // namespace hypersafe::smv
