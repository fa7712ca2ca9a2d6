#include "check/smallest_cause.hpp"

#include <cmath>

#include "engines/explicit/engine.hpp"
#include "model/freedom.hpp"
#include "problem/side_trace.hpp"
#include "transform/solve.hpp"
#include "witness/cause.hpp"
#include "witness/replay.hpp"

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
  BoundedSearch(Session& session, const Task& search, const Stats& stats, std::size_t length)
      : session_(session), search_(search), problem_(*search.problem), exprs_(session.context.exprs), length_(length) {
    const Model& model = *problem_.models[0];
    const Freedom freedom(exprs_, model);
    const std::vector<ExprId> atoms = problem_.property.body.atoms();
    const Slice slice(exprs_, session.facts.of(exprs_, model)->total, exprs_.leaves(atoms), {});
    double input_bits = 0;
    double state_bits = 0;
    for (VarId id = 0; id < model.variables.size(); ++id) {
      if (slice.roles[id] == Slice::Role::Dropped) continue;
      if (freedom.is_input[id]) inputs_.push_back(id);
      if (freedom.has_open_start[id]) starts_.push_back(id);
      const double bits = std::log2(static_cast<double>(model.variables[id].domain.last_code()) + 1);
      input_bits += freedom.is_input[id] ? bits : 0;
      state_bits += freedom.has_open_start[id] ? bits : 0;
    }
    // The first search may have had a quotient, which the observed inputs now undo.
    const auto traces = static_cast<double>(problem_.models.size());
    const double tuples =
        std::min(std::pow(static_cast<double>(stats.model_states), traces), 16 * static_cast<double>(stats.states));
    const double transitions =
        std::max(tuples, std::exp2(state_bits * traces)) * std::exp2(input_bits * traces) * static_cast<double>(length);
    is_affordable_ = stats.states != 0 && transitions <= kMostTransitions;
  }

  bool is_affordable() const { return is_affordable_; }

  /// With `ends_with_prefix`, the caller sees to the continuation.
  std::optional<Witness> find(Value most, bool ends_with_prefix) const {
    const auto length = static_cast<Value>(length_);
    SideTrace side(exprs_, problem_, length, length);
    const auto count = [&](const std::vector<VarId>& variables) {
      ExprId sum = kFalse;
      for (const VarId id : variables) {
        ExprId agree = kTrue;
        for (std::size_t trace = 1; trace < problem_.models.size(); ++trace) {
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

    Task task = witness_task(problem, search_.stuttering);
    if (search_.wants_prefix) task = prefix_task(exprs_, task).value_or(task);
    task.depth = length_;
    task.ends_with_prefix = ends_with_prefix;
    Workers workers(session_.threads);
    const engines::Settings settings{session_.settings.reductions};
    engines::Evidence evidence = transform::solve(engines::explicit_engine(), task, Facts(exprs_, problem),
                                                  {session_.context, workers, session_.budget, settings});
    if (const auto* const gave_up = evidence.as<engines::GaveUp>())
      throw Stopped(cause_of(gave_up->reason).value_or(StopCause::Memory));
    auto* const found = std::get_if<engines::Found>(&evidence.outcome);
    if (found == nullptr) return {};
    found->witness.value().traces.pop_back();
    return std::move(found->witness);
  }

 private:
  Session& session_;
  const Task& search_;
  const Problem& problem_;
  Exprs& exprs_;
  std::size_t length_;
  std::vector<VarId> inputs_;
  std::vector<VarId> starts_;
  bool is_affordable_ = false;
};

}  // namespace

Cause reduce_to_cause(Session& session, const Task& search, const Stats& stats, Witness& witness) {
  Context& context = session.context;
  const auto align = [&] {
    const bool is_minimal = witness::align_traces(context, *search.problem, witness, search.stuttering, session.budget);
    Cause cause{witness::differences_of(context, *search.problem->models[0], witness), is_minimal};
    cause.is_smallest = given_differences(cause.differences) == 0;
    return cause;
  };
  Cause cause = align();
  if (!witness.prefix || cause.is_smallest || given_differences(cause.differences) > kMostDifferences) return cause;
  const BoundedSearch bounded(session, search, stats, *witness.prefix);
  while (!cause.is_smallest && bounded.is_affordable()) {
    // A witness that needs no loop is not replaced by one that does, since a loop may be far too long to find.
    const bool needs_no_loop = !witness.loop && !witness.faulty_step;
    std::optional<Witness> better = bounded.find(given_differences(cause.differences) - 1, needs_no_loop);
    cause.is_smallest = !better;
    if (!better) break;
    if (needs_no_loop) {
      better->repeats_inputs = witness.repeats_inputs;
      better->input_tail = witness.input_tail;
      if (!witness::settles_formula(context, *search.problem, *better)) break;
    }
    witness = std::move(*better);
    cause = align();
  }
  return cause;
}

}  // namespace hypersafe::check
