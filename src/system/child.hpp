#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "base/budget.hpp"

namespace hypersafe {

/// Where a program is: `name` itself if it holds a slash, and else the first match on PATH.
std::optional<std::string> find_program(const std::string& name);

/// A program that runs without a shell, in a process group of its own. The group dies with this object, and the program
/// also with this process. Its memory counts against every budget, and it pauses while its budget has no core.
class Child {
 public:
  /// Throws Error if the program cannot be started.
  explicit Child(const std::vector<std::string>& command, const std::filesystem::path& directory = ".");
  ~Child();

  /// What it has written so far. The caller may take from these.
  std::string output;
  std::string errors;

  /// Queues input; `pump` delivers it.
  void send(std::string_view text) { unsent_ += text; }
  /// Ends its input once the queue is delivered.
  void end_input() { ends_input_ = true; }

  /// Moves bytes until `is_done` holds, or gives false once the program has exited without that. Throws Stopped.
  bool pump(const Budget& budget, const std::function<bool()>& is_done);
  /// Ends its input and runs it to its end. Gives its exit status, or the negated signal that killed it. Throws
  /// Stopped.
  int finish(const Budget& budget);
  void signal(int number) const;
  /// As `finish` gives it, once `pump` has seen the program end.
  std::optional<int> status() const { return status_; }

 private:
  struct Process;

  /// Whether any byte moved.
  bool exchange(int milliseconds);
  bool has_exited();

  std::unique_ptr<Process> process_;
  std::string unsent_;
  bool ends_input_ = false;
  std::optional<int> status_;
};

}  // namespace hypersafe
