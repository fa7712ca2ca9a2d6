#pragma once

#include <memory>

#include "learn/program.hpp"
#include "learn/teacher.hpp"

namespace hypersafe::learn {

/// The answers of programs, from one run to the next. Each command with its protocol has a part of its own in the file.
class AnswerFile {
 public:
  /// Reads `path` if it exists. Throws Error.
  explicit AnswerFile(std::string path);
  ~AnswerFile();

  /// Hands the teacher what the file has of `program`. Throws Error.
  void load(Program& program, Teacher& teacher) const;
  /// Adds what the teacher knows. Gives the number of answers that the file then has of `program`.
  std::size_t store(const Program& program, const Teacher& teacher);
  /// Throws Error.
  void write() const;

 private:
  struct Contents;

  std::string path_;
  std::unique_ptr<Contents> contents_;
};

}  // namespace hypersafe::learn
