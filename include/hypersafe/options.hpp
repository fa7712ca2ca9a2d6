#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "hypersafe/verdict.hpp"

namespace hypersafe {

/// How a Verilog design is read. An SMV model takes only `parameters`, and other formats have no options.
struct LoadOptions {
  /// It is empty for the only module that no other holds. With `a,b`, there is a model for each.
  std::string top;
  std::vector<std::string> file_lists;  ///< of further files, +incdir+ and +define+, as simulators take them
  std::vector<std::string> include_folders;
  std::vector<std::string> defines;      ///< NAME or NAME=VALUE
  std::vector<std::string> parameters;   ///< NAME=VALUE, of the top module or of an SMV model
  std::vector<std::string> black_boxes;  ///< modules
  /// Uninitialised registers and `x` are read as 0, not as any value.
  bool zero_init = false;
  /// These are as `file_lists`, but their paths count from the list's own folder.
  std::vector<std::string> relative_file_lists;
  /// A module that no file defines is looked for here, in a file of its name that ends in .v, .sv or one of
  /// `library_endings`.
  std::vector<std::string> library_folders;
  std::vector<std::string> library_endings;
  /// The modules in these files count only where they are instantiated.
  std::vector<std::string> library_files;
  /// Each is a list of inputs that are one clock, as in `clk,clk_always_on`.
  std::vector<std::string> clocks;
};

/// What a path means that ends in a state without a successor.
enum class DeadEnds {
  Compare,  ///< a verdict stands only if both readings give it
  Ignore,   ///< the path is no trace
  Stutter,  ///< the path repeats its last state
};

struct CheckOptions {
  std::optional<std::chrono::duration<double>> timeout;
  /// The limit is in bytes, for the whole process. By default it is most of what the machine allows.
  std::optional<std::size_t> memory;
  unsigned threads = 0;  ///< for all engines together; 0 for one per core
  DeadEnds dead_ends = DeadEnds::Compare;
  /// Only runs of up to this many steps are looked at.
  std::optional<std::size_t> depth;
  /// The name of one engine, as for `--engine`. By default all work together.
  std::string engine;
  /// The search calls this often, on any one thread at a time.
  std::function<void(const Progress&)> progress;
};

struct TextStyle {
  bool colour = false;
  /// Tables are laid out for this width.
  std::size_t width = 110;
  /// A trace is shown with every variable and every step.
  bool all = false;
  bool stats = false;
  /// A line that is longer than this, and than `width`, is broken.
  std::size_t longest_line = 160;
};

}  // namespace hypersafe
