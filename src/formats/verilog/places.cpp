#include "formats/verilog/places.hpp"

#include <boost/regex.hpp>

#include "base/collections.hpp"

namespace hypersafe::verilog {

void Places::add(const std::filesystem::path& path, const SourceFile& file) {
  files_[std::filesystem::weakly_canonical(path)] = &file;
}

const SourceFile* Places::file_named(const std::string& path) {
  std::error_code failure;
  const std::filesystem::path real = std::filesystem::weakly_canonical(path, failure);
  if (const auto known = files_.find(real); known != files_.end()) return known->second;
  if (failure || !std::filesystem::is_regular_file(real, failure)) return nullptr;
  return files_[real] = &context_.keep(SourceFile::read(std::filesystem::proximate(real)));
}

Span Places::span_of(std::string_view place) {
  if (const auto known = spans_.find(place); known != spans_.end()) return known->second;
  static const boost::regex kForm(R"((?:.*\|)?([^|]*?):([1-9]\d{0,8})[-.:\d]*(?:\|[^|]*:0[-.0]*)*)");
  Span& span = spans_[std::string(place)];
  boost::match_results<std::string_view::const_iterator> parts;
  if (!boost::regex_match(place.begin(), place.end(), parts, kForm)) return span;
  const SourceFile* const file = file_named(parts[1]);
  if (file == nullptr) return span;
  const std::string_view text = file->text();
  const std::size_t line_begin = file->line_begin(std::stoul(parts[2]));
  const std::size_t end = std::min(text.find('\n', line_begin), text.size());
  const std::size_t begin = std::min(end, text.find_first_not_of(" \t", line_begin));
  return span = {file, static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end)};
}

const std::string& Places::code_of(const SourceFile& file) {
  const auto [entry, is_new] = code_.try_emplace(&file);
  if (is_new) entry->second = without_comments(file.text());
  return entry->second;
}

std::vector<const SourceFile*> Places::files() const {
  std::vector<const SourceFile*> all;
  for (const auto& [path, file] : files_) {
    if (!contains(all, file)) all.push_back(file);
  }
  std::stable_sort(all.begin(), all.end(), [](auto* a, auto* b) { return a->name() < b->name(); });
  return all;
}

std::string without_comments(std::string_view text) {
  std::string code(text);
  for (std::size_t at = code.find_first_of("/\"\\"); at != std::string::npos; at = code.find_first_of("/\"\\", at)) {
    std::size_t end = at + 1;
    if (text[at] == '\\') {
      // An escaped name may hold any character but a blank.
      at = text.find_first_of(" \t\n", at);
      continue;
    }
    if (text.substr(at).starts_with("//")) {
      end = std::min(text.find('\n', at), text.size());
    } else if (text.substr(at).starts_with("/*")) {
      end = std::min(text.find("*/", at + 2), text.size()) + 2;
    } else if (text[at] == '"') {
      while (end < text.size() && text[end] != '"' && text[end] != '\n') end += text[end] == '\\' ? 2 : 1;
      ++end;
    } else {
      ++at;
      continue;
    }
    for (; at < std::min(end, code.size()); ++at) code[at] = code[at] == '\n' ? '\n' : ' ';
  }
  return code;
}

}  // namespace hypersafe::verilog
