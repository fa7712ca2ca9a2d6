#include <fmt/core.h>

#include "check/batch.hpp"
#include "cli/black_boxes.hpp"
#include "cli/certificate.hpp"
#include "cli/exports.hpp"

namespace hypersafe::cli {
namespace {

struct CheckCommand {
  InputOptions inputs;
  Options search;
  BlackBoxOptions black_box;
  Exports exports;
  Certificate certificate;
  bool is_distributed = false;
};

ExitStatus check(Run& run, const CheckCommand& options) {
  options.exports.plan(run);
  options.certificate.plan(run);
  options.black_box.check();
  if ((options.is_distributed || !options.search.checkpoints.empty()) && !options.search.engine.empty() &&
      options.search.engine != "explicit")
    throw Error("--checkpoint and --distributed work only with the explicit engine");
  if (!given_command().empty())
    return check_black_box(run, options.inputs, options.search, options.black_box, options.exports);
  if (options.is_distributed) run.cluster = join_mpi();
  const query::Query& query = query_of(run, options.inputs);
  // The ranks must stop together.
  if (run.cluster) run.never_stop_by_force();
  const std::vector<const query::Obligations*> properties = query.selected();
  Options search = run.with_common(options.search);
  // Whoever names the explicit engine wants the tuples visited and counted.
  search.reductions.classes &= search.engine != "explicit";
  Checker checker(run.context, std::move(search), run.budget);
  options.certificate.refuse_unfit(checker, query);
  run.outputs.accept();
  TextStyle style = run.style();
  style.stats = options.search.measure_reductions;
  const bool prints = !options.exports.takes_output();
  for (const Model* model : query.models_with_unchecked_specs())
    run.tell(fmt::format("note: {} has specs of its own, which are checked only if it is given alone\n", model->name));
  // A stop shows in the result that follows.
  for (const query::Obligations* property : properties) stop_of([&] { announce(run, checker, *property, !prints); });
  const bool prints_text = prints && !run.common.json;
  const std::vector<Checked> results = check::check_all(checker, query, [&](std::size_t place, const Checked& checked) {
    if (prints_text) run.print_in_order(place, (place == 0 ? "" : "\n") + to_text(run.context, checked, style));
    if (properties.size() > 1 || !run.common.json) run.keep(place, checked);
  });
  if (prints)
    run.print(prints_text ? summary_of(results, query.unchecked_covers())
                          : to_json(run.context, results, {}, query.unchecked_covers()));
  if (!run.speaks()) return status_of(results);
  const bool are_exported = options.exports.write(run, results);
  return options.certificate.write(run, checker, query, results[0].result) && are_exported ? status_of(results)
                                                                                           : kBadInput;
}

void define_check(CLI::App& command) {
  const auto options = std::make_shared<CheckCommand>();
  Options& search = options->search;
  options->inputs.add_to(command, true);
  options->inputs.needs_only_cone = true;
  command.add_flag("--cover", options->inputs.with_covers,
                   "Also check a Verilog design's cover statements; an unreachable one is a violation");
  add_dead_end_option(command, search.dead_ends);
  add_count(command, "--depth", search.depth, "Look only at runs of up to this many steps");
  std::vector<std::pair<std::string, std::string>> engines{{"auto", ""}};
  for (const std::string& name : engine_names()) engines.emplace_back(name, name);
  add_choice(command, "--engine", search.engine, engines,
             "Use only this engine (default: auto, which runs all that suit the problem)");
  options->exports.add_to(command);
  options->certificate.add_to(command);
  CLI::Option* const distributed = command.add_flag("--distributed", options->is_distributed,
                                                    "Spread the explicit search over the processes that mpirun starts");
  command
      .add_option("--checkpoint", search.checkpoints,
                  "Save the explicit search in this folder as it goes, and resume from it")
      ->type_name("DIR")
      ->excludes(distributed);
  command.add_flag_callback(
      "--no-reduce", [&search] { search.reductions = Reductions::none(); }, "Turn off all state-space reductions");
  command.add_flag("--stats", search.measure_reductions, "Show the size of the search and what each reduction saved");
  options->black_box.add_to(command);
  command.footer("Exit status: 0 holds, 1 violated, 2 bad input or usage, 3 unknown.");
  on_run(command, [options](Run& run) {
    try {
      return check(run, *options);
    } catch (const ReachableFault& fault) {
      if (run.speaks()) options->exports.write(run, fault);
      throw;
    }
  });
}

const Subcommand kCheck(10, "check", "Check a spec, a leak question, or the model's own specs and assertions",
                        define_check);

}  // namespace
}  // namespace hypersafe::cli
