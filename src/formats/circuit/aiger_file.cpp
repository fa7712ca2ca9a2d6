#include "formats/circuit/aiger_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "formats/scanner.hpp"
#include "source/limits.hpp"

namespace hypersafe::circuit {
namespace {

class AigerParser {
 public:
  AigerParser(const SourceFile& file, AigerFile& aiger) : file_(file), text_(file.text()), aiger_(aiger) {}

  void parse() {
    read_header();
    for (std::uint32_t i = 0; i < count('i'); ++i)
      aiger_.inputs.push_back(is_binary_ ? implied() : line_of_one("an input"));
    for (std::uint32_t i = 0; i < count('l'); ++i) read_latch();
    read_list(aiger_.outputs, count('o'), "an output");
    read_list(aiger_.bad, count('b'), "a bad state");
    read_list(aiger_.constraints, count('c'), "a constraint");
    std::vector<std::uint64_t> sizes;
    for (; sizes.size() < count('j'); end_line()) sizes.push_back(number("the size of a justice property"));
    for (const std::uint64_t size : sizes) read_list(aiger_.justice.emplace_back(), size, "a justice literal");
    read_list(aiger_.fairness, count('f'), "a fairness constraint");
    for (std::uint32_t i = 0; i < count('a'); ++i) is_binary_ ? read_binary_gate() : read_gate();
    while (read_symbol()) end_line();
  }

 private:
  using Literal = AigerFile::Literal;
  static constexpr std::string_view kHeaderFields = "miloabcjf";

  std::uint64_t count(char field) const { return header_[kHeaderFields.find(field)]; }
  Span span_from(std::size_t begin) const {
    return {&file_, static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(offset_)};
  }

  Error error(std::size_t begin, std::string message) const {
    Error found(span_from(begin), std::move(message));
    return is_binary_ && begin > header_end_ ? std::move(found).without_excerpt() : found;
  }

  bool line_ends() {
    offset_ = std::min(text_.find_first_not_of(" \t", offset_), text_.size());
    return offset_ == text_.size() || text_[offset_] == '\n' || text_[offset_] == '\r';
  }

  // In a binary file, the bytes of the gates may look like blank lines.
  void end_line() {
    if (!line_ends()) throw error(offset_, "the line should end here");
    offset_ = std::min(is_binary_ ? offset_ + 1 : text_.find_first_not_of(" \t\r\n", offset_), text_.size());
  }

  std::uint64_t number(std::string_view what) {
    line_ends();
    if (offset_ == text_.size()) throw error(offset_, fmt::format("the file is cut short: {} is missing", what));
    std::uint64_t value = 0;
    const auto [end, failure] = std::from_chars(&text_[offset_], text_.data() + text_.size(), value);
    if (failure != std::errc()) throw error(offset_, fmt::format("expected a number of up to 64 bits for {}", what));
    offset_ = static_cast<std::size_t>(end - text_.data());
    return value;
  }

  void read_header() {
    const std::size_t begin = text_.find_first_not_of(" \t\r\n");
    is_binary_ = text_.substr(begin).starts_with("aig");
    offset_ = begin + 3;
    for (std::size_t field = 0; field < header_.size() && (field < 5 || !line_ends()); ++field) {
      header_[field] = number("the header 'M I L O A'");
    }
    header_end_ = offset_;
    const auto refuse = [&](std::string message) { return error(begin, "the header claims " + std::move(message)); };
    if (const std::uint64_t largest = *std::max_element(header_.begin(), header_.end());
        largest > limits::kCircuitGates) {
      throw refuse(fmt::format("{} parts, more than the limit of {}", largest, limits::kCircuitGates));
    }
    if (count('i') + count('l') > limits::kVariablesAndInstances) {
      throw refuse(fmt::format("more inputs and latches than the limit of {}", limits::kVariablesAndInstances));
    }
    const std::uint64_t defined = count('i') + count('l') + count('a');
    if (is_binary_ ? count('m') != defined : count('m') < defined) {
      throw refuse(fmt::format("{} variables, but {} inputs, latches and gates", count('m'), defined));
    }
    if (is_binary_ && text_.substr(offset_).starts_with('\r'))
      throw error(offset_, "this binary file was saved as text, with CR LF line ends");
    end_line();
  }

  Literal literal(std::string_view what) {
    line_ends();
    const std::size_t begin = offset_;
    const std::uint64_t code = number(what);
    if (code / 2 > count('m'))
      throw error(begin, fmt::format("the literal {} is beyond the {} variables of the header", code, count('m')));
    return {static_cast<std::uint32_t>(code), span_from(begin)};
  }

  Literal implied() { return {2 * ++implied_variables_, span_from(offset_)}; }

  Literal line_of_one(std::string_view what) {
    const Literal read = literal(what);
    end_line();
    return read;
  }

  void read_list(std::vector<Literal>& list, std::uint64_t size, std::string_view what) {
    while (list.size() < size) list.push_back(line_of_one(what));
  }

  void read_latch() {
    AigerFile::Latch& latch = aiger_.latches.emplace_back();
    latch.own = is_binary_ ? implied() : literal("a latch");
    latch.next = literal("the next value of a latch");
    const Literal reset = line_ends() ? Literal{} : literal("the reset value of a latch");
    if (reset.code > 1 && reset.code != latch.own.code)
      throw error(reset.span.begin, "a latch resets to 0, to 1 or to itself");
    latch.reset = reset.code;
    end_line();
  }

  void read_gate() {
    aiger_.gates.push_back(
        {literal("a gate"), literal("the first operand of a gate"), literal("the second operand of a gate")});
    end_line();
  }

  /// `above`, less a difference that is written in groups of seven bits.
  Literal literal_below(std::uint32_t above, std::uint32_t least_difference) {
    const std::size_t begin = offset_;
    std::uint64_t difference = 0;
    for (unsigned shift = 0, byte = 0x80; byte >= 0x80; shift += 7) {
      if (offset_ == text_.size())
        throw error(begin, fmt::format("the file is cut short in gate {} of {}", aiger_.gates.size() + 1, count('a')));
      byte = static_cast<unsigned char>(text_[offset_++]);
      difference |= shift > 28 ? UINT32_MAX : std::uint64_t{byte & 0x7F} << shift;
      if (difference > above || (byte < 0x80 && difference < least_difference)) {
        throw error(begin, fmt::format("an operand of gate {} is not below the gate", aiger_.gates.size() + 1));
      }
    }
    return {static_cast<std::uint32_t>(above - difference), span_from(begin)};
  }

  void read_binary_gate() {
    const Literal own = implied();
    const Literal left = literal_below(own.code, 1);
    aiger_.gates.push_back({own, left, literal_below(left.code, 0)});
  }

  /// False at the comment or the end.
  bool read_symbol() {
    const std::size_t begin = offset_ = std::min(text_.find_first_not_of(" \t\r\n", offset_), text_.size());
    if (offset_ == text_.size()) return false;
    const char section = text_[offset_++];
    if (section == 'c' && (offset_ == text_.size() || !is_digit(text_[offset_]))) return false;
    if (std::string_view("ilobcjf").find(section) == std::string_view::npos) {
      throw error(begin, "expected a symbol, such as 'i0 name', or the comment; are the header's counts too small?");
    }
    const std::uint64_t position = number("the position of a symbol");
    if (position >= count(section)) throw error(begin, fmt::format("there is no {}{} to name", section, position));
    if (line_ends()) throw error(begin, "the symbol has no name");
    std::string_view name = text_.substr(offset_, text_.find_first_of("\r\n", offset_) - offset_);
    offset_ += name.size();
    name = name.substr(0, name.find_last_not_of(" \t") + 1);
    if (!aiger_.symbols.try_emplace({section, position}, name).second)
      throw error(begin, fmt::format("{}{} is named twice", section, position));
    return true;
  }

  const SourceFile& file_;
  std::string_view text_;
  AigerFile& aiger_;
  std::size_t offset_ = 0;
  std::size_t header_end_ = SIZE_MAX;
  bool is_binary_ = false;
  std::array<std::uint64_t, kHeaderFields.size()> header_{};
  std::uint32_t implied_variables_ = 0;
};

}  // namespace

AigerFile::AigerFile(const SourceFile& file) { AigerParser(file, *this).parse(); }

}  // namespace hypersafe::circuit
