#include "cli/inputs.hpp"

#include <fmt/core.h>

#include "hypersafe/formats/read.hpp"

namespace hypersafe::cli {
namespace {

/// Removes the spec from `files`: the one named *.hq, or else the last of several unless it is named like a model.
std::optional<std::string> take_spec(std::vector<std::string>& files) {
  const auto is_spec = [](const std::string& file) { return file.ends_with(".hq"); };
  auto spec = std::find_if(files.begin(), files.end(), is_spec);
  if (spec == files.end() && files.size() > 1 && !files.back().ends_with(".smv")) --spec;
  if (spec == files.end()) return {};
  std::string path = *spec;
  files.erase(spec);
  if (std::any_of(files.begin(), files.end(), is_spec)) throw Error("more than one spec file is given");
  if (files.empty()) throw Error(fmt::format("{} is a spec; give a model before it", path));
  return path;
}

}  // namespace

void InputOptions::add_to(CLI::App& command, bool takes_spec) {
  const char* const description =
      takes_spec ? "One model for all traces, or one per quantifier; then the spec (.hq)" : "The model";
  command.add_option("files", files, description)->type_name("FILE")->required();
  if (takes_spec)
    command.add_option("--property", property, "Only this property, by name or by number from 1")->type_name("NAME");
}

Inputs::Inputs(Run& run, const InputOptions& options) : wanted_(options.property) {
  std::vector<std::string> files = options.files;
  const std::optional<std::string> spec = take_spec(files);
  has_spec_ = spec.has_value();
  for (const std::string& file : files) {
    const auto known =
        std::find_if(run.models.begin(), run.models.end(), [&](const Model& model) { return model.name == file; });
    models_.push_back(known != run.models.end()
                          ? &*known
                          : &run.models.emplace_back(read_model(run.context, SourceFile::read(file))));
  }
  if (!spec && models_.size() > 1) throw Error("several models need a spec that relates them");
  problems_ = spec ? read_spec(run.context, SourceFile::read(*spec), models_) : own_problems(*models_[0]);
  run.tell_warnings();
}

const Model& Inputs::only_model() const {
  if (has_spec_) throw Error("this command takes one model and no spec");
  return *models_[0];
}

std::vector<Checked> Inputs::selected() const {
  if (problems_.empty()) {
    throw Error(
        fmt::format("nothing to check: {} has no LTLSPEC or INVARSPEC, and no spec file is given", models_[0]->name));
  }
  std::vector<Checked> all;
  for (const Problem& problem : problems_) all.push_back({&problem, all.size() + 1, {}});
  if (wanted_.empty()) return all;
  NearestName nearest(wanted_);
  for (const Checked& checked : all) {
    if (checked.name() == wanted_ || std::to_string(checked.number) == wanted_) return {checked};
    nearest.consider(checked.problem->property.name);
  }
  throw Error(
      fmt::format("none of the {} properties has the name or number '{}'{}", all.size(), wanted_, nearest.hint()));
}

}  // namespace hypersafe::cli
