#include "cli/inputs.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/predicate.hpp>

#include "hypersafe/check/checker.hpp"

namespace hypersafe::cli {

bool is_named_like_model(const std::string& file) {
  constexpr std::array kEndings{".smv", ".aag", ".aig", ".dot", ".vhd", ".vhdl"};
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

/// Each use of the option gives one value.
CLI::Option* add_repeatable(CLI::App& command, const char* option, std::vector<std::string>& values, const char* type,
                            const char* meaning) {
  return command.add_option(option, values, meaning)->type_name(type)->allow_extra_args(false);
}

void add_verilog_options(CLI::App& command, InputOptions& options) {
  VerilogDesign& design = options.verilog;
  command.add_option("--top", design.top, "The top module of a Verilog design")->type_name("NAME");
  add_repeatable(command, "-I", design.include_folders, "DIR", "Look for Verilog includes here");
  add_repeatable(command, "-D", design.defines, "NAME[=VALUE]", "Define a Verilog macro");
  add_repeatable(command, "-G", design.parameters, "NAME=VALUE", "Set a parameter of the top module");
  add_repeatable(command, "-f", options.file_lists, "FILE", "Read Verilog files, +incdir+ and +define+ from this list");
  add_repeatable(command, "--blackbox", design.black_boxes, "MODULE", "Leave out the inside of this module");
  command.add_flag("--zero-init", design.zero_init,
                   "In Verilog, read uninitialised registers and x as 0, not as any value");
}

void add_leak_options(CLI::App& command, LeakQuestion& leak) {
  CLI::Option* const secret = add_repeatable(command, "--secret", leak.secrets, "'NAME,... [if EXPR]'",
                                             "In place of a spec: these must not influence what is observed");
  secret->needs(add_repeatable(command, "--observe", leak.observed, "'NAME,... [if EXPR]'", "What an attacker sees")
                    ->needs(secret));
  add_repeatable(command, "--assume", leak.assumptions, "EXPR", "This holds at every step of each run")->needs(secret);
  CLI::Option* const reset =
      command.add_option("--reset", leak.reset, "This input is active at the start ('!NAME' if active low)")
          ->type_name("NAME")
          ->needs(secret);
  command.add_option("--reset-cycles", leak.reset_cycles, "For how many steps, which are not observed (default: 1)")
      ->type_name("N")
      ->check(CLI::Range(std::size_t{1}, kMostResetCycles).description(""))
      ->needs(reset);
}

VerilogDesign design_of(const InputOptions& options, const std::vector<std::string>& files) {
  VerilogDesign design = options.verilog;
  for (const std::string& list : options.file_lists) read_file_list(list, design);
  std::copy_if(files.begin(), files.end(), std::back_inserter(design.files), is_verilog);
  const bool has_settings = !design.top.empty() || design.zero_init || !design.include_folders.empty() ||
                            !design.defines.empty() || !design.parameters.empty() || !design.black_boxes.empty();
  if (design.files.empty() && has_settings)
    throw Error("--top, --zero-init, --blackbox, -I, -D and -G are for Verilog files (.v, .sv)");
  return design;
}

}  // namespace

void InputOptions::add_to(CLI::App& command, bool with_spec) {
  takes_spec = with_spec;
  const char* const description =
      takes_spec ? "One model for all traces, or one per quantifier; then the spec (.hq)" : "The model";
  command.add_option("files", files, description)->type_name("FILE");
  add_verilog_options(command, *this);
  if (!takes_spec) return;
  command.add_option("--property", property, "Only this property, by name or by number from 1")->type_name("NAME");
  add_leak_options(command, leak);
}

Inputs::Inputs(Run& run, const InputOptions& options, const Model* learned, const Options& search)
    : wanted_(options.property) {
  const Exprs::Watch watch(run.context.exprs, run.budget);
  std::vector<std::string> files = options.files;
  for (const std::string& file : files) refuse_vhdl(file);
  const std::optional<std::string> spec = take_spec(files);
  const bool asks_about_leak = !options.leak.secrets.empty();
  if (spec && asks_about_leak) throw Error("give a spec file or --secret, not both");
  has_spec_ = spec || asks_about_leak;
  const SourceFile& text =
      run.context.keep(spec ? SourceFile::read(*spec) : SourceFile("--secret", secret_declarations(options.leak)));

  VerilogDesign design = design_of(options, files);
  design.is_formal = options.takes_spec && !has_spec_;
  design.secrets = secrets_named_in(text);
  if (options.needs_only_cone) {
    const LeakQuestion& leak = options.leak;
    design.want_names_in(fmt::format("{} {} {} {}", text.text(), fmt::join(leak.observed, " "),
                                     fmt::join(leak.assumptions, " "), leak.reset));
  }
  read_models(run, files, design);
  if (learned != nullptr) models_.push_back(learned);
  if (models_.size() == 1 && models_[0] == &run.models.back()) declare_secrets(run.context, text, run.models.back());
  if (models_.empty())
    throw Error(spec ? fmt::format("{} is a spec; give a model before it", *spec) : "no model is given");
  if (!spec && models_.size() > 1) throw Error("several models need a spec that relates them");
  if (asks_about_leak) {
    ask_about_leak(run, options.leak, search);
  } else {
    problems_ = spec ? read_spec(run.context, text, models_) : own_problems(*models_[0]);
  }
  run.tell_warnings();
}

void Inputs::ask_about_leak(Run& run, const LeakQuestion& question, const Options& search) {
  const Model& model = *models_[0];
  const auto text_of = [&](LeakForm form) { return leak_spec(run.context, model, question, form); };
  LeakForm form = LeakForm::Noninterference;
  if (makes_choices(run.context, model)) {
    const std::vector<Problem> problems = read_spec(run.context, {"--secret", text_of(LeakForm::Determinism)}, models_);
    const Options own = run.with_common({.dead_ends = search.dead_ends, .depth = search.depth});
    const Result result = Checker(run.context, own, run.budget).check({problems[0].property, problems[0].models});
    if (result.verdict != Verdict::Holds && result.reason != Reason::Depth) form = LeakForm::Generalized;
  }
  const std::string text = text_of(form);
  const std::string shown = "-- Checking this spec:\n" + text + '\n';
  run.common.json ? run.tell(shown) : run.print(shown);
  problems_ = read_spec(run.context, {"--secret", text}, models_);
  problems_[0].property.name = "noninterference";
}

/// The Verilog design stands where its first file does.
void Inputs::read_models(Run& run, const std::vector<std::string>& files, const VerilogDesign& design) {
  bool has_design = design.files.empty();
  const auto add_design = [&] {
    if (!std::exchange(has_design, true))
      models_.push_back(&run.models.emplace_back(read_verilog(run.context, design, run.budget)));
  };
  if (std::none_of(files.begin(), files.end(), is_verilog)) add_design();
  for (const std::string& file : files) {
    const auto known =
        std::find_if(models_.begin(), models_.end(), [&](const Model* model) { return model->name == file; });
    if (is_verilog(file)) {
      add_design();
    } else if (known != models_.end()) {
      models_.push_back(*known);
    } else {
      models_.push_back(&run.models.emplace_back(read_model(run.context, SourceFile::read(file), design.secrets)));
    }
  }
}

Checked Inputs::only_property(bool may_branch) const {
  std::vector<Checked> all = selected();
  if (all.size() > 1) throw Error(fmt::format("there are {} properties; choose one with --property", all.size()));
  if (all[0].problem->property.kind == Property::Kind::Other)
    throw Error(all[0].problem->property.span, "this logic is not supported");
  if (!may_branch && all[0].problem->property.is_branching())
    throw Error(all[0].problem->property.span,
                "this speaks of all paths from a state, so it has no monitor and no self-composition");
  return all[0];
}

const Model& Inputs::only_model() const {
  if (has_spec_) throw Error("this command takes one model and no spec");
  return *models_[0];
}

std::vector<Checked> Inputs::selected() const {
  if (problems_.empty()) {
    throw Error(fmt::format("nothing to check: {} has no SPEC, LTLSPEC or INVARSPEC, and no spec file is given",
                            models_[0]->name));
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
