#include "witness/cause.hpp"

#include <map>

#include "model/freedom.hpp"
#include "witness/replay.hpp"
#include "witness/truth.hpp"

namespace hypersafe::witness {
namespace {

class Aligner {
 public:
  Aligner(Context& context, const Problem& problem, Witness& witness, Stuttering stuttering, const Budget& budget)
      : context_(context),
        problem_(problem),
        model_(*problem.models[0]),
        witness_(witness),
        stuttering_(stuttering),
        budget_(budget),
        evaluator_(context) {
    constexpr std::size_t kNodeVisits = 20'000'000;
    constexpr std::size_t kVisitsPerPosition = 50;
    const std::size_t size =
        context.exprs.below(model_.next.exprs()).size() + problem.property.body.nodes.size() + model_.variables.size();
    for (const Action& action : model_.actions) {
      of_actions_.push_back(action.taken);
      append(of_actions_, action.arguments);
    }
    tries_left_ = kNodeVisits / (size + kVisitsPerPosition) / witness.traces.size() / witness.length();
  }

  bool run() {
    std::map<VarId, std::vector<Difference>> by_variable;
    for (const Difference& difference : differences_of(context_, model_, witness_))
      by_variable[difference.variable].push_back(difference);
    for (const auto& [variable, differences] : by_variable) remove(differences);
    for (bool has_changed = true; std::exchange(has_changed, false);) {
      std::vector<Difference> left = differences_of(context_, model_, witness_);
      // Late differences go first, so that the one that stays is the root.
      std::stable_sort(left.begin(), left.end(),
                       [](const Difference& a, const Difference& b) { return a.step > b.step; });
      for (const Difference& difference : left) has_changed |= remove({difference});
    }
    return tries_left_ != 0;
  }

 private:
  /// Tries to give all traces the values that one of them has.
  bool remove(const std::vector<Difference>& differences) {
    for (std::size_t leader = 0; leader < witness_.traces.size() && tries_left_ != 0; ++leader) {
      budget_.check();
      --tries_left_;
      Witness aligned = witness_;
      for (Trace& trace : aligned.traces) {
        const Trace before = trace;
        for (const auto& [variable, step, kind] : differences) {
          // An action changes only together with all others, and with their arguments.
          for (const VarId id :
               kind == Difference::Input && contains(of_actions_, variable) ? of_actions_ : std::vector{variable})
            trace[step][id] = witness_.traces[leader][step][id];
        }
        if (trace != before) rerun(trace);
      }
      if (aligned.traces == witness_.traces) return false;
      if (!is_better(aligned)) continue;
      witness_ = std::move(aligned);
      return true;
    }
    return false;
  }

  void rerun(Trace& trace) {
    recompute(evaluator_, model_, trace);
    if (!witness_.loop) return;
    const std::vector<bool> is_free = model_.free_variables(context_.exprs);
    for (VarId id = 0; id < is_free.size(); ++id) {
      if (is_free[id]) trace.back()[id] = trace[*witness_.loop][id];
    }
  }

  bool ends_with_its_prefix(const Witness& own) const {
    return standing_of(context_, problem_, own, own.answer_length()) == Standing::GoalMet;
  }

  bool is_better(const Witness& aligned) const {
    if (replay_traces(context_, problem_, aligned, stuttering_, budget_) ||
        !settles_formula(context_, problem_, aligned))
      return false;
    if (aligned.prefix && !ends_with_its_prefix(aligned) && ends_with_its_prefix(witness_)) return false;
    for (std::size_t trace = 0; aligned.loop && trace < aligned.traces.size(); ++trace) {
      const auto drift = [&](const Witness& own) {
        return drifting_variables(model_, own.traces[trace], *own.loop).size();
      };
      if (drift(aligned) > drift(witness_)) return false;
    }
    const auto count = [&](const Witness& own) {
      const std::vector<Difference> all = differences_of(context_, model_, own);
      return std::pair(
          std::count_if(all.begin(), all.end(), [](const Difference& d) { return d.kind != Difference::Choice; }),
          all.size());
    };
    return count(aligned) < count(witness_);
  }

  Context& context_;
  const Problem& problem_;
  const Model& model_;
  Witness& witness_;
  Stuttering stuttering_;
  const Budget& budget_;
  Evaluator evaluator_;
  std::vector<VarId> of_actions_;
  std::size_t tries_left_ = 0;
};

}  // namespace

void recompute(Evaluator& evaluator, const Model& model, Trace& trace) {
  for (std::size_t position = 0; position < trace.size(); ++position) {
    Valuation& chosen = trace[position];
    evaluator.look_at(trace[position == 0 ? 0 : position - 1], chosen);
    for (const Assignment& assignment : (position == 0 ? model.initial : model.next).assignments) {
      const Offer offer = offer_of(assignment, model, evaluator);
      if (!offer.faulted() && !offer.contains(chosen[assignment.target]))
        chosen[assignment.target] = offer.values.at(0).low;
    }
  }
}

std::vector<Difference> differences_of(const Context& context, const Model& model, const Witness& witness) {
  const Freedom freedom(context.exprs, model);
  const std::vector<Trace>& traces = witness.traces;
  Evaluator evaluator(context);
  std::vector<Difference> found;
  for (std::size_t step = 0; step < witness.answer_length(); ++step) {
    const auto differs = [&](VarId id) {
      return std::any_of(traces.begin(), traces.end(),
                         [&](const Trace& trace) { return trace[step][id] != traces[0][step][id]; });
    };
    for (VarId id = 0; id < model.variables.size(); ++id) {
      if (freedom.is_input[id] && differs(id))
        found.push_back({id, step, model.variables[id].is_choice ? Difference::Choice : Difference::Input});
      if (freedom.has_open_start[id] && step == 0 && differs(id)) found.push_back({id, step, Difference::Start});
    }
    for (std::size_t i = 0; step != 0 && i < model.next.assignments.size(); ++i) {
      const Assignment& assignment = model.next.assignments[i];
      const VarId id = assignment.target;
      const auto could_agree = [&](const Trace& own) {
        evaluator.look_at(own[step - 1], own[step]);
        const Offer offer = offer_of(assignment, model, evaluator);
        return std::any_of(traces.begin(), traces.end(), [&](const Trace& other) {
          return other[step][id] != own[step][id] && offer.contains(other[step][id]);
        });
      };

      if (!is_single(assignment) && differs(id) && std::any_of(traces.begin(), traces.end(), could_agree))
        found.push_back({id, step, Difference::Choice});
    }
  }
  return found;
}

bool align_traces(Context& context, const Problem& problem, Witness& witness, Stuttering stuttering,
                  const Budget& budget) {
  return Aligner(context, problem, witness, stuttering, budget).run();
}

}  // namespace hypersafe::witness
