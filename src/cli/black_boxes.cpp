#include "cli/black_boxes.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstring>
#include <sstream>

#include "base/collections.hpp"
#include "learn/answer_file.hpp"
#include "report/phrases.hpp"
#include "system/child.hpp"

namespace hypersafe::cli {
namespace {

constexpr std::size_t kMostStatesOfProgram = 1000;
constexpr std::size_t kLoadedAnswersRepeated = 32;

std::vector<std::string> symbols_in(const std::vector<std::string>& lists) {
  std::vector<std::string> symbols;
  for (const std::string& list : lists) {
    std::istringstream words(list);
    for (std::string symbol; words >> symbol;) symbols.push_back(symbol);
  }
  return symbols;
}

learn::Alphabet alphabet_of(const BlackBoxOptions& options) {
  learn::Alphabet inputs;
  for (const std::string& symbol : symbols_in(options.alphabet)) inputs.add(symbol);
  if (inputs.size() == 1 && inputs[0].size() > 1 && inputs[0].find(',') != std::string::npos) {
    throw Error(fmt::format("spaces separate the symbols of --alphabet; if '{}' is one symbol, give it with --symbol",
                            inputs[0]));
  }
  for (const std::string& symbol : options.symbols) {
    if (symbol.empty()) throw Error("a symbol cannot be empty");
    if (!options.protocol.per_word && symbol.find_first_of("\t\r\n") != std::string::npos)
      throw Error("without --per-word, a symbol cannot hold a tab or a line break");
    inputs.add(symbol);
  }
  for (const std::string& symbol : symbols_in(options.calls)) inputs.calls.push_back(inputs.add(symbol));
  for (const std::string& symbol : symbols_in(options.returns)) {
    inputs.returns.push_back(inputs.add(symbol));
    if (inputs.is_call(inputs.returns.back()))
      throw Error(fmt::format("'{}' cannot be both a call and a return", symbol));
  }
  sort_unique(inputs.calls);
  sort_unique(inputs.returns);
  if (inputs.calls.empty() != inputs.returns.empty()) throw Error("--call and --return each need a symbol");
  if (inputs.size() == 0) throw Error("name the inputs of the command, as in --alphabet 'a b c'");
  return inputs;
}

learn::Word example_word(const std::string& example, const learn::Alphabet& inputs) {
  learn::Word word;
  for (const std::string& symbol : symbols_in({example})) {
    const std::optional<learn::Symbol> input = inputs.find(symbol);
    if (!input) throw Error(fmt::format("'{}' is not an input; spaces separate the symbols of --example", symbol));
    word.push_back(*input);
  }
  return word;
}

std::string new_answer_file() {
  std::error_code ignored;
  std::string path = (std::filesystem::temp_directory_path(ignored) / "hypersafe-answers-XXXXXX").string();
  const int file = mkstemp(path.data());
  if (file < 0) throw Error(fmt::format("cannot write {}: {}", path, std::strerror(errno)));
  close(file);
  return path;
}

}  // namespace

BlackBoxes::Entry& BlackBoxes::add(std::unique_ptr<learn::BlackBox> box, std::size_t most_states) {
  learn::Settings settings = options_.settings;
  if (box->inputs.is_pushdown() &&
      (settings.oracle == learn::Oracle::Wp || settings.algorithm == learn::Algorithm::LStar))
    throw Error("L* and the Wp method are for finite automata, not for pushdown automata");
  settings.most_states = options_.most_states.value_or(most_states);
  for (const std::string& example : options_.examples) settings.examples.push_back(example_word(example, box->inputs));
  settings.is_slow = options_.protocol.per_word;
  if (isatty(STDERR_FILENO) != 0 && box->truth() == nullptr) {
    settings.on_hypothesis = [this](const learn::Account& account) {
      run_.tell(
          fmt::format("{}: testing a hypothesis with {}\n", account.name, report::counted(account.states, "state")));
    };
  }
  return entries_.emplace_back(std::move(box), std::move(settings), run_.budget);
}

learn::Learning& BlackBoxes::add_program(const std::vector<std::string>& command) {
  auto owned = std::make_unique<learn::Program>(command, options_.protocol, alphabet_of(options_), run_.budget);
  // Any word of the command may name a file that the program reads.
  for (const std::string& word : command) run_.outputs.protect(word);
  if (const std::optional<std::string> path = find_program(command[0])) run_.outputs.protect(*path);
  learn::Program* const program = owned.get();
  for (const std::string& output : symbols_in(options_.outputs)) program->outputs.add(output);
  Entry& entry = add(std::move(owned), kMostStatesOfProgram);
  entry.program = program;
  return entry.learning;
}

learn::Learning& BlackBoxes::add_simulator(const std::string& name, learn::Automaton automaton) {
  return add(std::make_unique<learn::Simulator>(name, std::move(automaton)), SIZE_MAX).learning;
}

void BlackBoxes::load_answers() {
  if (options_.cache.empty()) return;
  run_.outputs.plan(options_.cache);
  const learn::AnswerFile file(options_.cache);
  // A file that cannot be written should show before the work, not after it.
  if (std::error_code ignored; !std::filesystem::exists(options_.cache, ignored)) file.write();
  for (Entry& entry : entries_) file.load(*entry.program, entry.teacher);
}

std::string BlackBoxes::save_answers(bool has_finished) {
  const auto has_news = [](const Entry& entry) {
    const learn::Costs& costs = entry.teacher.costs();
    return entry.program != nullptr && costs.learning.queries + costs.testing.queries != 0;
  };
  if ((has_finished && options_.cache.empty()) || std::none_of(entries_.begin(), entries_.end(), has_news)) return "";
  const std::string path = options_.cache.empty() ? new_answer_file() : options_.cache;
  learn::AnswerFile file(path);
  std::size_t count = 0;
  for (const Entry& entry : entries_) count += file.store(*entry.program, entry.teacher);
  file.write();
  if (has_finished) return "";
  return fmt::format("kept {} for the next run with --cache {}", report::counted(count, "answer"), path);
}

// A program that cannot even start its work, for want of a file or a library, looks like one that rejects everything.
void BlackBoxes::warn_if_nothing_is_accepted() const {
  for (const Entry& entry : entries_) {
    if (entry.program == nullptr || entry.box->kind != learn::Kind::Dfa) continue;
    const learn::AnswerTree& known = entry.teacher.known();
    const std::vector<learn::AnswerTree::Node> nodes = known.answered();
    if (std::any_of(nodes.begin(), nodes.end(), [&](auto node) { return known.label(node) == automata::kAccept; }))
      continue;
    const std::string& errors = entry.program->last_errors();
    run_.tell(
        fmt::format("warning: `{}` accepted none of {}\n", entry.box->name, report::counted(nodes.size(), "word")));
    if (!errors.empty())
      run_.tell(fmt::format("note: its standard error ends with:\n{}{}", errors, errors.ends_with('\n') ? "" : "\n"));
  }
}

void BlackBoxes::keeping_answers(const std::function<bool()>& work) {
  run_.never_stop_by_force();
  load_answers();
  const auto rescue = [&]() -> std::string {
    try {
      return save_answers(false);
    } catch (const Error& error) {
      return std::string("the answers so far are lost: ") + error.what();
    }
  };
  bool has_finished = false;
  try {
    for (Entry& entry : entries_) {
      if (entry.teacher.costs().loaded != 0) entry.teacher.spot_check(kLoadedAnswersRepeated);
    }
    has_finished = work();
  } catch (Error& error) {
    if (std::string note = rescue(); !note.empty()) error = std::move(error).with_note(std::move(note));
    throw;
  } catch (...) {
    if (const std::string note = rescue(); !note.empty()) run_.tell("note: " + note + '\n');
    throw;
  }
  if (const std::string note = has_finished ? save_answers(true) : rescue(); !note.empty())
    run_.tell("note: " + note + '\n');
  if (has_finished) warn_if_nothing_is_accepted();
}

}  // namespace hypersafe::cli
