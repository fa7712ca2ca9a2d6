#include "formats/smv/nuxmv.hpp"

#include <fmt/core.h>

#include <array>

#include "base/collections.hpp"

namespace hypersafe::smv {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view kUseIntegers = "count in integers, with a range such as 0..255";
constexpr std::string_view kUsePlainArray = "declare 'array 0..3 of T', and write a[i]";

constexpr std::array kForeignTypes{"real"sv, "Real"sv, "clock"sv};
constexpr std::array kArrayFunctions{"READ"sv, "WRITE"sv, "CONSTARRAY"sv, "typeof"sv};
constexpr std::array kRealFunctions{"sin"sv,  "cos"sv, "tan"sv, "asin"sv, "acos"sv,
                                    "atan"sv, "exp"sv, "ln"sv,  "pow"sv,  "sqrt"sv};
constexpr std::array kTimeFunctions{"time_since"sv, "time_until"sv};
constexpr std::array kForeignSections{"FUN"sv, "PRED"sv, "PREDICATES"sv, "MIRROR"sv, "PARSYNTH"sv, "URGENT"sv};

std::string nuxmv_message(std::string_view feature, std::string_view advice = {}) {
  return fmt::format("{} is a feature of nuXmv that hypersafe does not read{}{}", feature, advice.empty() ? "" : "; ",
                     advice);
}

bool is_signedness(std::string_view word) { return word == "signed" || word == "unsigned"; }

Error real_number_at(const Span& span) { return {span, nuxmv_message("a real number", kUseIntegers)}; }

}  // namespace

void refuse_nuxmv_type(const Span& name) {
  if (contains(kForeignTypes, name.text()))
    throw Error(name, nuxmv_message(fmt::format("the type '{}'", name.text()), kUseIntegers));
}

void refuse_nuxmv_function(const Span& name) {
  const bool is_on_arrays = contains(kArrayFunctions, name.text());
  if (!is_on_arrays && !contains(kRealFunctions, name.text()) && !contains(kTimeFunctions, name.text())) return;
  throw Error(name, nuxmv_message(fmt::format("the function '{}'", name.text()), is_on_arrays ? kUsePlainArray : ""));
}

void refuse_nuxmv_array(const Scanner& scanner) {
  const std::string_view index = scanner.peek_name();
  const std::string_view after = scanner.after(index.size());
  if (index == "word" || (index == "Word" && after.starts_with('[')) ||
      (is_signedness(index) && after.starts_with("word")))
    throw Error(scanner.upcoming(), nuxmv_message("a word array", kUsePlainArray));
  if (index == "of" || (index == "integer" && after.starts_with("of")))
    throw Error(scanner.upcoming(), nuxmv_message("an unbounded array", kUsePlainArray));
}

void refuse_real_number(const Scanner& scanner) {
  std::string_view after = scanner.last().file->text().substr(scanner.last().end, 3);
  if (after.empty() || !contains(".eE"sv, after[0])) return;
  const bool has_signed_exponent = after[0] != '.' && after.find_first_of("+-") == 1;
  after.remove_prefix(has_signed_exponent ? 2 : 1);
  if (!after.empty() && is_digit(after[0])) throw real_number_at(scanner.last());
}

std::optional<Error> nuxmv_syntax_at(const Scanner& scanner) {
  const Span last = scanner.last();
  const Span next = scanner.upcoming();
  const std::string_view rest = scanner.rest();
  const std::string_view after = scanner.after(next.text().size());
  // A keyword that is unknown here may have been taken as the name of a declaration.
  for (const Span& word : {last, next}) {
    if (contains(kForeignSections, word.text()))
      return Error(word, nuxmv_message(fmt::format("the section '{}'", word.text())));
  }
  if (rest.starts_with("@TIME_DOMAIN")) return Error(next, nuxmv_message("a timed model (@TIME_DOMAIN)"));
  if (rest.starts_with("@F~") || rest.starts_with("@O~"))
    return Error(next, nuxmv_message(fmt::format("the operator '{}'", rest.substr(0, 3))));
  if (next.text() == "at" && (after.starts_with("next") || after.starts_with("last")))
    return Error(next, nuxmv_message(fmt::format("the operator 'at {}'", after.substr(0, 4))));
  if (rest.starts_with('\'') && (last.text() == "f" || last.text() == "F") && !after.empty() && is_digit(after[0]))
    return real_number_at(last);
  if (is_signedness(last.text()) && next.text() == "word")
    return Error(last, nuxmv_message("a cast from an integer to a word", "for a constant, write uwconst(n, width)"));
  return {};
}

}  // namespace hypersafe::smv
