#include "formats/verilog/yosys.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <boost/algorithm/string.hpp>
#include <boost/regex.hpp>
#include <fstream>
#include <sstream>

#include "system/child.hpp"

namespace hypersafe::verilog {
namespace {

namespace fs = std::filesystem;

// No pass here may use an undefined value as it likes, since that can remove a leak. The buffers keep `proc` and
// `write_json` from reading past a named wire, which may be a secret or have two drivers.
constexpr const char* kPasses =
    "select -set named w:* w:$* %d w:*$func$* %d\ninsbuf @named\nproc -noopt -norom\ninsbuf @named\n";

/// A script splits at blanks and after a final semicolon, and a word that starts with `#` is a comment.
std::string module_word(const std::string& given) {
  std::string name = given.substr(given.starts_with('\\') ? 1 : 0);
  const bool splits = name.empty() || name.ends_with(';') || name.find_first_of("#-\"") == 0 ||
                      std::any_of(name.begin(), name.end(), [](unsigned char c) { return c <= ' '; });
  if (splits) throw Error(fmt::format("the design has no module '{}'", given));
  return name;
}

std::pair<std::string, std::string> split_parameter(const std::string& setting) {
  static const boost::regex kForm(R"(([A-Za-z_][\w$]*)=(\d[\d_]*|\d*'[sS]?[bBoOdDhH][\da-fA-F_]+))");
  boost::smatch parts;
  if (!boost::regex_match(setting, parts, kForm))
    throw Error(fmt::format("-G needs a name and a number, as in -G WIDTH=8 or -G \"MASK=8'hf0\", not '{}'", setting));
  return {parts[1], parts[2]};
}

std::string directive_for(const std::string& define) {
  static const boost::regex kForm(R"(([A-Za-z_][\w$]*)(?:=([^\n\r]*))?)");
  boost::smatch parts;
  if (!boost::regex_match(define, parts, kForm))
    throw Error(fmt::format("-D needs NAME or NAME=VALUE on one line, not '{}'", define));
  return fmt::format("`define {} {} \n", parts.str(1), parts[2].matched ? parts.str(2) : "1");
}

std::string contents_of(const fs::path& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

std::string preprocessed_in(const std::string& log) {
  const std::string_view opening = "-- Verilog code after preprocessor --";
  std::string text;
  for (std::size_t begin = log.find(opening); begin != std::string::npos; begin = log.find(opening, begin + 1))
    text += log.substr(begin, log.find("\n-- END OF DUMP --", begin) - begin);
  return text;
}

std::size_t first_foreign_byte(std::string_view code) {
  bool is_in_escaped_name = false;
  for (std::size_t at = 0; at < code.size(); ++at) {
    const auto byte = static_cast<unsigned char>(code[at]);
    is_in_escaped_name = byte == '\\' || (is_in_escaped_name && byte > ' ');
    if (byte >= 0x80 && !is_in_escaped_name) return at;
  }
  return std::string::npos;
}

std::vector<std::string> lines_of(const std::string& text) {
  std::vector<std::string> lines;
  return boost::split(lines, text, boost::is_any_of("\n"));
}

}  // namespace

bool is_system_verilog(const SourceFile& file) {
  return boost::iends_with(file.name(), ".sv") || boost::iends_with(file.name(), ".svh");
}

Yosys::Yosys(Context& context, Places& places, const VerilogDesign& design) : places_(places), design_(design) {
  std::vector<const SourceFile*> sources;
  sources.reserve(design.files.size());
  for (const SourceFile& file : design.files) sources.push_back(&context.keep(file));
  if (!find_program("yosys")) throw Error("reading Verilog needs Yosys on PATH; install the package yosys");
  std::string directives = design.is_formal ? "" : "`ifndef SYNTHESIS\n`define SYNTHESIS 1\n`endif\n";
  for (const std::string& define : design.options.defines) directives += directive_for(define);
  if (design.is_formal) directives += "`ifndef FORMAL\n`define FORMAL 1\n`endif\n";
  write_file(folder_.path() / "defines.v", directives);
  for (const std::string& folder : design.options.include_folders) {
    if (!fs::is_directory(folder)) throw Error(fmt::format("the include folder '{}' does not exist", folder));
  }

  descriptor_ = open(folder_.path().c_str(), O_PATH | O_CLOEXEC);
  home_ = fmt::format("/proc/{}/fd/{}", getpid(), descriptor_);
  for (const std::string& folder : design.options.include_folders) include_folders_.push_back(link_to(folder));
  include_folders_.push_back(link_to("."));
  for (std::size_t i = 0; i < sources.size(); ++i) {
    folders_of_copies_.push_back(link_to(fs::absolute(sources[i]->name()).parent_path()));
    // The directive makes $readmemh look beside the original.
    const std::string beside = fmt::format("{}/hypersafe-source{}.v", folders_of_copies_.back(), i);
    copies_.push_back(fmt::format("{}/source{}.{}", home_, i, is_system_verilog(design.files[i]) ? "sv" : "v"));
    write_file(folder_.path() / fs::path(copies_.back()).filename(),
               fmt::format("`line 1 \"{}\" 0\n{}\n", beside, sources[i]->text()));
    places.add(beside, *sources[i]);
    // A header that is given as a file is often included by its bare name too.
    if (boost::iends_with(sources[i]->name(), "vh")) include_folders_.push_back(folders_of_copies_.back());
  }
}

Yosys::~Yosys() { close(descriptor_); }

std::string Yosys::link_to(const std::string& folder) {
  const std::string name = fmt::format("folder{}", links_++);
  fs::create_directory_symlink(fs::absolute(folder), folder_.path() / name);
  return home_ + '/' + name;
}

std::string Yosys::native_script(Frontend frontend, const std::string& top) const {
  const std::string flags = fmt::format("-noblackbox -ppdump{}{}", top.empty() ? "" : " -defer",
                                        design_.is_formal || design_.defines_formal() ? " -formal" : "");
  std::string script = fmt::format("read_verilog {} {}/defines.v\n", flags, home_);
  for (std::size_t i = 0; i < copies_.size(); ++i) {
    const bool is_sv = frontend == Frontend::NativeSystemVerilog || is_system_verilog(design_.files[i]);
    script += fmt::format("read_verilog {}{} -I{} -I{} {}\n", flags, is_sv ? " -sv" : "", folders_of_copies_[i],
                          fmt::join(include_folders_, " -I"), copies_[i]);
  }
  if (top.empty()) return script;
  script += "hierarchy -check -top \\" + module_word(top);
  for (const std::string& setting : design_.options.parameters) {
    const auto [name, value] = split_parameter(setting);
    script += fmt::format(" -chparam {} {}", name, value);
  }
  return script + '\n';
}

std::string Yosys::slang_script(Frontend frontend, const std::string& top) const {
  std::string script = "read_slang -j 1 --dump-ast --single-unit --no-synthesis-define --unroll-limit 1000000";
  if (frontend == Frontend::SlangWithoutAssertions) script += " --ignore-assertions";
  if (!top.empty()) {
    script += " --top " + module_word(top);
    for (const std::string& setting : design_.options.parameters) {
      const auto [name, value] = split_parameter(setting);
      script += fmt::format(" -G {}={}", name, value);
    }
  }
  for (const std::string& module : design_.options.black_boxes) script += " --blackboxed-module " + module_word(module);
  script += fmt::format(" -I {} -I {} {}/defines.v {}\n", fmt::join(include_folders_, " -I "),
                        fmt::join(folders_of_copies_, " -I "), home_, fmt::join(copies_, " "));
  return top.empty() ? script : script + "hierarchy -check -top \\" + module_word(top) + '\n';
}

std::optional<Elaboration> Yosys::elaborate(Frontend frontend, const std::string& top, const Budget& budget) const {
  std::string script = is_slang(frontend) ? slang_script(frontend, top) : native_script(frontend, top);
  if (top.empty()) script += fmt::format("tee -q -o {}/tops.txt ls * c:* %M %d\nhierarchy -check -auto-top\n", home_);
  write_file(folder_.path() / "script.ys", fmt::format("{}{}write_json {}/netlist.json\n", script, kPasses, home_));
  Child yosys({"yosys", "-q", "-l", home_ + "/log.txt", "-s", home_ + "/script.ys"});
  const int status = yosys.finish(budget);
  if (boost::contains(yosys.errors, "No such command: read_slang")) return {};

  Elaboration elaboration{.frontend = frontend, .json = contents_of(folder_.path() / "netlist.json")};
  const std::string log = contents_of(folder_.path() / "log.txt");
  elaboration.preprocessed = preprocessed_in(log);
  refuse_foreign_bytes(elaboration.preprocessed);
  read_messages(yosys.errors, log, elaboration);
  if (status != 0) throw Error("Yosys failed: " + yosys.errors);
  if (is_slang(frontend)) {
    static const boost::regex kAssumption(R"("assertionKind":\s*"(?:Assume|Restrict))");
    if (frontend == Frontend::SlangWithoutAssertions && boost::regex_search(yosys.output, kAssumption))
      throw Error("Yosys cannot read all assertions of the design, and would drop its assumptions with them");
    elaboration.declarations = Declarations(yosys.output);
    for (const std::string& setting : design_.options.parameters) {
      const std::string name = split_parameter(setting).first;
      if (!elaboration.declarations.top_parameters.contains(name))
        throw Error(fmt::format("the top module has no parameter '{}'", name));
    }
  }
  for (const std::string& line : lines_of(top.empty() ? contents_of(folder_.path() / "tops.txt") : "")) {
    if (line.starts_with("  ")) elaboration.tops.push_back(line.substr(2));
  }
  return elaboration;
}

/// read_verilog takes a byte past ASCII for the end of the file, and says nothing.
void Yosys::refuse_foreign_bytes(const std::string& preprocessed) const {
  const std::size_t found = first_foreign_byte(without_comments(preprocessed));
  if (found == std::string::npos) return;
  for (const SourceFile* file : places_.files()) {
    const std::size_t at = first_foreign_byte(places_.code_of(*file));
    if (at == std::string::npos) continue;
    const auto offset = static_cast<std::uint32_t>(at);
    throw Error({file, offset, offset}, "Yosys reads only ASCII outside comments and strings");
  }
  const std::string_view opening = "`file_push \"";
  const std::size_t begin = preprocessed.rfind(opening, found) + opening.size();
  const std::string included = preprocessed.substr(begin, preprocessed.find('"', begin) - begin);
  throw Error(places_.span_of(included + ":1"),
              "Yosys cannot read an included file with a byte order mark, or with more than ASCII outside comments");
}

/// Slang's own messages are only in the log.
void Yosys::read_messages(const std::string& errors, const std::string& log, Elaboration& elaboration) const {
  static const boost::regex kForm(R"((?:(\S.*?): )?(ERROR|Warning|error|warning): (.*))");
  static const boost::regex kImplicit(R"(Identifier `\\(.*)' is implicitly declared.*)");
  static const boost::regex kOwnPath(R"(/proc/\d+/fd/\d+/folder\d+/)");
  const std::string messages = is_slang(elaboration.frontend) ? fmt::format("{}\n{}", log, errors) : errors;
  for (const std::string& line : lines_of(messages)) {
    boost::smatch parts;
    if (!boost::regex_match(line, parts, kForm)) continue;
    const Span span = places_.span_of(parts.str(1));
    const std::string message = boost::regex_replace(parts.str(3), kOwnPath, "");
    if (boost::iequals(parts.str(2), "error")) throw Error(span, "Yosys: " + message);
    if (boost::smatch name; boost::regex_match(message, name, kImplicit)) {
      elaboration.implicit_wires.emplace(name[1], span);
    } else if (span.file != nullptr) {
      elaboration.warnings.push_back({Location::of(span), "Yosys: " + message});
    }
  }
}

}  // namespace hypersafe::verilog
