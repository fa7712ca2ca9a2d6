#include "formats/foreign_formats.hpp"

#include <fmt/core.h>

#include <array>
#include <boost/algorithm/string/predicate.hpp>
#include <regex>

#include "source/error.hpp"

namespace hypersafe {
namespace {

constexpr std::size_t kSearchedBytes = std::size_t{64} << 10;
/// The matching of std::regex recurses for each character.
constexpr std::size_t kSearchedLineBytes = 120;

struct ForeignFormat {
  std::string_view name;
  std::array<std::string_view, 3> endings;
  /// A pattern for the start of a line that is typical of the format.
  const char* line;
  std::string_view advice = "docs/models.md lists the formats that it reads";
};

constexpr std::array kForeignFormats{
    ForeignFormat{"BTOR2", {".btor2"}, R"(\d+\s+sort\s+(bitvec|array)\b)", "btor2aiger converts it to AIGER"},
    ForeignFormat{"BTOR or BTOR2", {".btor"}, R"(\d+\s+(var|root)\s+\d)", "btor2aiger converts BTOR2 to AIGER"},
    ForeignFormat{"BLIF",
                  {".blif"},
                  R"(\.(model|inputs|names|latch)\s)",
                  "ABC converts it to AIGER: read_blif, strash, write_aiger -s"},
    ForeignFormat{"ISCAS BENCH",
                  {".bench"},
                  R"((INPUT|OUTPUT)\s*\()",
                  "ABC converts it to AIGER: read_bench, strash, write_aiger -s"},
    ForeignFormat{"Yosys's RTLIL",
                  {".il", ".rtlil"},
                  R"(autoidx\s+\d|module\s+\\)",
                  "Yosys converts it: read_rtlil, write_verilog"},
    ForeignFormat{"FIRRTL", {".fir"}, R"(FIRRTL version|circuit\s+\w+\s*:)", "firtool converts it to Verilog"},
    ForeignFormat{"KISS2", {".kiss", ".kiss2"}, R"(\.[iosp]\s+\d)"},
    ForeignFormat{"Promela",
                  {".pml", ".promela"},
                  R"((active\s*(\[.*\])?\s*)?proctype\s|mtype\s*=?\s*\{|chan\s+\w|(init|never)\s*\{)"},
    ForeignFormat{"Murphi", {".m", ".mur", ".murphi"}, R"([Ss]tart[Ss]tate\b|[Rr]ule[Ss]et\s|[Rr]ule\s+")"},
    ForeignFormat{"TLA+", {".tla"}, R"(-{4,}\s*MODULE\s|EXTENDS\s)"},
    ForeignFormat{"SMT-LIB or VMT",
                  {".smt2", ".smt", ".vmt"},
                  R"(\(\s*(set-(logic|info|option)|(declare|define)-(fun|const|sort))\s)"},
    ForeignFormat{"DIMACS", {".cnf", ".dimacs", ".qdimacs"}, R"(p\s+cnf\s)"},
    ForeignFormat{"HOA", {".hoa"}, R"(HOA:\s*v)"},
    ForeignFormat{"TLSF", {".tlsf"}, R"(INFO\s*\{)"},
    ForeignFormat{"Aldebaran", {".aut"}, R"(des\s*\(\s*\d)"},
    ForeignFormat{"PRISM", {".prism", ".pm", ".nm"}, R"((dtmc|ctmc|mdp|pta)\s*(//|$))"},
    ForeignFormat{"UPPAAL", {".xta"}, R"(<nta\b|<!DOCTYPE nta)"},
    ForeignFormat{"PNML", {".pnml"}, R"(<pnml\b)"},
    ForeignFormat{"Lustre", {".lus"}, R"(node\s+\w+\s*\()"},
    ForeignFormat{"Alloy", {".als"}, R"(((abstract|one|var)\s+)*sig\s+\w)"},
    ForeignFormat{"DVE", {".dve"}, R"(system\s+a?sync\b)"},
    ForeignFormat{"Cadence SMV", {}, R"(module\s+main\s*\(\s*\)\s*$|module\s+\w+\s*\([^;]*\)\s*\{)"},
};

Error refusal(const Span& span, const ForeignFormat& format) {
  return {span, fmt::format("this looks like {}, which hypersafe does not read; {}", format.name, format.advice)};
}

}  // namespace

void name_foreign_format(const SourceFile& file) {
  for (const ForeignFormat& format : kForeignFormats) {
    for (const std::string_view ending : format.endings) {
      if (!ending.empty() && boost::iends_with(file.name(), ending)) throw refusal({&file, 0, 0}, format);
    }
  }
  std::vector<std::regex> patterns;
  patterns.reserve(kForeignFormats.size());
  for (const ForeignFormat& format : kForeignFormats) patterns.emplace_back(format.line);
  const std::string_view text = file.text().substr(0, kSearchedBytes);
  for (std::size_t begin = 0; (begin = text.find_first_not_of(" \t\n", begin)) != std::string_view::npos;) {
    const std::size_t end = std::min(text.find('\n', begin), text.size());
    const std::string_view line = text.substr(begin, std::min(end - begin, kSearchedLineBytes));
    // The file is SMV with a mistake before its first module.
    if (line.starts_with("MODULE ")) return;
    const Span span{&file, static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(begin + line.size())};
    for (std::size_t i = 0; i < patterns.size(); ++i) {
      if (std::regex_search(line.begin(), line.end(), patterns[i], std::regex_constants::match_continuous))
        throw refusal(span, kForeignFormats[i]);
    }
    begin = end;
  }
}

}  // namespace hypersafe
