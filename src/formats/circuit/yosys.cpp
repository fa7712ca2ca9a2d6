#include "formats/circuit/yosys.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/predicate.hpp>
#include <boost/regex.hpp>
#include <sstream>

#include "system/child.hpp"
#include "system/files.hpp"

namespace hypersafe {
namespace circuit {
namespace {

namespace fs = std::filesystem;

// No pass here may use an undefined value as it likes, since that can remove a leak. `keep` saves the registers that
// reach no output, and registers stay whole so that their names, clocks and resets can be read.
std::string elaboration() {
  std::string hide;
  std::string show;
  for (const char* type : {"dff", "adff", "aldff", "dffsr", "dlatch", "ff"}) {
    hide += fmt::format("chtype -map ${0} $__whole_{0}\n", type);
    show += fmt::format("chtype -map $__whole_{0} ${0}\n", type);
  }
  return "proc -noopt\nflatten\nsetattr -set keep 1 w:* w:$* %d\nmemory_collect\nmemory_map\nopt_expr "
         "-keepdc\nopt_muxtree\nopt_clean\n" +
         hide + "techmap\n" + show + "opt_clean\nwrite_json\n";
}

std::string copy_name(std::size_t index) { return fmt::format("folder{0}/source{0}.v", index); }

std::string top_command(const std::string& top) {
  if (top.empty()) return "tee -q -o tops.txt ls * c:* %M %d\nhierarchy -check -auto-top\n";
  // A script splits only at blanks and after a final semicolon.
  const bool splits =
      top.ends_with(';') || std::any_of(top.begin(), top.end(), [](unsigned char c) { return c <= ' '; });
  if (splits) throw Error(fmt::format("the design has no module '{}'", top));
  return fmt::format("hierarchy -check -top \\{}\n", top.substr(top.starts_with('\\') ? 1 : 0));
}

void require_one_top(const fs::path& list) {
  const SourceFile listed = SourceFile::read(list);
  std::istringstream lines{std::string(listed.text())};
  std::vector<std::string> tops;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("  ")) tops.push_back(line.substr(2));
  }
  if (tops.size() > 1)
    throw Error(fmt::format("the top module could be any of {}; choose one with --top", fmt::join(tops, ", ")));
}

}  // namespace

Yosys::Yosys(Context& context, const VerilogDesign& design, const Budget& budget) : context_(context) {
  for (const std::string& file : design.files) sources_.push_back(&context.keep(SourceFile::read(file)));
  if (!find_program("yosys")) throw Error("reading Verilog needs Yosys on PATH; install the package yosys");
  const TemporaryFolder folder;
  std::string script;
  for (std::size_t i = 0; i < sources_.size(); ++i) {
    // The directive makes $readmemh look beside the original.
    write_file(folder.path() / fmt::format("source{}.v", i),
               fmt::format("`line 1 \"{}\" 0\n{}\n", copy_name(i), sources_[i]->text()));
    fs::create_directory_symlink(fs::absolute(design.files[i]).parent_path(),
                                 folder.path() / fmt::format("folder{}", i));
    script += fmt::format("read_verilog -mem2reg {1} -Ifolder{0} source{0}.v\n", i,
                          boost::iends_with(design.files[i], ".sv") ? "-sv" : "");
  }
  write_file(folder.path() / "script.ys", script + top_command(design.top) + elaboration());
  Child yosys({"yosys", "-q", "-s", "script.ys"}, folder.path());
  pass_on_messages(yosys.errors, yosys.finish(budget) != 0);
  if (design.top.empty()) require_one_top(folder.path() / "tops.txt");
  netlist_ = std::move(yosys.output);
}

void Yosys::pass_on_messages(const std::string& log, bool has_failed) {
  const boost::regex form(R"((?:(.*?): )?(ERROR|Warning): (.*))");
  std::istringstream lines(log);
  for (std::string line; std::getline(lines, line);) {
    boost::smatch parts;
    if (!boost::regex_match(line, parts, form)) continue;
    const Span span = span_of(parts.str(1));
    if (parts[2] == "ERROR") throw Error(span, fmt::format("Yosys: {}", parts.str(3)));
    if (span.file != nullptr) context_.warnings.push_back({Location::of(span), "Yosys: " + parts.str(3)});
  }
  if (has_failed) throw Error("Yosys failed: " + log);
}

Span Yosys::span_of(std::string_view place) const {
  // After flattening, a place is the instances' places and then the cell's own.
  static const boost::regex kForm(R"((?:.*\|)?(folder(\d{1,6})/([^|]*?)):(\d{1,9})(?:\.(\d{1,9}))?[-.\d]*)");
  boost::match_results<std::string_view::const_iterator> parts;
  if (!boost::regex_match(place.begin(), place.end(), parts, kForm) || std::stoul(parts[2]) >= sources_.size())
    return {};
  const SourceFile* file = sources_[std::stoul(parts[2])];
  if (parts[1] != copy_name(std::stoul(parts[2]))) {
    file = &context_.keep(SourceFile::read(fs::path(file->name()).parent_path() / parts.str(3)));
  }
  const std::string_view text = file->text();
  std::size_t begin = file->line_begin(std::stoul(parts[4]));
  const std::size_t end = std::min(text.find('\n', begin), text.size());
  begin = std::min(end, text.find_first_not_of(" \t", begin));
  return {file, static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end)};
}

}  // namespace circuit

Model read_verilog(Context& context, const VerilogDesign& design, const Budget& budget) {
  Model model = circuit::model_of_netlist(context, circuit::Yosys(context, design, budget), design.zero_init);
  model.name = design.files.at(0);
  return model;
}

}  // namespace hypersafe
