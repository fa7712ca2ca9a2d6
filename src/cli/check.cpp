#include "cli/inputs.hpp"
#include "hypersafe/check/checker.hpp"

namespace hypersafe::cli {
namespace {

struct CheckOptions {
  InputOptions inputs;
  Options search;
};

ExitStatus status_of(std::span<const Checked> results) {
  const auto any_is = [&](Verdict verdict) {
    return std::any_of(results.begin(), results.end(),
                       [&](const Checked& checked) { return checked.result.verdict == verdict; });
  };
  return any_is(Verdict::Violated) ? kViolated : any_is(Verdict::Unknown) ? kUnknown : kHolds;
}

ExitStatus check(Run& run, const CheckOptions& options) {
  const Inputs inputs(run, options.inputs);
  std::vector<Checked> results = inputs.selected();
  Checker checker(run.context, run.with_common(options.search), run.budget);
  TextStyle style = run.style();
  style.stats = options.search.measure_reductions;
  for (Checked& checked : results) {
    checked.result = checker.check(*checked.problem);
    if (!run.common.json) run.print((&checked == results.data() ? "" : "\n") + to_text(run.context, checked, style));
  }
  if (run.common.json) run.print(to_json(run.context, results));
  return status_of(results);
}

void define_check(CLI::App& command) {
  const auto options = std::make_shared<CheckOptions>();
  Options& search = options->search;
  options->inputs.add_to(command, true);
  add_dead_end_option(command, search.dead_ends);
  command.add_option("--depth", search.depth, "Look only at runs of up to this many steps")
      ->type_name("N")
      ->check(CLI::Range(0, INT32_MAX).description(""));
  const std::map<std::string, Engine> engines{
      {"auto", Engine::Auto}, {"explicit", Engine::Explicit}, {"abc", Engine::Abc}};
  const auto choose = [engines, &search](const std::string& name) { search.engine = engines.at(name); };
  command.add_option_function<std::string>("--engine", choose, "How to search (default: by the size of the inputs)")
      ->type_name("")
      ->check(CLI::IsMember(engines));
  command.add_flag_callback(
      "--no-reduce", [&search] { search.reductions = Reductions::none(); }, "Turn off all reductions");
  command.add_flag("--stats", search.measure_reductions, "Show the size of the search and what each reduction saved");
  on_run(command, [options](Run& run) { return check(run, *options); });
}

const Subcommand kCheck(10, "check", "Check a spec, or else the model's own LTLSPECs and INVARSPECs", define_check);

}  // namespace
}  // namespace hypersafe::cli
