#pragma once

#include <CLI/App.hpp>
#include <functional>

#include "cli/run.hpp"

namespace hypersafe::cli {

/// Makes `body` what a subcommand does, and adds the options that all of them have.
void on_run(CLI::App& command, std::function<ExitStatus(Run&)> body, bool has_json = true);
void add_dead_end_option(CLI::App& command, DeadEnds& dead_ends);

/// Each subcommand's file defines one of these, which adds it to the program. `--help` lists them by rank.
class Subcommand {
 public:
  using Define = void (*)(CLI::App& command);
  Subcommand(int rank, const char* name, const char* summary, Define define);
};

}  // namespace hypersafe::cli
