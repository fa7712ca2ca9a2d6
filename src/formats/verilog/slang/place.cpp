#include "formats/verilog/slang/place.hpp"

namespace hypersafe::verilog {

Span Place::span() const {
  if (file == nullptr || line == 0) return {};
  const std::string_view text = file->text();
  const auto offset_of = [&](std::size_t own_line, std::size_t own_column) {
    const std::size_t begin = file->line_begin(own_line);
    return static_cast<std::uint32_t>(
        std::min({begin + std::max<std::size_t>(own_column, 1) - 1, text.find('\n', begin), text.size()}));
  };
  const std::uint32_t begin = offset_of(line, column);
  if (const std::uint32_t end = end_line == 0 ? 0 : offset_of(end_line, end_column); end > begin)
    return {file, begin, end};
  // A declaration or a use of a macro has only a start. The latter goes on to the end of its arguments.
  std::size_t end = std::min(text.find_first_of(" \t\n,;()[=", begin), text.size());
  const bool has_arguments = text.substr(begin).starts_with('`') && text.substr(end).starts_with('(');
  for (int depth = 0; has_arguments && end < text.size();) {
    depth += text[end] == '(' ? 1 : text[end] == ')' ? -1 : 0;
    if (++end, depth == 0) break;
  }
  return {file, begin, static_cast<std::uint32_t>(end)};
}

void SourceFiles::add(const std::filesystem::path& path, const SourceFile& file) {
  if (by_real_path_.emplace(std::filesystem::weakly_canonical(folder_ / path), &file).second) all_.push_back(&file);
}

void SourceFiles::add_own(const std::filesystem::path& path, const SourceFile& file) {
  by_real_path_[std::filesystem::weakly_canonical(folder_ / path)] = &file;
}

const SourceFile* SourceFiles::named(std::string_view path) {
  if (const auto known = by_spelling_.find(path); known != by_spelling_.end()) return known->second;
  std::error_code failure;
  const std::filesystem::path real = std::filesystem::weakly_canonical(folder_ / path, failure);
  const SourceFile*& file = by_real_path_[real];
  if (file == nullptr && std::filesystem::is_regular_file(real, failure)) {
    file = all_.emplace_back(&context_.keep(SourceFile::read(std::filesystem::proximate(real))));
  } else if (file == nullptr) {
    file = &context_.keep({std::filesystem::path(path).filename(), ""});
  }
  return by_spelling_[std::string(path)] = file;
}

}  // namespace hypersafe::verilog
