#include <CLI/CLI.hpp>
#include <iostream>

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

/// Leaves CLI11's parser with the outcome of a subcommand.
struct Finished {
  ExitStatus status;
};

ExitStatus run_reporting_errors(Run& run, const std::function<ExitStatus(Run&)>& body) {
  const auto fail = [&](const std::string& message, ExitStatus status) {
    run.tell_warnings();
    run.tell(message);
    return status;
  };
  try {
    return body(run);
  } catch (const ReachableFault& fault) {
    return fail(to_text(run.context, fault, run.style(stderr)), kBadInput);
  } catch (const Error& error) {
    return fail(error.render(), kBadInput);
  } catch (const Stopped& stopped) {
    return fail(std::string("unknown: ") + stopped.what() + '\n', kUnknown);
  } catch (const std::bad_alloc&) {
    return fail("unknown: the memory ran out\n", kUnknown);
  } catch (const std::exception& bug) {
    return fail(std::string("internal error, so there is no verdict: ") + bug.what() + '\n', kUnknown);
  }
}

CLI::Validator positive() {
  return {[](const std::string& text) {
            return std::strtod(text.c_str(), nullptr) > 0 ? "" : text + " is not a positive number";
          },
          ""};
}

int run_program(int argc, char** argv) {
  CLI::App app("hypersafe checks hyperproperties: requirements that relate several runs of a system.", "hypersafe");
  app.set_version_flag("--version", "hypersafe " HYPERSAFE_VERSION);
  app.require_subcommand(0, 1);
  for (const auto& [rank, entry] : subcommands()) entry.define(*app.add_subcommand(entry.name, entry.summary));
  // Set last, or the subcommands would inherit it.
  app.footer("Exit status: 0 holds, 1 violated, 2 bad input or usage, 3 unknown.");
  try {
    app.parse(set_aside_command(app, argc, argv), argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kBadInput;
  } catch (const Finished& finished) {
    return finished.status;
  }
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
  command.add_option("--threads", options->threads, "Worker threads (default: one per core)")
      ->type_name("N")
      ->check(CLI::Range(1U, kMostThreads).description(""));
  command.add_option("--timeout", options->timeout, "Give up after this long")->type_name("SECONDS")->check(positive());
  command
      .add_option("--memory", options->memory,
                  "Give up above this much, as 512M or 4G (default: most of the machine's)")
      ->type_name("SIZE")
      ->transform(CLI::AsNumberWithUnit(units).description(""))
      ->check(positive());
  command.callback([options, body = std::move(body)] {
    Run run(*options);
    const ExitStatus status = run_reporting_errors(run, body);
    // mpirun passes on the first status that is not 0, which must be that of the rank that printed.
    throw Finished{run.speaks() ? status : kHolds};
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
                       "Drop paths that end, or repeat their last state (default: both must agree)");
}

}  // namespace hypersafe::cli

int main(int argc, char** argv) try { return hypersafe::cli::run_program(argc, argv); } catch (...) {
  std::fputs("internal error, so there is no verdict\n", stderr);
  return hypersafe::cli::kUnknown;
}
