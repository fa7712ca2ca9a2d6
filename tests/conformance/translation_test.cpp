#include "concolic/solver.hpp"
#include "model/binding.hpp"
#include "support/loaded.hpp"
#include "symbolic/translation_check.hpp"

// Every operator on every pair of values from odd ranges, as gates and as Z3 terms, against the plain evaluator.
namespace hypersafe::testing {
namespace {

const std::vector<Interval> kOddRanges{{0, 2},
                                       {1, 3},
                                       {-3, -1},
                                       {-2, 2},
                                       {5, 9},
                                       {62, 66},
                                       {kLeastValue, kLeastValue + 2},
                                       {kGreatestValue - 2, kGreatestValue}};

/// A model whose inputs are the operands. It stores the result, and what conditions on the result come to.
class OperatorModel {
 public:
  OperatorModel(Op op, Interval left, Interval right, bool is_right_constant = false) : builder(context.exprs) {
    Exprs& exprs = context.exprs;
    const ExprId a = builder.now(builder.declare("a", Variable::Kind::Input, kInteger, Domain(left)));
    const ExprId b = builder.now(builder.declare("b", Variable::Kind::Input, kInteger, Domain(right)));
    const ExprId flag = builder.input("flag");
    const ExprId result = exprs.make(op, a,
                                     op == Op::Lookup    ? exprs.add_table({1, 0, 0, 1, 1, 0})
                                     : is_right_constant ? exprs.constant(right.low)
                                                         : b);
    // Where the range of the result is 0..1, these comparisons are simplified to the result itself.
    const ExprId is_one = exprs.equal(result, kTrue);
    const ExprId is_zero = exprs.equal(result, kFalse);
    values = {result, is_zero, exprs.both(is_one, flag), exprs.either(is_zero, flag), exprs.ite(is_one, a, b)};
    for (const ExprId value : values)
      builder.connect(builder.state("v", exprs[value].range.low, Domain(exprs[value].range)), value);
  }

  /// Gives each choice of the inputs, with the state that it leads to.
  std::vector<std::pair<Valuation, Valuation>> all_steps() {
    const std::vector<Variable>& variables = builder.model.variables;
    std::vector<std::pair<Valuation, Valuation>> steps;
    Evaluator evaluator(context);
    for (std::uint64_t a = 0; a <= variables[0].domain.last_code(); ++a) {
      for (std::uint64_t b = 0; b <= variables[1].domain.last_code(); ++b) {
        for (const Value flag : {0, 1}) {
          Valuation now{variables[0].domain.value(a), variables[1].domain.value(b), flag};
          Valuation next = now;
          for (const ExprId value : values) now.push_back(context.exprs[value].range.low);
          evaluator.look_at(now, now);
          for (const ExprId value : values) next.push_back(evaluator(value).value);
          steps.emplace_back(std::move(now), std::move(next));
        }
      }
    }
    return steps;
  }

  Context context;
  symbolic::ModelBuilder builder;
  std::vector<ExprId> values;
};

void for_each_operator_model(const std::function<void(OperatorModel&)>& visit) {
  for (auto op = static_cast<unsigned>(Op::Equal); op <= static_cast<unsigned>(Op::Lookup); ++op) {
    for (const Interval left : kOddRanges) {
      for (const Interval right : kOddRanges) {
        SCOPED_TRACE(::testing::Message() << "operator " << op << " on " << left.low << ".." << left.high << " and "
                                          << right.low << ".." << right.high);
        OperatorModel model(static_cast<Op>(op), left, right);
        visit(model);
        if (::testing::Test::HasFailure()) return;
      }
    }
  }
}

void check_gates(OperatorModel& model) {
  symbolic::Netlist netlist(model.context.exprs);
  const symbolic::ModelCircuit circuit(netlist, model.builder.model, {});
  const gates::Aig aig = netlist.to_aig(circuit.bad(), circuit.probes());
  for (const auto& [now, next] : model.all_steps()) symbolic::check_step(model.context, circuit, aig, now, next);
}

TEST(Translation, GatesAgreeWithThePlainEvaluatorOnEveryOperator) {
  for_each_operator_model([](OperatorModel& model) { ASSERT_NO_THROW(check_gates(model)); });
}

TEST(Translation, GatesAgreeWithThePlainEvaluatorOnDivisionByAConstant) {
  for (const Op op : {Op::Divide, Op::Modulo, Op::DivideUnsigned, Op::ModuloUnsigned}) {
    for (const Interval dividend : {Interval{0, 70}, {-40, 9}, {0, 2}, kOddRanges[6], kOddRanges[7]}) {
      for (const Value divisor :
           {Value{0}, Value{1}, Value{-1}, Value{2}, Value{8}, Value{-4}, Value{10}, Value{128}, kLeastValue}) {
        OperatorModel model(op, dividend, {divisor, divisor}, true);
        ASSERT_NO_THROW(check_gates(model)) << static_cast<int>(op) << " of " << dividend.low << " by " << divisor;
      }
    }
  }
}

// An unrolling puts terms in place of variables, and their ranges are often wider than the values that they take.
TEST(Translation, TermsAgreeWithThePlainEvaluatorOnEveryOperator) {
  if (!concolic::has_solver()) GTEST_SKIP() << "built without Z3";
  const Budget budget;
  unsigned turn = 0;
  for_each_operator_model([&](OperatorModel& model) {
    if (turn++ % 100 >= seeds(100)) return;
    Exprs& exprs = model.context.exprs;
    Binding binding;
    const auto widened = [&](const Expr& leaf) {
      const bool can_widen = leaf.variable() != 2 && leaf.range.within({-100, 100});
      return exprs.variable(leaf.op, leaf.variable(), can_widen ? leaf.range.hull({-7, 70}) : leaf.range);
    };
    const auto is = [&](ExprId value, Value wanted) {
      return exprs.equal(binding.bind(exprs, value, widened), exprs.constant(wanted));
    };
    ExprId disagrees = kFalse;
    for (const auto& [now, next] : model.all_steps()) {
      ExprId is_this_step = kTrue;
      ExprId agrees = kTrue;
      for (VarId id = 0; id < 3; ++id) is_this_step = exprs.both(is_this_step, is(model.builder.now(id), now[id]));
      for (std::size_t i = 0; i < model.values.size(); ++i)
        agrees = exprs.both(agrees, is(model.values[i], next[3 + i]));
      disagrees = exprs.either(disagrees, exprs.both(is_this_step, exprs.negate(agrees)));
    }
    Valuation found(3);
    ASSERT_EQ(concolic::Solver(exprs, budget).solve(std::array{disagrees}, Budget::kNoLimit, found),
              concolic::Answer::No);
  });
}

TEST(Translation, TheCheckBeforeAProofNoticesAWrongGate) {
  Loaded loaded(
      "MODULE main IVAR data : unsigned word[32]; VAR hour : 0..23; alarm : boolean; ASSIGN init(hour) := 0;\n"
      "next(hour) := (hour + 1) mod 24; init(alarm) := FALSE; next(alarm) := hour / 12 = 1 & data = 0ud32_77777;");
  symbolic::Netlist netlist(loaded.context.exprs);
  const symbolic::ModelCircuit circuit(netlist, loaded.model, {.in_state = loaded.model.variables[2].now});
  const gates::Aig aig = netlist.to_aig(circuit.bad());
  const Budget budget;
  symbolic::check_translation(loaded.context, circuit, aig, budget);
  // Each of these is wrong only where `data` has one value in four billion, or only in one bit.
  gates::Aig silent = aig;
  silent.latches[circuit.wiring(2).latch] = 0;
  EXPECT_THROW(symbolic::check_translation(loaded.context, circuit, silent, budget), std::logic_error);
  gates::Aig stuck = aig;
  stuck.latches[circuit.wiring(1).latch + 4] = 0;
  EXPECT_THROW(symbolic::check_translation(loaded.context, circuit, stuck, budget), std::logic_error);
}

}  // namespace
}  // namespace hypersafe::testing
