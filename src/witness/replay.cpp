#include "witness/replay.hpp"

#include <fmt/core.h>

#include "base/collections.hpp"
#include "witness/cutting.hpp"
#include "witness/long_trace.hpp"
#include "witness/plain_steps.hpp"
#include "witness/truth.hpp"

namespace hypersafe::witness {
namespace {

/// Trying all next states can take for ever; the engine's word is then taken for a dead end.
constexpr double kDeadEndEffort = 0.25;

bool same_state(const Model& model, const Valuation& a, const Valuation& b) {
  for (VarId id = 0; id < a.size(); ++id) {
    if (a[id] != b[id] && !model.variables[id].is_input()) return false;
  }
  return true;
}

class TraceReplay {
 public:
  TraceReplay(const Context& context, const Problem& problem, const Witness& witness, std::size_t index,
              bool must_be_fair = true)
      : context_(context),
        problem_(problem),
        witness_(witness),
        index_(index),
        model_(*problem.models[index]),
        trace_(witness.traces[index]),
        must_be_fair_(must_be_fair),
        evaluator_(context) {}

  std::optional<std::string> run(Stuttering stuttering, const Budget& budget) {
    const bool stutter = model_.stutters(stuttering);
    if (!judge_initial(model_, trace_[0], evaluator_).allowed()) return "does not start in an initial state";
    bool is_stuck = false;
    const bool ends_in_state = is_invariant_of_states(context_.exprs, problem_.property) ||
                               (problem_.property.is_branching() && !witness_.loop);
    const std::size_t steps = witness_.length() - (ends_in_state ? 1 : 0);
    const std::vector<bool> is_allowed = allowed_steps(context_, model_, trace_, steps);
    for (std::size_t step = 0; step < steps; ++step) {
      if (is_allowed[step]) continue;
      const bool is_past_assumptions = model_.has_assumptions && !stutter && step >= witness_.answer_length();
      if (is_past_assumptions && follows_assignments(trace_[step], trace_[step + 1])) continue;
      is_stuck = stutter && same_state(model_, trace_[step], trace_[step + 1]) &&
                 (is_stuck || !has_step(trace_[step], budget));
      if (!is_stuck) return fmt::format("takes a step from position {} that the model does not allow", step);
    }
    if (const auto& faulty = witness_.faulty_step; faulty && faulty->trace == index_) {
      const Judgement judgement = judge_step(model_, faulty->now, faulty->next, evaluator_);
      if (!is_last_state(faulty->now) || judgement.refuted || !judgement.fault) return "does not end in a fault";
    }
    return witness_.loop ? judge_loop(*witness_.loop) : std::nullopt;
  }

 private:
  /// A free variable may take any value there.
  bool is_last_state(const Valuation& state) const {
    const std::vector<bool> is_free = model_.free_variables(context_.exprs);
    for (VarId id = 0; id < state.size(); ++id) {
      if (!is_free[id] && state[id] != trace_.back()[id]) return false;
    }
    return true;
  }

  bool follows_assignments(const Valuation& now, const Valuation& next) {
    evaluator_.look_at(now, next);
    const auto is_followed = [&](const Assignment& assignment) {
      return offer_of(assignment, model_, evaluator_).contains(next[assignment.target]);
    };
    return std::all_of(model_.next.assignments.begin(), model_.next.assignments.end(), is_followed);
  }

  bool has_step(const Valuation& state, const Budget& budget) const {
    const std::vector<bool> in_cone = model_.cone_of_influence(context_.exprs, {});
    std::vector<PlainSteps::Role> roles(in_cone.size(), PlainSteps::Role::Ignored);
    for (VarId id = 0; id < roles.size(); ++id) {
      if (in_cone[id]) roles[id] = model_.variables[id].is_input() ? PlainSteps::Role::Input : PlainSteps::Role::State;
    }
    bool is_found = false;
    budget.attempt_counted(kDeadEndEffort, [&](const Budget& brief) {
      PlainSteps(context_, model_, roles, brief).for_each_step(state, [&](const Valuation&, const Valuation&) {
        is_found = true;
        return false;
      });
    });
    return is_found;
  }

  std::optional<std::string> judge_loop(std::size_t loop) {
    std::vector<ExprId> seeds = problem_.property.leaves_on(context_.exprs, index_);
    append(seeds, model_.fairness_exprs());
    const std::vector<bool> matters = model_.cone_of_influence(context_.exprs, std::move(seeds));
    for (const VarId id : drifting_variables(model_, trace_, loop)) {
      if (matters[id]) return fmt::format("does not return to position {} in '{}'", loop, model_.variables[id].name);
    }
    for (const Fairness& condition : must_be_fair_ ? model_.fairness : std::vector<Fairness>()) {
      bool is_requested = false;
      bool is_granted = false;
      for (std::size_t position = loop; position < witness_.length() && !is_granted; ++position) {
        evaluator_.look_at(trace_[position], trace_[position + 1]);
        is_requested |= !evaluator_(condition.request).is(false);
        is_granted = evaluator_(condition.grant).is(true);
      }
      if (is_requested && !is_granted) return "has a loop that is not fair";
    }
    return {};
  }

  const Context& context_;
  const Problem& problem_;
  const Witness& witness_;
  std::size_t index_;
  const Model& model_;
  const Trace& trace_;
  bool must_be_fair_;
  Evaluator evaluator_;
};

std::optional<std::string> flaw_in_trace(const Context& context, const Problem& problem, const Witness& witness,
                                         std::size_t index, Stuttering stuttering, const Budget& budget) {
  const std::optional<Reading>& at = problem.property.quantifiers[index].at;
  if (!at) return TraceReplay(context, problem, witness, index).run(stuttering, budget);
  const FullRun* const run = witness.run_of(index);
  if (run == nullptr || run->loop >= run->length()) return "has no full run";
  const Witness whole{.traces = std::vector(index + 1, run->steps), .loop = run->loop};
  // The way to a fault of the spec need not be fair.
  const bool is_answer = witness.loop || witness.prefix;
  if (std::optional<std::string> flaw = TraceReplay(context, problem, whole, index, is_answer).run(stuttering, budget))
    return flaw;
  return flaw_in_cut(context, *at, witness, index);
}

}  // namespace

std::vector<VarId> drifting_variables(const Model& model, const Trace& trace, std::size_t loop) {
  std::vector<VarId> drifting;
  for (VarId id = 0; id < model.variables.size(); ++id) {
    if (!model.variables[id].is_input() && trace[loop][id] != trace.back()[id]) drifting.push_back(id);
  }
  return drifting;
}

std::optional<std::string> replay_traces(const Context& context, const Problem& problem, const Witness& witness,
                                         Stuttering stuttering, const Budget& budget) {
  for (std::size_t index = 0; index < witness.traces.size(); ++index) {
    if (const std::optional<std::string> flaw = flaw_in_trace(context, problem, witness, index, stuttering, budget)) {
      return fmt::format("trace {} {}", problem.property.quantifiers[index].trace, *flaw);
    }
  }
  return {};
}

bool settles_formula(const Context& context, const Problem& problem, const Witness& witness) {
  const Kleene wanted = kleene(!problem.property.quantifiers[0].universal);
  const Kleene found = TruthTable(context, problem, witness).at(problem.property.body.root(), 0);
  // Nothing is defined past a fault, so the premises need only hold up to it.
  return found == wanted || (witness.faulty_step && found == Kleene::Unknown);
}

}  // namespace hypersafe::witness
