#include "check/portfolio.hpp"

#include <fmt/core.h>

#include <cmath>

#include "base/collections.hpp"
#include "check/confirm.hpp"

namespace hypersafe::check {
namespace {

using engines::Evidence;
using engines::GaveUp;
using State = Race::Runner::State;

constexpr std::chrono::duration<double> kTurn{tuning::kTurn};

void end_with(Race::Runner& runner, Reason reason) {
  if (!runner.evidence) runner.evidence.emplace();
  runner.evidence->outcome = GaveUp{reason};
  runner.state = State::Ended;
}

}  // namespace

// All jobs are told first, so that they unwind side by side.
Portfolio::~Portfolio() {
  for (Race& race : races_) {
    for (Runner& runner : race.runners) {
      if (runner.job) runner.job->stop();
    }
  }
}

std::optional<Answer> Portfolio::ask(const Task& task, const Terms& terms) {
  if (const auto proof = session_.joint_proofs.find(task.problem);
      proof != session_.joint_proofs.end() && task.question == Task::Question::Traces && task.depth == kAnyDepth &&
      task.stuttering == Stuttering::None && task.sought == spec::witness_conjuncts(task.property())) {
    const engines::Proof rechecked{gates::Invariant::of_all_states(gates::kFirstModelLatch)};
    return Answer{{.outcome = engines::Proved{std::make_shared<engines::Proof>(rechecked)}, .method = proof->second}};
  }
  auto race = std::find_if(races_.begin(), races_.end(), [&](const Race& known) { return known.task == task; });
  if (race == races_.end()) {
    const Exprs::Watch watch(session_.context.exprs, session_.budget);
    Facts facts(session_.context.exprs, *task.problem, session_.facts);
    race = races_.emplace(races_.end(), task, std::move(facts), terms, session_.candidates(terms.engines));
  }
  race->is_wanted = true;
  race->terms.is_background &= terms.is_background;
  return race->answer();
}

const Problem& Portfolio::keep(Problem problem) {
  for (const std::shared_ptr<const Model>& model : problem.own_models) session_.keep(model);
  return problems_.emplace_back(std::move(problem));
}

bool Portfolio::may_improve(const Task& task) const {
  return std::any_of(races_.begin(), races_.end(),
                     [&](const Race& race) { return race.task == task && race.has_open_contender(); });
}

Answer Portfolio::solve(const Task& task, const Terms& terms) {
  for (Race& race : races_) race.is_wanted = false;
  std::optional<Answer> answer = ask(task, terms);
  for (; !answer; answer = ask(task, terms)) wait();
  stop_all();
  return std::move(*answer);
}

void Portfolio::stop_all() {
  for (Race& race : races_) race.is_wanted = false;
  drop_unwanted();
}

void Portfolio::drop_unwanted() {
  // All are told first, so that they unwind side by side.
  for (Race& race : races_) {
    for (Runner& runner : race.runners) {
      if (!race.is_wanted && runner.job) runner.job->stop();
    }
  }
  races_.remove_if([](const Race& race) { return !race.is_wanted && !race.winner(); });
  for (Race& race : races_) {
    for (Runner& runner : race.runners) {
      if (race.is_wanted || runner.state == State::Ended) continue;
      runner.job.reset();
      end_with(runner, Reason::Interrupted);
    }
  }
}

void Portfolio::wait() {
  drop_unwanted();
  for (const bool was_slow = is_slow_; is_slow_ == was_slow;) {
    if (enforce_limits() || collect()) break;
    if (session_.has_threads) {
      start_due();
      take_turn();
    } else {
      run_slice();
    }
  }
  for (Race& race : races_) {
    race.is_wanted = false;
    for (Runner& runner : race.runners) {
      if (runner.job) runner.job->share().grant(0);
    }
  }
}

/// Gives the runners that have not ended. The ranks of a cluster must take their tasks one by one, in the same order.
std::vector<Portfolio::Entry> Portfolio::contenders() {
  std::vector<Entry> all;
  for (Race& race : races_) {
    if (session_.options.cluster != nullptr && !all.empty()) break;
    for (Runner& runner : race.contenders()) {
      if (runner.state != State::Ended) all.emplace_back(&race, &runner);
    }
  }
  return all;
}

// The engine that answered the last task about a model is likely to answer the next, so it does not wait.
bool Portfolio::is_due(const Race& race, const Runner& runner) const {
  const auto is_running = [](const Runner& own) { return own.state == State::Running; };
  if (std::none_of(race.runners.begin(), race.runners.end(), is_running) ||
      runner.slot.engine == session_.knowledge_of(*race.task.problem->models[0]).last_winner)
    return true;
  const Runner& first = race.runners[0];
  const bool is_alone = is_running(first) && first.slot.fit.goes_first &&
                        race.seconds < tuning::row_of(first.slot.fit.prospect).head_start * race.pace_of(first);
  return !is_alone && race.seconds >= tuning::row_of(runner.slot.fit.prospect).delay;
}

void Portfolio::start_due() {
  const std::vector<Entry> entries = contenders();
  if (entries.empty()) throw std::logic_error("the judge waits, but no engine is at work");
  for (const auto& [race, runner] : entries) {
    if (runner->state == State::Waiting && is_due(*race, *runner)) start(*race, *runner);
  }
  const auto is_postponed = [](const Entry& entry) { return entry.second->state == State::Postponed; };
  if (std::all_of(entries.begin(), entries.end(), is_postponed)) resume_postponed(nullptr);
}

/// An exclusive engine leaves a task that matters less, and comes back to it later.
bool Portfolio::make_room_for(const Race& race, const Runner& runner) {
  const auto urgency_of = [](const Race& own) { return own.winner() ? 0 : own.terms.is_background ? 1 : 2; };
  const std::vector<Entry> active = contenders();
  for (Race& other : races_) {
    for (Runner& holder : other.runners) {
      if (!holder.job || holder.slot.engine != runner.slot.engine) continue;
      if (contains(active, Entry(&other, &holder)) && urgency_of(other) >= urgency_of(race)) return false;
      holder.job.reset();
      holder.state = State::Waiting;
    }
  }
  return true;
}

void Portfolio::start(Race& race, Runner& runner, std::optional<double> slice) {
  if (runner.slot.fit.is_exclusive && !make_room_for(race, runner)) return;
  // A task that may be cut short, or that is small by nature, is not worth the other ranks' time.
  const bool is_shared = race.task.wants_witness && !race.terms.seconds;
  const Job::Surroundings surroundings{session_.context,
                                       cores_,
                                       session_.budget,
                                       session_.settings,
                                       is_shared ? session_.options.cluster : nullptr,
                                       slice};
  const auto on_end = [this] {
    const std::lock_guard lock(mutex_);
    has_job_ended_ = true;
    job_ended_.notify_one();
  };
  ++runner.tries;
  runner.had_company = false;
  runner.course = {};
  runner.state = State::Running;
  // If it cannot even start, `collect` finds it running without a job.
  const std::optional<StopCause> cause = stop_of(
      [&] { runner.job = std::make_unique<Job>(*runner.slot.engine, race.task, race.facts, surroundings, on_end); });
  if (!cause) return;
  if (surroundings.cluster != nullptr) surroundings.cluster->stop(*cause);
  on_end();
}

/// The runner that has had the least time most likely needs the least memory.
void Portfolio::resume_postponed(const Runner* except) {
  std::optional<Entry> next;
  for (const Entry& entry : contenders()) {
    if (entry.second->state != State::Postponed || entry.second == except) continue;
    if (!next || entry.second->course.seconds() < next->second->course.seconds()) next = entry;
  }
  if (next) start(*next->first, *next->second);
}

void Portfolio::take_turn() {
  std::vector<Entry> running = contenders();
  std::erase_if(running, [](const Entry& entry) { return !entry.second->job; });
  std::vector<Demand> demands;
  for (const auto& [race, runner] : running) {
    runner->had_company |= running.size() > 1;
    runner->demand.weight = tuning::row_of(runner->slot.fit.prospect).weight * race->pace_of(*runner);
    demands.push_back(runner->demand);
  }
  const std::vector<unsigned> granted = share_cores(demands, cores_.count());
  for (std::size_t i = 0; i < running.size(); ++i) running[i].second->job->share().grant(granted[i]);

  std::unique_lock lock(mutex_);
  job_ended_.wait_for(lock, kTurn, [&] { return has_job_ended_; });
  if (std::exchange(has_job_ended_, false)) return;
  // Time is counted in turns, so a pause of the whole process costs at most one.
  const Race* counted = nullptr;
  for (std::size_t i = 0; i < running.size(); ++i) {
    const auto [race, runner] = running[i];
    if (std::exchange(counted, race) != race) race->seconds += kTurn.count();
    CoreShare& share = runner->job->share();
    if (granted[i] != 0) runner->demand.is_parallel = share.take_parallel_work();
    // Z3 cannot be paused, so it may hold a core past its grant.
    const unsigned used = std::max(runner->demand.is_parallel ? granted[i] : std::min(granted[i], 1U), share.held());
    runner->demand.charge(used);
    runner->course.advance(used * kTurn.count(), runner->job->depth_reached());
    is_slow_ |= runner->slot.fit.prospect != Prospect::Good && !session_.is_long_run() &&
                runner->course.seconds() >= tuning::row_of(Prospect::Poor).delay;
  }
}

/// Without threads an engine cannot be paused. So each runs for a slice of time, and if that is too short, it later
/// starts anew with a longer one.
void Portfolio::run_slice() {
  const std::vector<Entry> entries = contenders();
  if (entries.empty()) throw std::logic_error("the judge waits, but no engine is at work");
  const auto has_fewer_tries = [](const Entry& a, const Entry& b) { return a.second->tries < b.second->tries; };
  const auto [race, runner] = *std::min_element(entries.begin(), entries.end(), has_fewer_tries);
  const Prospect prospect = runner->slot.fit.prospect;
  // Once a search is slow, the judge may ask for more.
  const bool stays_alone = entries.size() == 1 && (is_slow_ || prospect == Prospect::Good);
  double slice = stays_alone ? Budget::kNoLimit
                             : tuning::row_of(prospect).head_start * std::pow(tuning::kSliceGrowth, runner->tries);
  if (race->terms.seconds) slice = std::min(slice, *race->terms.seconds - race->seconds);
  start(*race, *runner, std::min(slice, std::max(session_.seconds_left_in_turn(), 0.0)));
  if (!runner->job || !runner->job->has_used_slice()) return;
  record(*race, *runner);
  runner->state = State::Waiting;
  runner->course.advance(slice, {});
  race->seconds = std::nextafter(race->seconds + slice, Budget::kNoLimit);
  is_slow_ |= prospect != Prospect::Good;
}

void Portfolio::report_stop(std::span<const Entry> stopped) const {
  Stats all;
  for (const auto& [race, runner] : stopped) {
    const Task& task = race->task;
    if (!runner->job || task.question != Task::Question::Traces || !task.wants_witness || !task.wants_shortest)
      continue;
    const Stats own = runner->job->stats_so_far();
    all.depth = std::max(all.depth, own.depth);
    keep_longer_lists(all.registers, own.registers);
  }
  session_.options.on_stop(all);
}

/// Ends the races that are out of time. True if any was.
bool Portfolio::enforce_limits() {
  const std::optional<StopCause> end = session_.end();
  const auto is_over = [&](const Race& race) {
    return end || (race.terms.seconds && race.seconds >= *race.terms.seconds);
  };
  std::vector<Entry> stopped = contenders();
  std::erase_if(stopped, [&](const Entry& entry) { return !is_over(*entry.first); });
  for (const auto& [race, runner] : stopped) {
    if (runner->job) runner->job->stop();
  }
  if (session_.options.on_stop && session_.budget.end()) report_stop(stopped);
  for (const auto& [race, runner] : stopped) {
    if (runner->job) record(*race, *runner);
    const GaveUp* const gave_up = runner->evidence ? runner->evidence->as<GaveUp>() : nullptr;
    if (runner->state != State::Ended || (gave_up != nullptr && cause_of(gave_up->reason)))
      end_with(*runner, reason_of(end.value_or(StopCause::Timeout)));
  }
  return !stopped.empty();
}

/// True if any runner has ended.
bool Portfolio::collect() {
  bool has_news = false;
  for (const auto& [race, runner] : contenders()) {
    if (runner->state != State::Running || (runner->job && !runner->job->has_ended())) continue;
    if (runner->job) {
      record(*race, *runner);
    } else {
      end_with(*runner, Reason::Memory);
    }
    const GaveUp* const gave_up = runner->evidence.value().as<GaveUp>();
    if (gave_up != nullptr && gave_up->reason == Reason::Memory) {
      // Which of several engines meets the limit is a matter of timing, so each gets a try with less company.
      if (runner->had_company && runner->tries < tuning::kMostTries) runner->state = State::Postponed;
      resume_postponed(runner);
    }
    has_news |= runner->state == State::Ended;
    if (race->winner() && race->task.wants_witness && &race->runners[*race->winner()] == runner)
      session_.knowledge_of(*race->task.problem->models[0]).last_winner = runner->slot.engine;
  }
  return has_news;
}

/// An engine that throws, or whose witness fails its replay, has given up. The others go on.
void Portfolio::record(Race& race, Runner& runner) {
  const std::unique_ptr<Job> job = std::move(runner.job);
  runner.state = State::Ended;
  try {
    runner.evidence = job->take_evidence();
    if (const auto cause = stop_of([&] { confirm(session_.context, race.task, *runner.evidence, session_.budget); })) {
      end_with(runner, reason_of(*cause));
      runner.evidence->open_prefix.reset();
    }
  } catch (const Error& error) {
    // Only the first engine is sure to read the input, so only its complaint can be the outcome.
    if (&runner == race.runners.data()) runner.failure = std::current_exception();
    runner.evidence = Evidence{GaveUp{Reason::Failed, fmt::format("An engine failed: {}.", error.what())}};
  } catch (const std::exception& bug) {
    runner.failure = std::current_exception();
    runner.evidence = Evidence{GaveUp{Reason::Failed}};
    mishaps_.push_back(fmt::format("Internal error in the engine '{}', whose answer was not used: {}.",
                                   runner.slot.engine->name(), bug.what()));
  }
}

}  // namespace hypersafe::check
