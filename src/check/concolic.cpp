#include "check/concolic.hpp"

#include <fmt/core.h>

#include "base/collections.hpp"
#include "concolic/monitor.hpp"
#include "explore/stepper.hpp"

namespace hypersafe::check {
namespace {

using concolic::Answer;
using concolic::Unrolling;

/// The effort where neither a depth nor a timeout is given.
constexpr double kConcolicSeconds = 10;
constexpr std::size_t kConcolicDepth = 200;
/// How far past its prefix a loop may close.
constexpr std::size_t kLongestContinuation = 256;
constexpr std::size_t kLongestTemporalContinuation = 32;
constexpr unsigned kMostStutteringsRefuted = 32;

/// What is settled about a problem before its copies are unrolled.
struct Composition {
  Composition(const Query& query, const spec::NormalForm& form, const spec::Goal& goal)
      : literals(concolic::Monitor::literals_of(query.workshop.context.exprs, form, goal)) {
    Exprs& exprs = query.workshop.context.exprs;
    bool goes_on = true;
    for (const Model* model : query.problem.models) {
      const explore::TotalModel& total = *totals.emplace_back(&query.workshop.total(*model));
      const explore::Slice slice(exprs, total, {}, {.fairness = false});
      const bool is_total = model->next.constraints.empty() || explore::plans_of(exprs, slice).second.is_total;
      may_stutter.push_back(query.mode.stutter && !is_total);
      goes_on &= model->fairness.empty() && (is_total || (query.mode.stutter && !goal.has_premises()));
    }
    const auto can_repeat = [&](ExprId id) {
      const Expr leaf = exprs[id];
      const explore::TotalModel& total = *totals[leaf.trace()];
      const bool is_frozen = total.model.variables[leaf.variable()].kind == Variable::Kind::Frozen;
      return is_frozen || (leaf.op != Op::Next && total.is_free[leaf.variable()]);
    };
    if (query.problem.property.kind == Property::Kind::Invariant) {
      always_goes_on = true;
    } else if (goes_on && goal.invariant_premise_atoms) {
      const std::vector<ExprId> leaves = exprs.leaves(*goal.invariant_premise_atoms);
      always_goes_on = std::all_of(leaves.begin(), leaves.end(), can_repeat);
    }
  }

  concolic::Monitor::Literals literals;
  std::vector<const explore::TotalModel*> totals;
  std::vector<bool> may_stutter;
  /// A prefix goes on within the premises if its last inputs repeat. Otherwise, only a loop shows that it can.
  bool always_goes_on = false;
};

class ConcolicSearch {
 public:
  ConcolicSearch(const Query& query, const spec::NormalForm& form, const spec::Goal& goal,
                 const Composition& composition, const Budget& budget)
      : query_(query),
        context_(query.workshop.context),
        goal_(goal),
        composition_(composition),
        engine_(context_.exprs, budget),
        exprs_(engine_.exprs()),
        monitor_(exprs_, form, goal, composition.literals, copies_) {
    for (std::size_t trace = 0; trace < composition.totals.size(); ++trace) {
      copies_.emplace_back(engine_, *composition.totals[trace], composition.may_stutter[trace]);
    }
  }

  ConcolicSearch(const ConcolicSearch&) = delete;
  ConcolicSearch& operator=(const ConcolicSearch&) = delete;
  /// Also where the search is stopped.
  ~ConcolicSearch() { query_.stats.made_concrete = engine_.made_concrete(); }

  /// Lengths that it could not settle are tried again with more patience, if it `persists`.
  std::optional<Witness> run(std::size_t longest, bool persists) {
    std::size_t& covered = query_.stats.depth;
    look_for_faults(0);
    do {
      for (std::size_t length = covered + 1; length <= longest; ++length) {
        query_.report_progress();
        look_for_faults(length);
        const Answer answer = find_witness(length);
        if (answer == Answer::Yes) return std::move(witness_);
        if (answer == Answer::No && covered + 1 == length) covered = length;
        // Every later length costs as much again, and the time is better spent on the first that is open.
        if (persists && length > 2 * covered + kLengthsPastOpen * rounds_) break;
      }
      engine_.be_more_patient();
      ++rounds_;
    } while (persists && covered < longest);
    return {};
  }

 private:
  static constexpr std::size_t kLengthsPastOpen = 16;

  void look_for_faults(std::size_t position) {
    for (std::size_t trace = 0; trace < copies_.size(); ++trace) {
      if (contains(std::span(composition_.totals).first(trace), composition_.totals[trace])) continue;
      copies_[trace].look_for_fault(context_, position);
    }
  }

  /// The copies take `steps` steps within the premises, and the first `length` of them are the first to complete the
  /// goal.
  std::vector<ExprId> conditions_for(std::size_t length, std::size_t steps) {
    std::vector<ExprId> conditions;
    for (Unrolling& copy : copies_) {
      copy.extend_to(steps);
      append(conditions, copy.path(steps));
    }
    append(conditions, std::array{monitor_.keeps_premises(steps), monitor_.is_completed(length),
                                  exprs_.negate(monitor_.is_completed(length - 1))});
    return conditions;
  }

  /// As the engine's, but a copy may stutter only in a dead end.
  Answer steer(std::vector<ExprId> conditions, std::size_t steps) {
    for (unsigned refuted = 0; refuted < kMostStutteringsRefuted; ++refuted) {
      const Answer answer = engine_.steer(conditions);
      if (answer != Answer::Yes) return answer;
      const std::size_t known = conditions.size();
      for (Unrolling& copy : copies_) {
        if (copy.refute_stuttering(steps, conditions) == Answer::GaveUp) return Answer::GaveUp;
      }
      if (conditions.size() == known) return Answer::Yes;
    }
    return Answer::GaveUp;
  }

  void take_witness(std::size_t length, std::size_t steps, std::optional<std::size_t> loop) {
    witness_ = {.loop = loop, .prefix = length, .repeats_inputs = !loop && goal_.has_premises()};
    for (const Unrolling& copy : copies_) witness_.traces.push_back(copy.trace(steps));
  }

  Answer find_witness(std::size_t length) {
    const std::size_t most_added = goal_.invariant_premise_atoms ? kLongestContinuation : kLongestTemporalContinuation;
    for (std::size_t added = 0; added <= most_added; added = std::max<std::size_t>(1, 2 * added)) {
      const std::size_t steps = length + added;
      std::vector<ExprId> conditions = conditions_for(length, steps);
      if (const Answer answer = steer(conditions, steps); answer != Answer::Yes) return answer;
      if (composition_.always_goes_on) {
        take_witness(length, steps, {});
        return Answer::Yes;
      }
      const std::vector<ExprId> loops = loops_of(steps);
      conditions.push_back(kFalse);
      for (const ExprId loop : loops) conditions.back() = exprs_.either(conditions.back(), loop);
      if (steer(conditions, steps) != Answer::Yes) continue;
      const auto closed = std::find_if(loops.rbegin(), loops.rend(), [&](ExprId loop) { return engine_.holds(loop); });
      take_witness(length, steps, loops.rend() - closed - 1);
      return Answer::Yes;
    }
    if (query_.options.notify && !std::exchange(has_told_of_loop_, true)) {
      query_.options.notify(fmt::format(
          "traces of {} steps would settle it, but no loop was found to show that they can go on.", length));
    }
    return Answer::GaveUp;
  }

  /// By position: the last of the `steps` leads back to it, and the loop is fair and keeps the premises.
  std::vector<ExprId> loops_of(std::size_t steps) {
    std::vector<ExprId> loops;
    for (std::size_t loop = 0; loop < steps; ++loop) loops.push_back(monitor_.keeps_premises_in_loop(steps, loop));
    for (std::size_t trace = 0; trace < copies_.size(); ++trace) {
      Unrolling& copy = copies_[trace];
      const Model& model = copy.model();
      std::vector<ExprId> seeds = query_.problem.property.body.leaves_on(context_.exprs, trace);
      append(seeds, model.fairness_exprs());
      const std::vector<bool> matters = model.cone_of_influence(context_.exprs, std::move(seeds));
      for (VarId id = 0; id < matters.size(); ++id) {
        for (std::size_t loop = 0; loop < steps && matters[id] && !model.variables[id].is_input(); ++loop) {
          loops[loop] = exprs_.both(loops[loop], exprs_.equal(copy.state(id, loop), copy.state(id, steps)));
        }
      }
      for (const Fairness& condition : composition_.totals[trace]->fairness) {
        Fairness in_loop{kFalse, kFalse};
        for (std::size_t loop = steps; loop-- > 0;) {
          in_loop = {exprs_.either(in_loop.request, copy.at(condition.request, loop)),
                     exprs_.either(in_loop.grant, copy.at(condition.grant, loop))};
          loops[loop] = exprs_.both(loops[loop], exprs_.either(in_loop.grant, exprs_.negate(in_loop.request)));
        }
      }
    }
    return loops;
  }

  const Query& query_;
  const Context& context_;
  const spec::Goal& goal_;
  const Composition& composition_;
  concolic::Engine engine_;
  Exprs& exprs_;
  std::deque<Unrolling> copies_;
  concolic::Monitor monitor_;
  Witness witness_;
  std::size_t rounds_ = 1;
  bool has_told_of_loop_ = false;
};

}  // namespace

Finding find_concolically(const Query& query, const spec::NormalForm& form, const spec::Goal& goal) {
  const Composition composition(query, form, goal);
  const Budget& budget = query.workshop.budget;
  const std::optional<std::size_t> depth = query.options.depth;
  query.stats = {.made_concrete = false};
  std::optional<Witness> witness;
  if (depth || query.options.has_timeout) {
    witness =
        ConcolicSearch(query, form, goal, composition, budget).run(depth.value_or(SIZE_MAX), query.options.has_timeout);
  } else {
    budget.attempt(kConcolicSeconds, [&](const Budget& brief) {
      witness = ConcolicSearch(query, form, goal, composition, brief).run(kConcolicDepth, false);
    });
    if (!witness) budget.check();
  }
  const bool is_found = witness.has_value();
  return {.is_found = is_found, .witness = std::move(witness), .is_cut = !is_found, .is_symbolic = true};
}

}  // namespace hypersafe::check
