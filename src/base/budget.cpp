#include "base/budget.hpp"

#include <algorithm>

#include "base/cores.hpp"
#include "platform/memory.hpp"

namespace hypersafe {
namespace {

constexpr auto kMemoryCheckPeriod = std::chrono::milliseconds(2);
/// Work checks its budget more often than this, so a longer gap means that the process was paused.
constexpr auto kLongestGap = std::chrono::milliseconds(100);

std::chrono::steady_clock::duration duration_of(double seconds) {
  const std::chrono::duration<double> span(std::min(seconds, Budget::kNoLimit));
  return std::chrono::duration_cast<std::chrono::steady_clock::duration>(span);
}

}  // namespace

Budget::Budget(std::optional<double> seconds, std::optional<std::size_t> memory_bytes)
    : memory_limit_(memory_bytes ? *memory_bytes : platform::available_bytes() / 5 * 4) {
  if (seconds) deadline_ = Clock::now() + duration_of(*seconds);
}

Budget::Budget(const Budget& whole, CoreShare& share)
    : whole_(&whole), share_(&share), memory_limit_(whole.memory_limit_) {}

bool Budget::attempt(double seconds, const std::function<void(const Budget&)>& work) const {
  Budget brief({}, memory_limit_);
  brief.whole_ = this;
  brief.share_ = share_;
  brief.running_time_limit_ = duration_of(seconds);
  return !stop_of([&] { work(brief); });
}

std::optional<StopCause> Budget::attempt_counted(double effort, const std::function<void(const Budget&)>& work) const {
  Budget counted({}, memory_limit_);
  counted.whole_ = this;
  counted.share_ = share_;
  counted.effort_left_ = effort;
  return stop_of([&] { work(counted); });
}

void Budget::spend(double effort) const {
  bool is_spent = false;
  for (const Budget* own = this; own != nullptr; own = own->whole_) {
    if (own->effort_left_) is_spent |= (*own->effort_left_ -= effort) < 0;
  }
  if (is_spent) throw Stopped(StopCause::Timeout);
}

void Budget::count_running_time(Clock::time_point now) const {
  Clock::time_point last = counted_until_.load(std::memory_order_relaxed);
  if (now - last < std::chrono::milliseconds(1) || !counted_until_.compare_exchange_strong(last, now)) return;
  running_time_ += std::min<Clock::duration>(now - last, kLongestGap).count();
}

std::optional<StopCause> Budget::end_at(Clock::time_point now) const {
  if (const std::optional<StopCause> cause = whole_ != nullptr ? whole_->end_at(now) : std::nullopt) return cause;
  if (interrupted_.load(std::memory_order_relaxed)) return StopCause::Interrupted;
  if (now >= deadline_) return StopCause::Timeout;
  if (!running_time_limit_) return {};
  count_running_time(now);
  return running_time_ >= running_time_limit_->count() ? std::optional(StopCause::Timeout) : std::nullopt;
}

void Budget::check_limits() const {
  const Clock::time_point now = Clock::now();
  if (const std::optional<StopCause> cause = end_at(now)) throw Stopped(*cause);
  if (now < next_memory_check_.load(std::memory_order_relaxed)) return;
  reserve(0);
  next_memory_check_.store(now + kMemoryCheckPeriod, std::memory_order_relaxed);
}

bool Budget::must_yield() const { return share_ != nullptr && share_->must_yield(); }

void Budget::check() const {
  if (must_yield()) {
    share_->yield();
    for (const Budget* own = this; own->share_ == share_; own = own->whole_) own->counted_until_ = Clock::now();
  }
  check_limits();
}

std::unique_lock<std::mutex> Budget::lock(std::mutex& mutex) const {
  std::unique_lock lock(mutex, std::try_to_lock);
  if (lock) return lock;
  if (share_ != nullptr) share_->leave();
  lock.lock();
  if (share_ != nullptr) share_->enter();
  return lock;
}

bool Budget::affords(std::size_t bytes) const {
  const auto fits = [&] { return bytes <= memory_limit_ && platform::resident_bytes() <= memory_limit_ - bytes; };
  // What an earlier search freed may still be resident.
  return fits() || (platform::trim_heap() && fits());
}

void Budget::reserve(std::size_t bytes) const {
  if (!affords(bytes)) throw Stopped(StopCause::Memory);
}

std::optional<StopCause> stop_of(const std::function<void()>& work) {
  try {
    work();
    return {};
  } catch (const Stopped& stopped) {
    return stopped.cause();
  } catch (const std::bad_alloc&) {
    return StopCause::Memory;
  }
}

}  // namespace hypersafe
