#include "cli/exports.hpp"

#include <boost/algorithm/string/predicate.hpp>

#include "cli/inputs.hpp"
#include "report/exports.hpp"

namespace hypersafe::cli {

CLI::Option* add_output_option(CLI::App& command, const std::string& option, std::string& file,
                               const std::string& meaning) {
  const auto refuse_inputs = [](const std::string& name) {
    constexpr std::array kEndings{".smv", ".hq", ".v", ".sv"};
    const bool is_input = std::any_of(kEndings.begin(), kEndings.end(),
                                      [&](const char* ending) { return boost::iends_with(name, ending); });
    return is_input ? name + " is named like an input, and would be overwritten" : "";
  };
  return command.add_option(option, file, meaning)->type_name("FILE")->check(refuse_inputs);
}

void Exports::add_to(CLI::App& command) {
  add_output_option(command, "--html", html, "Write the results as a web page");
  add_output_option(command, "--vcd", vcd, "Write the first counterexample or example as a VCD waveform");
  add_output_option(
      command, "--itf", itf,
      "Write the first counterexample or example as ITF, for Apalache and Quint (without FILE: to standard output)")
      ->expected(0, 1)
      ->default_str("-");
}

void Exports::plan(Run& run) const {
  for (const std::string& file : {html, vcd, itf}) {
    // `--itf` takes the next word if there is one, though that was meant as an input.
    if (is_named_like_model(file) || (is_replaceable(file) && head_of(file).starts_with(R"({"schema":)")))
      throw Error(file + " is an input, and would be overwritten");
    run.outputs.plan(file, Outputs::IfUnwritten::Remove);
  }
}

bool Exports::write(Run& run, std::span<const Checked> results) const {
  bool are_written = true;
  const auto save = [&](const std::string& file, auto make) {
    try {
      if (!file.empty()) run.write(file, make());
    } catch (const Error& error) {
      run.tell(error.render());
      are_written = false;
    }
  };
  if (!results.empty()) save(html, [&] { return to_html(run.context, results, run.budget); });
  const auto traced = std::find_if(results.begin(), results.end(),
                                   [](const Checked& checked) { return checked.result.witness.has_value(); });
  if (traced == results.end()) {
    if (!vcd.empty() || !itf.empty() || (results.empty() && !html.empty()))
      run.tell("note: there are no traces to write\n");
    return are_written;
  }
  save(vcd, [&] { return to_vcd(run.context, *traced); });
  save(itf, [&] { return to_itf(run.context, *traced); });
  return are_written;
}

void Exports::write(Run& run, const ReachableFault& fault) const {
  try {
    run.outputs.accept();
    if (!html.empty()) run.write(html, to_html(run.context, fault));
  } catch (const Error& error) {
    run.tell(error.render());
  }
}

}  // namespace hypersafe::cli
