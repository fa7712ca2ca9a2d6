#pragma once

#include <typeindex>

#include "base/workers.hpp"
#include "engines/evidence.hpp"
#include "hypersafe/base/cluster.hpp"
#include "problem/facts.hpp"

namespace hypersafe::engines {

/// How well an engine suits a task. That steers its share of the time, and never a verdict.
struct Fit {
  enum Prospect {
    None,    ///< it cannot take the task
    Remote,  ///< it can, but only if the user insists
    Poor,
    Fair,
    Good,  ///< any other engine is there only in case it does not finish
  };

  Prospect prospect = None;
  /// For None and Remote, a sentence for the user, or nothing.
  std::string why_not;
  /// It is likely to answer at once, so it does not wait for the engines before it.
  bool goes_first = false;
  /// The seconds for which it runs before the next engine joins, if not those that go with its prospect.
  std::optional<double> head_start;
  /// It is as likely to answer as all others together, but has use for one core only. Once it has answered a task about
  /// a model, it goes first in the next.
  bool wants_own_core = false;
  /// Only one of its runs can go on at a time.
  bool is_exclusive = false;
};

/// What engines keep from one task to the next, one object of each type. It must hold no expression that a run has
/// made.
class Keepsakes {
 public:
  template <class T>
  T& of() {
    const std::lock_guard lock(mutex_);
    std::shared_ptr<void>& own = by_type_[typeid(T)];
    if (!own) own = std::make_shared<T>();
    return *static_cast<T*>(own.get());
  }

 private:
  std::mutex mutex_;
  std::map<std::type_index, std::shared_ptr<void>> by_type_;
};

/// The same for all tasks of a run.
struct Settings {
  Reductions reductions;
  bool measure_reductions = false;
  bool general_method = false;
  /// The budget has a deadline, so a search that cannot be exhaustive goes on until then.
  bool has_deadline = false;
  /// The user has chosen one engine.
  bool is_alone = false;
  std::function<void(const Progress&)> progress;
  std::function<void(const std::string&)> notify;
  std::shared_ptr<Keepsakes> kept = std::make_shared<Keepsakes>();
};

/// What one run of an engine has to itself.
struct Workspace {
  Context& context;
  Workers& workers;
  const Budget& budget;
  const Settings& settings;
  /// Set if all ranks run this task together.
  Cluster* cluster = nullptr;
  /// The engine keeps these up to date, so that they also tell of a run that is stopped.
  std::string method;
  Stats stats;

  void report_progress() const {
    if (settings.progress) settings.progress({stats.depth, stats.states});
  }
};

/// A way to answer tasks. It keeps no state of its own, since several of its runs may go on at once.
class Engine {
 public:
  virtual ~Engine() = default;

  /// As `--engine` takes it.
  virtual std::string name() const = 0;
  virtual Fit fit(const Task& task, const Facts& facts) const = 0;
  /// Throws Stopped, or Error.
  virtual Evidence run(const Task& task, const Facts& facts, Workspace& workspace) const = 0;
};

/// Runs an engine, and adds the method and the statistics. A spent budget is one more way to give up.
Evidence evidence_from(const Engine& engine, const Task& task, const Facts& facts, Workspace workspace);

using Engines = std::vector<const Engine*>;

/// Every engine, in the order in which they join a search. Each build defines this.
const Engines& all_engines();

}  // namespace hypersafe::engines
