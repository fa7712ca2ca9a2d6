#include "check/checker.hpp"
#include "cli/exports.hpp"
#include "cli/inputs.hpp"
#include "report/exports.hpp"

namespace hypersafe::cli {
namespace {

struct GraphOptions {
  InputOptions inputs;
  Options search;
  std::optional<GraphRequest::Subject> subject;
  std::optional<GraphFormat> format;
  std::optional<std::size_t> around;
  std::string output = "-";
};

ExitStatus graph(Run& run, const GraphOptions& options) {
  using Subject = GraphRequest::Subject;
  run.outputs.plan(options.output);
  const query::Query& inputs = query_of(run, options.inputs);
  const bool has_property = inputs.has_spec() || !options.inputs.property.empty() ||
                            options.subject.value_or(Subject::Model) != Subject::Model;
  std::optional<Checked> checked;
  if (has_property) {
    const query::Obligations& property =
        inputs.only_property(options.subject.value_or(Subject::Model) == Subject::Model);
    Checker checker(run.context, run.with_common(options.search), run.budget);
    announce(run, checker, property, options.output == "-");
    checked = checker.check(property);
    run.budget.check();
  }
  const GraphFormat by_name = options.output.ends_with(".svg")   ? GraphFormat::Svg
                              : options.output.ends_with(".mmd") ? GraphFormat::Mermaid
                                                                 : GraphFormat::Dot;
  const bool has_product = checked && checked->problem->property.has_product();
  const GraphRequest request{options.subject.value_or(has_product ? Subject::Product : Subject::Model),
                             options.format.value_or(by_name), options.around};
  const std::string text = draw_graph(run.context, checked ? *checked->problem->models[0] : *inputs.models()[0],
                                      checked ? &*checked : nullptr, request, run.budget);
  run.outputs.accept();
  run.write(options.output, text);
  return kHolds;
}

void define_graph(CLI::App& command) {
  using Subject = GraphRequest::Subject;
  const auto options = std::make_shared<GraphOptions>();
  options->inputs.add_to(command, true);
  add_choice<Subject>(command, "--show", options->subject,
                      {{"model", Subject::Model}, {"monitor", Subject::Monitor}, {"product", Subject::Product}},
                      "What to draw (default: the product if a spec is given, else the model)");
  add_choice<GraphFormat>(command, "--format", options->format,
                          {{"dot", GraphFormat::Dot}, {"mermaid", GraphFormat::Mermaid}, {"svg", GraphFormat::Svg}},
                          "The output's format (default: by its file's ending, else dot)");
  add_count(command, "--around", options->around,
            "Draw only what lies within N steps of the counterexample, or else of the start");
  add_output_option(command, "-o,--output", options->output, "The file to write (default: standard output)");
  add_dead_end_option(command, options->search.dead_ends);
  on_run(
      command, [options](Run& run) { return graph(run, *options); }, false);
}

const Subcommand kGraph(30, "graph", "Draw a model, a monitor or their product, with the counterexample highlighted",
                        define_graph);

}  // namespace
}  // namespace hypersafe::cli
