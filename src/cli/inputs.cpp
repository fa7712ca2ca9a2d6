#include "cli/inputs.hpp"

#include <fmt/core.h>

#include <boost/algorithm/string/predicate.hpp>

namespace hypersafe::cli {

bool is_verilog(const std::string& file) { return boost::iends_with(file, ".v") || boost::iends_with(file, ".sv"); }

bool is_named_like_model(const std::string& file) {
  constexpr std::array kEndings{".smv", ".aag", ".aig", ".dot"};
  return is_verilog(file) || std::any_of(kEndings.begin(), kEndings.end(),
                                         [&](const char* ending) { return boost::iends_with(file, ending); });
}

namespace {

/// Removes the spec from `files`: the one named *.hq, or else the last of several unless it is named like a model.
std::optional<std::string> take_spec(std::vector<std::string>& files) {
  const auto is_spec = [](const std::string& file) { return boost::iends_with(file, ".hq"); };
  auto spec = std::find_if(files.begin(), files.end(), is_spec);
  if (spec == files.end() && files.size() > 1 && !is_named_like_model(files.back())) --spec;
  if (spec == files.end()) return {};
  std::string path = *spec;
  files.erase(spec);
  if (std::any_of(files.begin(), files.end(), is_spec)) throw Error("more than one spec file is given");
  return path;
}

}  // namespace

void InputOptions::add_to(CLI::App& command, bool takes_spec) {
  const char* const description =
      takes_spec ? "One model for all traces, or one per quantifier; then the spec (.hq)" : "The model";
  command.add_option("files", files, description)->type_name("FILE")->required();
  command.add_option("--top", verilog.top, "The top module of a Verilog design")->type_name("NAME");
  command.add_flag("--zero-init", verilog.zero_init,
                   "In Verilog, read uninitialised registers and x as 0, not as any value");
  if (!takes_spec) return;
  command.add_option("--property", property, "Only this property, by name or by number from 1")->type_name("NAME");
  const auto add_names = [&](const char* option, std::vector<std::string>& names, const char* meaning) {
    return command.add_option(option, names, meaning)->type_name("NAME,...")->delimiter(',')->allow_extra_args(false);
  };
  CLI::Option* const secret =
      add_names("--secret", leak.secrets, "In place of a spec: these must not influence what is observed");
  secret->needs(add_names("--observe", leak.observed, "What an attacker sees")->needs(secret));
  command
      .add_option("--reset", leak.reset,
                  "Observe only after this signal was true and then false ('!NAME' if active low)")
      ->type_name("NAME")
      ->needs(secret);
}

Inputs::Inputs(Run& run, const InputOptions& options, const Model* learned) : wanted_(options.property) {
  const Exprs::Watch watch(run.context.exprs, run.budget);
  std::vector<std::string> files = options.files;
  const std::optional<std::string> spec = take_spec(files);
  const bool asks_about_leak = !options.leak.secrets.empty();
  if (spec && asks_about_leak) throw Error("give a spec file or --secret, not both");
  has_spec_ = spec || asks_about_leak;
  read_models(run, files, options.verilog);
  if (learned != nullptr) models_.push_back(learned);
  if (spec && models_.empty()) throw Error(fmt::format("{} is a spec; give a model before it", *spec));
  if (!spec && models_.size() > 1) throw Error("several models need a spec that relates them");
  if (asks_about_leak) {
    const std::string text = noninterference_spec(run.context, run.models.back(), options.leak);
    const std::string shown = "-- Checking this spec:\n" + text + '\n';
    run.common.json ? run.tell(shown) : run.print(shown);
    problems_ = read_spec(run.context, {"--secret", text}, models_);
    problems_[0].property.name = "noninterference";
  } else {
    problems_ = spec ? read_spec(run.context, SourceFile::read(*spec), models_) : own_problems(*models_[0]);
  }
  run.tell_warnings();
}

void Inputs::read_models(Run& run, const std::vector<std::string>& files, VerilogDesign design) {
  std::copy_if(files.begin(), files.end(), std::back_inserter(design.files), is_verilog);
  if (design.files.empty() && (!design.top.empty() || design.zero_init))
    throw Error("--top and --zero-init are for Verilog files (.v, .sv)");
  bool has_design = false;
  for (const std::string& file : files) {
    const auto known =
        std::find_if(models_.begin(), models_.end(), [&](const Model* model) { return model->name == file; });
    if (is_verilog(file)) {
      if (!std::exchange(has_design, true))
        models_.push_back(&run.models.emplace_back(read_verilog(run.context, design, run.budget)));
    } else {
      models_.push_back(
          known != models_.end() ? *known : &run.models.emplace_back(read_model(run.context, SourceFile::read(file))));
    }
  }
}

Checked Inputs::only_property() const {
  std::vector<Checked> all = selected();
  if (all.size() > 1) throw Error(fmt::format("there are {} properties; choose one with --property", all.size()));
  if (all[0].problem->property.kind == Property::Kind::Other)
    throw Error(all[0].problem->property.span, "this logic is not supported");
  return all[0];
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
