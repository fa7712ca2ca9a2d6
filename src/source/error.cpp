#include "source/error.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <numeric>

namespace hypersafe {
namespace {

constexpr std::size_t kLongestComparedName = 200;

bool same_letter(unsigned char a, unsigned char b) { return std::tolower(a) == std::tolower(b); }

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 0; j < b.size(); ++j) {
      const std::size_t replaced = diagonal + (same_letter(letter, b[j]) ? 0 : 1);
      diagonal = row[j + 1];
      row[j + 1] = std::min({replaced, row[j] + 1, diagonal + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string Remark::render(std::string_view severity) const {
  if (location.line == 0) return fmt::format("{}: {}\n", severity, message);
  std::string text =
      fmt::format("{}:{}:{}: {}: {}\n", location.file, location.line, location.column, severity, message);
  if (!location.excerpt.empty()) text += fmt::format("  {}\n  {}\n", location.excerpt, location.underline);
  return text;
}

Error Error::with_note(const Span& span, std::string message) && {
  notes_.push_back({Location::of(span), std::move(message)});
  return std::move(*this);
}

Error Error::with_note(std::string message) && { return std::move(*this).with_note(Span{}, std::move(message)); }

Error Error::without_excerpt() && {
  remark_.location.excerpt.clear();
  return std::move(*this);
}

std::string Error::render() const {
  std::string text = remark_.render("error");
  for (const Remark& note : notes_) text += note.render("note");
  return text;
}

void NearestName::consider(std::string_view known) {
  const auto [shorter, longer] = std::minmax({known.size(), misspelt_.size()});
  if (longer > kLongestComparedName || longer - shorter > distance_) return;
  const std::size_t distance = edit_distance(misspelt_, known);
  if (distance >= longer) return;
  if (distance < distance_ || (distance == distance_ && known < best_)) {
    distance_ = distance;
    best_ = known;
  }
}

std::string NearestName::hint() const { return best_.empty() ? "" : fmt::format("; did you mean '{}'?", best_); }

}  // namespace hypersafe
