#include "learn/program.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string.hpp>
#include <cstring>

#include "base/collections.hpp"

namespace hypersafe::learn {
namespace {

constexpr std::size_t kLongestAnswer = std::size_t{16} << 20;
constexpr std::size_t kKeptErrorBytes = 600;
constexpr std::size_t kQuotedAnswerBytes = 200;
constexpr double kSecondsToExit = 1;

/// A shell gives 126 or 127 for a program that it cannot run, and 128 + n for one that signal n killed.
bool is_crash(int status) { return status < 0 || (status >= 126 && status <= 128 + 64); }

std::string ending_of(int status) {
  return status < 0 ? fmt::format("was killed by signal {} ({})", -status, strsignal(-status))
                    : fmt::format("exited with status {}", status);
}

std::string excerpt_of(const std::string& line) { return fmt::format("{:?}", line.substr(0, kQuotedAnswerBytes)); }

}  // namespace

Program::Program(std::vector<std::string> command, const Protocol& protocol, Alphabet inputs, const Budget& budget)
    : BlackBox(shown(command), protocol.kind, std::move(inputs),
               protocol.kind == Kind::Dfa ? Names(automata::dfa_outputs()) : Names()),
      command_(std::move(command)),
      protocol_(protocol),
      budget_(budget) {}

// A program that is well gets a moment to see the end of its input and to close its own files.
Program::~Program() {
  if (server_) budget_.attempt(kSecondsToExit, [&](const Budget& brief) { server_->finish(brief); });
}

Word Program::answer(WordView word) {
  try {
    return protocol_.per_word ? answer_by_status(word) : answer_by_line(word);
  } catch (...) {
    server_.reset();
    throw;
  }
}

Error Program::failure(const std::string& what, WordView word) const {
  Error error = Error(fmt::format("`{}` {}", name, what)).with_note("the query was: " + shown(inputs.spell(word)));
  if (errors_.empty()) return error;
  return std::move(error).with_note("its standard error ends with:\n" + boost::trim_copy(errors_));
}

bool Program::wait(Child& child, WordView word, const std::function<bool()>& is_done) {
  const auto started = std::chrono::steady_clock::now();
  return child.pump(budget_, [&] {
    errors_ += std::exchange(child.errors, {});
    errors_.erase(0, errors_.size() - std::min(errors_.size(), kKeptErrorBytes));
    if (is_done()) return true;
    if (std::chrono::duration<double>(std::chrono::steady_clock::now() - started).count() < protocol_.answer_seconds)
      return false;
    Error error = failure(fmt::format("gave no answer within {} s (--query-timeout)", protocol_.answer_seconds), word);
    if (protocol_.per_word || has_answered_) throw std::move(error);
    throw std::move(error).with_note(
        "it must flush its output after each line; for a program that reads all of its input, pass --per-word");
  });
}

Word Program::answer_by_status(WordView word) {
  errors_.clear();
  Child child(command_);
  child.send(fmt::to_string(fmt::join(inputs.spell(word), protocol_.separator)));
  child.end_input();
  wait(child, word, [&] {
    child.output.clear();
    return child.status().has_value();
  });
  const int status = child.status().value();
  if (is_crash(status)) throw failure(ending_of(status), word);
  return {status == 0 ? automata::kAccept : automata::kReject};
}

Word Program::answer_by_line(WordView word) {
  if (!server_) server_ = std::make_unique<Child>(command_);
  std::string& output = server_->output;
  server_->send(fmt::format("{}\n", fmt::join(inputs.spell(word), "\t")));
  std::size_t searched = 0;
  const bool has_line = wait(*server_, word, [&] {
    if (output.size() > kLongestAnswer)
      throw failure(fmt::format("wrote more than the limit of {} MiB in one answer", kLongestAnswer >> 20), word);
    return output.find('\n', std::exchange(searched, output.size())) != std::string::npos;
  });
  if (!has_line) {
    Error error = failure(ending_of(server_->status().value()) + " before it answered", word);
    if (has_answered_) throw std::move(error);
    throw std::move(error).with_note("for a program that answers by its exit status, pass --per-word");
  }
  std::string line = std::exchange(output, {});
  if (line.find('\n') + 1 != line.size()) throw failure("answered with more than one line: " + excerpt_of(line), word);
  line.resize(line.size() - (line.ends_with("\r\n") ? 2 : 1));
  has_answered_ = true;
  return parse(line, word);
}

Word Program::parse(const std::string& line, WordView word) {
  if (kind == Kind::Dfa) {
    using Spellings = std::array<std::string_view, 4>;
    const std::string truth = boost::to_lower_copy(boost::trim_copy(line));
    if (contains(Spellings{"1", "true", "yes", "accept"}, truth)) return {automata::kAccept};
    if (contains(Spellings{"0", "false", "no", "reject"}, truth)) return {automata::kReject};
    throw failure(fmt::format("answered {}, and not 1 or 0", excerpt_of(line)), word)
        .with_note("for a program that gives an output for each input, pass --kind mealy");
  }
  std::vector<std::string> fields;
  boost::split(fields, line, boost::is_any_of("\t"));
  const std::size_t wanted = kind == Kind::Mealy ? word.size() : 1;
  if (fields.size() != wanted) {
    throw failure(fmt::format("answered {}, but the number of outputs, separated by tabs, must be {}, not {}",
                              excerpt_of(line), wanted, fields.size()),
                  word);
  }
  if (line.find('\0') != std::string::npos) throw failure("answered with a NUL byte: " + excerpt_of(line), word);
  Word answer;
  for (const std::string& field : fields) answer.push_back(outputs.add(field));
  return answer;
}

}  // namespace hypersafe::learn
