#include "concolic/solver.hpp"
#include "model/abstract_evaluator.hpp"
#include "support/loaded.hpp"
#include "support/random_problems.hpp"

// The abstract evaluator and the solver each give every operator a meaning of their own.
namespace hypersafe::testing {
namespace {

class RandomTerm {
 public:
  explicit RandomTerm(unsigned seed) : random_(seed) {
    const std::vector<Interval> ranges{{0, 1},
                                       {0, 7},
                                       {-4, 3},
                                       {-3, 9},
                                       {5, 300},
                                       {0, UINT32_MAX},
                                       {INT32_MIN, INT32_MAX},
                                       {0, kGreatestValue},
                                       Interval::all()};
    for (VarId id = 0; id < 3; ++id) {
      const Interval range = random_.pick(ranges);
      leaves.push_back(context.exprs.variable(Op::State, id, range));
      values.push_back(std::clamp(number(), range.low, range.high));
    }
    root = term(3);
    Evaluator evaluator(context);
    evaluator.look_at(values, values);
    result = evaluator(root).value;
  }

  Context context;
  std::vector<ExprId> leaves;
  Valuation values;
  ExprId root = kFalse;
  Value result = 0;

 private:
  Value number() {
    return random_.pick<Value>(
        {0, 1, -1, 2, 3, 5, -3, 7, 63, 64, 255, 256, UINT32_MAX, INT32_MIN, kLeastValue, kGreatestValue});
  }

  ExprId truth(unsigned depth) {
    const Op op = depth == 0 ? Op::Less : random_.pick<Op>({Op::Less, Op::Equal, Op::And, Op::Or, Op::Not});
    const bool is_logic = op != Op::Less && op != Op::Equal;
    const ExprId left = is_logic ? truth(depth - 1) : term(depth);
    return op == Op::Not ? context.exprs.negate(left)
                         : context.exprs.make(op, left, is_logic ? truth(depth - 1) : term(depth));
  }

  ExprId term(unsigned depth) {
    Exprs& exprs = context.exprs;
    if (depth == 0 || random_.one_in(6)) return random_.one_in(3) ? exprs.constant(number()) : random_.pick(leaves);
    const ExprId left = term(depth - 1);
    const ExprId right = term(depth - 1);
    if (random_.one_in(4)) return exprs.ite(truth(depth - 1), left, right);
    const auto op = static_cast<Op>(static_cast<unsigned>(Op::Add) + random_.below(static_cast<unsigned>(Op::Lookup) -
                                                                                   static_cast<unsigned>(Op::Add) + 1));
    return exprs.make(op, left, op == Op::Lookup ? exprs.add_table({4, -2, 9, 9, 0}) : right);
  }

  RandomProblems random_;
};

TEST(Terms, SetsHoldTheValueAndRefiningByItKeepsTheVariables) {
  for (unsigned seed = 0; seed < seeds(20'000); ++seed) {
    const RandomTerm term(seed);
    std::vector<ExprId> roots = term.leaves;
    roots.push_back(term.root);
    AbstractEvaluator sets(term.context.exprs, roots);
    sets.start([&](const Expr& leaf) {
      const Value value = term.values[leaf.variable()];
      return seed % 2 == 0 ? ValueSet(leaf.range) : (ValueSet::of(value) | Interval{-2, 4}) & leaf.range;
    });
    ASSERT_TRUE(sets.values(term.root).contains(term.result)) << seed;
    ASSERT_TRUE(sets.assume(term.root, ValueSet::of(term.result))) << seed;
    for (VarId id = 0; id < term.leaves.size(); ++id)
      ASSERT_TRUE(sets.values(term.leaves[id]).contains(term.values[id])) << seed;
  }
}

TEST(Terms, TheSolverAgreesWithThePlainEvaluator) {
  if (!concolic::has_solver()) GTEST_SKIP() << "built without Z3";
  const Budget budget;
  for (unsigned seed = 0; seed < seeds(200); ++seed) {
    RandomTerm term(seed);
    Exprs& own = term.context.exprs;
    std::vector conditions{own.equal(term.root, own.constant(term.result))};
    for (VarId id = 0; id < term.leaves.size(); ++id)
      conditions.push_back(own.equal(term.leaves[id], own.constant(term.values[id])));
    Valuation found(term.values.size());
    ASSERT_EQ(concolic::Solver(own, budget).solve(conditions, Budget::kNoLimit, found), concolic::Answer::Yes) << seed;
    ASSERT_EQ(found, term.values) << seed;
  }
}

}  // namespace
}  // namespace hypersafe::testing
