#pragma once

#include <exception>
#include <string>
#include <string_view>
#include <vector>

#include "hypersafe/source/source.hpp"

namespace hypersafe {

struct Remark {
  Location location;
  std::string message;

  /// `file:line:column: SEVERITY: message` and the marked line.
  std::string render(std::string_view severity) const;
};

/// Bad input or usage. The one way in which the library reports it.
class Error : public std::exception {
 public:
  explicit Error(std::string message) : Error(Span{}, std::move(message)) {}
  Error(const Span& span, std::string message) : remark_{Location::of(span), std::move(message)} {}

  Error with_note(const Span& span, std::string message) &&;
  Error with_note(std::string message) && { return std::move(*this).with_note(Span{}, std::move(message)); }
  Error without_excerpt() &&;

  const Remark& remark() const { return remark_; }
  const std::vector<Remark>& notes() const { return notes_; }
  const char* what() const noexcept override { return remark_.message.c_str(); }
  std::string render() const;

 private:
  Remark remark_;
  std::vector<Remark> notes_;
};

/// Picks the known name that a misspelt one most likely meant.
class NearestName {
 public:
  explicit NearestName(std::string_view misspelt) : misspelt_(misspelt), distance_(misspelt.size() / 3 + 2) {}
  void consider(std::string_view known);
  /// "; did you mean 'x'?", or nothing.
  std::string hint() const;

 private:
  std::string misspelt_;
  std::size_t distance_;
  std::string best_;
};

}  // namespace hypersafe
