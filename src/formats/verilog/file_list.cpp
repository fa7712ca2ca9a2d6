#include <fmt/core.h>

#include <boost/algorithm/string.hpp>
#include <boost/regex.hpp>
#include <filesystem>

#include "base/collections.hpp"
#include "formats/read.hpp"

namespace hypersafe {
namespace {

namespace fs = std::filesystem;

std::vector<Span> words_of_list(const SourceFile& list) {
  static const boost::regex kWordOrComment(R"((?://|#)[^\n]*|/\*.*?\*/|((?:"[^"\n]*"|\S)+))");
  const std::string_view text = list.text();
  std::vector<Span> words;
  using Matches = boost::regex_iterator<std::string_view::const_iterator>;
  for (Matches match(text.begin(), text.end(), kWordOrComment); match != Matches(); ++match) {
    const auto begin = static_cast<std::uint32_t>(match->position());
    if ((*match)[1].matched) words.push_back({&list, begin, begin + static_cast<std::uint32_t>(match->length())});
  }
  return words;
}

/// Puts in the values of `$NAME`, `${NAME}` and `$(NAME)`.
std::string expanded(const Span& word) {
  static const boost::regex kVariable(R"(\$(?|\{(\w+)\}|\((\w+)\)|([A-Za-z_]\w*)))");
  return boost::regex_replace(std::string(word.text()), kVariable, [&](const boost::smatch& variable) {
    const char* const value = std::getenv(variable.str(1).c_str());
    if (value == nullptr) throw Error(word, fmt::format("the environment variable {} is not set", variable.str(1)));
    return std::string(value);
  });
}

class ListReader {
 public:
  ListReader(VerilogDesign& design, LoadOptions& options) : design_(design), options_(options) {}

  std::vector<std::string> paths;

  void read(const std::string& path, bool is_relative) {
    const SourceFile list = SourceFile::read(path);
    paths.push_back(path);
    open_lists_.push_back(fs::weakly_canonical(path));
    const fs::path folder = is_relative ? fs::path(path).parent_path() : "";
    const std::vector<Span> words = words_of_list(list);
    for (std::span rest(words); !rest.empty();) read_item(rest, folder);
    open_lists_.pop_back();
  }

 private:
  /// Paths count from `folder`, which is empty for the working folder.
  void read_item(std::span<const Span>& rest, const fs::path& folder) {
    Span word;
    const auto take = [&] {
      word = rest.front();
      rest = rest.subspan(1);
      return expanded(word);
    };
    const std::string text = take();
    const auto argument = [&] {
      if (text.size() == 2 && rest.empty()) throw Error(word, fmt::format("'{}' needs a value", text));
      return text.size() > 2 ? text.substr(2) : take();
    };
    const auto existing = [&](const std::string& name) {
      const fs::path path = folder / boost::erase_all_copy(name, "\"");
      if (!fs::exists(path))
        throw Error(word, fmt::format("'{}' does not exist{}", path.string(),
                                      folder.empty() && path.is_relative()
                                          ? " in the working folder; -F reads a list whose paths count from itself"
                                          : ""));
      return path.string();
    };
    const std::size_t known_folders = options_.include_folders.size();
    if (add_plus_option(text, options_)) {
      for (std::string& own : std::span(options_.include_folders).subspan(known_folders)) own = existing(own);
    } else if (text.starts_with("-I") || text == "-y" || text == "-v") {
      (text == "-y"   ? options_.library_folders
       : text == "-v" ? options_.library_files
                      : options_.include_folders)
          .push_back(existing(argument()));
    } else if (text.starts_with("-D") || text.starts_with("-G")) {
      (text[1] == 'D' ? options_.defines : options_.parameters).push_back(argument());
    } else if (text == "-f" || text == "-F") {
      const std::string inner = existing(argument());
      if (contains(open_lists_, fs::weakly_canonical(inner))) throw Error(word, "this list includes itself");
      read(inner, text == "-F");
    } else if (text == "-sv" || text == "-sverilog") {
      // Every file is read as SystemVerilog anyway.
    } else if (text.starts_with('-') || text.starts_with('+')) {
      throw Error(word, "a file list may hold only files, +incdir+, +define+, +libext+, -I, -D, -G, -y, -v, -f and -F");
    } else {
      refuse_vhdl(text);
      design_.files.push_back(SourceFile::read(existing(text)));
    }
  }

  VerilogDesign& design_;
  LoadOptions& options_;
  std::vector<fs::path> open_lists_;
};

}  // namespace

std::vector<std::string> read_file_list(const std::string& path, bool is_relative, VerilogDesign& design) {
  VerilogDesign::List list{design.files.size()};
  ListReader reader(design, list.options);
  reader.read(path, is_relative);
  list.end_file = design.files.size();
  design.lists.push_back(std::move(list));
  return reader.paths;
}

}  // namespace hypersafe
