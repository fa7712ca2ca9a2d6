#include "report/lint.hpp"

#include "cli/inputs.hpp"

namespace hypersafe::cli {
namespace {

ExitStatus lint(Run& run, const InputOptions& options) {
  const query::Query& inputs = query_of(run, options);
  const Model& model = *inputs.models()[0];
  if (inputs.models().size() > 1) throw Error("lint takes one model, and at most one spec about it");
  const analysis::Lint found = analysis::lint(run.context, model, inputs.all_problems(), run.budget);
  run.print(run.common.json ? report::to_json(run.context, model, found)
                            : report::to_text(run.context, model, found, run.style()));
  return found.findings.empty() ? kHolds : kViolated;
}

void define_lint(CLI::App& command) {
  const auto options = std::make_shared<InputOptions>();
  options->add_to(command, false);
  command.get_option("files")->description("The model, and optionally a spec (.hq)");
  command.footer("Exit status: 0 without findings, 1 with findings, 2 bad input or usage.");
  on_run(command, [options](Run& run) { return lint(run, *options); });
}

const Subcommand kLint(80, "lint", "Infer a model's types, and find its faults and dead code", define_lint);

}  // namespace
}  // namespace hypersafe::cli
