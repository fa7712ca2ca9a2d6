#include <fmt/core.h>

#include "cli/black_boxes.hpp"

namespace hypersafe::cli {
namespace {

constexpr const char* kProgramGroup = "A black box, which is a command after --";
constexpr const char* kLearningGroup = "Learning";

std::vector<std::string>& command_words() {
  static std::vector<std::string> words;
  return words;
}

}  // namespace

int set_aside_command(const CLI::App& app, int argc, char** argv) {
  char** const end = argv + argc;
  char** const mark = std::find(argv, end, std::string_view("--"));
  const auto takes_it = [&](const CLI::App* command) {
    return command->check_name(argv[1]) && command->get_option_no_throw("--alphabet") != nullptr;
  };
  if (mark == end || app.get_subcommands(takes_it).empty()) return argc;
  command_words().assign(mark + 1, end);
  return static_cast<int>(mark - argv);
}

const std::vector<std::string>& given_command() { return command_words(); }

void BlackBoxOptions::add_to(CLI::App& command, bool can_simulate) {
  using learn::Kind;
  using learn::Oracle;
  command_ = &command;
  can_simulate_ = can_simulate;
  const std::string outer_group = command.option_defaults()->get_group();
  const auto add_list = [&](const char* name, std::vector<std::string>& list, const char* description) {
    return command.add_option(name, list, description)->type_name("SYMBOLS")->allow_extra_args(false);
  };
  const auto between = [](double low, double high) { return CLI::Range(low, high).description(""); };

  command.option_defaults()->group(kProgramGroup);
  add_list("--alphabet", alphabet, "The command's input symbols, separated by spaces, such as 'a b c'");
  add_list("--symbol", symbols, "One more input symbol, which is not split at spaces")->type_name("SYMBOL");
  CLI::Option* const call =
      add_list("--call", calls, "Inputs that open a bracket; makes the model a pushdown automaton");
  call->needs(add_list("--return", returns, "Inputs that close a bracket")->needs(call));
  add_choice<Kind>(
      command, "--kind", protocol.kind, {{"dfa", Kind::Dfa}, {"mealy", Kind::Mealy}, {"moore", Kind::Moore}},
      "What the command answers: 1 or 0 (dfa, the default), an output per input (mealy), or one output (moore)");
  add_list("--outputs", outputs, "Outputs that a spec may name even if they are never seen");
  add_list("--example", examples, "An input word to try first, such as a keyword that random words would miss")
      ->type_name("WORD");
  CLI::Option* const per_word =
      command.add_flag("--per-word", protocol.per_word,
                       "Start the command once per word, with the word on its standard input; exit status 0 accepts");
  command.add_option("--separator", protocol.separator, "With --per-word, the text between symbols (default: none)")
      ->type_name("TEXT")
      ->needs(per_word);
  command.add_option("--query-timeout", protocol.answer_seconds, "The longest wait for one answer (default: 10)")
      ->type_name("SECONDS")
      ->check(between(0.001, 1e9));
  command.add_option("--cache", cache, "Take answers from this file, and add the new ones")->type_name("FILE");

  command.option_defaults()->group(kLearningGroup);
  add_choice<learn::Algorithm>(command, "--algorithm", settings.algorithm,
                               {{"lsharp", learn::Algorithm::LSharp}, {"lstar", learn::Algorithm::LStar}},
                               "L# (the default), or Angluin's L*");
  add_choice<Oracle>(
      command, "--oracle", settings.oracle,
      {{"mixed", Oracle::Mixed}, {"random", Oracle::Random}, {"wp", Oracle::Wp}, {"perfect", Oracle::Perfect}},
      "How a hypothesis is tested (default: mixed, which is a cheap Wp suite and then random words)");
  const auto add_number = [&](const char* name, auto& count, double least, double most, const char* description) {
    command.add_option(name, count, description)->type_name("N")->check(between(least, most));
  };
  add_number("--extra-states", settings.extra_states, 0, 1000,
             "For --oracle wp, assume that the black box has at most N more states than the model (default: test for "
             "2, and claim no proof)");
  add_number("--tests", settings.tests, 1, 1e15, "Test words per hypothesis (default: depends on its size)");
  add_number("--seed", settings.seed, 0, 1e19, "The seed of the random words (default: 1)");
  add_number("--max-states", most_states, 1, 1e9, "Give up above this many states (default for a command: 1000)");
  command.option_defaults()->group(outer_group);
}

void BlackBoxOptions::check() const {
  using learn::Oracle;
  for (const CLI::Option* option : command_->get_options()) {
    const bool needs_command =
        option->get_group() == kProgramGroup || (option->get_group() == kLearningGroup && !can_simulate_);
    if (needs_command && option->count() != 0 && given_command().empty())
      throw Error(fmt::format("{} is for a black box, which is a command after --", option->get_name()));
  }
  const auto is_given = [&](const char* name) { return command_->count(name) != 0; };
  if (settings.oracle == Oracle::Perfect && !given_command().empty())
    throw Error("--oracle perfect needs an automaton to compare with, so it is only for `learn --from`");
  if (is_given("--extra-states") && settings.oracle != Oracle::Wp) throw Error("--extra-states is for --oracle wp");
  if (is_given("--tests") && (settings.oracle == Oracle::Wp || settings.oracle == Oracle::Perfect))
    throw Error("--tests is for the oracles that use random words: mixed and random");
  if (protocol.kind != learn::Kind::Dfa && (protocol.per_word || !calls.empty()))
    throw Error(fmt::format("{} is for a black box that accepts or rejects", calls.empty() ? "--per-word" : "--call"));
  if (protocol.kind == learn::Kind::Dfa && !outputs.empty()) throw Error("--outputs is for --kind mealy or moore");
}

}  // namespace hypersafe::cli
