#pragma once

#include <optional>
#include <string_view>

#include "model/op.hpp"
#include "source/error.hpp"

namespace hypersafe {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
constexpr bool is_word_character(char c) { return is_letter(c) || is_digit(c) || c == '_'; }

/// The tokens under a grammar. Blanks and comments are skipped after each token, so `rest` starts at a token.
class Scanner {
 public:
  /// How many bytes of `text` make up a name; 0 if none does.
  using NameLength = std::size_t (*)(std::string_view text);

  Scanner(const SourceFile& file, NameLength name_length);

  void read_names_by(NameLength name_length) { name_length_ = name_length; }

  std::string_view rest() const { return file_.text().substr(offset_); }
  /// What follows the next `length` bytes and any blanks after them.
  std::string_view after(std::size_t length) const { return file_.text().substr(skip_blanks(offset_ + length)); }
  std::string_view peek_name() const { return rest().substr(0, name_length_(rest())); }
  Span last() const { return last_; }
  /// The next token, for messages.
  Span upcoming() const;

  /// Takes `length` bytes as a token. False if `length` is 0.
  bool take(std::size_t length);
  /// Takes `token` if it is next. A word must be a whole name.
  bool take(std::string_view token) { return sees(token) && take(token.size()); }
  bool sees(std::string_view token) const;
  bool take_name() { return take(name_length_(rest())); }
  /// Takes a double-quoted string, quotes included.
  bool take_quoted();
  /// Takes decimal digits. Throws Error if they do not fit.
  std::optional<Value> take_number();

  /// Counts open brackets, and refuses too many.
  void open_bracket();
  void close_bracket() { --open_brackets_; }

  Error expected(std::string_view what) const;

 private:
  std::size_t skip_blanks(std::size_t offset) const;

  const SourceFile& file_;
  NameLength name_length_;
  std::size_t offset_;
  Span last_;
  std::size_t open_brackets_ = 0;
};

/// A letter or `_`, then letters, digits and `_`.
std::size_t plain_name_length(std::string_view text);

}  // namespace hypersafe
