#pragma once

#include "check/follow_ups.hpp"

namespace hypersafe::check {

/// A verdict and what it rests on; or the fault that takes its place.
struct Ruling {
  Verdict verdict = Verdict::Unknown;
  std::optional<Reason> reason;
  std::optional<Fault> fault;
  /// The search for traces behind it, and its answer.
  Task search;
  Answer answer;
  /// It is unknown because the engines gave up on a question, which another answer to the search might not raise.
  bool is_blocked = false;
  /// Under Reason::Deadlock.
  Verdict if_ignored = Verdict::Unknown;
  Verdict if_stuttered = Verdict::Unknown;

  /// Null unless the answer has one and it counts.
  const Witness* witness() const;
};

/// Turns evidence into a verdict. It alone knows the rules on faults, dead ends and missing traces, and it asks the
/// portfolio whatever the evidence leaves open.
///
/// Invariant: a ruling is a function of the problem and the options. Each rule reads only what every engine would
/// report alike, or falls back on a task for which that is so. Which engine answers, and when, changes only how many
/// tasks it takes.
class Judge {
 public:
  Judge(Session& session, Portfolio& portfolio, FollowUps& follow_ups, const Problem& problem,
        bool wants_shortest = true);

  /// It stops the engines only once it has one.
  Ruling rule();

 private:
  const Task& search_under(Stuttering stuttering);
  Pending<Ruling> deliberate();
  Pending<Ruling> compare_readings(Ruling ignoring);
  Pending<Ruling> rule_on(const Task& search);
  Pending<Ruling> watch_for_faults(const Task& search);
  Pending<Ruling> weigh(const Task& search, const Answer& answer);
  Pending<Ruling> weigh_fault(const Task& search, const Fault& fault);
  Pending<Ruling> require_traces(Ruling ruling);
  Ruling ruling_of(const Task& search, const Answer& answer) const;
  Depth depth_to_clear(const Answer& answer) const;

  Session& session_;
  Portfolio& portfolio_;
  FollowUps& follow_ups_;
  const Problem& problem_;
  bool wants_shortest_;
  bool is_universal_;
  bool is_invariant_;
  /// A prefix is what is sought, but only the loop after it shows why it is a counterexample.
  bool shows_loop_ = false;
  bool needs_lasso_ = false;
  std::map<Stuttering, Task> searches_;
};

}  // namespace hypersafe::check
