#include "cli/run.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <cstring>

#include "system/files.hpp"

namespace hypersafe::cli {
namespace {

std::atomic<Budget*> interruptible = nullptr;

void interrupt(int /*signal*/) {
  if (Budget* const budget = interruptible) budget->interrupt();
}

std::optional<std::size_t> bytes_of(std::optional<double> size) {
  constexpr double kLargest = 1e18;
  return size ? std::optional(static_cast<std::size_t>(std::min(*size, kLargest))) : std::nullopt;
}

}  // namespace

ExitStatus status_of(std::span<const Checked> results) {
  const auto any_is = [&](Verdict verdict) {
    return std::any_of(results.begin(), results.end(),
                       [&](const Checked& checked) { return checked.result.verdict == verdict; });
  };
  return any_is(Verdict::Violated) ? kViolated : any_is(Verdict::Unknown) ? kUnknown : kHolds;
}

Run::Run(const CommonOptions& options) : budget(options.timeout, bytes_of(options.memory)), common(options) {
  interruptible = &budget;
  struct sigaction action {};
  action.sa_handler = interrupt;
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    // Under nohup, a hang-up must stay ignored.
    struct sigaction before {};
    sigaction(signal, nullptr, &before);
    if (signal != SIGHUP || before.sa_handler != SIG_IGN) sigaction(signal, &action, nullptr);
  }
  watchdog_.emplace(budget, [this](StopCause cause) { stop_by_force(cause); });
}

Run::~Run() {
  clear_progress();
  // Freeing a huge model takes seconds, which the watchdog need not allow.
  queries.clear();
  models.clear();
  watchdog_.reset();
  interruptible = nullptr;
}

Options Run::with_common(Options options) {
  options.threads = common.threads;
  options.has_timeout = common.timeout.has_value();
  options.cluster = cluster.get();
  options.notify = [this](const std::string& note) { tell("note: " + note + '\n'); };
  options.on_stop = [this](const Stats& stats) {
    const std::lock_guard lock(mutex_);
    stopped_at_ = stats;
  };
  if (speaks() && isatty(STDERR_FILENO) != 0)
    options.progress = [this](const Progress& progress) { show_progress(progress); };
  return options;
}

TextStyle Run::style(std::FILE* stream) const {
  TextStyle style{.all = common.all};
  if (const char* const columns = std::getenv("COLUMNS"); columns != nullptr && std::strtol(columns, nullptr, 10) > 0)
    style.longest_line = style.width = std::strtoul(columns, nullptr, 10);
  if (isatty(fileno(stream)) == 0) return style;
  const char* const no_color = std::getenv("NO_COLOR");
  style.colour = no_color == nullptr || *no_color == '\0';
  if (winsize window{}; ioctl(fileno(stream), TIOCGWINSZ, &window) == 0 && window.ws_col != 0)
    style.longest_line = style.width = window.ws_col;
  return style;
}

SourceFile Run::read(const std::string& path) {
  outputs.protect(path);
  return SourceFile::read(path);
}

query::Sources Run::load(const std::vector<std::string>& files, const LoadOptions& options) {
  // A file that cannot be loaded is an input all the same.
  for (const std::vector<std::string>* named : {&files, &options.file_lists, &options.relative_file_lists}) {
    for (const std::string& path : *named) outputs.protect(path);
  }
  query::Sources sources = query::load_sources(std::vector<File>(files.begin(), files.end()), options);
  for (const std::string& path : sources.paths) outputs.protect(path);
  return sources;
}

query::Query& Run::ask(const query::Sources& sources, const query::Request& request) {
  is_reading_ = true;
  query::Query& query = queries.emplace_back(context, sources, request, budget);
  is_reading_ = false;
  // Only the reader of a design knows its includes, libraries and memory files.
  for (const SourceFile& file : context.files()) {
    if (file.is_from_disk()) outputs.protect(file.name());
  }
  tell_warnings();
  return query;
}

void Run::write(const std::string& path, std::string_view bytes) {
  outputs.write(path, bytes, [this](std::string_view text) { print(text); });
}

void Run::print(std::string_view text) {
  if (!speaks()) return;
  const std::lock_guard lock(mutex_);
  clear_progress();
  has_printed_ = true;
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw Error(fmt::format("cannot write the result: {}", std::strerror(errno)));
  }
}

void Run::print_in_order(std::size_t place, std::string text) {
  const std::lock_guard lock(mutex_);
  unprinted_[place] = std::move(text);
  for (; unprinted_.contains(printed_); ++printed_) print(unprinted_.extract(printed_).mapped());
}

void Run::tell(std::string_view text) {
  const std::lock_guard lock(mutex_);
  clear_progress();
  if (speaks()) std::fwrite(text.data(), 1, text.size(), stderr);
}

void Run::tell_warnings() {
  for (const Remark& warning : std::exchange(context.warnings, {})) tell(warning.render("warning"));
}

ExitStatus Run::end_without_result(const std::string& text, const std::function<std::string()>& json,
                                   ExitStatus status) {
  const std::lock_guard lock(mutex_);
  tell(text);
  if (common.json && !has_printed_ && speaks()) std::fputs(json().c_str(), stdout);
  std::fflush(stdout);
  conclude(status);
  return status;
}

ExitStatus Run::fail(const Error& error) {
  // An error in a file is no fault of the command line.
  if (const Location& place = error.remark().location; place.line != 0 && !place.file.starts_with("--"))
    outputs.remove_own_results();
  return end_without_result(
      error.render(), [&] { return to_json(error); }, kBadInput);
}

ExitStatus Run::fail(const ReachableFault& fault) {
  return end_without_result(
      to_text(context, fault, style(stderr)), [&] { return to_json(context, fault); }, kBadInput);
}

ExitStatus Run::stop(StopCause cause) {
  const std::lock_guard lock(mutex_);
  const Reason reason = reason_of(cause);
  outputs.remove_own_results();
  for (const auto& [place, text] : unprinted_) std::fputs(text.c_str(), stdout);
  std::vector<std::string> finished;
  for (const auto& [place, json] : kept_json_) finished.push_back(json);
  return end_without_result(
      with_lines_broken(to_text(reason, stopped_at_), style(stderr)) +
          (is_reading_ ? "  It was stopped while the files were read.\n" : ""),
      [&] { return to_json(reason, finished, stopped_at_); }, has_violation_ ? kViolated : kUnknown);
}

ExitStatus Run::break_down(const std::exception& bug) {
  const std::string message = std::string("internal error, so there is no verdict: ") + bug.what();
  return end_without_result(
      message + '\n', [&] { return to_json(Error(message)); }, kUnknown);
}

void Run::keep(std::size_t place, const Checked& checked) {
  std::string json = common.json ? to_json(context, std::span(&checked, 1)) : "";
  const std::lock_guard lock(mutex_);
  kept_json_[place] = std::move(json);
  has_violation_ |= checked.result.verdict == Verdict::Violated;
}

void Run::conclude(ExitStatus status) {
  const std::lock_guard lock(mutex_);
  status_ = status;
}

// The lock is never given back, so no other thread adds a word. The children die with this process.
void Run::stop_by_force(StopCause cause) {
  mutex_.lock();
  const ExitStatus status = status_ ? *status_ : stop(cause);
  remove_all_temporaries();
  std::_Exit(status);
}

void Run::show_progress(const Progress& progress) {
  const std::lock_guard lock(mutex_);
  const Clock::time_point now = Clock::now();
  if (now < next_progress_) return;
  next_progress_ = now + std::chrono::milliseconds(200);
  shows_progress_ = true;
  fmt::print(stderr, "\r{:.0f} s: depth {}, {} states\x1b[K", std::chrono::duration<double>(now - started_).count(),
             progress.depth, fmt::group_digits(progress.states));
}

void Run::clear_progress() {
  const std::lock_guard lock(mutex_);
  if (std::exchange(shows_progress_, false)) std::fputs("\r\x1b[K", stderr);
}

}  // namespace hypersafe::cli
