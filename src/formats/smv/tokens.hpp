#pragma once

#include "formats/smv/tree_builder.hpp"

namespace hypersafe::smv {

/// The tokens of SMV expressions, in a model or in a spec file. Each `take` pushes what it finds on the builder.
class Tokens {
 public:
  enum class File { Model, Spec };

  Tokens(const SourceFile& file, File kind);

  Scanner scanner;
  TreeBuilder builder;
  /// Only there do the names of CTL's operators mean those.
  bool is_in_models_spec = false;
  /// Verilog's numbers, `==`, `&&` and `||` are read too.
  bool takes_verilog = false;

  bool take_name();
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
  bool take_word_constant();
  bool take_verilog_number();
  bool sees_temporal_letter_as_name() const;

  File kind_;
  /// The `A` or `E` of each open pair of brackets.
  std::vector<std::string_view> open_paths_;
};

}  // namespace hypersafe::smv
