#include "check/smallest_cause.hpp"

#include <cmath>

#include "check/side_trace.hpp"
#include "model/freedom.hpp"
#include "witness/cause.hpp"

namespace hypersafe::check {
namespace {

constexpr double kMostTransitions = 3e6;
constexpr Value kMostDifferences = 12;

Value given_differences(const std::vector<Difference>& differences) {
  return std::count_if(differences.begin(), differences.end(),
                       [](const Difference& d) { return d.kind != Difference::Choice; });
}

/// Searches again, with a premise that bounds the number of differences.
class BoundedSearch {
 public:
  BoundedSearch(const Query& query, std::size_t length)
      : query_(query), exprs_(query.workshop.context.exprs), length_(length) {
    const Model& model = *query.problem.models[0];
    const Freedom freedom(exprs_, model);
    const std::vector<ExprId> atoms = query.problem.property.body.atoms();
    const explore::Slice slice(exprs_, query.workshop.total(model), exprs_.leaves(atoms), {});
    double input_bits = 0;
    double state_bits = 0;
    for (VarId id = 0; id < model.variables.size(); ++id) {
      if (slice.roles[id] == explore::Slice::Role::Dropped) continue;
      if (freedom.is_input[id]) inputs_.push_back(id);
      if (freedom.has_open_start[id]) starts_.push_back(id);
      const double bits = std::log2(static_cast<double>(model.variables[id].domain.last_code()) + 1);
      input_bits += freedom.is_input[id] ? bits : 0;
      state_bits += freedom.has_open_start[id] ? bits : 0;
    }
    // The first search may have had a quotient, which the observed inputs now undo.
    const auto traces = static_cast<double>(query.problem.models.size());
    const double tuples = std::min(std::pow(static_cast<double>(query.stats.model_states), traces),
                                   16 * static_cast<double>(query.stats.states));
    transitions_ =
        std::max(tuples, std::exp2(state_bits * traces)) * std::exp2(input_bits * traces) * static_cast<double>(length);
  }

  bool is_affordable() const { return query_.stats.states != 0 && transitions_ <= kMostTransitions; }

  std::optional<Witness> find(Value most) const {
    const auto length = static_cast<Value>(length_);
    SideTrace side(exprs_, query_.problem, length, length);
    const auto count = [&](const std::vector<VarId>& variables) {
      ExprId sum = kFalse;
      for (const VarId id : variables) {
        ExprId agree = kTrue;
        for (std::size_t trace = 1; trace < query_.problem.models.size(); ++trace) {
          const ExprId first = side.read(0, id);
          agree = exprs_.both(agree, exprs_.equal(first, side.read(trace, id)));
        }
        sum = exprs_.make(Op::Add, sum, exprs_.negate(agree));
      }
      return sum;
    };
    const ExprId at_start = exprs_.ite(exprs_.equal(side.step(), kFalse), count(starts_), kFalse);
    const ExprId cost = exprs_.make(Op::Add, at_start, count(inputs_));
    const ExprId is_paid = exprs_.at_most(cost, side.add_spending(most));
    const Problem problem = side.under(exprs_.either(is_paid, exprs_.equal(side.step(), exprs_.constant(length))));

    std::map<const Model*, explore::TotalModel> totals;
    const compose::Workshop& shared = query_.workshop;
    const Options options{.depth = length_};
    Stats stats;
    spec::NormalForm form(exprs_, problem.property.body);
    const Query bounded{{shared.context, shared.workers, shared.budget, shared.reductions, totals},
                        options,
                        problem,
                        query_.mode,
                        stats};
    std::optional<Witness> witness = find_prefix(bounded, form, spec::witness_goal(form, problem.property)).witness;
    if (witness) witness->traces.pop_back();
    return witness;
  }

 private:
  const Query& query_;
  Exprs& exprs_;
  std::size_t length_;
  std::vector<VarId> inputs_;
  std::vector<VarId> starts_;
  double transitions_ = 0;
};

}  // namespace

Cause reduce_to_cause(const Query& query, Witness& witness) {
  Context& context = query.workshop.context;
  const auto align = [&] {
    const bool is_minimal =
        witness::align_traces(context, query.problem, witness, query.mode.stutter, query.workshop.budget);
    Cause cause{witness::differences_of(context, *query.problem.models[0], witness), is_minimal};
    cause.is_smallest = given_differences(cause.differences) == 0;
    return cause;
  };
  Cause cause = align();
  if (!witness.prefix || cause.is_smallest || given_differences(cause.differences) > kMostDifferences) return cause;
  const BoundedSearch search(query, *witness.prefix);
  while (!cause.is_smallest && search.is_affordable()) {
    std::optional<Witness> better = search.find(given_differences(cause.differences) - 1);
    cause.is_smallest = !better;
    if (!better) break;
    witness = std::move(*better);
    cause = align();
  }
  return cause;
}

}  // namespace hypersafe::check
