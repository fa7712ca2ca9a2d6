#pragma once

#include <thread>

#include "engines/engine.hpp"

namespace hypersafe::check {

/// One run of an engine, on a thread and a copy of the context of its own. It runs only on the cores that it is
/// granted.
class Job {
 public:
  struct Surroundings {
    const Context& context;
    Cores& cores;
    const Budget& budget;
    const engines::Settings& settings;
    Cluster* cluster;
    /// If set, the job has no thread. It runs within its constructor, for up to so many seconds.
    std::optional<double> slice;
  };

  /// `on_end` is called on the job's thread. All arguments but that must outlive the job. Throws Stopped.
  Job(const engines::Engine& engine, const Task& task, const Facts& facts, const Surroundings& surroundings,
      std::function<void()> on_end);
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;
  /// Stops it, and waits for that.
  ~Job();

  CoreShare& share() { return share_; }
  /// Asks it to give up, and does not wait.
  void stop();
  std::optional<Depth> depth_reached() const {
    const Depth depth = depth_reached_.load(std::memory_order_relaxed);
    return depth == kAnyDepth ? std::nullopt : std::optional(depth);
  }
  /// What the engine has published so far.
  Stats stats_so_far();
  bool has_ended() const { return has_ended_; }
  /// It was cut short only because its slice was over.
  bool has_used_slice() const { return has_used_slice_; }
  /// Waits for its end. Throws what the engine threw.
  engines::Evidence take_evidence();

 private:
  void run(const engines::Engine& engine, const Task& task, const Facts& facts, const Surroundings& surroundings,
           const Budget& budget);

  CoreShare share_;
  Budget budget_;
  std::unique_ptr<Context> context_;
  engines::Evidence evidence_;
  std::exception_ptr failure_;
  std::atomic<Depth> depth_reached_ = kAnyDepth;
  std::atomic<bool> has_ended_ = false;
  bool has_used_slice_ = false;
  std::mutex stats_mutex_;
  Stats stats_;
  std::thread thread_;
};

}  // namespace hypersafe::check
