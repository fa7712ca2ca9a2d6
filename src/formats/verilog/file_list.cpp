#include <fmt/core.h>

#include <boost/algorithm/string.hpp>
#include <boost/regex.hpp>
#include <filesystem>

#include "base/collections.hpp"
#include "formats/read.hpp"

namespace hypersafe {
namespace {

std::vector<Span> words_of_list(const SourceFile& list) {
  static const boost::regex kWordOrComment(R"((?://|#)[^\n]*|/\*.*?\*/|(\S+))");
  const std::string_view text = list.text();
  std::vector<Span> words;
  using Matches = boost::regex_iterator<std::string_view::const_iterator>;
  for (Matches match(text.begin(), text.end(), kWordOrComment); match != Matches(); ++match) {
    const auto begin = static_cast<std::uint32_t>(match->position());
    if ((*match)[1].matched) words.push_back({&list, begin, begin + static_cast<std::uint32_t>(match->length())});
  }
  return words;
}

std::vector<std::string> items_after(std::string_view prefix, const std::string& word) {
  std::vector<std::string> items;
  boost::split(items, word.substr(prefix.size()), boost::is_any_of("+"));
  std::erase(items, "");
  return items;
}

void add_file_list(const std::string& path, VerilogDesign& design, std::vector<std::filesystem::path> open_lists,
                   std::vector<std::string>& lists) {
  const SourceFile list = SourceFile::read(path);
  lists.push_back(path);
  open_lists.push_back(std::filesystem::weakly_canonical(path));
  const std::vector<Span> words = words_of_list(list);
  for (auto word = words.begin(); word != words.end(); ++word) {
    const std::string text(word->text());
    const auto argument = [&] {
      if (text.size() > 2) return text.substr(2);
      if (word + 1 == words.end()) throw Error(*word, fmt::format("'{}' needs a value", text));
      return std::string((++word)->text());
    };
    const auto existing = [&](std::string file) {
      if (!std::filesystem::exists(file))
        throw Error(*word, fmt::format("'{}' does not exist in the working folder", file));
      return file;
    };
    if (text.starts_with("+incdir+")) {
      for (const std::string& folder : items_after("+incdir+", text))
        design.options.include_folders.push_back(existing(folder));
    } else if (text.starts_with("+define+")) {
      append(design.options.defines, items_after("+define+", text));
    } else if (text.starts_with("-I")) {
      design.options.include_folders.push_back(existing(argument()));
    } else if (text.starts_with("-D")) {
      design.options.defines.push_back(argument());
    } else if (text == "-f") {
      const std::string inner = existing(argument());
      if (contains(open_lists, std::filesystem::weakly_canonical(inner)))
        throw Error(*word, "this list includes itself");
      add_file_list(inner, design, open_lists, lists);
    } else if (text.starts_with('-') || text.starts_with('+')) {
      throw Error(*word, "a file list may hold only files, +incdir+, +define+, -I, -D and -f");
    } else {
      refuse_vhdl(text);
      design.files.push_back(SourceFile::read(existing(text)));
    }
  }
}

}  // namespace

std::vector<std::string> read_file_list(const std::string& path, VerilogDesign& design) {
  std::vector<std::string> lists;
  add_file_list(path, design, {}, lists);
  return lists;
}

}  // namespace hypersafe
