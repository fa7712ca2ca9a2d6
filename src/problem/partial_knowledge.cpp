#include "problem/partial_knowledge.hpp"

#include <unordered_set>

#include "base/collections.hpp"
#include "base/deep_stack.hpp"

namespace hypersafe {

PartialKnowledge::PartialKnowledge(Exprs& exprs, std::span<const ExprId> roots, std::span<const ExprId> unknown_leaves)
    : exprs_(exprs), open_operands_(exprs.size()), marked_in_(exprs.size()) {
  for (const ExprId leaf : unknown_leaves) open_operands_[leaf] = 1;
  for (const ExprId id : exprs.below(roots)) {
    const Expr node = exprs[id];
    for (const ExprId operand : node.operands()) {
      if (is_known(operand)) continue;
      ++open_operands_[id];
      parents_[operand].push_back(id);
    }
    const bool reads_known =
        std::any_of(node.operands().begin(), node.operands().end(), [&](ExprId operand) { return is_known(operand); });
    if (!is_known(id) && reads_known) stale_.push_back(id);
  }
}

std::vector<ExprId> PartialKnowledge::learn(ExprId leaf) {
  std::vector<ExprId> learnt{leaf};
  open_operands_[leaf] = 0;
  for (std::size_t i = 0; i < learnt.size(); ++i) {
    for (const ExprId parent : parents_[learnt[i]]) (--open_operands_[parent] == 0 ? learnt : stale_).push_back(parent);
  }
  return learnt;
}

std::vector<ExprId> PartialKnowledge::above(std::vector<ExprId> nodes) {
  ++walk_;
  std::erase_if(nodes, [&](ExprId id) { return is_known(id) || std::exchange(marked_in_[id], walk_) == walk_; });
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    for (const ExprId parent : parents_[nodes[i]]) {
      if (std::exchange(marked_in_[parent], walk_) != walk_) nodes.push_back(parent);
    }
  }
  std::sort(nodes.begin(), nodes.end());
  return nodes;
}

ExprId PartialKnowledge::may_be(ExprId id, bool truth) {
  if (is_known(id)) return truth ? id : exprs_.negate(id);
  const auto found = may_be_.find(id);
  return found == may_be_.end() ? kTrue : found->second[truth ? 1 : 0];
}

ExprId PartialKnowledge::derive_may_be(const Expr& node, bool truth) {
  const ExprId a = node.args[0];
  const ExprId b = node.args[1];
  const auto by_cases = [&](ExprId if_true, ExprId if_false) {
    const ExprId first = exprs_.both(may_be(a, true), if_true);
    return exprs_.either(first, exprs_.both(may_be(a, false), if_false));
  };
  const auto is_boolean = [&](ExprId operand) { return exprs_[operand].is_boolean(); };
  if (!std::all_of(node.operands().begin(), node.operands().end(), is_boolean)) return kTrue;
  switch (node.op) {
    case Op::Not: return may_be(a, !truth);
    case Op::And:
    case Op::Or: {
      const ExprId first = may_be(a, truth);
      return exprs_.make((node.op == Op::And) == truth ? Op::And : Op::Or, first, may_be(b, truth));
    }
    case Op::Ite: return by_cases(may_be(b, truth), may_be(node.args[2], truth));
    case Op::Equal: return by_cases(may_be(b, truth), may_be(b, !truth));
    default: return kTrue;
  }
}

std::vector<ExprId> PartialKnowledge::refresh() {
  std::vector<ExprId> changed = above(std::exchange(stale_, {}));
  for (const ExprId id : changed) may_be_[id] = {derive_may_be(exprs_[id], false), derive_may_be(exprs_[id], true)};
  return changed;
}

std::vector<ExprId> PartialKnowledge::focus(ExprId leaf) {
  focus_ = leaf;
  candidates_ = {};
  return above({leaf});
}

Candidates PartialKnowledge::candidates(std::span<const ExprId> conditions) {
  std::vector<Literal> parts;
  for (const ExprId condition : conditions) parts.push_back({condition, true});
  return all_of(parts);
}

const Candidates& PartialKnowledge::candidates_of(Literal literal) {
  const std::uint64_t key = std::uint64_t{literal.id} << 1 | (literal.truth ? 1 : 0);
  if (const auto found = candidates_.find(key); found != candidates_.end()) return found->second;
  Candidates derived = with_enough_stack([&] { return derive_candidates(literal); });
  return candidates_[key] = std::move(derived);
}

Candidates PartialKnowledge::derive_candidates(Literal literal) {
  const auto [id, truth] = literal;
  if (id == focus_) return {kFalse, {Choice::of(truth ? kTrue : kFalse)}};
  if (!mentions_focus(id)) return {may_be(id, truth), {}};
  const Expr node = exprs_[id];
  const auto [a, b, c] = node.args;
  switch (node.op) {
    case Op::Not: return candidates_of({a, !truth});
    case Op::And:
    case Op::Or:
      return (node.op == Op::And) == truth ? guarded(may_be(id, truth), all_of(flatten(literal)))
                                           : any_of(flatten(literal));
    case Op::Ite:
      if (is_known(a)) return select(a, candidates_of({b, truth}), candidates_of({c, truth}));
      return any_of(std::array{Literal{b, truth}, Literal{c, truth}});
    case Op::Equal: return is_known(a) ? equal_to(b, a, truth) : is_known(b) ? equal_to(a, b, truth) : Candidates{};
    case Op::Less: return ordered(node, truth);
    default: return {};
  }
}

// The operands of a run of one junction; other nodes are left whole.
std::vector<PartialKnowledge::Literal> PartialKnowledge::flatten(Literal junction) {
  const Op op = exprs_[junction.id].op;
  std::vector<Literal> parts;
  std::unordered_set<ExprId> seen;
  for (std::vector<ExprId> pending{junction.id}; !pending.empty();) {
    const ExprId id = pending.back();
    pending.pop_back();
    if (!seen.insert(id).second) continue;
    if (const Expr node = exprs_[id]; node.op == op && mentions_focus(id)) {
      pending.insert(pending.end(), {node.args[1], node.args[0]});
    } else {
      parts.push_back({id, junction.truth});
    }
  }
  return parts;
}

// Any one part that restricts the leaf will do, because the whole is tested afterwards.
Candidates PartialKnowledge::all_of(std::span<const Literal> parts) {
  Candidates result;
  for (const Literal& literal : parts) {
    if (!mentions_focus(literal.id)) continue;
    const Candidates& part = candidates_of(literal);
    if (part.any == kTrue) continue;
    const bool is_range = part.any == kFalse && part.choices.size() == 1 && part.choices[0].low != part.choices[0].high;
    if (result.any != kFalse || !is_range) {
      result = select(exprs_.negate(part.any), {kFalse, part.choices}, std::move(result));
      continue;
    }
    const Choice bounds = part.choices[0];
    for (Choice& choice : result.choices) {
      if (choice.low == choice.high) continue;
      choice.low = exprs_.ite(exprs_.less(choice.low, bounds.low), bounds.low, choice.low);
      choice.high = exprs_.ite(exprs_.less(bounds.high, choice.high), bounds.high, choice.high);
    }
  }
  return result;
}

Candidates PartialKnowledge::any_of(std::span<const Literal> parts) {
  constexpr std::size_t kMostChoices = 1 << 20;
  Candidates result{kFalse, {}};
  std::unordered_map<std::uint64_t, std::size_t> position_of;
  for (const Literal& literal : parts) {
    const Candidates& part = candidates_of(literal);
    result.any = exprs_.either(result.any, part.any);
    if (result.any == kTrue || result.choices.size() > kMostChoices) return {};
    for (const Choice& choice : part.choices) {
      const auto [entry, is_new] =
          position_of.emplace(std::uint64_t{choice.low} << 32 | choice.high, result.choices.size());
      if (is_new) result.choices.push_back(choice);
      result.choices[entry->second].guard = exprs_.either(result.choices[entry->second].guard, choice.guard);
    }
  }
  return result;
}

Candidates PartialKnowledge::equal_to(ExprId side, ExprId other, bool truth) {
  if (exprs_[side].is_boolean() && exprs_[other].is_boolean()) {
    return select(other, candidates_of({side, truth}), candidates_of({side, !truth}));
  }
  while (truth && side != focus_) {
    const Expr node = exprs_[side];
    const bool in_left = is_known(node.args[1]);
    if ((node.op != Op::Add && node.op != Op::Subtract) || (!in_left && !is_known(node.args[0]))) return {};
    other = node.op == Op::Add ? exprs_.make(Op::Subtract, other, node.args[in_left ? 1 : 0])
            : in_left          ? exprs_.make(Op::Add, other, node.args[1])
                               : exprs_.make(Op::Subtract, node.args[0], other);
    side = node.args[in_left ? 0 : 1];
  }
  return truth ? Candidates{kFalse, {Choice::of(other)}} : Candidates{};
}

// The bound itself is offered too, which needs no arithmetic that could overflow.
Candidates PartialKnowledge::ordered(const Expr& less, bool truth) {
  const bool is_left = less.args[0] == focus_;
  const ExprId limit = less.args[is_left ? 1 : 0];
  if ((!is_left && less.args[1] != focus_) || !is_known(limit)) return {};
  const Interval range = exprs_[focus_].range;
  return {kFalse,
          {is_left == truth ? Choice{kTrue, exprs_.constant(range.low), limit}
                            : Choice{kTrue, limit, exprs_.constant(range.high)}}};
}

Candidates PartialKnowledge::guarded(ExprId guard, Candidates inner) {
  inner.any = exprs_.both(guard, inner.any);
  for (Choice& choice : inner.choices) choice.guard = exprs_.both(guard, choice.guard);
  return inner;
}

Candidates PartialKnowledge::select(ExprId condition, const Candidates& then, Candidates otherwise) {
  if (condition == kTrue) return then;
  otherwise.any = exprs_.ite(condition, then.any, otherwise.any);
  for (std::size_t i = 0; i < std::max(then.choices.size(), otherwise.choices.size()); ++i) {
    if (i == otherwise.choices.size()) otherwise.choices.push_back({kFalse, then.choices[i].low, then.choices[i].high});
    Choice& other = otherwise.choices[i];
    const Choice own = i < then.choices.size() ? then.choices[i] : Choice{kFalse, other.low, other.high};
    other = {exprs_.ite(condition, own.guard, other.guard), exprs_.ite(condition, own.low, other.low),
             exprs_.ite(condition, own.high, other.high)};
  }
  return otherwise;
}

}  // namespace hypersafe
