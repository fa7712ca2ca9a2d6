#include "formats/scanner.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "source/limits.hpp"

namespace hypersafe {
namespace {

std::size_t blank_length(std::string_view text) {
  if (text[0] == ' ' || (text[0] >= '\t' && text[0] <= '\r')) return 1;
  // Pasted and Japanese text brings no-break and ideographic spaces; joined files bring byte order marks.
  for (const std::string_view blank : {"\u00A0", "\u3000", "\uFEFF"}) {
    if (text.starts_with(blank)) return blank.size();
  }
  return 0;
}

/// What cpp leaves behind, such as `# 12 "file.smv"`.
bool is_line_marker(std::string_view text, std::size_t offset) {
  if (text[offset] != '#' || (offset != 0 && text[offset - 1] != '\n' && text.substr(0, offset) != "\uFEFF"))
    return false;
  // NuSMV asks for no more than a blank and a number.
  if (offset + 2 < text.size() && text[offset + 1] == ' ' && is_digit(text[offset + 2])) return true;
  const std::size_t number = text.find_first_not_of(" \t", offset + 1);
  const std::size_t name = text.find_first_not_of("0123456789 \t", offset + 1);
  return name != std::string_view::npos && text[name] == '"' && is_digit(text[number]);
}

Span span_at(const SourceFile& file, std::size_t offset, std::size_t length) {
  return {&file, static_cast<std::uint32_t>(offset), static_cast<std::uint32_t>(offset + length)};
}

template <class Test>
std::size_t run_length(std::string_view text, Test test) {
  return static_cast<std::size_t>(std::find_if_not(text.begin(), text.end(), test) - text.begin());
}

}  // namespace

std::size_t plain_name_length(std::string_view text) {
  return text.empty() || is_digit(text[0]) ? 0 : run_length(text, is_word_character);
}

Scanner::Scanner(const SourceFile& file, NameLength name_length)
    : file_(file), name_length_(name_length), offset_(skip_blanks(0)), last_{&file, 0, 0} {}

std::size_t Scanner::skip_blanks(std::size_t offset) const {
  const std::string_view text = file_.text();
  while (offset < text.size()) {
    const std::string_view rest = text.substr(offset);
    if (const std::size_t blank = blank_length(rest)) {
      offset += blank;
    } else if (rest.starts_with("--") || is_line_marker(text, offset)) {
      offset += run_length(rest, [](char c) { return c != '\n'; });
    } else if (rest.starts_with("/--")) {
      const std::size_t end = rest.find("--/", 3);
      if (end == std::string_view::npos) throw Error(span_at(file_, offset, 3), "this comment has no closing '--/'");
      offset += end + 3;
    } else {
      break;
    }
  }
  return offset;
}

bool Scanner::take(std::size_t length) {
  if (length == 0) return false;
  last_ = span_at(file_, offset_, length);
  offset_ = skip_blanks(offset_ + length);
  return true;
}

bool Scanner::sees(std::string_view token) const {
  const std::string_view text = rest();
  if (text.empty() || text[0] != token[0] || !text.starts_with(token)) return false;
  return !is_letter(token[0]) || name_length_(text) == token.size();
}

bool Scanner::take_quoted() {
  if (!rest().starts_with('"')) return false;
  const std::size_t end = rest().find_first_of("\"\n", 1);
  if (end == std::string_view::npos || rest()[end] != '"') throw Error(upcoming(), "this quote is not closed");
  return take(end + 1);
}

std::optional<Value> Scanner::take_number() {
  if (!take(run_length(rest(), is_digit))) return {};
  Value value = 0;
  const std::string_view digits = last_.text();
  if (std::from_chars(digits.data(), digits.data() + digits.size(), value).ec != std::errc{}) {
    throw Error(last_, "this number does not fit in 64 bits");
  }
  return value;
}

void Scanner::open_bracket() {
  if (++open_brackets_ > limits::kBracketNesting) {
    throw Error(last_, fmt::format("nesting is deeper than the limit of {} levels", limits::kBracketNesting));
  }
}

Span Scanner::upcoming() const {
  const std::string_view text = rest();
  const std::size_t foreign = run_length(text, [](char c) { return static_cast<unsigned char>(c) >= 0x80; });
  const std::size_t one = std::min<std::size_t>(text.size(), 1);
  return span_at(file_, offset_, std::max({name_length_(text), run_length(text, is_word_character), foreign, one}));
}

Error Scanner::expected(std::string_view what) const {
  if (rest().empty()) {
    return {span_at(file_, last_.end, 0), fmt::format("expected {}, but the file ends here", what)};
  }
  const auto first = static_cast<unsigned char>(rest()[0]);
  if (first < ' ') return {upcoming(), fmt::format("expected {}, found the control character 0x{:02X}", what, first)};
  Error error(upcoming(), fmt::format("expected {}, found '{}'", what, upcoming().summary(40)));
  if (first >= 0x80)
    return std::move(error).with_note("outside comments and quotes, only ASCII characters are allowed");
  return error;
}

}  // namespace hypersafe
