#include "formats/smv/advice.hpp"

#include <fmt/format.h>

#include <array>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/split.hpp>
#include <regex>

#include "base/collections.hpp"
#include "formats/smv/keywords.hpp"

namespace hypersafe::smv {
namespace {

using namespace std::string_view_literals;
using Spelling = std::pair<std::string_view, std::string_view>;

// One stands before those that are a prefix of it.
constexpr auto kSigns = std::to_array<Spelling>(
    {{"==>", "->"}, {"===", "="},   {"==", "="},     {"!==", "!="},   {"&&", "&"},  {"||", "|"},  {"<=>", "<->"},
     {"=>", "->"},  {"=<", "<="},   {"=/=", "!="},   {"/=", "!="},    {"~=", "!="}, {"/\\", "&"}, {"\\/", "|"},
     {"[]", "G"},   {"~", "!"},     {"%", "mod"},    {"^", "xor"},    {"□", "G"},   {"◻", "G"},   {"☐", "G"},
     {"◇", "F"},    {"◊", "F"},     {"♢", "F"},      {"⋄", "F"},      {"○", "X"},   {"◯", "X"},   {"¬", "!"},
     {"∧", "&"},    {"∨", "|"},     {"⊕", "xor"},    {"→", "->"},     {"⇒", "->"},  {"⟹", "->"},  {"↔", "<->"},
     {"⇔", "<->"},  {"≠", "!="},    {"≤", "<="},     {"≦", "<="},     {"≥", ">="},  {"≧", ">="},  {"∈", "in"},
     {"⊤", "TRUE"}, {"⊥", "FALSE"}, {"∀", "forall"}, {"∃", "exists"}, {"−", "-"},   {"–", "-"},   {"“", "\""},
     {"”", "\""},   {"。", "."},    {"、", ","}});

constexpr auto kWords = std::to_array<Spelling>({{"and", "&"},
                                                 {"or", "|"},
                                                 {"not", "!"},
                                                 {"implies", "->"},
                                                 {"iff", "<->"},
                                                 {"true", "TRUE"},
                                                 {"false", "FALSE"},
                                                 {"always", "G"},
                                                 {"globally", "G"},
                                                 {"eventually", "F"},
                                                 {"finally", "F"},
                                                 {"until", "U"},
                                                 {"release", "V"},
                                                 {"since", "S"},
                                                 {"once", "O"},
                                                 {"historically", "H"},
                                                 {"never", "G !"},
                                                 {"next", "X"}});

std::string write_instead(std::string_view right, std::string_view wrong) {
  return fmt::format("write '{}' for '{}'", right, wrong);
}

bool matches(std::string_view word, const char* pattern) {
  return word.size() < 100 && std::regex_match(word.begin(), word.end(), std::regex(pattern));
}

/// U+FF01 to U+FF5E are the ASCII signs, twice as wide.
std::optional<std::string> advice_for_wide_sign(std::string_view text) {
  if (text.size() < 3 || text[0] != '\xEF') return {};
  const int sign = (((text[1] & 0x3F) << 6) | (text[2] & 0x3F)) - 0xEE0;
  if (sign <= ' ' || sign > '~') return {};
  return write_instead(std::string(1, static_cast<char>(sign)), text.substr(0, 3));
}

/// The sign must be longer than `taken`.
std::optional<std::string> advice_for_sign(std::string_view text, std::size_t taken) {
  for (const auto& [wrong, right] : kSigns) {
    if (wrong.size() > taken && text.starts_with(wrong)) return write_instead(right, wrong);
  }
  if (text.starts_with("<>")) return taken == 0 ? write_instead("F", "<>") : write_instead("!=", "<>");
  if (text.starts_with("//") || text.starts_with("/*")) return "a comment starts with '--'";
  if (taken == 0 && text.starts_with('#'))
    return "a comment starts with '--'; a file with macros must go through cpp first";
  return taken == 0 ? advice_for_wide_sign(text) : std::nullopt;
}

/// For `forall A, B.`, at the token after the first trace.
std::optional<std::string> advice_for_trace_list(const Scanner& scanner) {
  constexpr std::size_t kLongestPrefix = 400;
  const Span last = scanner.last();
  const std::size_t begin = last.begin - std::min<std::size_t>(last.begin, 20);
  const std::string text(last.file->text().substr(begin, kLongestPrefix));
  const std::regex list(R"((forall|exists)\s+(\w+(?:\s*[, ]\s*(?!forall|exists|at\b)\w+)+)\s*[.:])");
  std::smatch found;
  if (!std::regex_search(text, found, list) || begin + static_cast<std::size_t>(found.position(2)) != last.begin)
    return {};
  return "each trace has a quantifier of its own: write" +
         std::regex_replace(found.str(2), std::regex(R"([\s,]*(\w+))"), " " + found.str(1) + " $1.");
}

/// A `*` is an error only where an operand should start.
std::optional<std::string> advice_for_stars(const Scanner& scanner) {
  if (!scanner.sees("*") || scanner.last().text() == "*") return {};
  return "a comparison between stars is HyperQB 1's syntax; write (x[A] = y[B]) for *x[A] = y[B]*";
}

std::optional<std::string> advice_for_path_quantifier(const Scanner& scanner) {
  const std::string_view name = scanner.peek_name();
  const std::string_view after = scanner.after(name.size());
  if (name != "A" && name != "E") return {};
  if (after.starts_with('('))
    return fmt::format("in CTL, write {0} [p U q] with square brackets, or {0}X, {0}F or {0}G", name);
  if (plain_name_length(after) != 1 || !contains("XFG"sv, after[0])) return {};
  return fmt::format("in CTL, write '{}{}' without a blank", name, after[0]);
}

/// For a spec file, or a property in it, that does not start with a quantifier.
std::optional<std::string> advice_for_spec_start(const Scanner& scanner) {
  const std::string_view name = scanner.peek_name();
  if (name == "MODULE") return "this is a model, where a spec is needed";
  if (name == "HYPERSPEC") return "HYPERSPEC stands in a model; here, write only the formula";
  if (contains(kSections, name))
    return fmt::format("{} stands in a model, at its end; a formula here looks like: forall A. G x[A]", name);
  if (scanner.last().end != 0 || scanner.rest().empty()) return {};
  return "start with 'forall A.', and write [A] after each variable";
}

}  // namespace

std::optional<std::string> advice_for_dashes(std::string_view name,
                                             const std::function<bool(std::string_view)>& is_known) {
  if (name.find('-') == std::string_view::npos || name.ends_with('-')) return {};
  std::vector<std::string> parts;
  boost::split(parts, name, [](char c) { return c == '-'; });
  const auto is_operand = [&](const std::string& part) { return matches(part, "\\d+") || is_known(part); };
  if (!std::all_of(parts.begin(), parts.end(), is_operand)) return {};
  return fmt::format("write '{}' with blanks, since a name may contain '-'", fmt::join(parts, " - "));
}

std::optional<std::string> advice_for_word(std::string_view word, bool is_spec) {
  const std::string lower = boost::to_lower_copy(std::string(word));
  for (const auto& [wrong, right] : kWords) {
    if (lower == wrong && word != right && (is_spec || wrong != "next")) return write_instead(right, word);
  }
  if (lower == "forall" || lower == "exists") {
    if (!is_spec) return kTracesNeedSpecFile;
    return "every quantifier stands at the start, before the body, as in: forall A. exists B. G (x[A] = x[B])";
  }
  if (matches(word, "HYPER\\w*SPEC|HLTLSPEC") && !is_spec) return kTracesNeedSpecFile;
  if (is_spec && matches(word, "([AE]B?[XFG])+"))
    return fmt::format("'{}' is CTL, which stands after SPEC in a model; a spec file takes X, F, G and U", word);
  if (!matches(word, "[XFGYZOH]{2,}|([AE][XFG]){2,}")) return {};
  const std::string apart = std::regex_replace(std::string(word), std::regex("[^AE](?=.)"), "$& ");
  return write_instead(apart, word);
}

std::optional<std::string> advice_at(const Scanner& scanner, bool is_spec) {
  const Span last = scanner.last();
  const std::string_view name = scanner.peek_name();
  if (!is_spec && last.text() == "[" && name.size() == 1) return kTracesNeedSpecFile;
  for (const std::optional<std::string>& advice :
       {last.end == 0 ? std::nullopt : advice_for_sign(last.file->text().substr(last.begin), last.text().size()),
        advice_for_sign(scanner.rest(), 0), is_spec ? advice_for_trace_list(scanner) : std::nullopt,
        advice_for_word(last.text(), is_spec), advice_for_word(name, is_spec),
        is_spec ? advice_for_stars(scanner) : advice_for_path_quantifier(scanner),
        is_spec ? advice_for_spec_start(scanner) : std::nullopt}) {
    if (advice) return advice;
  }
  return {};
}

}  // namespace hypersafe::smv
