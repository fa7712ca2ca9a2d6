#include "analysis/abstract_answers.hpp"

#include "base/deep_stack.hpp"

namespace hypersafe::analysis {
namespace {

constexpr std::size_t kWorkOnQuestions = 1'000'000;
constexpr std::size_t kWorkOnExample = 100'000;

bool is_of_initial_relation(const Question& question) {
  const bool is_initial = question.probe.when == Probe::When::Initial;
  return is_initial && question.granted == Granted::Everything;
}

/// Halves the variables' sets until the condition holds at a corner of what is left.
class ExampleSearch {
 public:
  ExampleSearch(const Context& context, const Model& model, ExprId condition)
      : exprs_(context.exprs),
        condition_(condition),
        leaves_(exprs_.leaves({&condition, 1})),
        sets_(exprs_, {&condition, 1}),
        plain_(context),
        model_(model) {
    sets_.start([&](const Expr& leaf) { return ValueSet::of(model.variables[leaf.variable()].domain); },
                kWorkOnExample);
  }

  Example run() {
    example_.status = search();
    return std::move(example_);
  }

 private:
  bool holds_at_corner(bool is_low) {
    if (example_.now.empty()) example_.now = example_.next = plainest_valuation(model_);
    for (const ExprId leaf : leaves_) {
      const Interval hull = sets_.values(leaf).hull();
      const VarId id = exprs_[leaf].variable();
      if (!model_.variables[id].domain.contains(is_low ? hull.low : hull.high)) return false;
      (exprs_[leaf].op == Op::Next ? example_.next : example_.now)[id] = is_low ? hull.low : hull.high;
    }
    plain_.look_at(example_.now, example_.next);
    return plain_(condition_).is(true);
  }

  Example::Status search() {
    if (!sets_.assume_true(condition_)) return Example::Status::None;
    if (holds_at_corner(true) || holds_at_corner(false)) return Example::Status::Found;
    if (sets_.work() + (++boxes_ * sets_.size()) > kWorkOnExample + sets_.size()) return Example::Status::GaveUp;
    const auto open =
        std::find_if(leaves_.begin(), leaves_.end(), [&](ExprId leaf) { return !sets_.values(leaf).is_point(); });
    if (open == leaves_.end()) return Example::Status::None;
    const Interval whole = sets_.values(*open).hull();
    const Value middle = whole.low + static_cast<Value>(whole.width() / 2);
    for (const Interval half : {Interval{whole.low, middle}, Interval{middle + 1, whole.high}}) {
      const AbstractEvaluator::Scope scope(sets_);
      sets_.assume(*open, half);
      const Example::Status status = with_enough_stack([&] { return search(); });
      if (status != Example::Status::None) return status;
    }
    return Example::Status::None;
  }

  const Exprs& exprs_;
  ExprId condition_;
  std::vector<ExprId> leaves_;
  AbstractEvaluator sets_;
  Evaluator plain_;
  const Model& model_;
  Example example_;
  std::size_t boxes_ = 0;
};

}  // namespace

std::vector<bool> rule_out(Exprs& exprs, const Model& model, const InferredValues& inferred,
                           std::span<const Question> questions, const Budget& budget) {
  std::vector<ExprId> conditions;
  for (const Question& question : questions) conditions.push_back(question.probe.condition);
  std::vector<bool> is_ruled_out(questions.size());
  const auto answer = [&](AbstractRelation& relation, bool has_candidates, auto is_asked) {
    for (std::size_t i = 0; i < questions.size(); ++i) {
      budget.check();
      if (is_asked(questions[i])) is_ruled_out[i] = !has_candidates || !relation.evaluator().may_hold(conditions[i]);
    }
  };
  // The initial relation starts from the declared types.
  AbstractRelation initial(exprs, model, model.initial, conditions);
  initial.start({}, kWorkOnQuestions);
  answer(initial, true, [](const Question& question) { return question.granted == Granted::Types; });
  answer(initial, initial.keep_unrefuted(), is_of_initial_relation);

  const auto is_of_step = [](const Question& question) {
    return question.probe.when == Probe::When::Step && question.granted == Granted::Everything;
  };
  AbstractRelation next(exprs, model, model.next, conditions);
  next.start(inferred.reachable, kWorkOnQuestions);
  answer(next, inferred.has_states, [&](const Question& question) {
    return question.granted != Granted::Types && !is_of_initial_relation(question) && !is_of_step(question);
  });
  answer(next, inferred.has_states && next.keep_unrefuted(), is_of_step);
  return is_ruled_out;
}

Example find_example(const Context& context, const Model& model, ExprId condition) {
  return ExampleSearch(context, model, condition).run();
}

}  // namespace hypersafe::analysis
