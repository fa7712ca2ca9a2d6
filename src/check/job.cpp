#include "check/job.hpp"

namespace hypersafe::check {

Job::Job(const engines::Engine& engine, const Task& task, const Facts& facts, const Surroundings& surroundings,
         std::function<void()> on_end)
    : share_(surroundings.cores), budget_(surroundings.budget, share_) {
  budget_.reserve(surroundings.context.exprs.bytes());
  context_ = surroundings.context.fork();
  thread_ = std::thread([this, &engine, &task, &facts, surroundings, on_end = std::move(on_end)] {
    share_.enter();
    try {
      Workers workers(surroundings.cores.count(), &share_);
      evidence_ = engines::evidence_from(engine, task, facts,
                                         {*context_, workers, budget_, surroundings.settings, surroundings.cluster});
    } catch (...) {
      failure_ = std::current_exception();
    }
    share_.leave();
    has_ended_ = true;
    on_end();
  });
}

Job::~Job() {
  stop();
  if (thread_.joinable()) thread_.join();
}

void Job::stop() {
  budget_.interrupt();
  share_.lift();
}

engines::Evidence Job::take_evidence() {
  thread_.join();
  if (failure_) std::rethrow_exception(failure_);
  return std::move(evidence_);
}

}  // namespace hypersafe::check
