#include "formats/verilog/blocks/memory_file.hpp"

#include <fmt/core.h>

#include <boost/regex.hpp>
#include <charconv>

namespace hypersafe::verilog {
namespace {

/// Null if there is none.
const SourceFile* open_memory_file(Context& context, const MemoryLoad& load) {
  namespace fs = std::filesystem;
  const fs::path beside = fs::path(load.place.file != nullptr ? load.place.file->name() : "").parent_path() / load.file;
  std::error_code ignored;
  for (const fs::path& path : {fs::path(load.file), beside}) {
    if (fs::is_regular_file(path, ignored)) return &context.keep(SourceFile::read(path));
  }
  return nullptr;
}

std::string digits_of_word(const Span& word, bool is_hexadecimal, Width width) {
  constexpr std::string_view kHex = "0123456789abcdef";
  const std::size_t bits = is_hexadecimal ? 4 : 1;
  std::string digits;
  for (auto character = word.text().rbegin(); character != word.text().rend(); ++character) {
    const auto lower = static_cast<char>(std::tolower(static_cast<unsigned char>(*character)));
    const std::size_t value = kHex.find(lower);
    if (lower == 'x' || lower == 'z' || lower == '?') {
      digits.append(bits, lower == 'x' ? 'x' : 'z');
    } else if (value >> bits == 0) {
      for (std::size_t bit = 0; bit < bits; ++bit) digits += (value >> bit & 1) != 0 ? '1' : '0';
    } else if (lower != '_') {
      throw Error(word, fmt::format("this is no {} number", is_hexadecimal ? "hexadecimal" : "binary"));
    }
  }
  digits.resize(width, digits.empty() || digits.back() == '1' ? '0' : digits.back());
  return digits;
}

/// The position of the word that comes `count` words after the one with the lowest indices.
Width position_of_word(const DataType& type, Width count) {
  if (!type.is_unpacked_array()) return 0;
  const Width row = type.element->width / type.word().width;
  const Width index = count / row;
  return (type.range.is_ascending() ? type.range.size() - 1 - index : index) * row +
         position_of_word(*type.element, count % row);
}

}  // namespace

// An address counts in the first dimension, and the words of the others follow each other (IEEE 1800, 21.4).
std::optional<MemoryWords> words_in_file(Context& context, const MemoryLoad& load) {
  static const boost::regex kToken(R"(//[^\n]*|/\*.*?\*/|(@)?((?:[^\s/]|/(?![/*]))+))");
  const SourceFile* const found = open_memory_file(context, load);
  if (found == nullptr) return {};
  const SourceFile& file = *found;
  const Interval declared = load.type->range.indices();
  const Value start = load.start.value_or(declared.low);
  const Value finish = load.finish.value_or(declared.high);
  const Interval allowed{std::min(start, finish), std::max(start, finish)};
  if (!allowed.within(declared)) throw Error(load.place.span(), "these addresses lie outside the memory");
  const Width row = load.type->element->width / load.type->word().width;

  MemoryWords words;
  Value address = start;
  Width column = 0;
  using Tokens = boost::regex_iterator<std::string_view::const_iterator>;
  for (Tokens token(file.text().begin(), file.text().end(), kToken); token != Tokens(); ++token) {
    if (!(*token)[2].matched) continue;
    const auto begin = static_cast<std::uint32_t>(token->position(2));
    const Span word{&file, begin, begin + static_cast<std::uint32_t>(token->length(2))};
    if ((*token)[1].matched) {
      const auto [end, failure] = std::from_chars(word.text().begin(), word.text().end(), address, 16);
      if (failure != std::errc() || end != word.text().end() || !allowed.contains(address))
        throw Error(
            word, fmt::format("an address must be a hexadecimal number from {:x} to {:x}", allowed.low, allowed.high));
      column = 0;
      continue;
    }
    if (!allowed.contains(address)) {
      context.warnings.push_back({Location::of(word), "the memory is full, so the words from here on are not loaded"});
      break;
    }
    words.emplace_back(position_of_word(*load.type, static_cast<Width>(address - declared.low) * row + column),
                       digits_of_word(word, load.is_hexadecimal, load.type->word().width));
    column = (column + 1) % row;
    if (column == 0) address += start <= finish ? 1 : -1;
  }
  return words;
}

}  // namespace hypersafe::verilog
