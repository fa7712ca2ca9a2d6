#include "witness/long_trace.hpp"

#include <numeric>

#include "base/collections.hpp"

namespace hypersafe::witness {
namespace {

/// Rebuilding a text costs about as much as judging a few dozen steps by it.
constexpr std::size_t kFewSteps = 128;
constexpr std::size_t kShortText = 512;

class StepJudge {
 public:
  StepJudge(const Context& context, const Model& model, const Trace& trace, std::size_t steps)
      : model_(model), trace_(trace), is_allowed_(steps) {
    if (steps >= kFewSteps && size_of(context.exprs, model.next) >= kShortText) own_ = context.fork();
    Evaluator evaluator(own_ ? *own_ : context);
    std::vector<std::size_t> all(steps);
    std::iota(all.begin(), all.end(), 0);
    judge(model.next, all, own_ != nullptr, evaluator);
  }

  std::vector<bool> take() { return std::move(is_allowed_); }

 private:
  static std::size_t size_of(const Exprs& exprs, const Relation& relation) {
    return exprs.below(relation.exprs()).size();
  }

  std::vector<Interval> ranges_over(std::span<const std::size_t> steps) const {
    std::vector<Interval> ranges;
    for (const Value value : trace_[steps[0]]) ranges.push_back({value, value});
    for (const std::size_t step : steps) {
      for (VarId id = 0; id < ranges.size(); ++id) ranges[id] = ranges[id].hull({trace_[step][id], trace_[step][id]});
    }
    return ranges;
  }

  static bool is_present(const Expr& node) { return node.op == Op::State || node.op == Op::Input; }

  /// Of the variables that vary, the one that the text reads most often.
  std::optional<VarId> most_read(const Relation& relation, std::span<const Interval> ranges) const {
    const Exprs& exprs = own_->exprs;
    std::vector<std::size_t> reads(ranges.size());
    for (const ExprId id : exprs.below(relation.exprs())) {
      const Expr node = exprs[id];
      for (const ExprId operand : node.operands()) {
        if (is_present(exprs[operand]) && !ranges[exprs[operand].variable()].is_point())
          ++reads[exprs[operand].variable()];
      }
    }
    const auto most = std::max_element(reads.begin(), reads.end());
    return most == reads.end() || *most == 0 ? std::nullopt : std::optional<VarId>(most - reads.begin());
  }

  Relation narrowed(Relation relation, std::span<const Interval> ranges) {
    Exprs& exprs = own_->exprs;
    exprs.substitute_in(relation.places(), [&](ExprId id) {
      const Expr node = exprs[id];
      if (!is_present(node)) return kNoExpr;
      const Interval range = ranges[node.variable()];
      return range.is_point() ? exprs.constant(range.low) : exprs.variable(node.op, node.variable(), range);
    });
    std::erase(relation.constraints, kTrue);
    for (Assignment& assignment : relation.assignments)
      std::erase_if(assignment.choices, [](const Choice& choice) { return choice.guard == kFalse; });
    return relation;
  }

  void judge(const Relation& relation, std::span<std::size_t> steps, bool may_halve, Evaluator& evaluator) {
    const std::size_t size = may_halve && steps.size() >= kFewSteps ? size_of(own_->exprs, relation) : 0;
    if (const std::optional<VarId> id = size >= kShortText ? most_read(relation, ranges_over(steps)) : std::nullopt) {
      std::sort(steps.begin(), steps.end(), [&](auto a, auto b) { return trace_[a][*id] < trace_[b][*id]; });
      for (const std::span<std::size_t> half : {steps.first(steps.size() / 2), steps.subspan(steps.size() / 2)}) {
        const Relation rest = narrowed(relation, ranges_over(half));
        judge(rest, half, 8 * size_of(own_->exprs, rest) <= 7 * size, evaluator);
      }
      return;
    }
    for (const std::size_t step : steps)
      is_allowed_[step] = judge_step(model_, relation, trace_[step], trace_[step + 1], evaluator).allowed();
  }

  const Model& model_;
  const Trace& trace_;
  std::unique_ptr<Context> own_;
  std::vector<bool> is_allowed_;
};

}  // namespace

std::vector<bool> allowed_steps(const Context& context, const Model& model, const Trace& trace, std::size_t steps) {
  return StepJudge(context, model, trace, steps).take();
}

}  // namespace hypersafe::witness
