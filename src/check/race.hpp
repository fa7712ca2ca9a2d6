#pragma once

#include "check/job.hpp"
#include "check/schedule.hpp"

namespace hypersafe::check {

/// How a task is to be answered.
struct Terms {
  /// For a task that is worth only so much running time.
  std::optional<double> seconds;
  /// Under the user's bound on the depth, one engine may see a proof or a lasso where another sees none. Such an answer
  /// then counts only if the engines before it have given up.
  bool is_in_plan_order = false;
  /// The answer may never be needed, so any other task comes first for an engine that runs only once.
  bool is_background = false;
  EngineChoice engines = EngineChoice::Users;
};

/// Evidence that settles a task; or GaveUp, once all engines have, with the statistics of the one that got furthest.
struct Answer : engines::Evidence {
  /// Sentences on why the engines gave up.
  std::vector<std::string> notes;
};

/// The engines on one task, and what they have found.
struct Race {
  struct Runner {
    enum class State {
      Waiting,
      Running,
      Postponed,  ///< the memory ran out while others held some of it
      Ended,
    };

    Schedule::Slot slot;
    State state = State::Waiting;
    std::unique_ptr<Job> job;
    /// The evidence is that of the last try.
    std::optional<engines::Evidence> evidence;
    /// What the engine threw.
    std::exception_ptr failure;
    unsigned tries = 0;
    bool had_company = false;
    /// It is that of the last try.
    Course course;
    Demand demand;
  };

  Race(Task own_task, Facts own_facts, const Terms& own_terms, const Candidates& candidates);

  Task task;
  Facts facts;
  Terms terms;
  std::vector<Runner> runners;
  std::vector<std::string> notes;
  double seconds = 0;
  bool is_wanted = true;

  /// The first runner whose evidence counts and settles the task.
  std::optional<std::size_t> winner() const;
  /// The runners whose evidence could still be preferred: all, or those before the winner.
  std::span<Runner> contenders() { return std::span(runners).first(winner().value_or(runners.size())); }
  bool has_open_contender() const;
  /// From 1 down, how promising a runner's progress is.
  double pace_of(const Runner& runner) const;
  /// Nothing while there is none. If all have given up and one has failed, it throws what that one threw.
  std::optional<Answer> answer() const;

 private:
  bool settles(const engines::Evidence& evidence) const;
  Answer merge_failures() const;
};

}  // namespace hypersafe::check
