#pragma once

#include <random>

#include "base/budget.hpp"
#include "learn/answer_tree.hpp"

namespace hypersafe::learn {

/// Queries that reached the black box. Those that the cache answers are free.
struct Cost {
  std::uint64_t queries = 0;
  std::uint64_t symbols = 0;
};

struct Costs {
  Cost learning;
  Cost testing;
  Cost repeating;            ///< to confirm a counterexample, or to catch a program that changes its mind
  std::uint64_t loaded = 0;  ///< answers from an earlier run
};

/// A black box behind a cache. Every query may throw Error or Stopped.
class Teacher {
 public:
  Teacher(BlackBox& box, const Budget& budget) : box_(box), budget_(budget), known_(box.kind) {}

  Word ask(WordView word) { return cached(word, costs_.learning); }
  Word test(WordView word) { return cached(word, costs_.testing); }
  /// Runs the word on the black box, whatever the cache holds.
  Word repeat(WordView word) { return run(word, costs_.repeating); }
  /// Repeats some known words, unless the black box is only simulated.
  void spot_check(std::size_t count);
  /// Takes an answer from an earlier run.
  void load(WordView word, WordView answer);

  BlackBox& box() const { return box_; }
  const AnswerTree& known() const { return known_; }
  const Costs& costs() const { return costs_; }

 private:
  Word cached(WordView word, Cost& cost);
  Word run(WordView word, Cost& cost);
  void record(WordView word, WordView answer);

  BlackBox& box_;
  const Budget& budget_;
  AnswerTree known_;
  Costs costs_;
  std::mt19937_64 random_;
};

}  // namespace hypersafe::learn
