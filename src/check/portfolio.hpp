#pragma once

#include <condition_variable>
#include <deque>
#include <list>

#include "check/race.hpp"
#include "check/session.hpp"

namespace hypersafe::check {

/// Runs the engines on the tasks of one property, and shares the cores among them in turns of a few milliseconds.
///
/// A caller asks for all tasks that it wants, waits, and asks again. A task that it no longer asks for is stopped. So
/// the rivals of an engine that has answered live on until the caller has accepted that answer and moved on.
class Portfolio {
 public:
  explicit Portfolio(Session& session) : session_(session), cores_(session.threads) {}
  ~Portfolio();

  /// Nothing while there is no answer. Every witness in an answer has been replayed. Throws Stopped, or what an engine
  /// threw.
  std::optional<Answer> ask(const Task& task, const Terms& terms = {});
  /// Whether an engine is still at work whose answer would be preferred to the one that `ask` gives.
  bool may_improve(const Task& task) const;
  /// An engine that may pass over faults has been at work for a good while.
  bool is_slow() const { return is_slow_; }

  /// Runs the engines until something changes. They rest while the caller works.
  void wait();
  /// Asks until there is an answer.
  template <class Ask>
  auto await(Ask ask) {
    auto finding = ask();
    for (; !finding; finding = ask()) wait();
    return std::move(*finding);
  }
  /// Stops all other tasks.
  Answer solve(const Task& task, const Terms& terms);
  void stop_all();

  /// The portfolio remembers a task by the address of its problem, so a problem that a caller makes up must live here.
  const Problem& keep(Problem problem);

  /// Sentences on engines that broke down.
  const std::vector<std::string>& mishaps() const { return mishaps_; }

 private:
  using Runner = Race::Runner;
  using Entry = std::pair<Race*, Runner*>;

  std::vector<Entry> contenders();
  void drop_unwanted();
  bool is_due(const Race& race, const Runner& runner) const;
  void start_due();
  bool make_room_for(const Race& race, const Runner& runner);
  void start(Race& race, Runner& runner, std::optional<double> slice = {});
  void resume_postponed(const Runner* except);
  void take_turn();
  void run_slice();
  void report_stop(std::span<const Entry> stopped) const;
  bool enforce_limits();
  bool collect();
  void record(Race& race, Runner& runner);

  Session& session_;
  Cores cores_;
  std::mutex mutex_;
  std::condition_variable job_ended_;
  bool has_job_ended_ = false;
  bool is_slow_ = false;
  std::vector<std::string> mishaps_;
  std::deque<Problem> problems_;
  std::list<Race> races_;
};

}  // namespace hypersafe::check
