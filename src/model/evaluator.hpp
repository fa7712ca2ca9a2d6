#pragma once

#include <optional>
#include <span>
#include <vector>

#include "model/model.hpp"

namespace hypersafe {

/// A value for each variable of a model: a state together with the inputs of the step that leaves it.
using Valuation = std::vector<Value>;

Valuation plainest_valuation(const Model& model);

/// What one trace shows at one position. Only `Next` leaves read `next`.
struct Frame {
  const Valuation* now = nullptr;
  const Valuation* next = nullptr;
};

struct Outcome {
  Value value = 0;
  ExprId fault = kNoExpr;

  bool faulted() const { return fault != kNoExpr; }
  bool is(bool truth) const { return !faulted() && (value != 0) == truth; }
};

/// The plain evaluator, which defines what expressions mean. The search does not use it; replay uses nothing else.
class Evaluator {
 public:
  explicit Evaluator(const Context& context) : context_(context) {}

  /// One frame per trace. Call it again whenever a valuation has changed.
  void look_at(std::span<const Frame> frames);
  void look_at(const Valuation& now, const Valuation& next) { look_at(std::array{Frame{&now, &next}}); }

  Outcome operator()(ExprId root);
  const Context& context() const { return context_; }

 private:
  struct Memo {
    std::uint64_t view = 0;
    Outcome outcome;
  };

  /// Completes `id` and gives kNoExpr, or gives the operand that it must wait for.
  ExprId advance(ExprId id);
  Value leaf_value(const Expr& node) const;

  const Context& context_;
  std::vector<Frame> frames_;
  std::vector<Memo> memo_;
  std::vector<ExprId> pending_;
  std::uint64_t view_ = 0;
};

/// What an assignment offers in the evaluator's view.
struct Offer {
  std::vector<Interval> values;
  ExprId fault = kNoExpr;
  std::optional<Value> outside;  ///< an offered value that the target cannot take

  bool faulted() const { return fault != kNoExpr || outside; }
  bool contains(Value value) const {
    return std::any_of(values.begin(), values.end(), [&](Interval offered) { return offered.contains(value); });
  }
};

Offer offer_of(const Assignment& assignment, const Model& model, Evaluator& evaluator);

/// A candidate that any assignment or constraint refutes is no step, even where another faults.
/// One that nothing refutes is a step, or, if something faults, a fault of the model.
struct Judgement {
  bool refuted = false;
  std::optional<Error> fault;

  bool allowed() const { return !refuted && !fault; }
};

Judgement judge_initial(const Model& model, const Valuation& state, Evaluator& evaluator);
Judgement judge_step(const Model& model, const Valuation& now, const Valuation& next, Evaluator& evaluator);
/// `relation` stands in for `model.next`.
Judgement judge_step(const Model& model, const Relation& relation, const Valuation& now, const Valuation& next,
                     Evaluator& evaluator);

}  // namespace hypersafe
