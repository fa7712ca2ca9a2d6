#include "formats/verilog/slang/diagnostics.hpp"

#include <boost/regex.hpp>

#include "formats/verilog/slang/json.hpp"

namespace hypersafe::verilog {
namespace {

/// SymbiYosys has a global clock without a declaration, and so has hypersafe.
constexpr std::string_view kNoGlobalClock = "no global clocking is available in this scope";

}  // namespace

std::vector<Diagnostic> read_diagnostics(const std::string& json, SourceFiles& files) {
  static const boost::regex kLocation(R"((.*):(\d{1,9}):(\d{1,9}))");
  std::vector<Diagnostic> diagnostics;
  try {
    simdjson::dom::parser parser;
    for (const Json own : simdjson::dom::array(parser.parse(as_utf8(json)))) {
      const std::string_view severity = text_at(own, "severity");
      if (severity == "note" || text_at(own, "message") == kNoGlobalClock) continue;
      Diagnostic diagnostic{severity != "warning", std::string(optional_text_at(own, "optionName")),
                            std::string(text_at(own, "message"))};
      const std::string location(optional_text_at(own, "location"));
      if (boost::smatch parts; boost::regex_match(location, parts, kLocation))
        diagnostic.place = {files.named(parts.str(1)), static_cast<std::uint32_t>(std::stoul(parts[2])),
                            static_cast<std::uint32_t>(std::stoul(parts[3]))};
      diagnostics.push_back(std::move(diagnostic));
    }
  } catch (const simdjson::simdjson_error&) {
    throw Error("the messages that slang wrote are cut short, or not in the form of slang 11");
  }
  return diagnostics;
}

}  // namespace hypersafe::verilog
