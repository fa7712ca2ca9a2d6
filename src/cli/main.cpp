#include <CLI/CLI.hpp>
#include <iostream>

#include "base/collections.hpp"
#include "cli/black_boxes.hpp"

namespace hypersafe::cli {
namespace {

constexpr unsigned kMostThreads = 1024;

struct Entry {
  const char* name;
  const char* summary;
  Subcommand::Define define;
};

std::multimap<int, Entry>& subcommands() {
  static std::multimap<int, Entry> by_rank;
  return by_rank;
}

/// Set by the subcommand that has run.
std::optional<ExitStatus> exit_status;

ExitStatus run_reporting_errors(Run& run, const std::function<ExitStatus(Run&)>& body) {
  ExitStatus status = kUnknown;
  try {
    const std::optional<StopCause> cause = stop_of([&] { status = body(run); });
    if (!cause) return status;
    run.tell_warnings();
    return run.stop(*cause);
  } catch (const ReachableFault& fault) {
    run.tell_warnings();
    return run.fail(fault);
  } catch (const Error& error) {
    run.tell_warnings();
    return run.fail(error);
  } catch (const std::exception& bug) {
    return run.break_down(bug);
  }
}

CLI::Validator positive() {
  return {[](const std::string& text) {
            return std::strtod(text.c_str(), nullptr) > 0 ? "" : text + " is not a positive number";
          },
          ""};
}

std::string without_command(const std::vector<std::string>& words) {
  NearestName nearest(words[0]);
  for (const auto& [rank, entry] : subcommands()) nearest.consider(entry.name);
  const auto is_file = [](const std::string& word) { return word.find_first_of("./") != std::string::npos; };
  if (nearest.hint().empty() && std::any_of(words.begin(), words.end(), is_file))
    return "a command is missing; to check a model, write: hypersafe check " + CLI::detail::join(words, " ");
  return "'" + words[0] + "' is no command" +
         (nearest.hint().empty() ? "; hypersafe --help lists them" : nearest.hint());
}

int run_program(int argc, char** argv) {
  CLI::App app("hypersafe checks hyperproperties: requirements that relate several runs of a system.", "hypersafe");
  app.set_version_flag("--version", "hypersafe " HYPERSAFE_VERSION);
  app.require_subcommand(0, 1);
  for (const auto& [rank, entry] : subcommands()) entry.define(*app.add_subcommand(entry.name, entry.summary));
  // Set last, or the subcommands would inherit it.
  app.footer("Exit status: 0 holds, 1 violated, 2 bad input or usage, 3 unknown.");
  const int own_arguments = set_aside_command(app, argc, argv);
  try {
    app.parse(own_arguments, argv);
  } catch (const CLI::ParseError& error) {
    const std::vector<std::string> words = app.remaining();
    const bool lacks_command = error.get_exit_code() != 0 && app.get_subcommands().empty() && !words.empty();
    const Error message(lacks_command ? without_command(words) : error.what());
    if (lacks_command) std::cerr << message.render();
    if (!lacks_command && app.exit(error) == 0) return 0;
    if (contains(std::span(argv, own_arguments), std::string_view("--json"))) std::cout << to_json(message);
    return kBadInput;
  }
  if (exit_status) return *exit_status;
  std::cerr << app.help();
  return kBadInput;
}

}  // namespace

Subcommand::Subcommand(int rank, const char* name, const char* summary, Define define) {
  subcommands().emplace(rank, Entry{name, summary, define});
}

void on_run(CLI::App& command, std::function<ExitStatus(Run&)> body, bool has_json) {
  const auto options = std::make_shared<CommonOptions>();
  std::map<std::string, double> units{{"b", 1}};
  double bytes = 1;
  for (const std::string prefix : {"k", "m", "g", "t"})
    units[prefix] = units[prefix + "b"] = units[prefix + "ib"] = bytes *= 1024;
  if (has_json) command.add_flag("--json", options->json, "Print one JSON object");
  command.add_flag("--all", options->all, "Show every variable and every step of a trace");
  command.add_option("--threads", options->threads, "Cores for all engines together (default: all)")
      ->type_name("N")
      ->check(CLI::Range(1U, kMostThreads).description(""));
  command.add_option("--timeout", options->timeout, "Give up after this long")->type_name("SECONDS")->check(positive());
  command
      .add_option("--memory", options->memory,
                  "Give up above this much memory, such as 512M or 4G (default: 80% of the machine's or container's)")
      ->type_name("SIZE")
      ->transform(CLI::AsNumberWithUnit(units).description(""))
      ->check(positive());
  command.callback([options, body = std::move(body)] {
    Run run(*options);
    const ExitStatus status = run_reporting_errors(run, body);
    // mpirun passes on the first status that is not 0, which must be that of the rank that printed.
    exit_status = run.speaks() ? status : kHolds;
    run.conclude(*exit_status);
  });
}

CLI::Option* add_count(CLI::App& command, const std::string& option, std::optional<std::size_t>& count,
                       const std::string& meaning) {
  return command.add_option(option, count, meaning)->type_name("N")->check(CLI::Range(0, INT32_MAX).description(""));
}

void add_names_option(CLI::App& command, const std::string& option, const std::vector<std::string>& names,
                      const std::function<void(std::size_t)>& choose, const std::string& meaning) {
  const auto take = [names, choose](const std::string& name) {
    choose(static_cast<std::size_t>(std::find(names.begin(), names.end(), name) - names.begin()));
  };
  command.add_option_function<std::string>(option, take, meaning)
      ->type_name(CLI::detail::join(names, "|"))
      ->check(CLI::IsMember(names).description(""));
}

void add_dead_end_option(CLI::App& command, DeadEnds& dead_ends) {
  add_choice<DeadEnds>(command, "--deadlock", dead_ends, {{"ignore", DeadEnds::Ignore}, {"stutter", DeadEnds::Stutter}},
                       "Ignore a path that reaches a dead end, or repeat its last state (default: try both, and give a "
                       "verdict only if they agree)");
}

}  // namespace hypersafe::cli

int main(int argc, char** argv) try { return hypersafe::cli::run_program(argc, argv); } catch (...) {
  std::fputs("internal error, so there is no verdict\n", stderr);
  return hypersafe::cli::kUnknown;
}
