#pragma once

#include "check/follow_ups.hpp"
#include "check/trace_search.hpp"

namespace hypersafe::check {

/// A verdict and what it rests on; or the fault that takes its place.
struct Ruling {
  Verdict verdict = Verdict::Unknown;
  std::optional<Reason> reason;
  std::optional<Fault> fault;
  /// The search behind the verdict, and its answer.
  Task search;
  Answer answer;
  /// The verdict is unknown because the engines gave up on a question, which another answer to the search might not
  /// raise.
  bool is_blocked = false;
  /// The judge sets this if the verdict needed it.
  std::optional<bool> is_vacuous;
  /// The value of a COMPUTE.
  std::optional<Distance> distance;

  /// Under Reason::Deadlock, what each reading gives.
  UnderReading if_ignored;
  UnderReading if_stuttered;
  /// Under Reason::Hypothesis, the verdict on the learned model.
  Verdict if_exact = Verdict::Unknown;

  /// Null unless the answer has a witness, and that counts.
  const Witness* witness() const;
};

/// Why a verdict is not to be trusted, if it is not. Runs of a black box itself can settle what its model cannot.
std::optional<Reason> doubt_about(query::Basis basis, bool is_settled_by_runs);

/// Turns evidence into verdicts, for every kind of property. It alone knows the rules on faults, dead ends, missing
/// traces, second readings, vacuity and learned models, and it asks the portfolio whatever the evidence leaves open.
///
/// Invariant: a ruling is a function of the obligations and the options. Each rule reads only what every engine would
/// report alike, or falls back on a task for which that is so. Which engine answers, and when, changes only how many
/// tasks it takes. All methods throw Error or Stopped.
class Judge {
 public:
  explicit Judge(Session& session) : session_(session), portfolio_(session), traces_(session, portfolio_) {}

  /// Throws ReachableFault too.
  const query::Formulation& formulation_of(const query::Obligations& obligations);
  Ruling rule(const query::Obligations& obligations, const query::Formulation& formulation);
  /// Rules on one task under its own reading of dead ends, and on no further obligation.
  Ruling rule_on(const Task& task);
  /// Throws ReachableFault too.
  Census take_census(const Model& model);

  /// What follows a ruling uses these too, so that no task is solved twice.
  Portfolio& portfolio() { return portfolio_; }
  TraceSearch& traces() { return traces_; }

 private:
  /// `task` says all but how dead ends are read.
  Ruling hear(const Task& task, EngineChoice engines = EngineChoice::Users);
  Ruling require_lasting_assumptions(Ruling ruling);
  Ruling apply_guard(Ruling proof, const query::Guard& guard);
  Ruling require_observation(Ruling proof, const Problem& blind);
  Ruling require_premises(Ruling proof);

  Session& session_;
  Portfolio portfolio_;
  TraceSearch traces_;
};

/// The search for traces that meet the premises of a ruling's formula. Nothing if it has none.
std::optional<Task> vacuity_task(Exprs& exprs, const Task& search);

}  // namespace hypersafe::check
