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

  bool take_name();
  /// After a dot, where reserved words are names too.
  bool take_member();
  bool take_literal();
  bool take_prefix();
  bool take_infix();
  bool take_question_mark();
  /// `G [`, where a window follows.
  bool take_bounded_prefix();
  /// Passes over a spec in a logic that is not checked.
  void skip_to_next_section();

  Error expected(std::string_view what) const;

 private:
  bool take_word_constant();
  bool sees_temporal_letter_as_name() const;

  File kind_;
};

}  // namespace hypersafe::smv
