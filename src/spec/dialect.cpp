#include "spec/dialect.hpp"

#include <fmt/core.h>

#include <array>

#include "base/collections.hpp"
#include "formats/foreign_formats.hpp"
#include "formats/scanner.hpp"

namespace hypersafe::spec {
namespace {

struct Marks {
  std::optional<Span> underscore_atom;
  std::optional<Span> bracket_atom;
  std::optional<Span> capital_quantifier;
  std::optional<Span> small_quantifier;
};

Marks find_marks(const SourceFile& file) {
  Marks marks;
  Scanner scanner(file, plain_name_length);
  const auto mark = [&](std::optional<Span>& first) {
    if (!first) first = scanner.last();
  };
  const auto trace_follows = [&] { return file.text().substr(scanner.last().end).starts_with('_'); };
  for (std::size_t open_braces = 0; !scanner.rest().empty();) {
    if (scanner.take_quoted()) {
      if (trace_follows()) mark(marks.underscore_atom);
    } else if (scanner.take_name()) {
      const std::string_view name = scanner.last().text();
      if (scanner.peek_name().empty()) continue;
      if (name == "Forall" || name == "Exists") mark(marks.capital_quantifier);
      if (name == "forall" || name == "exists") mark(marks.small_quantifier);
    } else if (scanner.take("[")) {
      if (open_braces == 0) mark(marks.bracket_atom);
    } else if (scanner.take("{")) {
      ++open_braces;
    } else if (scanner.take("}")) {
      open_braces -= open_braces == 0 ? 0 : 1;
      if (scanner.sees("_")) mark(marks.underscore_atom);
    } else {
      scanner.take(1);
    }
  }
  return marks;
}

/// Every dialect starts with a quantifier and its trace, `property`, `secret` or `define`.
void name_foreign_logic(const SourceFile& file) {
  constexpr std::array<std::string_view, 7> kFirstWords{"forall",   "exists", "Forall", "Exists",
                                                        "property", "secret", "define"};
  Scanner scanner(file, plain_name_length);
  while (scanner.take("(")) continue;
  if (!contains(kFirstWords, scanner.peek_name())) return name_foreign_format(file);
  if ((scanner.take("Forall") || scanner.take("Exists")) && scanner.sees("(")) {
    throw Error(scanner.last(), "this is MCHyper's prefix notation, which hypersafe does not read")
        .with_note(R"(write Forall (Forall (G (Eq (AP "a" 0) (AP "a" 1)))) as forall A. forall B. G (a[A] = a[B]))");
  }
}

void refuse_mix(const std::optional<Span>& one, std::string_view one_is, const std::optional<Span>& other,
                std::string_view other_is) {
  if (!one || !other) return;
  throw Error(*one, fmt::format("the file mixes two dialects, which group operators differently: this is {}", one_is))
      .with_note(*other, fmt::format("and this is {}", other_is));
}

}  // namespace

Dialect dialect_of(const SourceFile& file) {
  name_foreign_logic(file);
  const Marks marks = find_marks(file);
  refuse_mix(marks.underscore_atom, "an AutoHyper atom", marks.capital_quantifier, "a HyperQB quantifier");
  refuse_mix(marks.underscore_atom, "an AutoHyper atom", marks.bracket_atom, "not");
  refuse_mix(marks.capital_quantifier, "a HyperQB quantifier", marks.small_quantifier, "not");
  return marks.underscore_atom ? Dialect::AutoHyper : marks.capital_quantifier ? Dialect::HyperQB : Dialect::Native;
}

}  // namespace hypersafe::spec
