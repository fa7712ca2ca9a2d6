#include "formats/read.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/predicate.hpp>
#include <charconv>

#include "formats/readers.hpp"

namespace hypersafe {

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

bool is_verilog(const std::string& file) {
  constexpr std::array kEndings{".v", ".sv", ".vh", ".svh"};
  return std::any_of(kEndings.begin(), kEndings.end(),
                     [&](const char* ending) { return boost::iends_with(file, ending); });
}

void refuse_vhdl(const std::string& file) {
  if (!boost::iends_with(file, ".vhd") && !boost::iends_with(file, ".vhdl")) return;
  throw Error(fmt::format("{} is VHDL, which cannot be read; 'ghdl --synth --out=verilog' converts it", file));
}

Model read_model(Context& context, SourceFile source, std::span<const SecretName> secrets) {
  refuse_vhdl(source.name());
  const SourceFile& file = context.keep(std::move(source));
  const Reader reader = reader_of(format_of(file));
  Model model = reader != nullptr ? reader(context, file) : read_smv(context, file, secrets);
  model.name = file.name();
  return model;
}

}  // namespace hypersafe
