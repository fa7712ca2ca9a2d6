#include "formats/dot/dot.hpp"
#include "formats/readers.hpp"
#include "formats/scanner.hpp"

namespace hypersafe {

Format format_of(const SourceFile& file) {
  if (automata::is_dot(file)) return Format::Dot;
  Scanner scanner(file, plain_name_length);
  const std::string_view first = scanner.peek_name();
  if ((first == "aag" || first == "aig") && !scanner.after(first.size()).starts_with(':')) return Format::Aiger;
  if (!scanner.take_name() || !scanner.take(":")) return Format::Smv;
  return (first == "Variables" || first == "AP") && !scanner.take_number() ? Format::ExplicitSystem
                                                                           : Format::BooleanProgram;
}

}  // namespace hypersafe
