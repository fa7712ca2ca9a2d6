#include "check/flows.hpp"

#include "cli/exports.hpp"
#include "cli/inputs.hpp"
#include "report/exports.hpp"

namespace hypersafe::cli {
namespace {

struct FlowsCommand {
  InputOptions inputs;
  Options search{.shortens = false};
  std::string split;
  Exports exports;
};

ExitStatus tabulate_flows(Run& run, const FlowsCommand& options) {
  options.exports.plan(run);
  const Inputs inputs(run, options.inputs);
  ElaborationCache cache;
  std::vector<query::FlowQuestions> secrets;
  for (const std::string& secret : options.inputs.leak.secrets) {
    const auto is_it = [&](const query::FlowQuestions& own) { return own.secret() == secret; };
    if (std::any_of(secrets.begin(), secrets.end(), is_it)) continue;
    LeakQuestion question = options.inputs.leak;
    question.secrets = {secret};
    query::Query& query = run.ask(inputs.sources, query::FlowQuestions::request_for(question, options.split, cache));
    secrets.emplace_back(run.context, query, std::move(question), options.split);
  }
  cache.clear();
  run.outputs.accept();
  Checker checker(run.context, run.with_common(options.search), run.budget);
  const FlowTable table = check::decide_flows(run.context, checker, secrets, run.budget);
  const auto any_is = [&](Verdict verdict) {
    return std::any_of(table.cells.begin(), table.cells.end(),
                       [&](const FlowTable::Cell& cell) { return cell.verdict == verdict; });
  };
  if (!options.exports.takes_output())
    run.print(run.common.json ? to_json(run.context, table) : to_text(table, run.style()));
  if (!options.exports.html.empty()) run.write(options.exports.html, to_html(run.context, table, run.budget));
  return any_is(Verdict::Violated) ? kViolated : any_is(Verdict::Unknown) ? kUnknown : kHolds;
}

void define_flows(CLI::App& command) {
  const auto options = std::make_shared<FlowsCommand>();
  options->inputs.add_for_flows(command);
  command
      .add_option("--split", options->split, "Check each value of EXPR separately, assuming that EXPR keeps that value")
      ->type_name("'EXPR [in SET]'");
  add_dead_end_option(command, options->search.dead_ends);
  add_output_option(command, "--html", options->exports.html,
                    "Write the table as a web page, on which each leaking cell opens its trace");
  command.footer(
      "Exit status: 0 all cells are proved, 1 some cell leaks, 2 bad input or usage, 3 some cell is unknown.");
  on_run(command, [options](Run& run) { return tabulate_flows(run, *options); });
}

const Subcommand kFlows(11, "flows", "Show which secrets reach which outputs", define_flows);

}  // namespace
}  // namespace hypersafe::cli
