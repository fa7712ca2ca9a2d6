#include "formats/verilog/monitors/translation.hpp"

#include <fmt/core.h>

#include "base/deep_stack.hpp"
#include "source/limits.hpp"

namespace hypersafe::verilog {
namespace {

using Written = Temporal::Kind;

bool is_sequence(const Temporal& own) {
  if (own.kind != Written::And && own.kind != Written::Or && own.kind != Written::Clocked)
    return own.kind <= Written::Within;
  return std::all_of(own.operands.begin(), own.operands.end(),
                     [](const Temporal* operand) { return with_enough_stack([&] { return is_sequence(*operand); }); });
}

void check_readable(const Temporal& own) {
  if (own.kind == Written::Unsupported) throw Origin{own.place, "hypersafe cannot read " + own.text};
  if (std::max(own.low, own.high == Temporal::kEndless ? 0 : own.high) > limits::kStepsOfAssertion)
    throw Origin{own.place, fmt::format("this is longer than the limit of {} steps", limits::kStepsOfAssertion)};
}

}  // namespace

Test Translation::test_of(const Temporal* own) {
  const Node bit = condition_of_(own);
  const auto [entry, is_new] = tests_.try_emplace(bit, static_cast<Test>(2 * conditions.size()));
  if (is_new) conditions.push_back(bit);
  return entry->second;
}

std::uint32_t Translation::part_of(const Temporal& own) {
  parts.push_back(own.place);
  return static_cast<std::uint32_t>(parts.size() - 1);
}

// A sampled-value function makes a register each time that it is evaluated, so each node is translated once.
Sequences::Id Translation::sequence(const Temporal& own) {
  check_readable(own);
  if (const auto known = sequences_.find(&own); known != sequences_.end()) return known->second;
  return sequences_[&own] = with_enough_stack([&] { return sequence_anew(own); });
}

Sequences::Id Translation::delay(const Temporal& own) {
  Sequences& all = terms.sequences;
  const Sequences::Id first = own.operands.size() == 1 ? Sequences::kEmpty : sequence(*own.operands[0]);
  const Sequences::Id second = sequence(*own.operands.back());
  if (own.operands.size() == 1) return all.concatenate(all.repeat(Sequences::kAnyLetter, own.low, own.high), second);
  const Sequences::Id at_once = own.low == 0 ? all.fuse(first, second) : Sequences::kNothing;
  if (own.high == 0) return at_once;
  const Sequences::Id gap = all.repeat(Sequences::kAnyLetter, std::max(own.low, 1U) - 1,
                                       own.high == Temporal::kEndless ? own.high : own.high - 1);
  return all.either(at_once, all.concatenate(first, all.concatenate(gap, second)));
}

Sequences::Id Translation::sequence_anew(const Temporal& own) {
  Sequences& all = terms.sequences;
  const auto any_number_of = [&](Sequences::Id part) { return all.repeat(part, 0, Sequences::kEndless); };
  if (own.kind == Written::Condition) return all.letter(test_of(&own));
  if (own.kind == Written::Delay) return delay(own);
  if (own.kind == Written::GotoRepetition || own.kind == Written::NonconsecutiveRepetition) {
    if (own.operands[0]->kind != Written::Condition) throw Origin{own.place, "only a condition can be repeated so"};
    const Test test = test_of(own.operands[0]);
    const Sequences::Id pause = any_number_of(all.letter(test ^ 1));
    const Sequences::Id hits = all.repeat(all.concatenate(pause, all.letter(test)), own.low, own.high);
    return own.kind == Written::GotoRepetition ? hits : all.concatenate(hits, pause);
  }
  // Whether such a sequence is still pending could change back and forth from letter to letter.
  if (own.kind == Written::FirstMatch && open_intersections_ != 0)
    throw Origin{own.place, "hypersafe cannot read 'first_match' inside 'intersect' or 'within'"};
  const std::size_t opens = own.kind == Written::Intersect || own.kind == Written::Within ? 1 : 0;
  open_intersections_ += opens;
  const Sequences::Id left = sequence(*own.operands.at(0));
  const Sequences::Id right = sequence(*own.operands.back());
  open_intersections_ -= opens;
  const Sequences::Id anything = any_number_of(Sequences::kAnyLetter);
  switch (own.kind) {
    case Written::Repetition: return all.repeat(left, own.low, own.high);
    case Written::FirstMatch: return all.first_match(left);
    case Written::Clocked: return left;
    case Written::And: return all.both(left, right);
    case Written::Or: return all.either(left, right);
    case Written::Intersect: return all.intersect(left, right);
    case Written::Throughout: return all.intersect(any_number_of(left), right);
    case Written::Within: return all.intersect(all.concatenate(anything, all.concatenate(left, anything)), right);
    default: throw Origin{own.place, "a sequence is needed here"};
  }
}

Terms::Id Translation::never_matches(const Temporal& own) { return terms.negate(has_match(own, true)); }

Terms::Id Translation::has_match(const Temporal& own, bool is_strong) {
  return terms.match(Terms::Kind::SomeMatch, sequence(own), Terms::kTrue, is_strong, part_of(own));
}

Terms::Id Translation::property(const Temporal& own) {
  check_readable(own);
  return with_enough_stack([&] { return property_anew(own); });
}

Terms::Id Translation::implication(const Temporal& own) {
  Sequences::Id antecedent = sequence(*own.operands[0]);
  if (!own.overlaps) antecedent = terms.sequences.concatenate(antecedent, Sequences::kAnyLetter);
  const bool is_followed_by = own.kind == Written::FollowedBy;
  const Terms::Id consequent = property(*own.operands[1]);
  return terms.match(is_followed_by ? Terms::Kind::SomeMatch : Terms::Kind::EveryMatch, antecedent, consequent,
                     is_followed_by, part_of(*own.operands[0]));
}

Terms::Id Translation::choice(const Temporal& own) {
  Test test = test_of(&own);
  Terms::Id all = Terms::kTrue;
  for (const Temporal* branch : own.operands) {
    const Terms::Id demanded = property(*branch);
    all = terms.both(all,
                     terms.match(Terms::Kind::EveryMatch, terms.sequences.letter(test), demanded, false, part_of(own)));
    test ^= 1;
  }
  return all;
}

Terms::Id Translation::always(Terms::Id operand, const Temporal& own, std::uint32_t from) {
  const Terms::Id never =
      terms.match(Terms::Kind::SomeMatch, terms.sequences.letter(test_of(nullptr)), Terms::kTrue, false, part_of(own));
  return terms.window(Terms::Kind::Always, terms.until(operand, never), from, from);
}

Terms::Id Translation::until(const Temporal& own) {
  const Terms::Id kept = property(*own.operands[0]);
  Terms::Id awaited = property(*own.operands[1]);
  if (own.overlaps) awaited = terms.both(kept, awaited);
  const Terms::Id weak = terms.until(kept, awaited);
  return own.is_strong ? terms.both(weak, terms.negate(always(terms.negate(awaited), own, 0))) : weak;
}

Terms::Id Translation::property_anew(const Temporal& own) {
  const auto operand = [&](std::size_t index) { return property(*own.operands[index]); };
  const bool is_endless = own.high == Temporal::kEndless;
  // Two properties need fewer states than one sequence, and mean the same unless a part can match the empty word.
  const bool is_split = own.kind == Written::And && is_sequence(own) &&
                        std::none_of(own.operands.begin(), own.operands.end(), [&](const Temporal* part) {
                          return terms.sequences.matches_empty(sequence(*part));
                        });
  if (is_sequence(own) && !is_split) return has_match(own, is_cover_);
  switch (own.kind) {
    case Written::Clocked: return operand(0);
    case Written::Strong:
    case Written::Weak: return has_match(*own.operands[0], own.kind == Written::Strong);
    case Written::Not: return terms.negate(operand(0));
    case Written::Implication:
    case Written::FollowedBy: return implication(own);
    case Written::If: return choice(own);
    case Written::Until: return until(own);
    case Written::Always:
      return is_endless ? always(operand(0), own, own.low)
                        : terms.window(Terms::Kind::Always, operand(0), own.low, own.high);
    case Written::Eventually:
      return is_endless ? terms.negate(always(terms.negate(operand(0)), own, own.low))
                        : terms.window(Terms::Kind::Sometime, operand(0), own.low, own.high);
    case Written::Disable:
    case Written::Accept:
    case Written::Reject: {
      const bool accepts = own.kind == Written::Accept || (own.kind == Written::Disable && !is_cover_);
      const Test test = test_of(&own);
      return terms.abort(accepts ? Terms::Kind::Accept : Terms::Kind::Reject, test, operand(0));
    }
    default: break;
  }
  const Terms::Id left = operand(0);
  const Terms::Id right = operand(1);
  if (own.kind == Written::And) return terms.both(left, right);
  if (own.kind == Written::Or) return terms.either(left, right);
  const Terms::Id forwards = terms.either(terms.negate(left), right);
  return own.kind == Written::Implies ? forwards : terms.both(forwards, terms.either(terms.negate(right), left));
}

}  // namespace hypersafe::verilog
