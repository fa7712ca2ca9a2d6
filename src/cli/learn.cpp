#include <fmt/format.h>

#include "cli/black_boxes.hpp"
#include "formats/dot/dot.hpp"
#include "report/learning.hpp"

namespace hypersafe::cli {
namespace {

struct LearnOptions {
  BlackBoxOptions black_box;
  std::string from;
  std::string output;
  std::optional<bool> is_mermaid;
  bool shows_table = false;
};

std::string automaton_file(const LearnOptions& options, learn::Learning& learning) {
  const learn::Account account = learning.account();
  const std::string comment = fmt::format("A {}, learned by hypersafe.\n{}", report::shape_of(account),
                                          fmt::join(report::evidence_of(account), "\n"));
  const bool is_mermaid =
      options.is_mermaid.value_or(options.output.ends_with(".mmd") || options.output.ends_with(".mermaid"));
  return (is_mermaid ? automata::to_mermaid : automata::to_dot)(learning.hypothesis(), comment);
}

ExitStatus learn_automaton(Run& run, LearnOptions& options) {
  if (options.from.empty() == given_command().empty())
    throw Error("give one black box: a command after --, or --from MODEL.dot");
  options.black_box.check();
  const bool prints_automaton = options.output == "-";
  if (prints_automaton && run.common.json) throw Error("--json and -o - would both write to standard output");
  const auto say = [&](bool is_aside, const std::string& text) { is_aside ? run.tell(text) : run.print(text); };
  if (learn::Settings& settings = options.black_box.settings; options.shows_table) {
    if (settings.algorithm != learn::Algorithm::LStar) throw Error("--show-table is for --algorithm lstar");
    settings.show_table = [&](const learn::ObservationTable& table) {
      say(prints_automaton || run.common.json, report::draw_observations(table));
    };
  }
  run.outputs.plan(options.output);
  BlackBoxes boxes(run, options.black_box);
  learn::Learning& learning =
      options.from.empty()
          ? boxes.add_program(given_command())
          : boxes.add_simulator(options.from, automata::read_automaton(run.read(options.from), run.context.warnings));
  run.tell_warnings();
  std::optional<Reason> reason;
  boxes.keeping_answers([&] {
    reason = learn::until_stopped([&] { learning.finish(); });
    if (reason || options.output.empty()) return !reason;
    run.outputs.accept();
    run.write(options.output, automaton_file(options, learning));
    return true;
  });
  say(prints_automaton, run.common.json ? report::learned_json(learning.account(), reason)
                                        : report::learned_text(learning.account(), reason,
                                                               run.style(prints_automaton ? stderr : stdout)));
  return reason ? kUnknown : kHolds;
}

void define_learn(CLI::App& command) {
  const auto options = std::make_shared<LearnOptions>();
  command.add_option("--from", options->from, "Simulate the black box from this automaton")->type_name("MODEL.dot");
  CLI::Option* const output = add_output_option(command, "-o,--output", options->output,
                                                "Write the automaton to this file, or - for standard output");
  add_choice<bool>(command, "--format", options->is_mermaid, {{"dot", false}, {"mermaid", true}},
                   "The output's format (default: mermaid for *.mmd, else dot)");
  command.get_option("--format")->needs(output);
  command.add_flag("--show-table", options->shows_table, "With --algorithm lstar, show each observation table");
  options->black_box.add_to(command, true);
  command.footer("Example: hypersafe learn --alphabet 'a b' --per-word -o model.dot -- grep -qxE '(ab)+'");
  on_run(command, [options](Run& run) { return learn_automaton(run, *options); });
}

const Subcommand kLearn(71, "learn", "Learn an automaton from a program, by running it on chosen inputs", define_learn);

}  // namespace
}  // namespace hypersafe::cli
