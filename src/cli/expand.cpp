#include "cli/inputs.hpp"
#include "report/plain_smv/plain_smv.hpp"

namespace hypersafe::cli {
namespace {

struct ExpandOptions {
  InputOptions inputs;
  std::string output = "-";
};

void define_expand(CLI::App& command) {
  const auto options = std::make_shared<ExpandOptions>();
  options->inputs.add_to(command, false);
  // This output alone may be named like a model.
  command.add_option("-o,--output", options->output, "The file to write (default: standard output)")->type_name("FILE");
  const auto expand = [options](Run& run) {
    run.outputs.plan(options->output);
    const Model& model = query_of(run, options->inputs).only_model();
    const Exprs::Watch watch(run.context.exprs, run.budget);
    const report::PlainSmv plain = report::to_plain_smv(run.context, model);
    run.outputs.accept();
    run.write(options->output, plain.text);
    for (const std::string& note : plain.notes) run.tell("note: " + note + '\n');
    return kHolds;
  };
  on_run(command, expand, false);
}

const Subcommand kExpand(61, "expand", "Write an SMV model without loops, records and actions, as NuSMV reads it",
                         define_expand);

}  // namespace
}  // namespace hypersafe::cli
