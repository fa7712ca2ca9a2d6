#include "formats/verilog/slang/constants.hpp"

#include <algorithm>
#include <boost/multiprecision/cpp_int.hpp>
#include <charconv>

namespace hypersafe::verilog {
namespace {

/// slang allows no wider vector.
constexpr std::size_t kWidestVector = std::size_t{1} << 24;

std::string digits_of_decimal(std::string_view text) {
  std::string digits;
  if (std::uint64_t small = 0; std::from_chars(text.begin(), text.end(), small).ec == std::errc()) {
    for (; small != 0; small >>= 1) digits += (small & 1) != 0 ? '1' : '0';
    return digits;
  }
  const boost::multiprecision::cpp_int number{std::string(text.substr(text.find_first_not_of('0')))};
  export_bits(number, std::back_inserter(digits), 1, false);
  for (char& digit : digits) digit += '0';
  return digits;
}

std::optional<std::string> digits_in_base(std::string_view text, char base) {
  constexpr std::string_view kHex = "0123456789abcdef";
  const std::string_view allowed = base == 'b' ? "01xz" : base == 'd' ? kHex.substr(0, 10) : base == 'h' ? kHex : "";
  if (text.empty() || text.find_first_not_of(allowed) != std::string_view::npos) return {};
  if (base == 'b') return std::string(text.rbegin(), text.rend());
  if (base == 'd') return digits_of_decimal(text);
  std::string digits;
  for (auto digit = text.rbegin(); digit != text.rend(); ++digit) {
    for (int bit = 0; bit < 4; ++bit) digits += (kHex.find(*digit) >> bit & 1) != 0 ? '1' : '0';
  }
  return digits;
}

std::optional<std::string> digits_of_integer(std::string_view text) {
  const bool is_negative = text.starts_with('-');
  text.remove_prefix(is_negative ? 1 : 0);
  std::size_t width = 32;
  char base = 'd';
  if (const std::size_t tick = text.find('\''); tick != std::string_view::npos) {
    if (std::from_chars(text.begin(), text.end(), width).ptr != &text[tick] || width > kWidestVector) return {};
    text.remove_prefix(tick + (text.substr(tick + 1).starts_with('s') ? 2 : 1));
    if (text.empty()) return {};
    base = text[0];
    text.remove_prefix(1);
  }
  std::optional<std::string> digits = digits_in_base(text, base);
  if (!digits) return {};
  digits->resize(width, '0');
  // The two's complement inverts all bits above the lowest 1.
  for (std::size_t bit = is_negative ? std::min(digits->find('1'), width) + 1 : width; bit < width; ++bit)
    (*digits)[bit] ^= 1;
  return digits;
}

}  // namespace

std::string digits_of_string(std::string_view characters) {
  std::string digits;
  for (auto character = characters.rbegin(); character != characters.rend(); ++character) {
    for (int bit = 0; bit < 8; ++bit) digits += (*character >> bit & 1) != 0 ? '1' : '0';
  }
  return digits;
}

std::optional<std::string> digits_of_constant(std::string_view text) {
  if (text.size() >= 2 && text.starts_with('"')) return digits_of_string(text.substr(1, text.size() - 2));
  if (!text.starts_with("'{")) return digits_of_integer(text);
  // The nesting does not matter, since the elements follow each other from the most significant on.
  std::string digits;
  while (!text.empty()) {
    const std::size_t separator = text.find_last_of("{},");
    const std::string_view element = text.substr(separator + 1);
    if (!element.empty() && element != "'") {
      const std::optional<std::string> own = digits_of_integer(element);
      if (!own || digits.size() > 16 * kWidestVector) return {};
      digits += *own;
    }
    text = text.substr(0, separator == std::string_view::npos ? 0 : separator);
  }
  return digits;
}

}  // namespace hypersafe::verilog
