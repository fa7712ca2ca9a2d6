#include <fmt/core.h>

#include <functional>
#include <unordered_set>

#include "support/loaded.hpp"
#include "support/random_problems.hpp"

// These products are too large for the naive reference, and large enough for ranked bitmaps, tiles and keys of two
// words.
namespace hypersafe::testing {
namespace {

using Tuple = std::array<unsigned, 4>;

/// Copies of a model with one number as its state, an input that they share, and one of their own.
struct Copies {
  unsigned count;
  unsigned shared_values;
  unsigned own_values;
  std::function<unsigned(unsigned state, unsigned shared, unsigned own)> step;
  bool are_sorted;

  /// The tuples at each depth.
  std::vector<std::vector<Tuple>> levels() const {
    const auto hash = [](const Tuple& tuple) {
      return ((tuple[0] * 1000003UL + tuple[1]) * 1000003 + tuple[2]) * 1000003 + tuple[3];
    };
    std::unordered_set<Tuple, decltype(hash)> seen{{Tuple{}}, 1, hash};
    std::vector<std::vector<Tuple>> found{{Tuple{}}};
    while (!found.back().empty()) {
      std::vector<Tuple> next;
      for (const Tuple& from : found.back()) {
        for_each_successor(from, [&](const Tuple& to) {
          if (seen.insert(to).second) next.push_back(to);
        });
      }
      found.push_back(std::move(next));
    }
    found.pop_back();
    return found;
  }

  template <class Visit>
  void for_each_successor(const Tuple& from, Visit visit) const {
    for (unsigned inputs = 0;; ++inputs) {
      Tuple to{};
      unsigned rest = inputs / shared_values;
      for (unsigned copy = 0; copy < count; ++copy, rest /= own_values)
        to[copy] = step(from[copy], inputs % shared_values, rest % own_values);
      if (rest != 0) return;
      if (are_sorted) std::sort(to.begin(), to.begin() + count);
      visit(to);
    }
  }
};

/// `spec` has a place for a condition that fails for one tuple.
void expect_levels(const std::string& model, const std::string& spec, const Copies& copies, const std::string& store,
                   RandomProblems& random) {
  SCOPED_TRACE(model + spec);
  const std::vector<std::vector<Tuple>> levels = copies.levels();
  std::size_t tuples = 0;
  for (const std::vector<Tuple>& level : levels) tuples += level.size();
  const auto avoiding = [&](const Tuple& tuple) {
    std::string differs = "TRUE";
    std::string order = std::string("ABCD").substr(0, copies.count);
    do {
      differs += " & (FALSE";
      for (unsigned copy = 0; copy < copies.count; ++copy)
        differs += fmt::format(" | x[{}] != {}", order[copy], tuple[copy]);
      differs += ")";
    } while (copies.are_sorted && std::next_permutation(order.begin(), order.end()));
    return fmt::format(fmt::runtime(spec), differs);
  };
  const std::size_t depth = levels.size() - 1 - random.below(3);
  Loaded violated(model, avoiding(random.pick(levels[depth])));
  Loaded holding(model, avoiding({0, 34, 34, 34}));
  const Options options{.reductions = {.bisimulation = false, .classes = false}};
  const Decision alone = violated.check(options);
  EXPECT_EQ(alone.witness.value().prefix, depth + 1);
  expect_same_for_any_threads(violated, options, alone);
  for (const unsigned threads : {1U, 2U, 8U}) {
    const Decision result = holding.check({.threads = threads, .reductions = options.reductions});
    EXPECT_EQ(result.verdict, Verdict::Holds);
    EXPECT_EQ(result.stats.states, tuples);
    EXPECT_EQ(result.stats.savings.back().effect, store);
    const Options with_classes{.threads = threads, .reductions = {.bisimulation = false, .first_look = false}};
    EXPECT_EQ(holding.check(with_classes).verdict, Verdict::Holds);
    EXPECT_EQ(violated.check(with_classes).witness.value().prefix, depth + 1);
  }
}

TEST(LargeProducts, SortedTriplesFillARankedBitmap) {
  for (unsigned seed = 0; seed < seeds(2); ++seed) {
    RandomProblems random(seed);
    const unsigned size = 3 * random.pick<unsigned>({89, 97, 101});
    const std::string model = fmt::format(
        "MODULE main IVAR own : 0..1; VAR x : 0..{};\nASSIGN init(x) := 0; next(x) := (x * 7 + own * 93 + 1) mod {};\n",
        size - 1, size);
    const auto step = [=](unsigned x, unsigned /*shared*/, unsigned own) { return (x * 7 + own * 93 + 1) % size; };
    expect_levels(model, "forall A. forall B. forall C. G ({})", {3, 1, 2, step, true}, "bitmap", random);
  }
}

/// Its state has a part that the shared input drives, and a part of `width` values that its own does.
std::pair<std::string, Copies> two_part_model(unsigned copies, unsigned size, unsigned width, unsigned own_values) {
  const auto step = [=](unsigned x, unsigned shared, unsigned own) {
    return (x / width * 3 + shared) % size * width + (x * own_values + own) % width;
  };
  return {fmt::format("MODULE main IVAR shared : 0..2; own : 0..{3}; VAR x : 0..{0};\nASSIGN init(x) := 0;\n"
                      "next(x) := (x / {2} * 3 + shared) mod {1} * {2} + (x * {4} + own) mod {2};\n",
                      size * width - 1, size, width, own_values - 1, own_values),
          {copies, 3, own_values, step, true}};
}

TEST(LargeProducts, PairsWithEqualPublicPartsFillTiles) {
  for (unsigned seed = 0; seed < seeds(2); ++seed) {
    RandomProblems random(seed);
    auto [model, copies] = two_part_model(2, 1001 + 3 * random.below(100), 16, 2);
    copies.are_sorted = false;
    expect_levels(model, "forall A. forall B. (({}) & (x[A] != 0 | x[B] != 17)) W !same(shared)[A, B]", copies,
                  "table of tiles", random);
  }
}

TEST(LargeProducts, QuadruplesOfLargeGraphsTakeTwoWords) {
  RandomProblems random(1);
  const auto [model, copies] = two_part_model(4, 33'001, 2, 2);
  expect_levels(model, "forall A. forall B. forall C. forall D. ({}) W !same(shared)[A, B, C, D]", copies, "hash table",
                random);
}

}  // namespace
}  // namespace hypersafe::testing
