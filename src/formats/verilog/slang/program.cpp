#include "formats/verilog/slang/program.hpp"

#include <fmt/format.h>

#include <bit>
#include <boost/algorithm/string.hpp>
#include <boost/regex.hpp>
#include <fstream>

#include "base/collections.hpp"
#include "formats/verilog/slang/signs.hpp"
#include "source/limits.hpp"
#include "system/child.hpp"

namespace hypersafe::verilog {
namespace {

namespace fs = std::filesystem;

constexpr const char* kSupportedVersion = "11";
constexpr const char* kHowToGetSlang =
    "'micromamba create -p ~/slang -c conda-forge slang-verilog=11' installs it in ~/slang/bin, and "
    "https://github.com/MikePopoloski/slang/releases has it too";
constexpr const char* kMacrosFile = "hypersafe-macros.sv";
constexpr const char* kWrapperFile = "hypersafe-wrapper.sv";
constexpr const char* kWrapperModule = "hypersafe$wrapper";

// The analysis only lints. What slang would pass over with a warning is an error here, if it drops a part of the
// design.
constexpr auto kFixedOptions = std::to_array<const char*>({"--single-unit",
                                                           "--libraries-inherit-macros",
                                                           "--compat=all",
                                                           "--timescale=1ns/1ns",
                                                           "--disable-analysis",
                                                           "--threads=1",
                                                           "--quiet",
                                                           "--error-limit=0",
                                                           "--diag-column-unit=byte",
                                                           "-Wnone",
                                                           "-Wvector-overflow",
                                                           "-Wint-overflow",
                                                           "-Windex-oob",
                                                           "-Wrange-oob",
                                                           "-Wwarning-task",
                                                           "-Werror=duplicate-definition",
                                                           "-Werror=duplicate-defparam",
                                                           "-Werror=redefinition",
                                                           "-Werror=redefinition-different-type",
                                                           "-Werror=unknown-sys-name",
                                                           "-Werror=protected-envelope",
                                                           "-Werror=undefined-param-override",
                                                           "-Werror=range-select-reversed",
                                                           "--define-system-task=function bit $anyconst",
                                                           "--define-system-task=function bit $anyseq",
                                                           "--define-system-task=function bit $allconst",
                                                           "--define-system-task=function bit $allseq",
                                                           "--define-system-task=function bit $initstate"});

/// `scripts/run` installs slang beside the program that it builds.
std::string find_slang() {
  std::error_code ignored;
  const fs::path beside = fs::read_symlink("/proc/self/exe", ignored).parent_path() / "slang/bin/slang";
  if (const std::optional<std::string> found = find_program("slang")) return *found;
  if (fs::exists(beside, ignored)) return beside;
  throw Error(fmt::format("reading Verilog needs slang {} on PATH", kSupportedVersion)).with_note(kHowToGetSlang);
}

std::string contents_of(const fs::path& path, const Budget& budget) {
  constexpr std::size_t kPaddingForParser = 64;
  std::error_code failure;
  const std::uintmax_t size = fs::file_size(path, failure);
  if (failure) return "";
  if (size > limits::kTreeBytes)
    throw Error(
        fmt::format("slang's tree of this design is larger than the limit of {} MiB", limits::kTreeBytes >> 20));
  budget.reserve(2 * size);
  std::string text;
  text.reserve(size + kPaddingForParser);
  text.resize(size);
  text.resize(
      static_cast<std::size_t>(std::ifstream(path, std::ios::binary).read(text.data(), std::ssize(text)).gcount()));
  return text;
}

std::map<std::string, std::string> parameters_of(const LoadOptions& options) {
  static const boost::regex kForm(
      R"(([A-Za-z_][\w$]*)=([-+]?(?:\d[\d_]*(?:\.\d+)?(?:[eE][-+]?\d+)?|\d*'[sS]?[bBoOdDhH]?[\da-fA-FxXzZ_]+)|"[^"\\\n\r]*"|(?:[A-Za-z_]\w*::)?[A-Za-z_]\w*))");
  std::map<std::string, std::string> values;
  for (const std::string& setting : options.parameters) {
    boost::smatch parts;
    if (!boost::regex_match(setting, parts, kForm))
      throw Error(
          fmt::format("-G needs a name and a number, a string or a constant, as in -G WIDTH=8, -G \"MASK=8'hf0\" or "
                      "-G 'MODE=\"fast\"', not '{}'",
                      setting));
    values[parts[1]] = parts[2];
  }
  return values;
}

/// In a text that is no UTF-8, slang may take the end of a comment or a string for the rest of a character. This gives
/// the bytes that would start such a character.
std::vector<std::uint32_t> misleading_bytes_in(std::string_view text) {
  std::vector<std::uint32_t> offsets;
  for (std::uint32_t offset = 0; offset < text.size(); ++offset) {
    const auto length = static_cast<std::size_t>(std::countl_one(static_cast<unsigned char>(text[offset])));
    if (length > 1 && text.substr(offset + 1, length - 1).find_first_of("*\"") != text.npos) offsets.push_back(offset);
  }
  return offsets;
}

std::string escaped_name(const std::string& name) { return '\\' + name + ' '; }

}  // namespace

Slang::Slang(Context& context, const VerilogDesign& design, const Budget& budget)
    : context_(context),
      design_(design),
      budget_(budget),
      program_(find_slang()),
      files_(context, folder_.path()),
      parameters_(parameters_of(design.options)) {
  check_version();
  add_macros();
  for (const SourceFile& file : design.files) {
    const SourceFile& kept = context.keep(file);
    sources_.emplace_back(&kept, add_source(kept));
  }
  // An include is looked for beside the file that holds it, and then in these.
  for (const std::string& folder : design.options.include_folders) add_folder("-I", folder);
  std::vector<fs::path> folders{fs::current_path()};
  for (const SourceFile& file : design.files) {
    const fs::path folder = fs::absolute(file.name()).parent_path();
    if (!contains(folders, folder) && fs::is_directory(folder)) folders.push_back(folder);
  }
  for (const fs::path& folder : folders) add_folder("-I", folder);
  for (const std::string& folder : design.options.library_folders) add_folder("-y", folder);
  for (const std::string& file : design.options.library_files)
    append(options_, std::array{std::string("-v"), add_source(context.keep(SourceFile::read(file)))});
  for (const std::string& ending : design.options.library_endings) options_.push_back("--libext=" + ending);
  for (const char* tool : {"synopsys", "synthesis", "pragma", "cadence"}) {
    if (!design.includes_formal_code())
      options_.push_back(fmt::format("--translate-off-format={},translate_off,translate_on", tool));
  }
}

void Slang::check_version() const {
  static const boost::regex kForm(R"(slang version (\d+)\.\d+)");
  Child child({program_, "--version"});
  child.finish(budget_);
  boost::smatch version;
  if (!boost::regex_search(child.output, version, kForm) || version[1] != kSupportedVersion)
    throw Error(fmt::format("reading Verilog needs slang {}, but {} is {}", kSupportedVersion, program_,
                            version.empty() || !version[0].matched ? "another program" : version.str()))
        .with_note(kHowToGetSlang);
}

std::string Slang::link_to(const fs::path& target, const std::string& ending) {
  std::string name = fmt::format("hypersafe-{}{}", links_++, ending);
  fs::create_symlink(fs::absolute(target), folder_.path() / name);
  return name;
}

// slang follows a link, and so finds the includes beside the file. A text that is not the file's own needs a copy.
std::string Slang::add_source(const SourceFile& file) {
  std::error_code ignored;
  std::string text(file.text());
  for (const std::uint32_t offset : misleading_bytes_in(file.text())) text[offset] = '\x80';
  const bool is_on_disk =
      file.is_from_disk() && fs::is_regular_file(file.name(), ignored) && SourceFile::read(file.name()).text() == text;
  std::string name = is_on_disk ? link_to(file.name(), ".sv") : fmt::format("hypersafe-{}.sv", links_++);
  if (!is_on_disk) write_file(folder_.path() / name, text);
  handed_over_.insert(&file);
  files_.add(name, file);
  return name;
}

void Slang::add_folder(const char* option, const std::string& folder) {
  if (!fs::is_directory(folder)) throw Error(fmt::format("the folder '{}' of {} does not exist", folder, option));
  append(options_, std::array{std::string(option), link_to(folder)});
}

void Slang::add_macros() {
  static const boost::regex kForm(R"(([A-Za-z_][\w$]*)(?:=([^\n\r]*[^\n\r\\\s]|))?\s*)");
  std::string text;
  for (const std::string& define : design_.options.defines) {
    boost::smatch parts;
    if (!boost::regex_match(define, parts, kForm))
      throw Error(fmt::format("-D needs NAME or NAME=VALUE on one line, not '{}'", define));
    text += fmt::format("`define {} {}\n", parts.str(1), parts[2].matched ? parts.str(2) : "1");
  }
  text += fmt::format("`ifndef {0}\n`define {0} 1\n`endif\n", design_.is_formal ? "FORMAL" : "SYNTHESIS");
  add_own_file(kMacrosFile, "-D", text);
}

// All files are one unit, so a directive in a file of our own holds for the file after it.
std::vector<std::string> Slang::source_names() const {
  std::vector<std::string> names{kMacrosFile};
  for (const auto& [file, name] : sources_) {
    if (with_older_keywords_.contains(name)) names.push_back("before-" + name);
    names.push_back(name);
    if (with_older_keywords_.contains(name)) names.push_back("after-" + name);
  }
  if (has_wrapper_) names.emplace_back(kWrapperFile);
  return names;
}

void Slang::add_own_file(const std::string& name, const std::string& shown_as, const std::string& text) {
  write_file(folder_.path() / name, text);
  files_.add_own(name, context_.keep({shown_as, text}));
}

std::vector<std::string> Slang::command(std::span<const std::string> sources) const {
  std::vector<std::string> words{program_};
  append(words, kFixedOptions);
  append(words, options_);
  append(words, sources);
  return words;
}

std::vector<Diagnostic> Slang::run(std::span<const std::string> sources, bool has_own_bodies) {
  std::vector<std::string> words = command(sources);
  append(words, std::array{"--ast-json=tree.json", "--ast-json-source-info", "--diag-json=messages.json",
                           "--Mall=files.txt", "--Mmodule=sources.txt"});
  if (has_own_bodies) words.emplace_back("--disable-instance-caching");
  const std::string& top = design_.options.top;
  if (has_wrapper_ || !top.empty())
    words.push_back("--top=" + (has_wrapper_ ? kWrapperModule : top.substr(top.starts_with('\\') ? 1 : 0)));
  for (const auto& [name, value] : has_wrapper_ ? decltype(parameters_)() : parameters_)
    append(words, std::array{std::string("-G"), fmt::format("{}={}", name, value)});
  for (const char* output : {"tree.json", "messages.json"}) fs::remove(folder_.path() / output);
  Child child(words, folder_.path());
  // It ends with 5 if it has found errors in the design.
  if (const int status = child.finish(budget_); status != 0 && status != 5)
    throw Error(
        fmt::format("slang has failed with status {}: {}", status, boost::trim_copy(child.errors.substr(0, 2000))));
  return read_diagnostics(contents_of(folder_.path() / "messages.json", budget_), files_);
}

std::unique_ptr<Tree> Slang::read_output() {
  return read_tree(contents_of(folder_.path() / "tree.json", budget_), files_, budget_);
}

// A .v file is usually read as SystemVerilog, for its assertions. But in Verilog, `logic` or `do` may be a name.
bool Slang::try_older_keywords(const std::vector<Diagnostic>& diagnostics) {
  for (const Diagnostic& diagnostic : diagnostics) {
    for (const auto& [file, name] : sources_) {
      if (!diagnostic.is_error || !diagnostic.option.empty() || diagnostic.place.file != file ||
          !boost::iends_with(file->name(), ".v") || !with_older_keywords_.insert(name).second)
        continue;
      add_own_file("before-" + name, file->name(), "`begin_keywords \"1364-2005\"\n");
      add_own_file("after-" + name, file->name(), "`end_keywords\n");
      return true;
    }
  }
  return false;
}

std::unique_ptr<Tree> Slang::compile(bool has_own_bodies) {
  const auto errors_in = [](const std::vector<Diagnostic>& all) {
    return std::count_if(all.begin(), all.end(), [](const Diagnostic& own) { return own.is_error; });
  };
  std::vector<Diagnostic> diagnostics = run(source_names(), has_own_bodies);
  for (std::vector<Diagnostic> latest = diagnostics; try_older_keywords(latest);) {
    latest = run(source_names(), has_own_bodies);
    if (errors_in(latest) >= errors_in(diagnostics)) break;
    diagnostics = latest;
  }
  std::ifstream read_files(folder_.path() / "files.txt");
  for (std::string path; std::getline(read_files, path);) files_.named(path);
  for (const SourceFile* file : files()) {
    for (const std::uint32_t offset :
         handed_over_.contains(file) ? std::vector<std::uint32_t>() : misleading_bytes_in(file->text()))
      throw Error(
          {file, offset, offset + 1},
          "this byte is no UTF-8, and would hide from slang the end of a comment or a string; save the file as UTF-8");
  }

  warnings_.clear();
  std::optional<Redefinition> redefinition;
  for (const auto& [is_error, option, message, place] : diagnostics) {
    if (!is_error) warnings_.push_back({Location::of(place.span()), message});
    for (std::size_t index = 1; option == "duplicate-definition" && index < sources_.size(); ++index) {
      if (sources_[index].first == place.file && (!redefinition || index < redefinition->file))
        redefinition = {{place.span(), message}, index};
    }
  }
  if (redefinition) throw Redefinition(*redefinition);
  for (const Diagnostic& diagnostic : diagnostics) {
    if (diagnostic.is_error) throw Error(diagnostic.place.span(), diagnostic.message);
  }
  std::unique_ptr<Tree> tree = read_output();
  choose_top(*tree);
  return tree;
}

void Slang::choose_top(Tree& tree) const {
  std::vector<std::string> names;
  for (const Instantiation& instance : tree.root->instances) names.push_back(instance.body->module);
  if (names.empty()) throw Error(fmt::format("{} has no module that could be the top one", design_.files.at(0).name()));
  if (names.size() > 1)
    throw Error(fmt::format("the top module could be any of {}; choose one with --top", fmt::join(names, ", ")));
  tree.top = tree.root->instances.data();
  for (const Instantiation& instance : has_wrapper_ ? tree.top->body->instances : std::span<const Instantiation>()) {
    if (&instance == &tree.root->instances[0].body->instances.back()) tree.top = &instance;
    if (tree.top != &instance) tree.top_interfaces.push_back(&instance);
  }
  for (const auto& [name, value] : parameters_) {
    const std::vector<const Symbol*>& constants = tree.top->body->constants;
    const auto is_it = [&, &wanted = name](const Symbol* own) { return own->is_overridable && own->name == wanted; };
    if (std::none_of(constants.begin(), constants.end(), is_it))
      throw Error(fmt::format("{} has no parameter '{}' that can be set", tree.top->body->module, name));
  }
}

// slang's tree lacks the interfaces that it makes up for the ports of a top module.
void Slang::add_wrapper(const Body& top) {
  std::string text = fmt::format("`resetall\nmodule {};\n", kWrapperModule);
  std::vector<std::string> settings;
  std::vector<std::string> connections;
  for (const auto& [name, value] : parameters_) settings.push_back(fmt::format(".{}({})", name, value));
  for (const auto& [name, interface, place] : top.interface_ports) {
    if (interface.empty()) throw Error(place.span(), "a port of the top module must name its interface");
    text += fmt::format("  {} {}();\n", escaped_name(interface), escaped_name(name));
    connections.push_back(fmt::format(".{0}({0})", escaped_name(name)));
  }
  text += fmt::format("  {} #({}) hypersafe$top({});\nendmodule\n", escaped_name(top.module), fmt::join(settings, ", "),
                      fmt::join(connections, ", "));
  add_own_file(kWrapperFile, "the ports of " + top.module, text);
  has_wrapper_ = true;
}

// Once the macros are expanded, each cast has a place of its own. The tree is the same but for its places.
void Slang::find_hidden_casts(Tree& tree, bool has_own_bodies) {
  static const boost::regex kCast(R"('\s*[(/`])");
  const auto may_cast = [](const SourceFile* file) {
    return boost::regex_search(file->text().begin(), file->text().end(), kCast);
  };
  if (std::none_of(files().begin(), files().end(), may_cast) && design_.options.defines.empty()) return;
  std::vector<std::string> sources = source_names();
  std::ifstream read_files(folder_.path() / "sources.txt");
  for (std::string path; !design_.options.library_folders.empty() && std::getline(read_files, path);)
    sources.push_back(link_to(folder_.path() / path, ".sv"));
  std::vector<std::string> words = command(sources);
  words.emplace_back("--preprocess");
  Child preprocessor(words, folder_.path());
  preprocessor.finish(budget_);
  const std::array<std::string, 1> expanded{"hypersafe-expanded.sv"};
  add_own_file(expanded[0], "the expanded macros", preprocessor.output);

  const std::vector<Diagnostic> diagnostics = run(expanded, has_own_bodies);
  const bool has_error =
      std::any_of(diagnostics.begin(), diagnostics.end(), [](const Diagnostic& own) { return own.is_error; });
  const std::unique_ptr<Tree> twin = has_error ? nullptr : read_output();
  if (twin == nullptr || twin->doubtful_conversions.size() != tree.doubtful_conversions.size())
    throw Error(tree.hidden_cast->place.span(),
                "hypersafe cannot tell whether this macro casts a signed value; give that value a name");
  for (std::size_t index = 0; index < tree.doubtful_conversions.size(); ++index)
    tree.doubtful_conversions[index]->cause = twin->doubtful_conversions[index]->cause;
}

std::unique_ptr<Tree> Slang::elaborate(bool has_own_bodies) {
  std::unique_ptr<Tree> tree = compile(has_own_bodies);
  if (!has_wrapper_ && !tree->top->body->interface_ports.empty()) {
    add_wrapper(*tree->top->body);
    tree = compile(has_own_bodies);
  }
  if (tree->hidden_cast != nullptr) find_hidden_casts(*tree, has_own_bodies);
  mend_signs(*tree);
  return tree;
}

}  // namespace hypersafe::verilog
