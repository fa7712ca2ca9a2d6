#include "report/diff.hpp"

#include "cli/black_boxes.hpp"
#include "formats/dot/dot.hpp"
#include "formats/read.hpp"

namespace hypersafe::cli {
namespace {

struct DiffOptions {
  InputOptions inputs;
  learn::Ports ports;
  bool on_shared_inputs = false;
  Options search;
  BlackBoxOptions black_box;
};

ExitStatus status_of_diff(Verdict verdict) {
  return verdict == Verdict::Holds ? kHolds : verdict == Verdict::Violated ? kViolated : kUnknown;
}

/// The commands that stand in for the files that are not given.
std::vector<std::vector<std::string>> commands_for(std::size_t files) {
  const std::vector<std::string>& words = given_command();
  const auto mark = std::find(words.begin(), words.end(), "--");
  if (files == 2 && words.empty()) return {};
  if (files == 1 && !words.empty()) return {words};
  if (files == 0 && mark != words.begin() && words.end() - mark > 1)
    return {{words.begin(), mark}, {mark + 1, words.end()}};
  throw Error("give two things to compare: LEFT RIGHT, or LEFT.dot -- COMMAND, or -- COMMAND -- COMMAND");
}

ExitStatus diff_models(Run& run, const DiffOptions& options, std::span<const SourceFile> sources) {
  if (options.on_shared_inputs) throw Error("--shared-inputs is for automata");
  std::vector<const Model*> models;
  for (const SourceFile& source : sources) {
    // The text is passed on, since a pipe can be read only once. The options are only for Verilog.
    const std::array file{File(source.name(), std::string(source.text()))};
    const LoadOptions verilog = is_verilog(source.name()) ? options.inputs.verilog : LoadOptions();
    models.push_back(&run.ask(query::load_sources(file, verilog), {}).only_model());
  }
  const learn::ModelDiff diff = learn::diff_models(run.context, *models[0], *models[1], options.ports,
                                                   run.with_common(options.search), run.budget);
  run.print(run.common.json ? report::diff_json(run.context, diff) : report::diff_text(run.context, diff, run.style()));
  return status_of_diff(diff.result.verdict);
}

/// A command that is compared with an automaton has its kind and, unless others are named, its inputs.
BlackBoxOptions modelled_on(const learn::Automaton& automaton, BlackBoxOptions options, bool has_kind) {
  const learn::Alphabet& inputs = automaton.inputs;
  if (!has_kind) options.protocol.kind = automaton.kind;
  if (options.alphabet.empty() && options.symbols.empty()) options.symbols = inputs.all();
  if (options.calls.empty()) {
    options.calls = inputs.spell(inputs.calls);
    options.returns = inputs.spell(inputs.returns);
  }
  return options;
}

ExitStatus diff(Run& run, const DiffOptions& options, bool has_kind) {
  const std::vector<std::vector<std::string>> commands = commands_for(options.inputs.files.size());
  std::vector<SourceFile> sources;
  for (const std::string& file : options.inputs.files) sources.push_back(run.read(file));
  if (!std::all_of(sources.begin(), sources.end(), automata::is_dot)) {
    if (!commands.empty()) throw Error("a command can be compared with an automaton in DOT, or with another command");
    options.black_box.check();
    return diff_models(run, options, sources);
  }
  if (!options.ports.inputs.empty() || !options.ports.outputs.empty())
    throw Error("--input and --output are for SMV models and circuits; an automaton has one of each");
  std::array<learn::Subject, 2> subjects;
  for (std::size_t side = 0; side < sources.size(); ++side)
    subjects[side] = {sources[side].name(), automata::read_automaton(sources[side], run.context.warnings)};
  run.tell_warnings();
  const BlackBoxOptions black_box = commands.size() == 1
                                        ? modelled_on(subjects[0].automaton.value(), options.black_box, has_kind)
                                        : options.black_box;
  black_box.check();
  BlackBoxes boxes(run, black_box);
  for (std::size_t side = sources.size(); side < 2; ++side) {
    learn::Learning& learning = boxes.add_program(commands[side - sources.size()]);
    subjects[side] = {learning.teacher().box().name, {}, &learning};
  }
  learn::Diff result;
  boxes.keeping_answers([&] {
    result = learn::diff(std::move(subjects), options.on_shared_inputs, run.with_common({}), run.budget);
    return !result.reason || result.reason == Reason::Hypothesis;
  });
  run.print(run.common.json ? report::diff_json(result) : report::diff_text(result, run.style()));
  return status_of_diff(result.verdict);
}

void define_diff(CLI::App& command) {
  const auto options = std::make_shared<DiffOptions>();
  options->inputs.add_to(command, false);
  command.get_option("files")->required(false)->description("LEFT RIGHT: two automata in DOT, or two other models");
  const auto add_names = [&](const char* option, std::vector<std::string>& names, const char* meaning) {
    command.add_option(option, names, meaning)->type_name("NAME,...")->delimiter(',')->allow_extra_args(false);
  };
  add_names("--output", options->ports.outputs, "For SMV models and circuits, the signals to compare");
  add_names("--input", options->ports.inputs, "Further variables to assume equal in both models, besides their inputs");
  command.add_flag("--shared-inputs", options->on_shared_inputs, "Compare two automata on the inputs that both have");
  add_dead_end_option(command, options->search.dead_ends);
  options->black_box.add_to(command);
  command.footer("Commands take the place of files: hypersafe diff LEFT.dot -- COMMAND, or -- COMMAND -- COMMAND");
  on_run(command, [options, &command](Run& run) { return diff(run, *options, command.count("--kind") != 0); });
}

const Subcommand kDiff(70, "diff", "Show that two systems behave alike, or find a shortest input that tells them apart",
                       define_diff);

}  // namespace
}  // namespace hypersafe::cli
