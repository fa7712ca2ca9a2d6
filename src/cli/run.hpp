#pragma once

#include <chrono>
#include <map>
#include <mutex>

#include "base/budget.hpp"
#include "check/options.hpp"
#include "cli/outputs.hpp"
#include "cli/watchdog.hpp"
#include "query/query.hpp"
#include "report/report.hpp"

namespace hypersafe::cli {

enum ExitStatus { kHolds = 0, kViolated = 1, kBadInput = 2, kUnknown = 3 };

/// A violation counts for more than a property that is unknown.
ExitStatus status_of(std::span<const Checked> results);

struct CommonOptions {
  bool json = false;
  bool all = false;
  unsigned threads = 0;
  std::optional<double> timeout;
  std::optional<double> memory;
};

/// One run of a subcommand: its budget, which Ctrl-C ends, and its terminal.
class Run {
 public:
  explicit Run(const CommonOptions& options);
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;
  ~Run();

  Context context;
  /// The queries and any other models live here, because a ReachableFault points into them.
  std::deque<query::Query> queries;
  std::deque<Model> models;
  Outputs outputs;
  Budget budget;
  const CommonOptions common;
  /// If set, only rank 0 speaks.
  std::unique_ptr<Cluster> cluster;

  bool speaks() const { return !cluster || cluster->rank() == 0; }

  /// `options` with the threads and the progress line of this run.
  Options with_common(Options options);
  TextStyle style(std::FILE* stream = stdout) const;

  /// These read files, and keep the outputs away from them. They throw Error.
  SourceFile read(const std::string& path);
  query::Sources load(const std::vector<std::string>& files, const LoadOptions& options);
  /// Throws Error or Stopped.
  query::Query& ask(const query::Sources& sources, const query::Request& request);
  /// Writes one of the planned outputs. Throws Error.
  void write(const std::string& path, std::string_view bytes);

  /// Results go to standard output. Throws Error if they cannot be written.
  void print(std::string_view text);
  /// Prints a result once all before it are printed, or else when the run is stopped.
  void print_in_order(std::size_t place, std::string text);
  /// Diagnostics go to standard error.
  void tell(std::string_view text);
  void tell_warnings();

  /// These end a run that has no result, and give its exit status. With `--json` they print its one object.
  ExitStatus fail(const Error& error);
  ExitStatus fail(const ReachableFault& fault);
  ExitStatus stop(StopCause cause);
  ExitStatus break_down(const std::exception& bug);

  /// Keeps a result for the case that a later check is stopped by force.
  void keep(std::size_t place, const Checked& checked);
  /// All is said, and only the clearing up is left.
  void conclude(ExitStatus status);
  /// For work that must itself save something when it is stopped.
  void never_stop_by_force() { watchdog_.reset(); }

 private:
  using Clock = std::chrono::steady_clock;

  ExitStatus end_without_result(const std::string& text, const std::function<std::string()>& json, ExitStatus status);
  [[noreturn]] void stop_by_force(StopCause cause);
  void show_progress(const Progress& progress);
  void clear_progress();

  Clock::time_point started_ = Clock::now();
  Clock::time_point next_progress_ = started_ + std::chrono::seconds(1);
  /// Of the terminal and of what follows.
  std::recursive_mutex mutex_;
  bool shows_progress_ = false;
  bool has_printed_ = false;
  std::atomic<bool> is_reading_ = false;
  std::map<std::size_t, std::string> kept_json_;
  std::map<std::size_t, std::string> unprinted_;
  std::size_t printed_ = 0;
  /// The search that the budget has ended got so far.
  Stats stopped_at_;
  bool has_violation_ = false;
  std::optional<ExitStatus> status_;
  std::optional<Watchdog> watchdog_;
};

}  // namespace hypersafe::cli
