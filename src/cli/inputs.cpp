#include "cli/inputs.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/predicate.hpp>

#include "query/leak/leak_syntax.hpp"

namespace hypersafe::cli {

bool is_named_like_model(const std::string& file) {
  constexpr std::array kEndings{".smv", ".aag", ".aig", ".dot", ".vhd", ".vhdl"};
  return is_verilog(file) || std::any_of(kEndings.begin(), kEndings.end(),
                                         [&](const char* ending) { return boost::iends_with(file, ending); });
}

namespace {

/// Removes the specs from `files`: those named *.hq, or else the last of several unless it is named like a model.
std::vector<std::string> take_specs(std::vector<std::string>& files) {
  const auto is_model = [](const std::string& file) { return !boost::iends_with(file, ".hq"); };
  auto first = std::stable_partition(files.begin(), files.end(), is_model);
  if (first == files.end() && files.size() > 1 && !is_named_like_model(files.back())) --first;
  std::vector<std::string> specs(first, files.end());
  files.erase(first, files.end());
  return specs;
}

/// Each use of the option gives one value.
CLI::Option* add_repeatable(CLI::App& command, const char* option, std::vector<std::string>& values, const char* type,
                            const char* meaning) {
  return command.add_option(option, values, meaning)->type_name(type)->allow_extra_args(false);
}

void add_verilog_options(CLI::App& command, InputOptions& options) {
  LoadOptions& design = options.verilog;
  command.add_option("--top", design.top, "The top module of a Verilog design, or one for each trace")
      ->type_name("NAME,...");
  add_repeatable(command, "-I", design.include_folders, "DIR", "Look for Verilog includes in this folder");
  add_repeatable(command, "-D", design.defines, "NAME[=VALUE]", "Define a Verilog macro");
  add_repeatable(command, "-G", design.parameters, "NAME=VALUE",
                 "Set a PARAMETER of an SMV model, or a parameter of a design's top module");
  add_repeatable(command, "-f", design.file_lists, "FILE", "Read Verilog files and options from this file list");
  add_repeatable(command, "-F", design.relative_file_lists, "FILE", "Like -f, with paths relative to the file list");
  add_repeatable(command, "-y", design.library_folders, "DIR",
                 "Look for missing modules in this folder, as NAME.v or NAME.sv; +libext+.EXT adds an ending");
  add_repeatable(command, "--blackbox", design.black_boxes, "MODULE",
                 "Leave out this module's logic, so that its outputs are arbitrary");
  add_repeatable(command, "--clock", design.clocks, "NAME,...", "Treat these inputs of a design as the same clock");
  command.add_flag("--zero-init", design.zero_init,
                   "In Verilog, read uninitialised registers and x as 0, not as any value");
}

void add_leak_options(CLI::App& command, LeakQuestion& leak, const char* meaning_of_secret) {
  constexpr const char* kNames = "'NAME,... [if EXPR]'";
  CLI::Option* const secret = add_repeatable(command, "--secret", leak.secrets, kNames, meaning_of_secret);
  add_repeatable(command, "--observe", leak.observed, kNames, "What an attacker sees (default: all outputs)")
      ->needs(secret);
  add_repeatable(command, "--declassify", leak.declassified, kNames, "Allow the secret to flow through these signals")
      ->needs(secret);
  add_repeatable(command, "--assume", leak.assumptions, "EXPR",
                 "Assume that this holds at every step of each run; it may be temporal")
      ->needs(secret);
  add_repeatable(command, "--assume-same", leak.assumed_same, "'EXPR,... [if EXPR]'",
                 "Allow these values to leak: compare only runs that agree on them")
      ->needs(secret);
  CLI::Option* const reset =
      command
          .add_option("--reset", leak.reset,
                      "Start each run with this reset input active ('!NAME' if active low); may be repeated")
          ->type_name("NAME")
          ->join(',');
  command
      .add_option("--reset-cycles", leak.reset_cycles,
                  "Hold the reset for N edges of each clock; checking starts after them (default: 1)")
      ->type_name("N")
      ->check(CLI::Range(std::size_t{1}, query::kMostResetCycles).description(""))
      ->needs(reset);
}

}  // namespace

void InputOptions::add_to(CLI::App& command, bool with_spec) {
  takes_spec = with_spec;
  const char* const description =
      takes_spec ? "One model for all traces, or one per quantifier; then the specs (.hq)" : "The model";
  command.add_option("files", files, description)->type_name("FILE");
  add_verilog_options(command, *this);
  if (!takes_spec) return;
  command.add_option("--property", property, "Select one property, by name or by number from 1")->type_name("NAME");
  add_leak_options(command, leak, "Ask about a leak, in place of a spec: these must not influence what is observed");
}

void InputOptions::add_for_flows(CLI::App& command) {
  add_to(command, false);
  add_leak_options(command, leak, "What must not leak; repeat the option for each secret of the table");
  command.get_option("--secret")->required();
}

Inputs::Inputs(Run& run, const InputOptions& options) : request{.needs_only_cone = options.needs_only_cone} {
  for (const std::string& file : options.files) run.outputs.protect(file);
  std::vector<std::string> files = options.files;
  LoadOptions design = options.verilog;
  // Simulators take words such as +libext+.v among the files.
  std::erase_if(files, [&](const std::string& word) { return add_plus_option(word, design); });
  const std::vector<std::string> specs = take_specs(files);
  if (!options.leak.secrets.empty() && !options.property.empty() && options.property != "noninterference" &&
      options.property != "1")
    throw Error("a leak question is one property, named 'noninterference'");
  if (!specs.empty() && !options.leak.secrets.empty()) throw Error("give a spec file or --secret, not both");
  if (options.with_covers && (!specs.empty() || !options.leak.secrets.empty()))
    throw Error("--cover is for a design's own covers, so it takes no spec and no --secret");
  sources = run.load(files, design);
  if (!options.leak.secrets.empty()) {
    request.question = options.leak;
  } else if (!specs.empty()) {
    const auto file_at = [&](const std::string& path) { return File(path, std::string(run.read(path).text())); };
    SpecQuestion question{.spec = file_at(specs[0]), .property = options.property, .reset = options.leak.reset};
    std::transform(specs.begin() + 1, specs.end(), std::back_inserter(question.further_specs), file_at);
    request.question = std::move(question);
  } else if (options.takes_spec) {
    request.question = SpecQuestion{.property = options.property,
                                    .with_covers = options.with_covers,
                                    .reset = options.leak.reset,
                                    .reset_cycles = options.leak.reset_cycles};
  }
}

const query::Query& query_of(Run& run, const InputOptions& options) {
  const Inputs inputs(run, options);
  return run.ask(inputs.sources, inputs.request);
}

const query::Formulation& announce(Run& run, Checker& checker, const query::Obligations& property, bool is_aside) {
  const query::Formulation& formulation = checker.formulation_of(property);
  if (formulation.spec.empty()) return formulation;
  is_aside |= run.common.json;
  const std::string shown =
      with_lines_broken("-- Checking this spec:\n" + formulation.spec + '\n', run.style(is_aside ? stderr : stdout));
  is_aside ? run.tell(shown) : run.print(shown);
  return formulation;
}

}  // namespace hypersafe::cli
