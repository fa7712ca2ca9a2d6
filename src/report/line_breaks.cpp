#include "report/report.hpp"

namespace hypersafe {
namespace {

/// The length in bytes of the character or of the colour code at the start.
std::size_t first_unit(std::string_view text) {
  if (text[0] == '\x1b') return std::min(text.find('m'), text.size() - 1) + 1;
  std::size_t length = 1;
  while (length < text.size() && (static_cast<unsigned char>(text[length]) & 0xc0) == 0x80) ++length;
  return length;
}

/// How many bytes of the line stay on it. A quoted name stays whole, so a printed spec can still be read back.
std::size_t fitting_part(std::string_view line, std::size_t columns) {
  const std::size_t indent = line.find_first_not_of(' ');
  std::size_t last_blank = 0;
  bool is_quoted = false;
  for (std::size_t at = 0, used = 0; at < line.size();) {
    const std::string_view unit = line.substr(at, first_unit(line.substr(at)));
    if (unit == " " && !is_quoted && at > indent) last_blank = at;
    is_quoted ^= unit == "\"";
    used += unit[0] == '\x1b' ? 0 : display_width(unit);
    if (used > columns && at != 0) return last_blank != 0 ? last_blank : at;
    at += unit.size();
  }
  return line.size();
}

}  // namespace

std::string with_lines_broken(std::string_view text, const TextStyle& style) {
  constexpr std::size_t kHangingIndent = 4;
  const std::size_t columns = std::max(style.width, style.longest_line);
  std::string broken;
  while (!text.empty()) {
    std::string_view line = text.substr(0, text.find('\n'));
    const bool has_end = line.size() != text.size();
    text.remove_prefix(line.size() + (has_end ? 1 : 0));
    const std::string lead =
        line.starts_with("--") ? "-- "
                               : std::string(std::min(line.find_first_not_of(' ') + kHangingIndent, columns / 4), ' ');
    for (std::size_t room = columns;; room = columns - std::min(lead.size(), columns)) {
      const std::size_t kept = fitting_part(line, room);
      broken += line.substr(0, kept);
      line.remove_prefix(std::min(line.find_first_not_of(' ', kept), line.size()));
      if (line.empty()) break;
      broken += '\n' + lead;
    }
    if (has_end) broken += '\n';
  }
  return broken;
}

}  // namespace hypersafe
