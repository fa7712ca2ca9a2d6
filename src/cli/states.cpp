#include "check/checker.hpp"
#include "cli/inputs.hpp"

namespace hypersafe::cli {
namespace {

void define_states(CLI::App& command) {
  const auto options = std::make_shared<InputOptions>();
  options->add_to(command, false);
  on_run(command, [options](Run& run) {
    const query::Query& inputs = query_of(run, *options);
    const Census census = Checker(run.context, run.with_common({}), run.budget).count_states(inputs.only_model());
    run.print(run.common.json ? to_json(run.context, census) : to_text(run.context, census, run.style()));
    return census.reason ? kUnknown : kHolds;
  });
}

const Subcommand kStates(20, "states", "Count a model's reachable states, and find its diameter and dead ends",
                         define_states);

}  // namespace
}  // namespace hypersafe::cli
