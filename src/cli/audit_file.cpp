#include "cli/audit_file.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <filesystem>
#include <set>

#include "base/collections.hpp"
#include "query/leak/leak_syntax.hpp"
#include "source/error.hpp"

namespace hypersafe::cli {
namespace {

Span span_at(const SourceFile& file, const toml::source_region& region) {
  const std::string_view text = file.text();
  // The library counts columns in code points.
  std::size_t begin = file.line_begin(std::max<std::size_t>(region.begin.line, 1));
  for (std::size_t column = 1; column < region.begin.column && begin < text.size(); ++column) {
    for (++begin; begin < text.size() && (static_cast<unsigned char>(text[begin]) & 0xc0) == 0x80;) ++begin;
  }
  const std::size_t end = std::min(text.find_first_of(" =\n", begin), text.size());
  return {&file, static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end)};
}

/// One table of the file. Each key that it has must be asked for.
class Section {
 public:
  Section(const SourceFile& file, const toml::table& table) : file_(file), table_(table) {}

  Span span() const { return span_at(file_, table_.source()); }
  Error error_at(const toml::node& node, const std::string& message) const {
    return {span_at(file_, node.source()), message};
  }

  const toml::node* find(const char* key) {
    known_.insert(key);
    return table_.get(key);
  }

  template <class T>
  std::optional<T> value(const char* key, const char* what) {
    const toml::node* const node = find(key);
    if (node != nullptr && !node->is<T>()) throw error_at(*node, fmt::format("'{}' needs {}", key, what));
    return node != nullptr ? node->value<T>() : std::nullopt;
  }

  /// A single text stands for a list of one.
  std::vector<std::string> texts(const char* key) {
    std::vector<std::string> all;
    const auto add = [&](const toml::node& node) {
      if (!node.is_string()) throw error_at(node, fmt::format("'{}' needs a text, or a list of texts", key));
      all.push_back(node.as_string()->get());
    };
    const toml::node* const node = find(key);
    if (node != nullptr && !node->is_array()) add(*node);
    if (node != nullptr && node->is_array()) std::for_each(node->as_array()->begin(), node->as_array()->end(), add);
    return all;
  }

  std::vector<std::string> paths(const char* key) {
    std::vector<std::string> all = texts(key);
    for (std::string& path : all) path = std::filesystem::path(file_.name()).parent_path() / path;
    return all;
  }

  void refuse_other_keys() const {
    for (const auto& [key, node] : table_) {
      if (known_.contains(key.str())) continue;
      NearestName nearest(std::string(key.str()));
      for (const std::string_view known : known_) nearest.consider(known);
      throw Error(span_at(file_, key.source()), fmt::format("'{}' has no meaning here{}", key.str(), nearest.hint()));
    }
  }

 private:
  const SourceFile& file_;
  const toml::table& table_;
  std::set<std::string_view> known_;
};

/// A question adds its lists to those of the design, but its reset replaces the design's.
void read_leak_options(Section& section, LeakQuestion& leak) {
  append(leak.secrets, section.texts("secret"));
  append(leak.observed, section.texts("observe"));
  append(leak.declassified, section.texts("declassify"));
  append(leak.assumptions, section.texts("assume"));
  append(leak.assumed_same, section.texts("assume-same"));
  if (section.find("reset") != nullptr) leak.reset = fmt::format("{}", fmt::join(section.texts("reset"), ","));
  const std::optional<std::int64_t> cycles = section.value<std::int64_t>("reset-cycles", "a number");
  if (cycles && (*cycles < 1 || *cycles > std::int64_t{query::kMostResetCycles}))
    throw section.error_at(*section.find("reset-cycles"),
                           fmt::format("a reset takes from 1 to {} cycles", query::kMostResetCycles));
  if (cycles) leak.reset_cycles = static_cast<std::size_t>(*cycles);
}

LoadOptions read_load_options(Section& design) {
  LoadOptions options;
  options.top = design.value<std::string>("top", "a text").value_or("");
  options.include_folders = design.paths("include");
  options.defines = design.texts("define");
  options.parameters = design.texts("parameter");
  options.black_boxes = design.texts("blackbox");
  options.zero_init = design.value<bool>("zero-init", "true or false").value_or(false);
  options.relative_file_lists = design.paths("file-list");
  options.library_folders = design.paths("library");
  options.clocks = design.texts("clock");
  return options;
}

AuditFile::Question read_question(Section section, LeakQuestion leak) {
  const std::optional<std::string> name = section.value<std::string>("name", "a text");
  const std::optional<std::string> expected = section.value<std::string>("expect", R"("holds" or "violated")");
  read_leak_options(section, leak);
  section.refuse_other_keys();
  if (!name || name->empty()) throw Error(section.span(), "this question needs a 'name'");
  if (leak.secrets.empty()) throw Error(section.span(), "this question needs a 'secret'");
  if (expected && expected != "holds" && expected != "violated")
    throw section.error_at(*section.find("expect"), R"('expect' needs "holds" or "violated")");
  return {*name, std::move(leak), expected == "violated" ? Verdict::Violated : Verdict::Holds, section.span()};
}

toml::table parse_toml(const SourceFile& file) {
  try {
    return toml::parse(file.text());
  } catch (const toml::parse_error& error) {
    throw Error(span_at(file, error.source()), std::string(error.description()));
  }
}

}  // namespace

AuditFile::AuditFile(const SourceFile& file) {
  const toml::table root = parse_toml(file);
  Section whole(file, root);
  const toml::node* const design_node = whole.find("design");
  const toml::node* const question_nodes = whole.find("question");
  whole.refuse_other_keys();
  if (design_node == nullptr || !design_node->is_table()) throw Error({&file, 0, 0}, "an audit needs a table [design]");
  if (question_nodes == nullptr || !question_nodes->is_array_of_tables())
    throw Error({&file, 0, 0}, "an audit needs a table [[question]] for each question");

  Section design(file, *design_node->as_table());
  files = design.paths("files");
  options = read_load_options(design);
  LeakQuestion common;
  read_leak_options(design, common);
  design.refuse_other_keys();
  if (files.empty() && options.relative_file_lists.empty())
    throw Error(design.span(), "the design needs 'files' or a 'file-list'");
  std::set<std::string> names;
  for (const toml::node& node : *question_nodes->as_array()) {
    const Question& question = questions.emplace_back(read_question({file, *node.as_table()}, common));
    if (!names.insert(question.name).second)
      throw Error(question.span, fmt::format("two questions are named '{}'", question.name));
  }
}

}  // namespace hypersafe::cli
