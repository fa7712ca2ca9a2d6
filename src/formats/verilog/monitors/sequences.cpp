#include "formats/verilog/monitors/sequences.hpp"

#include "base/collections.hpp"
#include "base/deep_stack.hpp"
#include "source/limits.hpp"

namespace hypersafe::verilog {
namespace {

constexpr std::size_t kMostConditionsOfFirstMatch = 12;

std::vector<Test> joined(std::vector<Test> tests, const std::vector<Test>& more) {
  append(tests, more);
  sort_unique(tests);
  return tests;
}

}  // namespace

Sequences::Sequences() {
  make({Kind::Nothing});
  make({Kind::Empty}, true);
  make({Kind::AnyLetter});
}

Sequences::Id Sequences::make(const Key& key, bool matches_empty, bool has_loop) {
  if (nodes_.size() > limits::kTermsOfAssertion) throw TooManyStates();
  const auto [entry, is_new] = ids_.try_emplace(key, static_cast<Id>(nodes_.size()));
  if (is_new) nodes_.push_back({key, matches_empty, has_loop});
  return entry->second;
}

Sequences::Id Sequences::concatenate(Id first, Id second) {
  if (first == kNothing || second == kEmpty) return first;
  if (second == kNothing || first == kEmpty) return second;
  return make({Kind::Concatenation, first, second}, matches_empty(first) && matches_empty(second),
              has_loop(first) || has_loop(second));
}

Sequences::Id Sequences::fuse(Id first, Id second) {
  if (first <= kEmpty || second <= kEmpty) return kNothing;
  return make({Kind::Fusion, first, second}, false, has_loop(first) || has_loop(second));
}

Sequences::Id Sequences::either(Id a, Id b) {
  if (a == kNothing || b == kNothing || a == b) return std::max(a, b);
  return make({Kind::Union, a, b}, matches_empty(a) || matches_empty(b), has_loop(a) || has_loop(b));
}

Sequences::Id Sequences::intersect(Id a, Id b) {
  const bool is_empty_shared = matches_empty(a) && matches_empty(b);
  if (a <= kEmpty || b <= kEmpty) return is_empty_shared ? kEmpty : kNothing;
  return make({Kind::Intersection, a, b}, is_empty_shared, has_loop(a) && has_loop(b));
}

Sequences::Id Sequences::both(Id a, Id b) {
  if (a == kNothing || b == kEmpty) return a;
  if (b == kNothing || a == kEmpty) return b;
  return make({Kind::Both, a, b}, matches_empty(a) && matches_empty(b), has_loop(a) || has_loop(b));
}

Sequences::Id Sequences::repeat(Id part, std::uint32_t low, std::uint32_t high) {
  if (matches_empty(part)) low = 0;
  if (high == 0 || part <= kEmpty) return low == 0 ? kEmpty : kNothing;
  if (low == 1 && high == 1) return part;
  return make({Kind::Repetition, part, 0, low, high}, low == 0, high == kEndless || has_loop(part));
}

Sequences::Id Sequences::first_match(Id part) {
  if (matches_empty(part)) return kEmpty;
  return part == kNothing ? part : make({Kind::FirstMatch, part}, false, has_loop(part));
}

bool Sequences::can_go_on(Id id) {
  std::optional<bool>& known = nodes_[id].can_go_on;
  if (!known) known = with_enough_stack([&] { return has_word(nodes_[id].key, id); });
  return *known;
}

bool Sequences::has_word(const Key& key, Id id) {
  const Id left = key.left;
  const Id right = key.right;
  switch (key.kind) {
    case Kind::Nothing:
    case Kind::Empty: return false;
    case Kind::AnyLetter:
    case Kind::Letter: return true;
    case Kind::Concatenation:
    case Kind::Both: return can_match(left) && can_match(right) && (can_go_on(left) || can_go_on(right));
    case Kind::Fusion: return can_go_on(left) && can_go_on(right);
    case Kind::Union: return can_go_on(left) || can_go_on(right);
    case Kind::Intersection: return search_for_match(id);
    default: return can_go_on(left);
  }
}

// Each derivative of an intersection is one too, unless it has ended. All that the search meets get their answers.
bool Sequences::search_for_match(Id intersection) {
  std::map<Id, std::vector<Id>> sources{{intersection, {}}};
  std::vector<Id> going_on;
  for (std::vector<Id> pending{intersection}; !pending.empty();) {
    const Id own = pending.back();
    pending.pop_back();
    for (const Step& step : steps(own)) {
      const std::optional<bool> known = step.rest <= kEmpty ? false : nodes_[step.rest].can_go_on;
      if (matches_empty(step.rest) || known == true) going_on.push_back(own);
      if (known) continue;
      if (!sources.contains(step.rest)) pending.push_back(step.rest);
      sources[step.rest].push_back(own);
    }
  }
  for (const auto& [own, from] : sources) nodes_[own].can_go_on = false;
  while (!going_on.empty()) {
    const Id own = going_on.back();
    going_on.pop_back();
    if (std::exchange(nodes_[own].can_go_on, true) == false) append(going_on, sources.at(own));
  }
  return nodes_[intersection].can_go_on == true;
}

const std::vector<Sequences::Step>& Sequences::steps(Id id) {
  std::optional<std::vector<Step>>& known = nodes_[id].steps;
  if (known) return *known;
  std::vector<Step> own = with_enough_stack([&] { return derive(nodes_[id].key); });
  const auto fields = [](const Step& step) { return std::tie(step.rest, step.tests); };
  std::erase_if(own, [](const Step& step) { return step.rest == kNothing; });
  std::sort(own.begin(), own.end(), [&](const Step& a, const Step& b) { return fields(a) < fields(b); });
  own.erase(std::unique(own.begin(), own.end(), [&](const Step& a, const Step& b) { return fields(a) == fields(b); }),
            own.end());
  if (own.size() > limits::kStatesOfAssertion) throw TooManyStates();
  return known.emplace(std::move(own));
}

std::vector<Sequences::Step> Sequences::derive(const Key& key) {
  const auto [kind, left, right, low, high] = key;
  if (kind <= Kind::Empty) return {};
  if (kind == Kind::AnyLetter) return {{{}, kEmpty}};
  if (kind == Kind::Letter) return {{{left}, kEmpty}};
  if (kind == Kind::FirstMatch) return derive_first_match(left);
  std::vector<Step> all;
  for (const auto& [tests, rest] : steps(left)) {
    if (kind == Kind::Concatenation) all.push_back({tests, concatenate(rest, right)});
    if (kind == Kind::Fusion) all.push_back({tests, fuse(rest, right)});
    if (kind == Kind::Repetition)
      all.push_back(
          {tests, concatenate(rest, repeat(left, std::max(low, 1U) - 1, high == kEndless ? high : high - 1))});
    if (kind == Kind::Union || (kind == Kind::Both && matches_empty(right))) all.push_back({tests, rest});
    if (kind != Kind::Intersection && kind != Kind::Both && (kind != Kind::Fusion || !matches_empty(rest))) continue;
    for (const Step& other : steps(right)) {
      all.push_back({joined(tests, other.tests), kind == Kind::Fusion ? other.rest
                                                 : kind == Kind::Both ? both(rest, other.rest)
                                                                      : intersect(rest, other.rest)});
    }
  }
  if (kind == Kind::Union || ((kind == Kind::Concatenation || kind == Kind::Both) && matches_empty(left)))
    append(all, steps(right));
  return all;
}

// Only all ways together tell whether a match is the first, so this is the subset construction.
std::vector<Sequences::Step> Sequences::derive_first_match(Id part) {
  std::vector<Test> conditions;
  for (const Step& step : steps(part)) {
    for (const Test test : step.tests) conditions.push_back(test & ~1U);
  }
  sort_unique(conditions);
  if (conditions.size() > kMostConditionsOfFirstMatch) throw TooManyStates();
  std::vector<Step> all;
  for (std::uint32_t negated = 0; negated < 1U << conditions.size(); ++negated) {
    std::vector<Test> letter = conditions;
    for (std::size_t i = 0; i < letter.size(); ++i) letter[i] |= negated >> i & 1;
    std::vector<Id> rests;
    for (const auto& [tests, rest] : steps(part)) {
      if (std::includes(letter.begin(), letter.end(), tests.begin(), tests.end())) rests.push_back(rest);
    }
    sort_unique(rests);
    Id any = kNothing;
    for (const Id rest : rests) any = either(any, rest);
    all.push_back({std::move(letter), first_match(any)});
  }
  return all;
}

}  // namespace hypersafe::verilog
