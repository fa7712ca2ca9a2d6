#include <fmt/core.h>

#include <set>

#include "explore/case_split.hpp"
#include "support/loaded.hpp"
#include "support/random_problems.hpp"
#include "witness/long_trace.hpp"

namespace hypersafe::testing {
namespace {

constexpr unsigned kForms = 7;

/// A graph with long paths, written out arm by arm in one of several forms. Some states have no arm.
class Table {
 public:
  Table(RandomProblems& random, unsigned form) : form_(form), targets_(900 + random.below(300)) {
    for (unsigned x = 0; x < size(); ++x) {
      targets_[x][0] = (x + 1 + (random.one_in(9) ? 1 : 0)) % size();
      targets_[x][1] = random.one_in(4) ? random.below(x + 1) : targets_[x][0];
    }
    if (random.one_in(2)) gap_ = size() / 2 + random.below(size() / 2);
    if (form == 3) gap_.reset();
  }

  unsigned size() const { return targets_.size(); }
  std::optional<unsigned> gap() const { return gap_; }
  bool faults_in_gap() const { return form_ != 4 && form_ != 5; }

  std::string text() const {
    std::string text = fmt::format("MODULE main VAR x : 0..{0}; IVAR b : boolean; {1}\nINIT x = 0\n{2}\n", size() - 1,
                                   form_ == 6 ? fmt::format("i : 0..{};\nTRANS i = x", size() - 1) : "",
                                   form_ == 4   ? fmt::format("TRANS x != {}", gap_.value_or(size()))
                                   : form_ == 5 ? "TRANS FALSE"
                                                : "ASSIGN next(x) := case");
    const std::array<std::string, kForms> arms{"x = {0} : {{{1}, {2}}};",
                                               "x = {0} & b : {1}; x = {0} : {2};",
                                               "x / 30 = {3} & x mod 30 = {4} : b ? {1} : {2};",
                                               "x <= {0} : b ? {1} : {2};",
                                               "TRANS x = {0} -> next(x) = {1} | next(x) = {2}",
                                               "| x = {0} & next(x) in {{{1}, {2}}}",
                                               "i = {0} : b ? {1} : {2};"};
    for (unsigned x = 0; x < size(); ++x) {
      if (x != gap_)
        text += fmt::format(fmt::runtime(arms[form_] + "\n"), x, targets_[x][0], targets_[x][1], x / 30, x % 30);
    }
    return text + (faults_in_gap() ? "esac;\n" : "");
  }

  /// By state, the positions of a shortest path to it.
  std::map<unsigned, std::size_t> lengths() const {
    std::map<unsigned, std::size_t> found{{0, 1}};
    for (std::deque<unsigned> open{0}; !open.empty(); open.pop_front()) {
      for (const unsigned target : targets_[open.front()]) {
        if (open.front() != gap_ && found.emplace(target, found[open.front()] + 1).second) open.push_back(target);
      }
    }
    return found;
  }

 private:
  unsigned form_;
  std::vector<std::array<unsigned, 2>> targets_;
  std::optional<unsigned> gap_;
};

TEST(LongTexts, EveryFormOfATableHasItsPathsFaultsAndDeadEnds) {
  for (unsigned seed = 0; seed < std::max(seeds(42), kForms) && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    RandomProblems random(seed);
    const Table table(random, seed % kForms);
    const std::map<unsigned, std::size_t> lengths = table.lengths();
    const bool reaches_gap = table.gap() && lengths.contains(*table.gap());
    const auto [target, length] = *lengths.lower_bound(table.size() / 4 + random.below(table.size() / 5));
    Loaded loaded(table.text() + fmt::format("INVARSPEC x != {}\n", target));
    const Decision result = loaded.check({.engine = "explicit"});
    EXPECT_EQ(result.witness.value().prefix, length);
    expect_same_for_any_threads(loaded, {.engine = "explicit"}, result);
    const Budget budget({}, SIZE_MAX);
    try {
      const Census census = Checker(loaded.context, {.engine = "explicit"}, budget).count_states(loaded.model);
      EXPECT_FALSE(reaches_gap && table.faults_in_gap());
      EXPECT_EQ(census.states, std::to_string(lengths.size()));
      EXPECT_EQ(census.dead_end.has_value(), reaches_gap);
    } catch (const ReachableFault& fault) {
      ASSERT_TRUE(reaches_gap && table.faults_in_gap());
      EXPECT_EQ(fault.paths()[0].trace.size(), lengths.at(table.gap().value()));
    }
  }
}

TEST(LongTexts, EveryFormOfATableFallsIntoShortCases) {
  for (unsigned form = 0; form < kForms; ++form) {
    RandomProblems random(form);
    Loaded loaded(Table(random, form).text());
    Exprs& exprs = loaded.context.exprs;
    const TotalModel total(exprs, loaded.model);
    const std::vector<Variable>& variables = loaded.model.variables;
    explore::CaseSplit split;
    explore::add_cases(split, exprs, {total.next.assignments, total.next.constraints, {}}, {variables[0].now},
                       {variables.back().now});
    for (explore::Clauses& clauses : split.cases) {
      std::vector<ExprId> roots;
      for (const ExprId* place : clauses.places()) roots.push_back(*place);
      EXPECT_LT(exprs.below(roots).size(), 1000U) << "form " << form;
    }
  }
}

TEST(LongTexts, StepsJudgedTogetherGetThePlainJudgement) {
  for (unsigned seed = 0; seed < std::max(seeds(28), kForms) && !HasFailure(); ++seed) {
    RandomProblems random(seed);
    const Table table(random, seed % kForms);
    const Loaded loaded(table.text());
    Trace trace;
    for (Value x = 0; trace.size() < 700; x = (x + (random.one_in(8) ? random.below(50) : 1)) % table.size()) {
      trace.emplace_back(loaded.model.variables.size(), x)[1] = random.below(2);
    }
    const std::vector<bool> together = witness::allowed_steps(loaded.context, loaded.model, trace, trace.size() - 1);
    Evaluator evaluator(loaded.context);
    for (std::size_t step = 0; step < together.size(); ++step)
      ASSERT_EQ(together[step], judge_step(loaded.model, trace[step], trace[step + 1], evaluator).allowed()) << seed;
    EXPECT_EQ(std::set(together.begin(), together.end()).size(), 2U);
  }
}

}  // namespace
}  // namespace hypersafe::testing
