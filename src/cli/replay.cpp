#include "check/checker.hpp"
#include "cli/exports.hpp"
#include "cli/inputs.hpp"
#include "report/saved.hpp"

namespace hypersafe::cli {
namespace {

struct ReplayOptions {
  InputOptions inputs;
  Exports exports;
};

ExitStatus replay(Run& run, ReplayOptions options) {
  options.exports.plan(run);
  if (options.inputs.files.size() < (options.inputs.verilog.file_lists.empty() ? 2 : 1))
    throw Error("give the model, the spec if there is one, and then the saved result");
  const SourceFile& saved = run.context.keep(run.read(options.inputs.files.back()));
  options.inputs.files.pop_back();
  const query::Query& query = query_of(run, options.inputs);
  Checker checker(run.context, run.with_common({}), run.budget);
  std::vector<Checked> properties;
  for (const query::Obligations* property : query.selected())
    properties.push_back(
        {&announce(run, checker, *property, options.exports.takes_output()).problem, property->number});
  std::vector<std::pair<Checked, SavedWitness>> witnesses = read_saved(saved, properties);
  run.outputs.accept();
  std::vector<ReplayOutcome> outcomes;
  std::vector<Checked> standing;
  for (auto& [checked, witness] : witnesses) {
    Replayed replayed = checker.replay(*checked.problem, witness);
    checked.result = std::move(replayed.result);
    if (!replayed.flaw) standing.push_back(checked);
    outcomes.emplace_back(std::move(checked), std::move(replayed.flaw));
  }
  if (!options.exports.takes_output())
    run.print(run.common.json ? to_json(outcomes) : to_text(run.context, outcomes, run.style()));
  if (!options.exports.write(run, standing)) return kBadInput;
  const auto is_counterexample = [](const Checked& checked) { return checked.result.verdict == Verdict::Violated; };
  return std::any_of(standing.begin(), standing.end(), is_counterexample) ? kViolated : kHolds;
}

void define_replay(CLI::App& command) {
  const auto options = std::make_shared<ReplayOptions>();
  options->inputs.add_to(command, true);
  options->inputs.needs_only_cone = true;
  command.get_option("files")->description(
      "The models and the spec as for 'check', and then a file with the output of 'check --json'");
  options->exports.add_to(command);
  command.footer("Exit status: 1 if it is still a counterexample, 0 if it no longer is.");
  on_run(command, [options](Run& run) { return replay(run, *options); });
}

const Subcommand kReplay(50, "replay", "Check whether a saved counterexample still violates the spec", define_replay);

}  // namespace
}  // namespace hypersafe::cli
