#include "formats/verilog/monitors/terms.hpp"

#include "base/collections.hpp"
#include "base/deep_stack.hpp"
#include "source/limits.hpp"

namespace hypersafe::verilog {
namespace {

using Shape = Terms::Kind;

Shape dual_of(Shape kind) { return static_cast<Shape>(static_cast<int>(kind) ^ 1); }
bool is_junction(Shape kind) { return kind == Shape::And || kind == Shape::Or; }
bool is_match(Shape kind) { return kind == Shape::SomeMatch || kind == Shape::EveryMatch; }

}  // namespace

Terms::Terms() {
  make({.subject = 0});
  make({.subject = 1});
}

Terms::Id Terms::make(Term term) {
  if (terms_.size() > limits::kTermsOfAssertion) throw TooManyStates();
  std::vector<std::uint32_t> key{
      static_cast<std::uint32_t>(term.kind), term.subject, term.low, term.high, term.is_strong ? 1U : 0U, term.part};
  append(key, term.operands);
  const auto [entry, is_new] = ids_.try_emplace(std::move(key), static_cast<Id>(terms_.size()));
  if (!is_new) return entry->second;
  const bool loops = is_match(term.kind) && sequences.has_loop(term.subject);
  term.has_weak_loop = term.kind == Kind::Until || (loops && !term.is_strong);
  term.has_strong_loop = term.kind == Kind::Release || (loops && term.is_strong);
  term.first_test = term.kind == Kind::Letter ? term.subject & ~1U : kNoTest;
  for (const Id operand : term.operands) {
    term.has_weak_loop |= terms_[operand].has_weak_loop;
    term.has_strong_loop |= terms_[operand].has_strong_loop;
    term.first_test = std::min(term.first_test, terms_[operand].first_test);
  }
  terms_.push_back(std::move(term));
  return entry->second;
}

Terms::Id Terms::junction(Kind kind, const std::vector<Id>& operands) {
  const Id neutral = kind == Kind::And ? kTrue : kFalse;
  std::vector<Id> flat;
  for (const Id operand : operands) {
    if (operand == (neutral ^ 1)) return operand;
    if (terms_[operand].kind == kind) append(flat, terms_[operand].operands);
    if (terms_[operand].kind != kind && operand != neutral) flat.push_back(operand);
  }
  sort_unique(flat);
  return flat.empty() ? neutral : flat.size() == 1 ? flat[0] : make({kind, std::move(flat)});
}

Terms::Id Terms::match(Kind kind, Sequences::Id sequence, Id operand, bool is_strong, std::uint32_t part) {
  const Id without_match = kind == Kind::SomeMatch ? kFalse : kTrue;
  if (operand == without_match || !sequences.can_go_on(sequence)) return without_match;
  return make({.kind = kind, .operands = {operand}, .subject = sequence, .is_strong = is_strong, .part = part});
}

Terms::Id Terms::window(Kind kind, Id operand, std::uint32_t low, std::uint32_t high) {
  return high == 0 || operand <= kTrue ? operand
                                       : make({.kind = kind, .operands = {operand}, .low = low, .high = high});
}

Terms::Id Terms::until(Id kept, Id awaited) {
  return kept == kTrue ? kTrue : kept == kFalse || awaited == kTrue ? awaited : make({Kind::Until, {kept, awaited}});
}

// An abort goes down to the leaves of a junction, and leaves the tests of the letter at hand alone.
Terms::Id Terms::abort(Kind kind, Test test, Id operand) {
  const Term& term = terms_[operand];
  if (term.kind <= Kind::Letter) return operand;
  if (!is_junction(term.kind)) return make({.kind = kind, .operands = {operand}, .subject = test});
  std::vector<Id> parts = term.operands;
  for (Id& part : parts) part = with_enough_stack([&] { return abort(kind, test, part); });
  return junction(term.kind, parts);
}

Terms::Id Terms::negate(Id id) {
  if (id <= kTrue) return id ^ 1;
  if (const auto known = negations_.find(id); known != negations_.end()) return known->second;
  return negations_[id] = with_enough_stack([&] { return negate_anew(terms_[id]); });
}

Terms::Id Terms::negate_anew(Term term) {
  for (Id& operand : term.operands) operand = negate(operand);
  term.kind = dual_of(term.kind);
  term.is_strong = is_match(term.kind) && !term.is_strong;
  return is_junction(term.kind) ? junction(term.kind, term.operands) : make(std::move(term));
}

Terms::Id Terms::derive(Id id) {
  if (const auto known = derivatives_.find(id); known != derivatives_.end()) return known->second;
  return derivatives_[id] = with_enough_stack([&] { return derive_anew(id); });
}

Terms::Id Terms::derive_match(const Term& term) {
  const Kind any = term.kind == Kind::SomeMatch ? Kind::Or : Kind::And;
  std::vector<Id> ways;
  for (const auto& [tests, rest] : sequences.steps(term.subject)) {
    Id after = match(term.kind, rest, term.operands[0], term.is_strong, term.part);
    if (sequences.matches_empty(rest)) after = junction(any, {after, derive(term.operands[0])});
    std::vector<Id> parts{after};
    for (const Test test : tests) parts.push_back(letter(any == Kind::Or ? test : test ^ 1));
    ways.push_back(junction(dual_of(any), parts));
  }
  return junction(any, ways);
}

Terms::Id Terms::derive_anew(Id id) {
  const Term& term = terms_[id];
  if (id <= kTrue) return id;
  if (is_match(term.kind)) return derive_match(term);
  if (term.low != 0) return window(term.kind, term.operands[0], term.low - 1, term.high - 1);
  std::vector<Id> now = term.operands;
  for (Id& operand : now) operand = derive(operand);
  switch (term.kind) {
    case Kind::Always: return both(now[0], window(term.kind, term.operands[0], 0, term.high - 1));
    case Kind::Sometime: return either(now[0], window(term.kind, term.operands[0], 0, term.high - 1));
    case Kind::Until: return either(now[1], both(now[0], id));
    case Kind::Release: return both(now[1], either(now[0], id));
    case Kind::Accept: return either(letter(term.subject), abort(term.kind, term.subject, now[0]));
    case Kind::Reject: return both(letter(term.subject ^ 1), abort(term.kind, term.subject, now[0]));
    default: return junction(term.kind, now);
  }
}

Terms::Id Terms::cofactor(Id id, Test condition, bool truth) {
  const Term& term = terms_[id];
  if (term.first_test != condition) return id;
  if (term.kind == Kind::Letter) return truth == (term.subject == condition) ? kTrue : kFalse;
  if (const auto known = cofactors_.find({id, truth}); known != cofactors_.end()) return known->second;
  std::vector<Id> parts = term.operands;
  for (Id& part : parts) part = with_enough_stack([&] { return cofactor(part, condition, truth); });
  return cofactors_[{id, truth}] = junction(term.kind, parts);
}

Terms::Id Terms::progress(Id id, const std::function<bool(std::size_t)>& letter) {
  id = derive(id);
  while (terms_[id].first_test != kNoTest) id = cofactor(id, letter(terms_[id].first_test / 2));
  return id;
}

bool Terms::is_rejecting(Id id) const {
  const Term& term = terms_[id];
  if (term.kind == Kind::Accept || term.kind == Kind::Reject) return is_rejecting(term.operands[0]);
  if (term.kind == Kind::Release || (is_match(term.kind) && term.is_strong && sequences.has_loop(term.subject)))
    return true;
  return term.has_strong_loop && !term.has_weak_loop;
}

}  // namespace hypersafe::verilog
