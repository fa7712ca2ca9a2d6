#pragma once

#include "check/decision.hpp"
#include "learn/learner.hpp"
#include "learn/test_words.hpp"
#include "query/obligations.hpp"

namespace hypersafe::learn {

enum class Algorithm { LSharp, LStar };

enum class Oracle {
  Mixed,    ///< as many levels of the systematic suite as are cheap, and then random words
  Random,   ///< random words alone
  Wp,       ///< the Wp method for a stated number of extra states
  Perfect,  ///< a comparison with the automaton behind a simulated black box
};

/// What a hypothesis has passed.
struct Evidence {
  bool is_exact = false;
  std::optional<std::size_t> level;  ///< the last complete level of TestWords
  std::uint64_t random_words = 0;
  /// Only the words of up to this many inputs were run.
  std::optional<std::size_t> longest;
};

/// The state of a Learning, as it is reported.
struct Account {
  std::string name;
  std::string kind;
  bool is_pushdown = false;
  std::size_t states = 0;
  std::size_t inputs = 0;
  std::size_t hypotheses = 0;
  std::uint64_t seed = 0;
  Costs costs;
  Evidence evidence;
};

struct Settings {
  Algorithm algorithm = Algorithm::LSharp;
  Oracle oracle = Oracle::Mixed;
  std::uint64_t seed = 1;
  /// If set, the user vouches that the black box has at most this many states more than a hypothesis.
  std::optional<std::size_t> extra_states;
  /// Random words per hypothesis. Without it, their number grows with the hypothesis.
  std::optional<std::uint64_t> tests;
  /// Whether a query takes milliseconds, so that fewer tests are the better default.
  bool is_slow = false;
  std::size_t most_states = SIZE_MAX;
  /// Asked before the first hypothesis.
  std::vector<Word> examples;
  TableViewer show_table;
  std::function<void(const Account&)> on_hypothesis;
};

/// No pushdown automaton with the given calls and returns accepts this word, but the black box does.
class UnbalancedWord : public Error {
 public:
  UnbalancedWord(const BlackBox& box, Word word);
  Word word;
};

/// A hypothesis about a black box, which always agrees with every answer so far. Whatever asks the black box may throw
/// Error, Stopped or TooManyStates.
class Learning {
 public:
  Learning(Teacher& teacher, Settings settings, const Budget& budget);

  /// Makes the first one if there is none.
  const Automaton& hypothesis();
  /// Runs `word` on the black box itself. Gives false, and has a better hypothesis, if that was wrong about it.
  bool confirm(const Word& word);
  /// Gives false, and has a better hypothesis, if a test fails. Words longer than `longest` are left out.
  bool passes_tests(std::optional<std::size_t> longest = {});
  /// Goes on until a hypothesis passes its tests.
  void finish();

  Account account() const;
  Teacher& teacher() const { return teacher_; }
  /// Whether the user has stated a bound under which passing the tests is a proof.
  bool has_stated_bound() const { return settings_.oracle == Oracle::Wp && settings_.extra_states; }
  query::Basis basis() const { return has_stated_bound() ? query::Basis::Exact : query::Basis::Hypothesis; }

 private:
  void settle();
  std::optional<Evidence> run_tests(std::optional<std::size_t> longest);
  std::uint64_t test_count() const;

  Teacher& teacher_;
  Settings settings_;
  const Budget& budget_;
  std::unique_ptr<Learner> learner_;
  std::optional<Automaton> hypothesis_;
  std::optional<Evidence> evidence_;
  std::size_t hypotheses_ = 0;
  Dice dice_;
};

/// Why `work` was cut short, if it was.
std::optional<Reason> until_stopped(const std::function<void()>& work);

}  // namespace hypersafe::learn
