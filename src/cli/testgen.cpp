#include "cli/exports.hpp"
#include "cli/inputs.hpp"
#include "report/suite.hpp"

namespace hypersafe::cli {
namespace {

struct TestgenOptions {
  InputOptions inputs;
  concolic::SuiteOptions suite;
  bool paths = false;
  std::string output = "-";
};

ExitStatus generate_tests(Run& run, TestgenOptions options) {
  run.outputs.plan(options.output);
  const Model& model = query_of(run, options.inputs).only_model();
  run.outputs.accept();
  options.suite.limits_effort = !run.common.timeout;
  const concolic::Suite suite =
      (options.paths ? concolic::cover_paths : concolic::cover_arms)(run.context, model, options.suite, run.budget);
  const std::string json = report::to_json(run.context, model, suite);
  if (options.output != "-") run.write(options.output, json);
  if (options.output == "-" || run.common.json) {
    run.print(json);
    if (!run.common.json) run.tell(report::to_text(model, suite));
  } else {
    run.print(report::to_text(model, suite));
  }
  return suite.is_complete() ? kHolds : kUnknown;
}

void define_testgen(CLI::App& command) {
  const auto options = std::make_shared<TestgenOptions>();
  const CLI::Validator positive = CLI::Range(1, INT32_MAX).description("");
  options->inputs.add_to(command, false);
  add_output_option(command, "-o,--output", options->output, "Write the tests here, and print only a summary");
  CLI::Option* const paths =
      command.add_flag("--paths", options->paths, "Write a test for every feasible path, with its path condition");
  command.add_option("--depth", options->suite.depth, "Tests have at most this many steps (default with --paths: 1)")
      ->type_name("N")
      ->check(positive);
  command.add_option("--max-paths", options->suite.most_paths, "Stop after this many paths (default: 1000)")
      ->type_name("N")
      ->check(positive)
      ->needs(paths);
  command.footer("Exit status: 0 complete, 2 bad input or usage, 3 incomplete.");
  on_run(command, [options](Run& run) { return generate_tests(run, *options); });
}

const Subcommand kTestgen(81, "testgen", "Generate tests that take every reachable arm of a model's case expressions",
                          define_testgen);

}  // namespace
}  // namespace hypersafe::cli
