#include <fmt/format.h>

#include <boost/algorithm/string/predicate.hpp>
#include <boost/regex.hpp>

#include "base/collections.hpp"
#include "formats/verilog/lowering.hpp"
#include "formats/verilog/misreadings.hpp"

namespace hypersafe {
namespace verilog {
namespace {

/// Tries Yosys's frontends in turn. Each reads some designs that the others refuse.
class DesignReader {
 public:
  DesignReader(Context& context, const VerilogDesign& design, const Budget& budget)
      : context_(context), design_(design), budget_(budget), places_(context), yosys_(context, places_, design) {}

  Model read() {
    const bool has_sv = std::any_of(design_.files.begin(), design_.files.end(), is_system_verilog);
    std::vector frontends{Frontend::Native, Frontend::NativeSystemVerilog};
    if (std::all_of(design_.files.begin(), design_.files.end(), is_system_verilog)) frontends.pop_back();
    frontends.insert(has_sv ? frontends.begin() : frontends.end(), Frontend::Slang);
    if (!design_.is_formal) frontends.push_back(Frontend::SlangWithoutAssertions);
    std::optional<Error> refusal;
    bool has_slang = true;
    for (const Frontend frontend : frontends) {
      try {
        if (std::optional<Model> model = read_with(frontend)) return std::move(*model);
        has_slang = false;
      } catch (const Error& error) {
        // A frontend that got past the syntax has more to say.
        const auto is_about_syntax = [](const Error& own) { return boost::contains(own.what(), "syntax error"); };
        if (!refusal || (is_about_syntax(*refusal) && !is_about_syntax(error) && !is_slang(frontend))) refusal = error;
      }
    }
    Error error = refusal.value();
    if (has_slang || !boost::contains(error.what(), "Yosys")) throw Error(std::move(error));
    throw std::move(error).with_note(
        "if this is valid, a newer Yosys can read it: see docs/hardware.md for one with read_slang");
  }

 private:
  std::optional<Model> read_with(Frontend frontend) {
    std::optional<Elaboration> elaboration = yosys_.elaborate(frontend, design_.options.top, budget_);
    if (elaboration && elaboration->tops.size() > 1)
      throw Error(
          fmt::format("the top module could be any of {}; choose one with --top", fmt::join(elaboration->tops, ", ")));
    if (elaboration && !elaboration->tops.empty() && !design_.options.parameters.empty())
      elaboration = yosys_.elaborate(frontend, elaboration->tops[0], budget_);
    if (!elaboration) return {};
    const Netlist netlist(*elaboration, design_.options.black_boxes, places_, budget_);
    refuse_misreadings(*elaboration, netlist, places_);
    refuse_uncuttable_secrets(design_.secrets, *elaboration, netlist, places_);
    Model model = model_of(context_, places_, design_, netlist);
    note_code_left_out(model);
    append(context_.warnings, elaboration->warnings);
    return model;
  }

  void note_code_left_out(Model& model) {
    if (design_.is_formal || design_.defines_formal()) return;
    static const boost::regex kTest(R"(`(?:ifdef|ifndef|elsif)\s+FORMAL\b)");
    std::vector<std::string> files;
    for (const SourceFile* file : places_.files()) {
      if (boost::regex_search(places_.code_of(*file), kTest)) files.push_back(file->name());
    }
    if (files.empty()) return;
    model.notes.push_back(fmt::format(
        "The code under FORMAL in {} was left out, as in synthesis; -D FORMAL includes it.", fmt::join(files, ", ")));
  }

  Context& context_;
  const VerilogDesign& design_;
  const Budget& budget_;
  Places places_;
  Yosys yosys_;
};

}  // namespace
}  // namespace verilog

bool VerilogDesign::defines_formal() const {
  return std::any_of(options.defines.begin(), options.defines.end(),
                     [](const std::string& define) { return define == "FORMAL" || define.starts_with("FORMAL="); });
}

Model read_verilog(Context& context, const VerilogDesign& design, const Budget& budget) {
  Model model = verilog::DesignReader(context, design, budget).read();
  model.name = design.files.at(0).name();
  return model;
}

}  // namespace hypersafe
