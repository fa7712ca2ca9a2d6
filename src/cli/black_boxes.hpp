#pragma once

#include <list>

#include "cli/exports.hpp"
#include "cli/inputs.hpp"
#include "learn/learning.hpp"
#include "learn/program.hpp"

namespace hypersafe::cli {

/// Sets aside what follows `--` if the subcommand takes a black box, since CLI11 would mix it with the files. Gives the
/// number of arguments that are left.
int set_aside_command(const CLI::App& app, int argc, char** argv);
/// The words after `--`.
const std::vector<std::string>& given_command();

struct BlackBoxOptions {
  std::vector<std::string> alphabet;
  std::vector<std::string> symbols;
  std::vector<std::string> calls;
  std::vector<std::string> returns;
  std::vector<std::string> outputs;
  std::vector<std::string> examples;
  learn::Protocol protocol;
  learn::Settings settings;
  std::optional<std::size_t> most_states;
  std::string cache;

  /// With `can_simulate`, the options that say how to learn also apply without a command.
  void add_to(CLI::App& command, bool can_simulate = false);
  /// Throws Error if one is given that has no effect.
  void check() const;

 private:
  const CLI::App* command_ = nullptr;
  bool can_simulate_ = false;
};

/// The black boxes of a run, each with its Learning.
class BlackBoxes {
 public:
  BlackBoxes(Run& run, const BlackBoxOptions& options) : run_(run), options_(options) {}

  /// Throws Error.
  learn::Learning& add_program(const std::vector<std::string>& command);
  learn::Learning& add_simulator(const std::string& name, learn::Automaton automaton);

  /// Runs `work`, which gives whether it finished. However it ends, the programs' answers are not lost.
  void keeping_answers(const std::function<bool()>& work);

 private:
  struct Entry {
    Entry(std::unique_ptr<learn::BlackBox> owned, learn::Settings settings, const Budget& budget)
        : box(std::move(owned)), teacher(*box, budget), learning(teacher, std::move(settings), budget) {}

    std::unique_ptr<learn::BlackBox> box;
    learn::Teacher teacher;
    learn::Learning learning;
    learn::Program* program = nullptr;
  };

  Entry& add(std::unique_ptr<learn::BlackBox> box, std::size_t most_states);
  void load_answers();
  /// Gives a sentence for a run that did not finish, or nothing.
  std::string save_answers(bool has_finished);
  void warn_if_nothing_is_accepted() const;

  Run& run_;
  const BlackBoxOptions& options_;
  std::list<Entry> entries_;
};

/// `check` with a command after `--` as the last model.
ExitStatus check_black_box(Run& run, const InputOptions& inputs, const Options& search, const BlackBoxOptions& options,
                           const Exports& exports);

}  // namespace hypersafe::cli
