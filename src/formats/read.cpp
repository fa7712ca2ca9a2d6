#include "formats/read.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string.hpp>
#include <charconv>

#include "base/collections.hpp"
#include "base/patterns.hpp"
#include "formats/readers.hpp"

namespace hypersafe {

SecretName SecretName::resolved_by(std::string_view signal) const {
  if (!is_pattern(name)) return *this;
  const std::string_view head = head_like(signal, name);
  return {matches(name, head) ? std::string(head) : name, indices};
}

bool SecretName::covers(std::string_view signal) const {
  if (!signal.starts_with(name)) return false;
  const std::string_view rest = signal.substr(name.size());
  if (!rest.starts_with('[') || !rest.ends_with(']')) return rest.empty();
  Value index = 0;
  std::from_chars(rest.data() + 1, rest.data() + rest.size(), index);
  return !indices || indices->contains(index);
}

bool SecretName::holds_member(std::string_view signal) const {
  return !indices && signal.starts_with(name) && signal.substr(name.size()).find_first_of(".[") == 0;
}

// A later macro or parameter wins, and an earlier folder.
void VerilogDesign::merge_lists() {
  for (const auto settings : {&LoadOptions::defines, &LoadOptions::parameters}) {
    const std::vector<std::string> given = std::exchange(options.*settings, {});
    for (const List& list : lists) append(options.*settings, list.options.*settings);
    append(options.*settings, given);
  }
  for (const auto places : {&LoadOptions::include_folders, &LoadOptions::library_folders, &LoadOptions::library_files,
                            &LoadOptions::library_endings}) {
    for (const List& list : lists) append(options.*places, list.options.*places);
  }
}

bool VerilogDesign::includes_formal_code() const {
  const auto is_it = [](const std::string& define) { return define == "FORMAL" || define.starts_with("FORMAL="); };
  return is_formal || std::any_of(options.defines.begin(), options.defines.end(), is_it);
}

bool add_plus_option(const std::string& word, LoadOptions& options) {
  for (const auto& [prefix, items] : {std::pair{std::string_view("+incdir+"), &options.include_folders},
                                      {"+define+", &options.defines},
                                      {"+libext+", &options.library_endings}}) {
    if (!word.starts_with(prefix)) continue;
    std::vector<std::string> own;
    boost::split(own, word.substr(prefix.size()), boost::is_any_of("+"));
    std::erase(own, "");
    append(*items, own);
    return true;
  }
  return false;
}

bool is_verilog(const std::string& file) {
  constexpr std::array kEndings{".v", ".sv", ".vh", ".svh"};
  return std::any_of(kEndings.begin(), kEndings.end(),
                     [&](const char* ending) { return boost::iends_with(file, ending); });
}

void refuse_vhdl(const std::string& file) {
  if (!boost::iends_with(file, ".vhd") && !boost::iends_with(file, ".vhdl")) return;
  throw Error(fmt::format("{} is VHDL, which cannot be read; 'ghdl --synth --out=verilog' converts it", file));
}

Model read_model(Context& context, SourceFile source, std::span<const SecretName> secrets,
                 std::span<const std::string> parameters) {
  refuse_vhdl(source.name());
  const SourceFile& file = context.keep(std::move(source));
  const Reader reader = reader_of(format_of(file));
  Model model = reader != nullptr ? reader(context, file) : read_smv(context, file, secrets, parameters);
  model.name = file.name();
  return model;
}

}  // namespace hypersafe
