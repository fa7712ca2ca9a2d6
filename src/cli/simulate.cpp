#include <fmt/core.h>

#include <charconv>
#include <iostream>

#include "cli/inputs.hpp"
#include "report/saved.hpp"
#include "report/simulation.hpp"

namespace hypersafe::cli {
namespace {

using report::Simulation;

constexpr std::size_t kMostListedOptions = 16;
constexpr std::size_t kDefaultRandomSteps = 20;
constexpr const char* kPromptHelp =
    "Type a number to take that step, NAME=VALUE to narrow the list, r for random, b for back, q to quit.\n";

struct SimulateOptions {
  InputOptions inputs;
  std::optional<std::uint64_t> seed;
  std::optional<std::size_t> steps;
  std::string play;
};

class Prompt {
 public:
  Prompt(Run& run, Simulation& simulation) : run_(run), simulation_(simulation) {}

  void run() {
    say(kPromptHelp);
    for (std::string line; list_options(), std::getline(std::cin, line);) {
      line.erase(line.find_last_not_of(" \t\r") + 1).erase(0, line.find_first_not_of(" \t"));
      if (line == "q") break;
      filter_.clear();
      if (!obey(line)) continue;
      if (simulation_.is_between_rounds()) say('\n' + simulation_.to_text(run_.style()));
    }
    say("\n");
  }

 private:
  /// With --json, standard output is kept for the result.
  void say(std::string_view text) { run_.common.json ? run_.tell(text) : run_.print(text); }

  void list_options() {
    options_ = simulation_.options(filter_, kMostListedOptions + 1);
    std::string text = '\n' + simulation_.turn() + ":\n";
    for (std::size_t i = 0; i < options_.size(); ++i) {
      text += i == kMostListedOptions ? "  ... and more\n"
                                      : fmt::format("  {}) {}\n", i + 1, simulation_.describe(options_[i]));
    }
    if (options_.empty()) text += filter_.empty() ? "  none: this is a dead end\n" : "  none with these values\n";
    say(text + "> ");
  }

  /// Whether the simulation moved.
  bool obey(const std::string& line) {
    if (line == "b") return simulation_.go_back();
    if (line == "r") return simulation_.finish_round_randomly();
    std::size_t number = 0;
    const bool is_number =
        std::from_chars(line.data(), line.data() + line.size(), number).ptr == line.data() + line.size();
    if (is_number && number - 1 < std::min(options_.size(), kMostListedOptions)) {
      simulation_.take(options_[number - 1]);
      return true;
    }
    try {
      if (line.find('=') == std::string::npos && !simulation_.is_action(line))
        throw Error("that is none of the choices");
      options_ = simulation_.options(line, 2);
    } catch (const Error& error) {
      say(fmt::format("{}. {}", error.what(), kPromptHelp));
      return false;
    }
    if (options_.size() == 1) simulation_.take(options_[0]);
    filter_ = options_.size() == 1 ? "" : line;
    return options_.size() == 1;
  }

  Run& run_;
  Simulation& simulation_;
  std::vector<Simulation::Step> options_;
  std::string filter_;
};

ExitStatus simulate(Run& run, const SimulateOptions& options) {
  const query::Query& inputs = query_of(run, options.inputs);
  if (!options.play.empty()) {
    const auto runs = read_runs(run.context.keep(run.read(options.play)), inputs.only_model());
    const auto [text, are_whole] = report::play(run.context, inputs.only_model(), runs, run.style(), run.budget);
    run.print(run.common.json ? fmt::format("{{\"schema\":1,\"runs\":{},\"passed\":{}}}\n", runs.size(), are_whole)
                              : text);
    return are_whole ? kHolds : kViolated;
  }
  Checker checker(run.context, run.with_common({}), run.budget);
  const Problem* const problem = inputs.has_spec() || !options.inputs.property.empty()
                                     ? &announce(run, checker, inputs.only_property()).problem
                                     : nullptr;
  if (problem != nullptr && problem->property.skips_steps())
    throw Error(problem->property.span, "a simulation moves its runs in lockstep, so it cannot follow 'at'");
  Simulation simulation(run.context, *inputs.models()[0], problem, options.seed.value_or(0), run.budget);
  if (options.seed || options.steps) {
    bool goes_on = true;
    try {
      do goes_on = simulation.finish_round_randomly();
      while (goes_on && simulation.steps() < options.steps.value_or(kDefaultRandomSteps) &&
             simulation.standing() != witness::Standing::GoalMet);
    } catch (const Error&) {
      // The run shows how the fault is reached.
      if (!run.common.json) run.print(simulation.to_text(run.style()));
      throw;
    }
    if (!run.common.json)
      run.print(simulation.to_text(run.style()) + (goes_on ? "" : "No step is possible: " + simulation.turn() + ".\n"));
  } else {
    Prompt(run, simulation).run();
  }
  if (run.common.json) run.print(simulation.to_json());
  return kHolds;
}

void define_simulate(CLI::App& command) {
  const auto options = std::make_shared<SimulateOptions>();
  options->inputs.add_to(command, true);
  CLI::Option* const seed =
      command.add_option("--seed", options->seed, "Take random steps from this seed, in place of asking at a prompt")
          ->type_name("N");
  CLI::Option* const steps = add_count(command, "--steps", options->steps, "How many random steps (default: 20)");
  command
      .add_option("--play", options->play,
                  "Play the runs that testgen or check --json wrote; exit status 1 if one fails")
      ->type_name("FILE")
      ->excludes(seed, steps);
  on_run(command, [options](Run& run) { return simulate(run, *options); });
}

const Subcommand kSimulate(40, "simulate", "Step through a model, or through its copies under a spec", define_simulate);

}  // namespace
}  // namespace hypersafe::cli
