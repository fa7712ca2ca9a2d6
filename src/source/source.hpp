#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "hypersafe/error.hpp"

namespace hypersafe {

class SourceFile {
 public:
  /// Drops a byte order mark, and makes every line end in LF. Throws Error if `bytes` is not text.
  SourceFile(std::string name, std::string bytes);
  /// Throws Error if the file cannot be read.
  static SourceFile read(const std::string& path);

  const std::string& name() const { return name_; }
  std::string_view text() const { return text_; }
  /// Whether its name is the path that it was read from.
  bool is_from_disk() const { return is_from_disk_; }

  struct Position {
    std::size_t line = 1;
    std::size_t column = 1;
    std::size_t line_begin = 0;
  };
  Position position_of(std::size_t offset) const;
  /// The offset at which a line starts; past the end, that of the last line.
  std::size_t line_begin(std::size_t line) const;

 private:
  Position advance(Position position, std::size_t from, std::size_t to) const;

  std::string name_;
  std::string text_;
  bool is_from_disk_ = false;
  /// The position at regular offsets, so that many remarks on a long file cost no more than on a short one.
  std::vector<Position> milestones_;
};

/// A range of bytes in a file that outlives it. The default span is nowhere.
struct Span {
  const SourceFile* file = nullptr;
  std::uint32_t begin = 0;
  std::uint32_t end = 0;

  std::string_view text() const { return file == nullptr ? "" : file->text().substr(begin, end - begin); }
  Span through(const Span& last) const { return {file, begin, last.end}; }
  /// The text on one line, without `--` comments, cut to about `width` characters.
  std::string summary(std::size_t width) const;
};

/// The terminal cells that UTF-8 text takes.
std::size_t display_width(std::string_view text);

}  // namespace hypersafe
