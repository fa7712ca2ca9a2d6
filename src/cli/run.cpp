#include "cli/run.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <cstring>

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
}

Run::~Run() {
  interruptible = nullptr;
  clear_progress();
}

Options Run::with_common(Options options) {
  options.threads = common.threads;
  options.has_timeout = common.timeout.has_value();
  options.cluster = cluster.get();
  options.notify = [this](const std::string& note) { tell("note: " + note + '\n'); };
  if (speaks() && isatty(STDERR_FILENO) != 0)
    options.progress = [this](const Progress& progress) { show_progress(progress); };
  return options;
}

TextStyle Run::style(std::FILE* stream) const {
  TextStyle style{.all = common.all};
  if (isatty(fileno(stream)) == 0) return style;
  const char* const no_color = std::getenv("NO_COLOR");
  style.colour = no_color == nullptr || *no_color == '\0';
  if (winsize window{}; ioctl(fileno(stream), TIOCGWINSZ, &window) == 0 && window.ws_col != 0)
    style.width = window.ws_col;
  return style;
}

void Run::print(std::string_view text) {
  if (!speaks()) return;
  clear_progress();
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw Error(fmt::format("cannot write the result: {}", std::strerror(errno)));
  }
}

void Run::tell(std::string_view text) {
  clear_progress();
  if (speaks()) std::fwrite(text.data(), 1, text.size(), stderr);
}

void Run::tell_warnings() {
  for (const Remark& warning : std::exchange(context.warnings, {})) tell(warning.render("warning"));
}

void Run::show_progress(const Progress& progress) {
  const Clock::time_point now = Clock::now();
  if (now < next_progress_) return;
  next_progress_ = now + std::chrono::milliseconds(200);
  shows_progress_ = true;
  fmt::print(stderr, "\r{:.0f} s: depth {}, {} states\x1b[K", std::chrono::duration<double>(now - started_).count(),
             progress.depth, fmt::group_digits(progress.states));
}

void Run::clear_progress() {
  if (std::exchange(shows_progress_, false)) std::fputs("\r\x1b[K", stderr);
}

}  // namespace hypersafe::cli
