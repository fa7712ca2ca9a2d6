#pragma once

#include <compare>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <vector>

namespace hypersafe::verilog {

/// Twice the number of a condition, plus 1 if it is negated.
using Test = std::uint32_t;

/// An automaton has outgrown its limit.
struct TooManyStates {};

/// The sequences of IEEE 1800's annex F as regular expressions, with Antimirov's partial derivatives. Equal expressions
/// have one id. All methods throw TooManyStates.
///
/// The standard lets a sequence be pending for as long as letters that satisfy every condition would complete it. So no
/// condition is ever taken for unsatisfiable here.
class Sequences {
 public:
  using Id = std::uint32_t;
  static constexpr Id kNothing = 0;
  static constexpr Id kEmpty = 1;
  static constexpr Id kAnyLetter = 2;
  static constexpr std::uint32_t kEndless = UINT32_MAX;

  /// After a letter that passes all tests, `rest` must match.
  struct Step {
    std::vector<Test> tests;
    Id rest = kNothing;
  };

  Sequences();

  Id letter(Test test) { return make({Kind::Letter, test}); }
  Id concatenate(Id first, Id second);
  /// The last letter of the first is the first of the second.
  Id fuse(Id first, Id second);
  Id either(Id a, Id b);
  /// Both match the same letters.
  Id intersect(Id a, Id b);
  /// Both start together, and the match ends with the longer.
  Id both(Id a, Id b);
  Id repeat(Id part, std::uint32_t low, std::uint32_t high);
  Id first_match(Id part);

  bool matches_empty(Id id) const { return nodes_[id].matches_empty; }
  /// Whether it can stay pending for ever.
  bool has_loop(Id id) const { return nodes_[id].has_loop; }
  /// Whether it matches some word that is not empty.
  bool can_go_on(Id id);
  const std::vector<Step>& steps(Id id);

 private:
  enum class Kind {
    Nothing,
    Empty,
    AnyLetter,
    Letter,
    Concatenation,
    Fusion,
    Union,
    Intersection,
    Both,
    Repetition,
    FirstMatch
  };
  struct Key {
    Kind kind = Kind::Nothing;
    std::uint32_t left = 0;
    std::uint32_t right = 0;
    std::uint32_t low = 0;
    std::uint32_t high = 0;
    auto operator<=>(const Key&) const = default;
  };
  struct Entry {
    Key key;
    bool matches_empty = false;
    bool has_loop = false;
    std::optional<bool> can_go_on;
    std::optional<std::vector<Step>> steps;
  };

  Id make(const Key& key, bool matches_empty = false, bool has_loop = false);
  bool can_match(Id id) { return matches_empty(id) || can_go_on(id); }
  bool has_word(const Key& key, Id id);
  bool search_for_match(Id intersection);
  std::vector<Step> derive(const Key& key);
  std::vector<Step> derive_first_match(Id part);

  std::deque<Entry> nodes_;
  std::map<Key, Id> ids_;
};

}  // namespace hypersafe::verilog
