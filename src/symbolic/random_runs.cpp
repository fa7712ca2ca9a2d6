#include "symbolic/random_runs.hpp"

#include "base/collections.hpp"

namespace hypersafe::symbolic {
namespace {

constexpr std::size_t kStepsPerRun = 4;
constexpr std::size_t kFewestSteps = 16;
constexpr std::size_t kMostSteps = 256;
constexpr std::size_t kNodeVisits = 500'000;

}  // namespace

RandomRuns::RandomRuns(const Context& context, const Model& model, std::span<const ExprId> also)
    : model_(model), evaluator_(context), constants_{0, 1} {
  std::vector<ExprId> roots = to_vector(also);
  append(roots, model.initial.exprs());
  append(roots, model.next.exprs());
  const std::vector<ExprId> nodes = context.exprs.below(roots);
  for (const ExprId id : nodes) {
    if (context.exprs[id].op == Op::Constant) constants_.push_back(context.exprs[id].range.low);
  }
  affordable_steps_ = std::clamp(kNodeVisits / (nodes.size() + model.variables.size() + 1), kFewestSteps, kMostSteps);
}

Value RandomRuns::any_value(Interval range) {
  const std::uint64_t offset = range == Interval::all() ? random_() : random_() % (range.width() + 1);
  return apply(Op::Add, range.low, static_cast<Value>(offset));
}

Value RandomRuns::any_value(const Domain& domain) {
  if (domain.has_gaps() || domain.last_code() == 1) return domain.value(random_() % (domain.last_code() + 1));
  const Value constant = constants_[random_() % constants_.size()];
  const Value near = random_() % 2 == 0 ? constant : apply(Op::Add, constant, any_value(Interval{-1, 1}));
  return random_() % 2 == 0 && domain.contains(near) ? near : any_value(domain.range());
}

Valuation RandomRuns::any_values() {
  Valuation values;
  values.reserve(model_.variables.size());
  for (const Variable& variable : model_.variables) values.push_back(any_value(variable.domain));
  return values;
}

void RandomRuns::follow(const Relation& relation, const Valuation& from, Valuation& chosen) {
  evaluator_.look_at(from, chosen);
  for (const Assignment& assignment : relation.assignments) {
    const Offer offer = offer_of(assignment, model_, evaluator_);
    if (!offer.faulted()) chosen[assignment.target] = any_value(offer.values.at(random_() % offer.values.size()));
  }
}

void RandomRuns::advance() {
  is_at_start_ = steps_ % (2 * kStepsPerRun) == 0;
  now_ = steps_ % kStepsPerRun == 0 ? any_values() : next_;
  ++steps_;
  if (is_at_start_) follow(model_.initial, now_, now_);
  next_ = any_values();
  follow(model_.next, now_, next_);
}

}  // namespace hypersafe::symbolic
