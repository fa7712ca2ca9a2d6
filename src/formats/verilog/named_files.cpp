#include <fmt/format.h>

#include <boost/regex.hpp>
#include <filesystem>
#include <set>

#include "base/collections.hpp"
#include "formats/read.hpp"

namespace hypersafe {

// A name may be put together from a folder and a file, so each string is also tried as a folder.
std::vector<std::string> files_named_in(const VerilogDesign& design) {
  namespace fs = std::filesystem;
  static const boost::regex kString(R"re((`include|\$dumpfile\s*\(|\$fopen\s*\()?\s*"([^"\n]+)")re");
  std::set<fs::path> folders(design.options.include_folders.begin(), design.options.include_folders.end());
  folders.insert(".");
  std::vector<SourceFile> texts = design.files;
  texts.emplace_back("", fmt::format("{}", fmt::join(design.options.defines, "\n")));
  std::set<fs::path> names;
  std::set<fs::path> headers;
  std::error_code ignored;
  for (std::size_t index = 0; index < texts.size(); ++index) {
    folders.insert(fs::path(texts[index].name()).parent_path());
    const std::string text(texts[index].text());
    for (boost::sregex_iterator match(text.begin(), text.end(), kString); match != boost::sregex_iterator(); ++match) {
      // A simulator writes these files, and Yosys passes them over.
      if (match->str(1).starts_with('$')) continue;
      names.insert(match->str(2));
      for (const fs::path& folder : match->str(1).empty() ? std::set<fs::path>() : folders) {
        const fs::path header = folder / match->str(2);
        if (fs::is_regular_file(header, ignored) && headers.insert(fs::canonical(header, ignored)).second)
          texts.push_back(SourceFile::read(header));
      }
    }
  }
  std::copy_if(names.begin(), names.end(), std::inserter(folders, folders.end()),
               [&](const fs::path& name) { return fs::is_directory(name, ignored); });
  std::vector<std::string> files(headers.begin(), headers.end());
  for (const fs::path& folder : folders) {
    for (const fs::path& name : names) {
      for (const fs::path& file : {folder / name, folder / name.relative_path()}) {
        if (fs::is_regular_file(file, ignored)) files.push_back(file);
      }
    }
  }
  sort_unique(files);
  return files;
}

}  // namespace hypersafe
