#include "cli/exports.hpp"
#include "cli/inputs.hpp"
#include "hypersafe/compose/aiger.hpp"
#include "system/files.hpp"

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
    const Inputs inputs(run, options->inputs);
    const bool is_ascii = options->output.ends_with(".aag");
    write_file(options->output, compose_aiger(run.context, *inputs.only_property().problem, is_ascii));
    return kHolds;
  };
  on_run(command, compose, false);
}

const Subcommand kCompose(60, "compose",
                          "Write the self-composition with its monitor as AIGER, for any hardware checker",
                          define_compose);

}  // namespace
}  // namespace hypersafe::cli
