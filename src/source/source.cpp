#include "source/source.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/replace.hpp>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include "source/error.hpp"
#include "source/limits.hpp"

namespace hypersafe {
namespace {

constexpr std::size_t kExcerptRadius = 70;
constexpr std::size_t kMilestoneBytes = 2048;

bool continues_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0) == 0x80; }
bool is_line_end(char byte) { return byte == '\n'; }
bool is_blank(char byte) { return byte == ' ' || byte == '\t' || is_line_end(byte); }

std::size_t character_start(std::string_view text, std::size_t offset) {
  while (offset > 0 && offset < text.size() && continues_character(text[offset])) --offset;
  return offset;
}

Error unreadable(const std::string& path) {
  return Error(fmt::format("cannot read '{}': {}", path, std::generic_category().message(errno)));
}

}  // namespace

SourceFile::SourceFile(std::string name, std::string bytes) : name_(std::move(name)), text_(std::move(bytes)) {
  if (text_.starts_with("\xEF\xBB\xBF")) text_.erase(0, 3);
  // Binary AIGER is the one format that is not text.
  const bool is_text = !text_.starts_with("aig ");
  if (is_text) {
    boost::replace_all(text_, "\r\n", "\n");
    std::replace(text_.begin(), text_.end(), '\r', '\n');
  }
  milestones_.emplace_back();
  for (std::size_t end = kMilestoneBytes; end <= text_.size(); end += kMilestoneBytes)
    milestones_.push_back(advance(milestones_.back(), end - kMilestoneBytes, end));
  if (text_.starts_with("\xFF\xFE") || text_.starts_with("\xFE\xFF")) {
    throw Error(Span{this, 0, 0}, "this file is saved as UTF-16; save it as UTF-8").without_excerpt();
  }
  if (const auto nul = text_.find('\0'); nul != std::string::npos && is_text) {
    const auto offset = static_cast<std::uint32_t>(nul);
    throw Error(Span{this, offset, offset}, "this is a binary file, not UTF-8 text (it holds a NUL byte)")
        .without_excerpt();
  }
}

SourceFile SourceFile::read(const std::string& path) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"), std::fclose);
  if (!file) throw unreadable(path);
  std::string bytes;
  std::array<char, 1 << 16> block;
  while (const std::size_t count = std::fread(block.data(), 1, block.size(), file.get())) {
    bytes.append(block.data(), count);
    if (bytes.size() > limits::kFileBytes) {
      throw Error(fmt::format("'{}' is larger than the limit of {} MiB", path, limits::kFileBytes >> 20));
    }
  }
  if (std::ferror(file.get()) != 0) throw unreadable(path);
  SourceFile source(path, std::move(bytes));
  source.is_from_disk_ = true;
  return source;
}

std::size_t SourceFile::line_begin(std::size_t line) const {
  const auto is_reached = [&](const Position& milestone) { return milestone.line <= line; };
  Position at = *std::prev(std::partition_point(milestones_.begin() + 1, milestones_.end(), is_reached));
  for (; at.line < line; ++at.line) {
    const std::size_t end = text_.find('\n', at.line_begin);
    if (end == std::string::npos) break;
    at.line_begin = end + 1;
  }
  return at.line_begin;
}

SourceFile::Position SourceFile::position_of(std::size_t offset) const {
  return advance(milestones_[offset / kMilestoneBytes], offset - offset % kMilestoneBytes, offset);
}

SourceFile::Position SourceFile::advance(Position position, std::size_t from, std::size_t to) const {
  for (std::size_t i = from; i < to; ++i) {
    if (is_line_end(text_[i])) {
      position = {position.line + 1, 1, i + 1};
    } else if (!continues_character(text_[i])) {
      ++position.column;
    }
  }
  return position;
}

std::string Span::summary(std::size_t width) const {
  const std::string_view whole = text();
  std::string line;
  for (std::size_t i = 0; i < whole.size() && line.size() <= width; ++i) {
    if (whole.substr(i).starts_with("--") && (i == 0 || is_blank(whole[i - 1]))) {
      while (i + 1 < whole.size() && !is_line_end(whole[i + 1])) ++i;
    } else if (!is_blank(whole[i])) {
      line += whole[i];
    } else if (!line.empty() && line.back() != ' ') {
      line += ' ';
    }
  }
  if (line.size() > width) line = line.substr(0, character_start(line, width)) + "...";
  while (line.ends_with(' ')) line.pop_back();
  return line;
}

Location Location::of(const Span& span) {
  if (span.file == nullptr) return {};
  const std::string_view text = span.file->text();
  const auto [line, column, line_begin] = span.file->position_of(span.begin);
  Location location{span.file->name(), line, column, "", ""};
  const std::string_view near = text.substr(0, span.begin + kExcerptRadius);
  const std::size_t line_end = std::min(near.find('\n', span.begin), near.size());
  const std::size_t from = character_start(text, span.begin - std::min(span.begin - line_begin, kExcerptRadius));
  const std::size_t to = character_start(text, std::min(line_end, span.begin + kExcerptRadius));
  location.excerpt = text.substr(from, to - from);
  std::replace_if(
      location.excerpt.begin(), location.excerpt.end(), [](unsigned char byte) { return byte < ' '; }, ' ');
  const std::string_view marked = span.text().substr(0, std::max<std::size_t>(to, span.begin) - span.begin);
  location.length =
      marked.size() - static_cast<std::size_t>(std::count_if(marked.begin(), marked.end(), continues_character));
  location.underline = std::string(display_width(text.substr(from, span.begin - from)), ' ') + '^' +
                       std::string(std::max<std::size_t>(display_width(marked), 1) - 1, '~');
  return location;
}

std::size_t display_width(std::string_view text) {
  std::size_t width = 0;
  for (const char byte : text) {
    // Lead bytes from U+3000 up: Japanese, Chinese and Korean text and emoji take two cells.
    if (!continues_character(byte)) width += static_cast<unsigned char>(byte) >= 0xE3 ? 2 : 1;
  }
  return width;
}

}  // namespace hypersafe
