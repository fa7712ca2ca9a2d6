#include <fmt/format.h>

#include <boost/algorithm/string.hpp>
#include <boost/regex.hpp>

#include "base/collections.hpp"
#include "formats/verilog/bits/lowering.hpp"
#include "formats/verilog/blocks/elaboration.hpp"
#include "formats/verilog/slang/program.hpp"

namespace hypersafe {
namespace verilog {

struct Elaborated {
  std::unique_ptr<Tree> tree;
  std::vector<const SourceFile*> files;
};

namespace {

/// The text only serves this note; slang has decided what is left out.
void note_code_left_out(Model& model, std::span<const SourceFile* const> files) {
  static const boost::regex kFormal(R"(`(?:ifdef|ifndef|elsif)\s+FORMAL\b)");
  static const boost::regex kOff(R"((?:synopsys|synthesis|pragma|cadence)\s+translate_off\b)");
  for (const auto& [word, mark] : {std::pair{"FORMAL", &kFormal}, {"translate_off", &kOff}}) {
    std::vector<std::string> names;
    for (const SourceFile* file : files) {
      const std::string_view text = file->text();
      if (text.find(word) != text.npos && boost::regex_search(text.begin(), text.end(), *mark))
        names.push_back(file->name());
    }
    if (names.empty()) continue;
    model.notes.push_back(fmt::format("The code under {} in {} was left out, as in synthesis; -D FORMAL includes it.",
                                      word, fmt::join(names, ", ")));
  }
}

Model read_one(Context& context, VerilogDesign design, const Budget& budget) {
  design.merge_lists();
  std::shared_ptr<Elaborated> uncached;
  const std::string key =
      fmt::format("{} {} {} {}", design.is_formal, design.options.top, design.files.size(), design.files[0].name());
  std::shared_ptr<Elaborated>& elaborated = design.cache != nullptr ? (*design.cache)[key] : uncached;
  std::optional<Slang> slang;
  const auto read = [&](bool has_own_bodies) {
    if (elaborated == nullptr) {
      if (!slang) slang.emplace(context, design, budget);
      std::unique_ptr<Tree> tree = slang->elaborate(has_own_bodies);
      elaborated = std::make_shared<Elaborated>(Elaborated{std::move(tree), slang->files()});
    }
    Netlist netlist(budget);
    elaborate(netlist, *elaborated->tree, design, context);
    return model_of(context, design, netlist);
  };
  Model model;
  try {
    model = read(false);
  } catch (const NeedsOwnBodies&) {
    elaborated.reset();
    model = read(true);
  }
  if (!design.includes_formal_code()) note_code_left_out(model, elaborated->files);
  if (slang) append(context.warnings, slang->warnings());
  return model;
}

/// The files from `first` to `end`, with the lists that name them and those that name none.
VerilogDesign part_of(VerilogDesign design, std::size_t first, std::size_t end) {
  design.files = to_vector(std::span(design.files).subspan(first, end - first));
  std::erase_if(design.lists, [&](const VerilogDesign::List& list) {
    return list.first_file != list.end_file && (list.end_file <= first || list.first_file >= end);
  });
  for (VerilogDesign::List& list : design.lists) {
    list.first_file -= std::min(list.first_file, first);
    list.end_file -= std::min(list.end_file, first);
  }
  return design;
}

/// A file that defines a module again starts the next design, and so does the list that it stands in.
std::vector<Model> read_all(Context& context, const VerilogDesign& design, std::vector<std::string> tops,
                            const Budget& budget) {
  VerilogDesign first = design;
  first.options.top = tops[0];
  std::vector<Model> models;
  std::size_t end = design.files.size();
  while (models.empty()) {
    try {
      models.push_back(read_one(context, first, budget));
    } catch (const Redefinition& redefinition) {
      end = redefinition.file;
      for (const VerilogDesign::List& list : design.lists) {
        if (list.first_file <= end && end < list.end_file) end = list.first_file;
      }
      if (!design.may_be_several || end == 0) throw Error(redefinition.error);
      first = part_of(std::move(first), 0, end);
    }
  }
  const bool has_more_files = end != design.files.size();
  if (!has_more_files && tops.size() == 1) return models;
  if (tops.size() > 1) tops.erase(tops.begin());
  for (Model& model :
       read_all(context, has_more_files ? part_of(design, end, design.files.size()) : design, tops, budget))
    models.push_back(std::move(model));
  if (has_more_files) {
    const std::string& name = design.files[end].name();
    models[0].notes.push_back(
        fmt::format("The next design starts at {}, since a module is defined again from there on.", name));
    models[1].name += " of " + name;
  }
  return models;
}

}  // namespace
}  // namespace verilog

std::vector<Model> read_verilog(Context& context, const VerilogDesign& design, const Budget& budget) {
  std::vector<std::string> tops;
  boost::split(tops, design.options.top, boost::is_any_of(","));
  if (tops.size() > 1 && !design.may_be_several) throw Error("several top modules need a spec that relates them");
  return verilog::read_all(context, design, tops, budget);
}

}  // namespace hypersafe
