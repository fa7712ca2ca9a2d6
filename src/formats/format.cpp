#include "formats/dot/dot.hpp"
#include "formats/foreign_formats.hpp"
#include "formats/readers.hpp"
#include "formats/scanner.hpp"

namespace hypersafe {

Format format_of(const SourceFile& file) {
  if (automata::is_dot(file)) return Format::Dot;
  Scanner scanner(file, plain_name_length);
  const std::string_view first = scanner.peek_name();
  if ((first == "aag" || first == "aig") && !scanner.after(first.size()).starts_with(':')) return Format::Aiger;
  if (first == "MODULE") return Format::Smv;
  const bool has_label = scanner.take_name() && scanner.take(":");
  if (has_label && scanner.take_number()) return Format::BooleanProgram;
  if (has_label && (first == "Variables" || first == "AP")) return Format::ExplicitSystem;
  // No reader accepts the file. Unless it is another tool's, the nearest reader says what is wrong with it.
  name_foreign_format(file);
  return has_label ? Format::BooleanProgram : Format::Smv;
}

}  // namespace hypersafe
