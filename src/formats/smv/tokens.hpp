#pragma once

#include "formats/smv/tree_builder.hpp"

namespace hypersafe::smv {

/// The tokens of SMV expressions, in a model or in a spec file. Each `take` pushes what it finds on the builder.
class Tokens {
 public:
  enum class File { Model, Spec };

  Tokens(const SourceFile& file, File kind) : Tokens(Scanner(file, plain_name_length), kind) {}
  /// It starts where that scanner stands.
  Tokens(const Scanner& from, File kind);

  Scanner scanner;
  TreeBuilder builder;
  /// Only there do the names of CTL's operators mean those.
  bool is_in_models_spec = false;
  /// Verilog's numbers, `==`, `&&` and `||` are read too.
  bool takes_verilog = false;

  /// A HYPERSPEC is read as a spec file is.
  void read_as(File kind);
  bool is_in_spec() const { return kind_ == File::Spec; }

  bool take_name();
  /// Takes the name that starts a declaration or a statement, unless it is a keyword there.
  bool take_target();
  /// Takes a word such as `ACTION` or `record`. It is a keyword only before a name, where NuSMV reports an error.
  bool take_word_before_name(std::string_view word) { return sees_word_before_name(word) && scanner.take(word); }
  /// Takes a word such as `if` or `end`. It is a keyword unless it is declared or assigned.
  bool take_control_word(std::string_view word) { return sees_control_word(word) && scanner.take(word); }
  /// After a dot, where reserved words and numbers are names too.
  bool take_member();
  bool take_literal();
  bool take_prefix();
  bool take_infix();
  bool take_question_mark();
  /// `G [`, where a window follows.
  bool take_bounded_prefix();
  bool take_bounded_infix();
  /// `ABF` and its like, before a range.
  bool take_bounded_ctl_prefix();
  bool take_step_count();
  /// `A [` or `E [`. Until the closing bracket, `U` ends an expression.
  bool open_path_brackets();
  void close_path_brackets();
  /// Passes over a spec in a logic that is not checked.
  void skip_to_next_section();

  Error expected(std::string_view what) const;

 private:
  bool sees_word_before_name(std::string_view word) const;
  bool sees_control_word(std::string_view word) const;
  bool sees_added_section() const;
  bool take_word_constant();
  bool take_verilog_number();
  bool sees_temporal_letter_as_name() const;

  File kind_ = File::Model;
  /// The `A` or `E` of each open pair of brackets.
  std::vector<std::string_view> open_paths_;
};

}  // namespace hypersafe::smv
