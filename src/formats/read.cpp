#include "hypersafe/formats/read.hpp"

#include <fmt/core.h>

#include <boost/algorithm/string/predicate.hpp>
#include <charconv>

#include "formats/dot/dot.hpp"
#include "formats/readers.hpp"
#include "formats/scanner.hpp"

namespace hypersafe {
namespace {

using Reader = Model (*)(Context&, const SourceFile&);

/// Null for SMV.
Reader reader_for(const SourceFile& file) {
  if (automata::is_dot(file)) return automata::read_dot;
  Scanner scanner(file, plain_name_length);
  const std::string_view first = scanner.peek_name();
  if ((first == "aag" || first == "aig") && !scanner.after(first.size()).starts_with(':')) return read_aiger;
  if (!scanner.take_name() || !scanner.take(":")) return nullptr;
  return (first == "Variables" || first == "AP") && !scanner.take_number() ? read_explicit_system
                                                                           : read_boolean_program;
}

}  // namespace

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

void refuse_vhdl(const std::string& file) {
  if (!boost::iends_with(file, ".vhd") && !boost::iends_with(file, ".vhdl")) return;
  throw Error(fmt::format("{} is VHDL, which cannot be read; 'ghdl --synth --out=verilog' converts it", file));
}

Model read_model(Context& context, SourceFile source, std::span<const SecretName> secrets) {
  refuse_vhdl(source.name());
  const SourceFile& file = context.keep(std::move(source));
  const auto reader = reader_for(file);
  Model model = reader != nullptr ? reader(context, file) : read_smv(context, file, secrets);
  model.name = file.name();
  return model;
}

}  // namespace hypersafe
