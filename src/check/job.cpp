#include "check/job.hpp"

#include "transform/solve.hpp"

namespace hypersafe::check {

Job::Job(const engines::Engine& engine, const Task& task, const Facts& facts, const Surroundings& surroundings,
         std::function<void()> on_end)
    : share_(surroundings.cores), budget_(surroundings.budget, share_) {
  budget_.reserve(surroundings.context.exprs.bytes());
  context_ = surroundings.context.fork();
  if (surroundings.slice) {
    share_.lift();
    budget_.attempt(*surroundings.slice, [&](const Budget& brief) {
      run(engine, task, facts, surroundings, brief);
      const auto* const gave_up = evidence_.as<engines::GaveUp>();
      has_used_slice_ = gave_up != nullptr && gave_up->reason == Reason::Timeout && brief.end() && !budget_.end();
    });
    return;
  }
  thread_ = std::thread([this, &engine, &task, &facts, surroundings, on_end = std::move(on_end)] {
    run(engine, task, facts, surroundings, budget_);
    on_end();
  });
}

void Job::run(const engines::Engine& engine, const Task& task, const Facts& facts, const Surroundings& surroundings,
              const Budget& budget) {
  share_.enter();
  try {
    Workers workers(surroundings.cores.count(), &share_);
    evidence_ = transform::solve(engine, task, facts,
                                 {*context_, workers, budget, surroundings.settings, surroundings.cluster,
                                  &depth_reached_, [this](const Stats& stats) {
                                    const std::lock_guard lock(stats_mutex_);
                                    stats_ = stats;
                                  }});
  } catch (...) {
    failure_ = std::current_exception();
  }
  share_.leave();
  has_ended_ = true;
}

Job::~Job() {
  stop();
  if (thread_.joinable()) thread_.join();
}

Stats Job::stats_so_far() {
  const std::lock_guard lock(stats_mutex_);
  return stats_;
}

void Job::stop() {
  budget_.interrupt();
  share_.lift();
}

engines::Evidence Job::take_evidence() {
  if (thread_.joinable()) thread_.join();
  if (failure_) std::rethrow_exception(failure_);
  return std::move(evidence_);
}

}  // namespace hypersafe::check
