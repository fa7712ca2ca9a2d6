#include "playground/meaning/run_sets.hpp"

#include <numeric>

#include "witness/cutting.hpp"
#include "witness/truth.hpp"

namespace hypersafe::playground {
namespace {

using witness::Kleene;

/// What a quantifier with `at` sees of a run.
Lasso as_read(const Context& context, const Reading& reading, const Lasso& run) {
  FullRun full{run.steps, run.loop};
  full.steps.push_back(run.steps[run.loop]);
  // From the second round of the loop on, the same steps are read in each round.
  const std::size_t end_of_second_round = 2 * full.length() - full.loop;
  Lasso seen;
  for (const std::size_t step : witness::steps_read(context, reading, full, end_of_second_round)) {
    if (step < end_of_second_round) seen.steps.push_back(run.at(step));
    if (step < full.length()) ++seen.loop;
  }
  return seen;
}

/// `choices` has the runs for each quantifier, and `chosen` one for each of the outer ones.
Kleene truth_below(const Context& context, const Problem& problem, std::span<const RunSet> choices,
                   std::vector<const Lasso*>& chosen) {
  if (chosen.size() == choices.size())
    return witness::TruthTable(context, problem, side_by_side(chosen)).at(problem.property.body.root(), 0);
  const Kleene undecided = witness::kleene(problem.property.quantifiers[chosen.size()].universal);
  for (const Lasso& run : choices[chosen.size()]) {
    chosen.push_back(&run);
    const Kleene truth = truth_below(context, problem, choices, chosen);
    chosen.pop_back();
    if (truth != undecided) return truth;
  }
  return undecided;
}

void drop_step(Lasso& run, std::size_t step) {
  if (step >= run.steps.size() || run.steps.size() == 1) return;
  run.steps.erase(run.steps.begin() + static_cast<std::ptrdiff_t>(step));
  if (step < run.loop || run.loop == run.steps.size()) --run.loop;
}

class Mutator {
 public:
  Mutator(const Model& model, std::mt19937& random) : model_(model), random_(random) {}

  std::size_t below(std::size_t bound) { return random_() % bound; }

  Lasso fresh() {
    constexpr std::size_t kMostSteps = 8;
    constexpr std::size_t kLongestLoop = 3;
    Lasso run{Trace(1 + below(kMostSteps), plainest_valuation(model_))};
    for (VarId id = 0; id < model_.variables.size(); ++id) {
      const std::size_t inertia = 1 + below(4);
      for (std::size_t step = 0; step < run.steps.size(); ++step)
        run.steps[step][id] = step == 0 || below(inertia) == 0 ? any_value(id) : run.steps[step - 1][id];
    }
    run.loop = run.steps.size() - 1 - below(std::min(kLongestLoop, run.steps.size()));
    return run;
  }

  Lasso mutant_of(Lasso run) {
    const std::size_t step = below(run.steps.size());
    const std::size_t kind = model_.variables.empty() ? 0 : below(4);
    if (kind == 0) {
      run.steps.insert(run.steps.begin() + static_cast<std::ptrdiff_t>(step), Valuation(run.steps[step]));
      if (step <= run.loop) ++run.loop;
    } else if (kind == 1) {
      drop_step(run, step);
    } else {
      const auto id = static_cast<VarId>(below(model_.variables.size()));
      const Value value = any_value(id);
      for (std::size_t own = step; own < (kind == 2 ? step + 1 : run.steps.size()); ++own) run.steps[own][id] = value;
    }
    return run;
  }

 private:
  Value any_value(VarId id) {
    const Domain& domain = model_.variables[id].domain;
    return domain.value(random_() % (domain.last_code() + 1));
  }

  const Model& model_;
  std::mt19937& random_;
};

/// Each differs from `runs` by one run, one step or one value, or is no simpler at all.
std::vector<RunSet> simpler_than(const RunSet& runs, const Model& model) {
  std::vector<RunSet> sets;
  for (std::size_t index = 0; runs.size() > 1 && index < runs.size(); ++index) {
    RunSet& fewer = sets.emplace_back(runs);
    fewer.erase(fewer.begin() + static_cast<std::ptrdiff_t>(index));
  }
  // The index past the last stands for all runs at once.
  for (std::size_t index = runs.size() + 1; index-- > 0;) {
    const auto add = [&](const auto& change) {
      RunSet& changed = sets.emplace_back(runs);
      for (std::size_t own = 0; own < runs.size(); ++own) {
        if (index == own || index == runs.size()) change(changed[own]);
      }
    };
    add([](Lasso& run) { run.loop = run.steps.size() - 1; });
    for (std::size_t step = runs[index % runs.size()].steps.size(); step-- > 0;) {
      add([&](Lasso& run) { drop_step(run, step); });
      for (VarId id = 0; id < model.variables.size(); ++id) {
        add([&](Lasso& run) {
          if (step < run.steps.size()) run.steps[step][id] = model.variables[id].domain.plainest();
        });
      }
    }
  }
  return sets;
}

}  // namespace

std::optional<bool> holds_on(const Context& context, const Problem& problem, const RunSet& runs) {
  std::vector<RunSet> choices;
  for (const Quantifier& quantifier : problem.property.quantifiers) {
    for (Lasso& run : choices.emplace_back(runs)) run = quantifier.at ? as_read(context, *quantifier.at, run) : run;
  }
  std::vector<const Lasso*> chosen;
  const Kleene truth = truth_below(context, problem, choices, chosen);
  return truth == Kleene::Unknown ? std::nullopt : std::optional(truth == Kleene::True);
}

Witness side_by_side(std::span<const Lasso* const> runs) {
  std::size_t loop = 0;
  std::size_t period = 1;
  for (const Lasso* run : runs) {
    loop = std::max(loop, run->loop);
    period = std::lcm(period, run->steps.size() - run->loop);
  }
  Witness witness{.loop = loop};
  for (const Lasso* run : runs) {
    Trace& trace = witness.traces.emplace_back();
    for (std::size_t step = 0; step <= loop + period; ++step) trace.push_back(run->at(step));
  }
  return witness;
}

RunSet runs_of(const Witness& witness) {
  RunSet runs;
  for (std::size_t trace = 0; trace < witness.traces.size(); ++trace) {
    const FullRun* const full = witness.run_of(trace);
    Lasso& run =
        runs.emplace_back(full != nullptr ? Lasso{full->steps, full->loop}
                                          : Lasso{witness.traces[trace], witness.loop.value_or(witness.length() - 1)});
    run.steps.pop_back();
    if (full != nullptr || witness.loop || !witness.input_tail) continue;
    run.loop = run.steps.size() + witness.input_tail->loop;
    for (const Valuation& step : witness.input_tail->traces[trace]) run.steps.push_back(step);
  }
  return runs;
}

RunSet random_runs(const Model& model, std::mt19937& random) {
  constexpr std::array kSizes{1U, 2U, 2U, 2U, 3U, 3U, 4U};
  Mutator mutator(model, random);
  RunSet runs{mutator.fresh()};
  for (const std::size_t size = kSizes[mutator.below(kSizes.size())]; runs.size() < size;) {
    Lasso run = mutator.below(4) == 0 ? mutator.fresh() : runs[mutator.below(runs.size())];
    for (std::size_t changes = 1 + mutator.below(3); changes-- > 0;) run = mutator.mutant_of(std::move(run));
    runs.push_back(std::move(run));
  }
  return runs;
}

RunSet simplified(RunSet runs, const Model& model, const std::function<bool(const RunSet&)>& is_wanted) {
  // The work grows with the cube of the length, and a long difference needs most of its steps.
  constexpr std::size_t kMostSimplifiedSteps = 40;
  const auto is_same = [](const Lasso& a, const Lasso& b) { return a.steps == b.steps && a.loop == b.loop; };
  const auto is_better = [&](const RunSet& other) {
    return !std::equal(runs.begin(), runs.end(), other.begin(), other.end(), is_same) && is_wanted(other);
  };
  while (runs[0].steps.size() <= kMostSimplifiedSteps) {
    const std::vector<RunSet> others = simpler_than(runs, model);
    const auto better = std::find_if(others.begin(), others.end(), is_better);
    if (better == others.end()) break;
    runs = *better;
  }
  return runs;
}

}  // namespace hypersafe::playground
