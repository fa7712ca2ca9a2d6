#pragma once

#include <functional>

#include "formats/verilog/monitors/sequences.hpp"

namespace hypersafe::verilog {

/// The properties of IEEE 1800's annex F in negation normal form, as the states of an alternating weak automaton. Equal
/// terms have one id. All methods throw TooManyStates.
///
/// Invariant: a property that would fail even if all further letters satisfied every condition is kFalse, and its
/// negation is kTrue. So a failure shows at the letter at which the standard has it, and an abort need not look inside.
class Terms {
 public:
  using Id = std::uint32_t;
  static constexpr Id kFalse = 0;
  static constexpr Id kTrue = 1;
  static constexpr Test kNoTest = UINT32_MAX;

  /// Each kind from And on is next to its negation.
  enum class Kind {
    Constant,
    Letter,  ///< only a derivative has it: a test of the letter that is being read
    And,
    Or,
    SomeMatch,   ///< the operand holds at the end of some match of the sequence
    EveryMatch,  ///< it holds at the end of every match
    Always,      ///< within a window of steps
    Sometime,
    Until,    ///< it is weak
    Release,  ///< it is strong
    Accept,
    Reject,
  };

  struct Term {
    Kind kind = Kind::Constant;
    std::vector<Id> operands;
    /// It is the sequence, or the test of a letter or of an abort.
    std::uint32_t subject = 0;
    std::uint32_t low = 0;
    std::uint32_t high = 0;
    /// It fails if its sequence stays pending for ever.
    bool is_strong = false;
    /// The number of the piece of source text that a sequence comes from.
    std::uint32_t part = 0;

    // These follow from the above.
    /// Something in it may stay pending for ever and hold, or fail by that.
    bool has_weak_loop = false;
    bool has_strong_loop = false;
    /// The least condition that it tests of the letter at hand.
    Test first_test = kNoTest;
  };

  Terms();

  Sequences sequences;

  const Term& operator[](Id id) const { return terms_[id]; }
  Id junction(Kind kind, const std::vector<Id>& operands);
  Id both(Id a, Id b) { return junction(Kind::And, {a, b}); }
  Id either(Id a, Id b) { return junction(Kind::Or, {a, b}); }
  Id match(Kind kind, Sequences::Id sequence, Id operand, bool is_strong, std::uint32_t part);
  Id window(Kind kind, Id operand, std::uint32_t low, std::uint32_t high);
  Id until(Id kept, Id awaited);
  Id abort(Kind kind, Test test, Id operand);
  Id negate(Id id);

  /// What the term demands of its first letter and, by its other leaves, from the next letter on.
  Id derive(Id id);
  /// A derivative, given the truth of its first test's condition.
  Id cofactor(Id id, bool truth) { return cofactor(id, terms_[id].first_test, truth); }
  /// What is left of the term after a letter.
  Id progress(Id id, const std::function<bool(std::size_t condition)>& letter);
  /// Whether a run fails that stays in this term for ever.
  bool is_rejecting(Id id) const;

 private:
  Id make(Term term);
  Id letter(Test test) { return make({.kind = Kind::Letter, .subject = test}); }
  Id cofactor(Id id, Test condition, bool truth);
  Id derive_match(const Term& term);
  Id derive_anew(Id id);
  Id negate_anew(Term term);

  std::deque<Term> terms_;
  std::map<std::vector<std::uint32_t>, Id> ids_;
  std::map<Id, Id> negations_;
  std::map<Id, Id> derivatives_;
  std::map<std::pair<Id, bool>, Id> cofactors_;
};

}  // namespace hypersafe::verilog
