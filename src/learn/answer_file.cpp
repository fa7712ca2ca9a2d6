#include "learn/answer_file.hpp"

#include <fmt/format.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "system/files.hpp"

namespace hypersafe::learn {

/// The answers of one program, as numbers into its names. An answer is a word and its outputs.
struct SavedAnswers {
  std::vector<std::string> command;
  std::string protocol;
  std::vector<std::string> inputs;
  std::vector<std::string> outputs;
  std::vector<std::pair<Word, Word>> answers;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SavedAnswers, command, protocol, inputs, outputs, answers)

namespace {

std::string protocol_of(const Program& program) {
  if (program.protocol().per_word) return "per word:" + program.protocol().separator;
  return program.kind == Kind::Dfa ? "dfa" : program.kind == Kind::Mealy ? "mealy" : "moore";
}

bool is_of(const SavedAnswers& saved, const Program& program) {
  return saved.command == program.command() && saved.protocol == protocol_of(program);
}

bool is_sound(const SavedAnswers& saved) {
  const auto is_within = [](const Word& word, std::size_t size) {
    return std::all_of(word.begin(), word.end(), [&](Symbol symbol) { return symbol < size; });
  };
  const bool is_dfa = saved.protocol != "mealy" && saved.protocol != "moore";
  return (!is_dfa || saved.outputs == automata::dfa_outputs()) && Names(saved.inputs).size() == saved.inputs.size() &&
         std::all_of(saved.answers.begin(), saved.answers.end(), [&](const auto& entry) {
           return is_within(entry.first, saved.inputs.size()) && is_within(entry.second, saved.outputs.size()) &&
                  entry.second.size() == (saved.protocol == "mealy" ? entry.first.size() : 1);
         });
}

/// Nothing if a symbol is not in the program's alphabet.
std::optional<Word> word_for(const Program& program, const SavedAnswers& saved, const Word& numbers) {
  Word word;
  for (const Symbol number : numbers) {
    const std::optional<Symbol> input = program.inputs.find(saved.inputs[number]);
    if (!input) return {};
    word.push_back(*input);
  }
  return word;
}

Word renumbered(WordView word, const std::vector<std::string>& from, Names& to) {
  Word numbers;
  for (const Symbol symbol : word) numbers.push_back(to.add(from[symbol]));
  return numbers;
}

}  // namespace

struct AnswerFile::Contents {
  std::vector<SavedAnswers> programs;
};

AnswerFile::AnswerFile(std::string path) : path_(std::move(path)), contents_(std::make_unique<Contents>()) {
  std::error_code ignored;
  if (!std::filesystem::exists(path_, ignored) || std::filesystem::is_empty(path_, ignored)) return;
  const auto damaged = [&] { return Error(fmt::format("'{}' is not a cache of answers, or is damaged", path_)); };
  std::ifstream file(path_, std::ios::binary);
  if (!file || !std::filesystem::is_regular_file(path_, ignored)) throw Error(fmt::format("cannot read '{}'", path_));
  try {
    nlohmann::json::parse(file).at("programs").get_to(contents_->programs);
  } catch (const nlohmann::json::exception&) {
    throw damaged();
  }
  if (!std::all_of(contents_->programs.begin(), contents_->programs.end(), is_sound)) throw damaged();
}

AnswerFile::~AnswerFile() = default;

void AnswerFile::load(Program& program, Teacher& teacher) const {
  for (const SavedAnswers& saved : contents_->programs) {
    if (!is_of(saved, program)) continue;
    for (const auto& [numbers, answer] : saved.answers) {
      if (const std::optional<Word> word = word_for(program, saved, numbers))
        teacher.load(*word, renumbered(answer, saved.outputs, program.outputs));
    }
  }
}

std::size_t AnswerFile::store(const Program& program, const Teacher& teacher) {
  std::vector<SavedAnswers>& programs = contents_->programs;
  auto saved = std::find_if(programs.begin(), programs.end(), [&](auto& part) { return is_of(part, program); });
  if (saved == programs.end()) saved = programs.insert(saved, {program.command(), protocol_of(program)});
  // The teacher has all the others. Those over symbols that this run does not use stay.
  std::erase_if(saved->answers, [&](const auto& entry) { return word_for(program, *saved, entry.first).has_value(); });
  Names inputs(saved->inputs);
  Names outputs(program.kind == Kind::Dfa ? automata::dfa_outputs() : saved->outputs);
  for (const AnswerTree::Node node : teacher.known().answered()) {
    const Word word = teacher.known().word_of(node);
    saved->answers.emplace_back(renumbered(word, program.inputs.all(), inputs),
                                renumbered(teacher.known().answer(word).value(), program.outputs.all(), outputs));
  }
  saved->inputs = inputs.all();
  saved->outputs = outputs.all();
  return saved->answers.size();
}

void AnswerFile::write() const {
  const nlohmann::json json{{"schema", 1}, {"programs", contents_->programs}};
  write_file(path_, json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + '\n');
}

}  // namespace hypersafe::learn
