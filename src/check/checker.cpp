#include "hypersafe/check/checker.hpp"

#include <chrono>

#include "check/saved.hpp"

namespace hypersafe {
namespace {

/// Why `work` was cut short, if it was.
template <class Work>
std::optional<Reason> stop_reason(Cluster* cluster, Work work) {
  StopCause cause = StopCause::Memory;
  try {
    work();
    return {};
  } catch (const Stopped& stopped) {
    cause = stopped.cause();
  } catch (const std::bad_alloc&) {
    cause = StopCause::Memory;
  }
  if (cluster != nullptr) cluster->stop(cause);
  return cause == StopCause::Timeout  ? Reason::Timeout
         : cause == StopCause::Memory ? Reason::Memory
                                      : Reason::Interrupted;
}

}  // namespace

struct Checker::Shared : check::Session {
  using Session::Session;
};

Checker::Checker(Context& context, Options options, const Budget& budget)
    : shared_(std::make_unique<Shared>(context, std::move(options), budget)) {}

Checker::~Checker() = default;

Result Checker::check(const Problem& problem) {
  Result result;
  if (problem.property.kind == Property::Kind::Other) {
    result.reason = Reason::Unsupported;
    return result;
  }
  const auto started = std::chrono::steady_clock::now();
  if (const std::optional<Reason> reason =
          stop_reason(shared_->options.cluster, [&] { check::decide(*shared_, problem, result); })) {
    result.verdict = Verdict::Unknown;
    result.reason = reason;
  }
  result.stats.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - started).count();
  return result;
}

Replayed Checker::replay(const Problem& problem, const SavedWitness& saved) {
  return check::replay_saved(*shared_, problem, saved);
}

Census Checker::count_states(const Model& model) {
  Census census;
  census.reason = stop_reason(shared_->options.cluster, [&] { shared_->surveys.count(model, census); });
  return census;
}

}  // namespace hypersafe
