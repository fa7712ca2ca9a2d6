#include "hypersafe/formats/read.hpp"

#include "formats/dot/dot.hpp"
#include "formats/readers.hpp"
#include "formats/scanner.hpp"

namespace hypersafe {
namespace {

auto reader_for(const SourceFile& file) {
  if (automata::is_dot(file)) return automata::read_dot;
  Scanner scanner(file, plain_name_length);
  const std::string_view first = scanner.peek_name();
  if ((first == "aag" || first == "aig") && !scanner.after(first.size()).starts_with(':')) return read_aiger;
  if (!scanner.take_name() || !scanner.take(":")) return read_smv;
  return (first == "Variables" || first == "AP") && !scanner.take_number() ? read_explicit_system
                                                                           : read_boolean_program;
}

}  // namespace

Model read_model(Context& context, SourceFile source) {
  const SourceFile& file = context.keep(std::move(source));
  Model model = reader_for(file)(context, file);
  model.name = file.name();
  return model;
}

}  // namespace hypersafe
