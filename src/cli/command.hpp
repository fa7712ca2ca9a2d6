#pragma once

#include <CLI/App.hpp>
#include <functional>

#include "cli/run.hpp"

namespace hypersafe::cli {

/// Makes `body` what a subcommand does, and adds the options that all of them have.
void on_run(CLI::App& command, std::function<ExitStatus(Run&)> body, bool has_json = true);
CLI::Option* add_count(CLI::App& command, const std::string& option, std::optional<std::size_t>& count,
                       const std::string& meaning);
/// Adds an option whose value is one of some names, and tells `choose` which.
void add_names_option(CLI::App& command, const std::string& option, const std::vector<std::string>& names,
                      const std::function<void(std::size_t)>& choose, const std::string& meaning);

template <class Choice, class Target>
void add_choice(CLI::App& command, const std::string& option, Target& target,
                const std::vector<std::pair<std::string, Choice>>& choices, const std::string& meaning) {
  std::vector<std::string> names;
  names.reserve(choices.size());
  for (const auto& choice : choices) names.push_back(choice.first);
  add_names_option(
      command, option, names, [&target, choices](std::size_t index) { target = choices[index].second; }, meaning);
}

void add_dead_end_option(CLI::App& command, DeadEnds& dead_ends);

/// Each subcommand's file defines one of these, which adds it to the program. `--help` lists them by rank.
class Subcommand {
 public:
  using Define = void (*)(CLI::App& command);
  Subcommand(int rank, const char* name, const char* summary, Define define);
};

}  // namespace hypersafe::cli
