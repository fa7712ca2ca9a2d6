#include "system/child.hpp"

#include <fmt/core.h>
#include <poll.h>
#include <sys/prctl.h>

// Boost offers vfork only under standards older than POSIX 2008, though Linux has kept it.
#define BOOST_POSIX_HAS_VFORK 1

#include <boost/process/args.hpp>
#include <boost/process/child.hpp>
#include <boost/process/exe.hpp>
#include <boost/process/extend.hpp>
#include <boost/process/group.hpp>
#include <boost/process/io.hpp>
#include <boost/process/posix.hpp>
#include <boost/process/search_path.hpp>
#include <boost/process/start_dir.hpp>
#include <csignal>

#include "platform/linux/counted_child.hpp"
#include "source/error.hpp"

namespace hypersafe {

namespace bp = boost::process;

namespace {

constexpr int kPollMilliseconds = 4;

/// No other child may inherit an end of it, or the end of the input would never be seen.
bp::pipe private_pipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw Error(fmt::format("cannot make a pipe: {}", std::strerror(errno)));
  return bp::pipe(ends[0], ends[1]);
}

/// Writing to a program that has closed its input must fail, not kill this process.
ssize_t write_without_signal(int file, std::string_view text) {
  sigset_t broken_pipe;
  sigset_t before;
  sigemptyset(&broken_pipe);
  sigaddset(&broken_pipe, SIGPIPE);
  pthread_sigmask(SIG_BLOCK, &broken_pipe, &before);
  const ssize_t written = write(file, text.data(), std::min<std::size_t>(text.size(), PIPE_BUF));
  const timespec no_wait{};
  if (written < 0) sigtimedwait(&broken_pipe, nullptr, &no_wait);
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  return written;
}

}  // namespace

struct Child::Process {
  bp::pipe input = private_pipe();
  bp::pipe output = private_pipe();
  bp::pipe errors = private_pipe();
  bp::child child;
  bp::group group;
  std::optional<platform::CountedChild> counted;
};

std::optional<std::string> find_program(const std::string& name) {
  const std::string path = name.find('/') != std::string::npos ? name : bp::search_path(name).string();
  return path.empty() ? std::nullopt : std::optional(std::filesystem::absolute(path).string());
}

Child::Child(const std::vector<std::string>& command, const std::filesystem::path& directory)
    : process_(std::make_unique<Process>()) {
  const std::optional<std::string> program = find_program(command.at(0));
  if (!program) throw Error(fmt::format("cannot start '{}': it is not on PATH", command[0]));
  const auto die_with_parent = [](auto& /*executor*/) { prctl(PR_SET_PDEATHSIG, SIGKILL); };
  try {
    // A plain fork would make every page of a running search fault once more.
    process_->child = bp::child(bp::exe = *program, bp::args = std::vector(command.begin() + 1, command.end()),
                                (bp::std_in < process_->input), (bp::std_out > process_->output),
                                (bp::std_err > process_->errors), bp::start_dir = directory.string(), process_->group,
                                bp::extend::on_exec_setup = die_with_parent, bp::posix::use_vfork);
  } catch (const bp::process_error& failure) {
    throw Error(fmt::format("cannot start '{}': {}", command[0], failure.code().message()));
  }
  process_->counted.emplace(process_->child.id());
}

// The program is reaped only here, so its number cannot be reused while the group may still be signalled.
Child::~Child() {
  signal(SIGKILL);
  process_->group.detach();
  std::error_code ignored;
  process_->child.wait(ignored);
}

void Child::signal(int number) const { kill(-process_->child.id(), number); }

bool Child::has_exited() {
  siginfo_t info{};
  if (!status_ && waitid(P_PID, process_->child.id(), &info, WEXITED | WNOHANG | WNOWAIT) == 0 && info.si_pid != 0) {
    status_ = info.si_code == CLD_EXITED ? info.si_status : -info.si_status;
  }
  return status_.has_value();
}

bool Child::exchange(int milliseconds) {
  Process& process = *process_;
  if (unsent_.empty() && ends_input_) process.input.close();
  std::array<pollfd, 3> ends{{{unsent_.empty() ? -1 : process.input.native_sink(), POLLOUT, 0},
                              {process.output.native_source(), POLLIN, 0},
                              {process.errors.native_source(), POLLIN, 0}}};
  // With both outputs closed, the program is about to exit and no byte will say so.
  const timespec wait{0, ends[1].fd < 0 && ends[2].fd < 0 ? milliseconds * 2'000L : milliseconds * 1'000'000L};
  if (ppoll(ends.data(), ends.size(), &wait, nullptr) <= 0) return false;
  if (ends[0].revents != 0) {
    const ssize_t written = write_without_signal(ends[0].fd, unsent_);
    unsent_.erase(0, written < 0 ? unsent_.size() : static_cast<std::size_t>(written));
  }
  const auto receive = [](const pollfd& end, bp::pipe& pipe, std::string& text) {
    if (end.revents == 0) return;
    std::array<char, 1 << 16> buffer;
    const ssize_t count = read(end.fd, buffer.data(), buffer.size());
    if (count == 0) pipe.close();
    if (count > 0) text.append(buffer.data(), static_cast<std::size_t>(count));
  };
  receive(ends[1], process.output, output);
  receive(ends[2], process.errors, errors);
  return true;
}

bool Child::pump(const Budget& budget, const std::function<bool()>& is_done) {
  while (!is_done()) {
    budget.check_limits();
    if (budget.must_yield()) {
      signal(SIGSTOP);
      budget.check();
      signal(SIGCONT);
    }
    const bool had_exited = has_exited();
    if (!exchange(had_exited ? 0 : kPollMilliseconds) && had_exited) return false;
  }
  return true;
}

int Child::finish(const Budget& budget) {
  end_input();
  pump(budget, [] { return false; });
  return status_.value_or(0);
}

}  // namespace hypersafe
