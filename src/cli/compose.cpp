#include "check/composed_circuit.hpp"
#include "cli/exports.hpp"
#include "cli/inputs.hpp"

namespace hypersafe::cli {
namespace {

struct ComposeOptions {
  InputOptions inputs;
  std::string output;
};

void define_compose(CLI::App& command) {
  const auto options = std::make_shared<ComposeOptions>();
  options->inputs.add_to(command, true);
  options->inputs.needs_only_cone = true;
  add_output_option(command, "-o,--output", options->output, "The file to write; ASCII if it is named *.aag")
      ->required();
  const auto compose = [options](Run& run) {
    run.outputs.plan(options->output);
    const query::Obligations& property = query_of(run, options->inputs).only_property();
    Checker checker(run.context, run.with_common({}), run.budget);
    const Problem& problem = announce(run, checker, property, options->output == "-").for_proof();
    run.outputs.accept();
    run.write(options->output,
              check::composed_circuit(run.context, problem).to_aiger(options->output.ends_with(".aag")));
    return kHolds;
  };
  on_run(command, compose, false);
}

const Subcommand kCompose(60, "compose",
                          "Write the self-composition with its monitor as AIGER, for any hardware checker",
                          define_compose);

}  // namespace
}  // namespace hypersafe::cli
