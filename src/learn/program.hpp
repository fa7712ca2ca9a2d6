#pragma once

#include "learn/black_box.hpp"
#include "source/error.hpp"
#include "system/child.hpp"

namespace hypersafe::learn {

struct Protocol {
  Kind kind = Kind::Dfa;
  /// Start the program for each word and take its exit status, in place of exchanging a line per query.
  bool per_word = false;
  std::string separator;  ///< between the symbols under `per_word`
  double answer_seconds = 10;
};

/// A black box that is a command.
class Program : public BlackBox {
 public:
  Program(std::vector<std::string> command, const Protocol& protocol, Alphabet inputs, const Budget& budget);
  ~Program() override;

  Word answer(WordView word) override;

  const std::vector<std::string>& command() const { return command_; }
  const Protocol& protocol() const { return protocol_; }
  /// The end of what it last wrote to its standard error.
  const std::string& last_errors() const { return errors_; }

 private:
  Word answer_by_status(WordView word);
  Word answer_by_line(WordView word);
  Word parse(const std::string& line, WordView word);
  /// As `Child::pump`, but throws Error once the answer is overdue.
  bool wait(Child& child, WordView word, const std::function<bool()>& is_done);
  Error failure(const std::string& what, WordView word) const;

  std::vector<std::string> command_;
  Protocol protocol_;
  const Budget& budget_;
  std::unique_ptr<Child> server_;
  std::string errors_;
  bool has_answered_ = false;
};

}  // namespace hypersafe::learn
