#pragma once

#include <exception>
#include <string>
#include <string_view>
#include <vector>

namespace hypersafe {

struct Span;

/// A place in a file. Lines and columns count from 1, and line 0 means that there is no place.
struct Location {
  std::string file;
  std::size_t line = 0;
  std::size_t column = 0;
  std::string excerpt;     ///< the line, or the part of a long line around the place
  std::string underline;   ///< aligned with `excerpt`
  std::size_t length = 0;  ///< the characters that `underline` marks

  static Location of(const Span& span);
};

struct Remark {
  Location location;
  std::string message;

  /// Gives `file:line:column: SEVERITY: message` and the marked line.
  std::string render(std::string_view severity) const;
};

/// The library reports all bad input and bad usage by throwing this.
class Error : public std::exception {
 public:
  explicit Error(std::string message) : remark_{{}, std::move(message)} {}
  Error(const Span& span, std::string message) : remark_{Location::of(span), std::move(message)} {}

  Error with_note(const Span& span, std::string message) &&;
  Error with_note(std::string message) &&;
  Error without_excerpt() &&;

  const Remark& remark() const { return remark_; }
  const std::vector<Remark>& notes() const { return notes_; }
  const char* what() const noexcept override { return remark_.message.c_str(); }
  std::string render() const;

 private:
  Remark remark_;
  std::vector<Remark> notes_;
};

}  // namespace hypersafe
