#include "formats/smv/tokens.hpp"

#include <fmt/core.h>

#include <charconv>

#include "base/collections.hpp"
#include "base/layout.hpp"
#include "formats/smv/advice.hpp"
#include "formats/smv/keywords.hpp"
#include "formats/smv/nuxmv.hpp"

namespace hypersafe::smv {
namespace {

using namespace std::string_view_literals;
using Grouping = Operator::Grouping;

enum Precedence {
  kImplies,
  kIff,
  kTernary,
  kVerilogOr,
  kVerilogAnd,
  kOr,
  kAnd,
  kUntil,
  kAlways,
  kComparison,
  kIn,
  kUnion,
  kRange,
  kShift,
  kSum,
  kProduct,
  kConcatenate,
  kUnary,
};

constexpr Operator temporal(std::string_view text, Precedence precedence, Connective connective) {
  return {text, Kind::Temporal, precedence, Grouping::Left, connective};
}

constexpr Operator bounded(std::string_view text, Connective connective) {
  return {text, Kind::Bounded, kAlways, Grouping::Left, connective};
}

constexpr std::array kPrefixes{
    Operator{"!", Kind::Not, kUnary},
    // NuSMV's parser reads `-a :: b` as `(-a) :: b`, although its manual puts `::` first.
    Operator{"-", Kind::Minus, kUnary},
    temporal("X", kAlways, Connective::Next),
    temporal("F", kAlways, Connective::Eventually),
    temporal("G", kAlways, Connective::Always),
    temporal("Y", kAlways, Connective::Yesterday),
    temporal("Z", kAlways, Connective::WeakYesterday),
    temporal("O", kAlways, Connective::Once),
    temporal("H", kAlways, Connective::Historically),
};

constexpr std::array kBoundedPrefixes{bounded("F", Connective::Eventually), bounded("G", Connective::Always),
                                      bounded("O", Connective::Once), bounded("H", Connective::Historically)};

constexpr std::array kCtlPrefixes{
    temporal("AX", kAlways, Connective::Next),       temporal("EX", kAlways, Connective::Next),
    temporal("AF", kAlways, Connective::Eventually), temporal("EF", kAlways, Connective::Eventually),
    temporal("AG", kAlways, Connective::Always),     temporal("EG", kAlways, Connective::Always)};

constexpr std::array kBoundedCtlPrefixes{bounded("ABF", Connective::Eventually), bounded("EBF", Connective::Eventually),
                                         bounded("ABG", Connective::Always), bounded("EBG", Connective::Always)};

constexpr std::array kBoundedInfixes{Operator{"U", Kind::Bounded, kUntil, Grouping::Left, Connective::Until},
                                     Operator{"S", Kind::Bounded, kUntil, Grouping::Left, Connective::Since}};

// An operator stands before those that are a prefix of it.
constexpr std::array kInfixes{
    Operator{"&", Kind::And, kAnd},
    Operator{"|", Kind::Or, kOr},
    Operator{"=", Kind::Equal, kComparison},
    Operator{"!=", Kind::NotEqual, kComparison},
    Operator{"->", Kind::Implies, kImplies, Grouping::Right},
    Operator{"<->", Kind::Iff, kIff},
    Operator{"<<", Kind::ShiftLeft, kShift},
    Operator{">>", Kind::ShiftRight, kShift},
    Operator{"<=", Kind::AtMost, kComparison},
    Operator{">=", Kind::AtLeast, kComparison},
    Operator{"<", Kind::Less, kComparison},
    Operator{">", Kind::Greater, kComparison},
    Operator{"+", Kind::Plus, kSum},
    Operator{"-", Kind::Subtract, kSum},
    Operator{"*", Kind::Times, kProduct},
    Operator{"/", Kind::Divide, kProduct},
    Operator{"mod", Kind::Modulo, kProduct},
    Operator{"::", Kind::Concatenate, kConcatenate},
    Operator{"..", Kind::Range, kRange, Grouping::None},
    Operator{"union", Kind::Union, kUnion},
    Operator{"in", Kind::In, kIn},
    Operator{"xor", Kind::Xor, kOr},
    Operator{"xnor", Kind::Xnor, kOr},
    temporal("U", kUntil, Connective::Until),
    temporal("V", kUntil, Connective::Release),
    temporal("S", kUntil, Connective::Since),
    temporal("T", kUntil, Connective::Triggered),
};

constexpr std::array kSpecInfixes{temporal("W", kUntil, Connective::WeakUntil),
                                  temporal("R", kUntil, Connective::Release)};

constexpr std::array kVerilogInfixes{Operator{"&&", Kind::And, kVerilogAnd}, Operator{"||", Kind::Or, kVerilogOr},
                                     Operator{"==", Kind::Equal, kComparison}};

constexpr Operator kTernaryOperator{"?:", Kind::Ternary, kTernary, Grouping::Right};

constexpr std::array kControlWords{"if"sv, "elsif"sv, "else"sv, "for"sv, "end"sv, "END"sv};
/// In PSL, these may follow a variable.
constexpr std::array kPslInfixes{"until"sv, "until_"sv, "before"sv, "before_"sv, "abort"sv, "within"sv, "W"sv, "IN"sv};
constexpr std::array kOperatorWords{"case"sv, "esac"sv, "mod"sv,  "union"sv, "in"sv,
                                    "xor"sv,  "xnor"sv, "TRUE"sv, "FALSE"sv};
constexpr std::array kTypeWords{"boolean"sv, "array"sv, "of"sv, "process"sv, "word"sv};
constexpr std::string_view kTemporalLetters = "AEFGHOSTUVXYZ";

bool is_reserved_in_models(std::string_view name) {
  if (name.size() == 1) return contains(kTemporalLetters, name[0]);
  return contains(kOperatorWords, name) || contains(kSections, name) || contains(kTypeWords, name);
}

template <bool kArrowEndsName>
std::size_t name_length(std::string_view text) {
  std::size_t length = plain_name_length(text);
  for (; length != 0 && length < text.size(); ++length) {
    const char c = text[length];
    if (!is_word_character(c) && c != '$' && c != '#' && c != '-') break;
    if (kArrowEndsName && text.substr(length).starts_with("->")) break;
  }
  return length;
}

}  // namespace

Tokens::Tokens(const Scanner& from, File kind) : scanner(from), builder(scanner) { read_as(kind); }

void Tokens::read_as(File kind) {
  kind_ = kind;
  scanner.read_names_by(kind == File::Spec ? name_length<true> : name_length<false>);
}

bool Tokens::take_name() {
  const std::string_view name = scanner.peek_name();
  const bool names_type = name == "boolean" && (scanner.last().text() == "in" || scanner.last().text() == "array");
  const bool reserved = kind_ == File::Model
                            ? is_reserved_in_models(name) && !names_type
                            : contains(kOperatorWords, name) && !scanner.after(name.size()).starts_with('[');
  if (reserved || !(scanner.take(name.size()) || scanner.take_quoted())) return false;
  builder.leaf(Kind::Name);
  return true;
}

bool Tokens::sees_word_before_name(std::string_view word) const {
  if (!scanner.sees(word)) return false;
  const std::string_view after = scanner.after(word.size());
  return plain_name_length(after) != 0 || after.starts_with('"');
}

bool Tokens::sees_control_word(std::string_view word) const {
  if (!scanner.sees(word)) return false;
  const std::string_view after = scanner.after(word.size());
  return after.empty() || !contains(":[."sv, after[0]);
}

bool Tokens::sees_added_section() const {
  return contains(kAddedSections, scanner.peek_name()) && sees_word_before_name(scanner.peek_name());
}

bool Tokens::take_target() {
  const std::string_view name = scanner.peek_name();
  return !sees_added_section() && !(contains(kControlWords, name) && sees_control_word(name)) && take_name();
}

bool Tokens::take_member() {
  if (!scanner.take_name() && !scanner.take_quoted() && !scanner.take_number()) return false;
  std::string_view member = scanner.last().text();
  // `pc.01` and `pc.1` are one name.
  while (member.size() > 1 && member[0] == '0') member.remove_prefix(1);
  builder.close(Kind::Member).text = member;
  return true;
}

bool Tokens::take_word_constant() {
  const std::string_view rest = scanner.rest();
  if (rest.size() < 2 || rest[0] != '0' || !is_letter(rest[1])) return false;
  scanner.take(1 + plain_name_length(rest.substr(1)));
  const auto malformed = [&](std::string_view why) {
    return Error(scanner.last(), fmt::format("bad word constant: {}", why));
  };
  std::string_view text = scanner.last().text().substr(1);
  Type type{text.starts_with('s') ? Type::Signed : Type::Unsigned, 0};
  if (text.starts_with('s') || text.starts_with('u')) text.remove_prefix(1);
  const std::size_t base_index = text.empty() ? std::string_view::npos : "bodhBODH"sv.find(text[0]);
  const std::size_t underscore = text.find('_');
  if (base_index == std::string_view::npos || underscore == std::string_view::npos) {
    throw malformed("write it as 0ud8_42, 0ub4_1010 or 0sh16_7f");
  }
  const int base = std::array{2, 8, 10, 16}[base_index % 4];
  std::string digits(text.substr(underscore));
  std::erase(digits, '_');
  std::uint64_t bits = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), bits, base);
  if (error != std::errc{} || end != digits.data() + digits.size())
    throw malformed("its digits are not a 64-bit number");
  if (underscore == 1 && base == 10) throw malformed("a decimal word needs a width");
  if (underscore == 1) {
    type.width = static_cast<unsigned>(digits.size()) * bits_for(static_cast<unsigned>(base));
  } else if (std::from_chars(text.data() + 1, text.data() + underscore, type.width).ptr != text.data() + underscore) {
    throw malformed("its width is not a number");
  }
  if (type.width < 1 || type.width > 64) throw malformed("the width must be 1 to 64");
  // The most negative signed decimal is written as minus its magnitude, so that magnitude is allowed.
  const bool is_signed_decimal = type.kind == Type::Signed && base == 10;
  if (bits > (is_signed_decimal ? low_mask(type.width - 1) + 1 : low_mask(type.width))) {
    throw malformed(fmt::format("the value does not fit in {}", type.name()));
  }
  if (type.kind == Type::Signed && (bits >> (type.width - 1)) != 0) bits |= ~low_mask(type.width);
  builder.literal(type, static_cast<Value>(bits));
  return true;
}

// It is a plain number, so that it takes the width of the vector that it meets.
bool Tokens::take_verilog_number() {
  const std::string_view rest = scanner.rest();
  const std::size_t tick = rest.find_first_not_of("0123456789");
  if (tick == std::string_view::npos || rest[tick] != '\'') return false;
  scanner.take(static_cast<std::size_t>(std::find_if_not(rest.begin() + tick + 1, rest.end(), is_word_character) -
                                        rest.begin()));
  std::string digits(scanner.last().text().substr(tick + 1));
  std::erase(digits, '_');
  const std::size_t base_index = digits.empty() ? std::string_view::npos : "bodhBODH"sv.find(digits[0]);
  std::uint64_t value = 0;
  std::uint64_t width = 64;
  std::from_chars(rest.data(), rest.data() + tick, width);
  const char* const end = digits.data() + digits.size();
  const auto is_whole = [&](std::from_chars_result read) { return read.ec == std::errc() && read.ptr == end; };
  if (scanner.last().text() != "'0" &&
      (base_index == std::string_view::npos ||
       !is_whole(std::from_chars(digits.data() + 1, end, value, std::array{2, 8, 10, 16}[base_index % 4]))))
    throw Error(scanner.last(), "a Verilog number here is unsigned, has no x or z and fits in 64 bits, as 8'h2a does");
  if (width < 64 && value >> width != 0)
    throw Error(scanner.last(), fmt::format("this does not fit in {} bits", width));
  builder.literal(value >> 63 == 0 ? kInteger : Type{Type::Unsigned, 64}, static_cast<Value>(value));
  return true;
}

bool Tokens::take_literal() {
  if (scanner.take("TRUE") || scanner.take("FALSE")) {
    builder.literal({Type::Boolean}, scanner.last().text() == "TRUE" ? 1 : 0);
    return true;
  }
  if (take_word_constant() || (takes_verilog && take_verilog_number())) return true;
  if (const std::string_view after = scanner.sees("+") ? scanner.after(1) : ""; !after.empty() && is_digit(after[0]))
    scanner.take(1);
  const std::optional<Value> number = scanner.take_number();
  if (!number) return false;
  refuse_real_number(scanner);
  builder.literal({Type::Integer}, *number);
  return true;
}

bool Tokens::sees_temporal_letter_as_name() const {
  if (kind_ == File::Model || scanner.peek_name().size() != 1) return false;
  const std::string_view after = scanner.after(1);
  return after.empty() || contains("[],.)"sv, after[0]);
}

bool Tokens::take_prefix() {
  if (is_in_models_spec && scanner.peek_name().size() == 2) {
    // It may be a variable too, which no operand follows.
    const std::string_view after = scanner.after(2);
    const bool is_operator = !after.empty() && (is_word_character(after[0]) || contains("(!\"{-"sv, after[0])) &&
                             !after.starts_with("!=") && !after.starts_with("->");
    if (is_operator && builder.take_prefix(kCtlPrefixes)) return true;
  }
  return !sees_temporal_letter_as_name() && builder.take_prefix(kPrefixes);
}

bool Tokens::take_bounded_ctl_prefix() {
  for (const Operator& op : kBoundedCtlPrefixes) {
    if (!is_in_models_spec || !scanner.take(op.text)) continue;
    builder.push_prefix(op, 3);
    return true;
  }
  return false;
}

bool Tokens::take_step_count() {
  const std::optional<Value> number = scanner.take_number();
  if (number) builder.literal(kInteger, *number);
  return number.has_value();
}

bool Tokens::open_path_brackets() {
  if (!is_in_models_spec || !(scanner.sees("A") || scanner.sees("E")) || !scanner.after(1).starts_with('['))
    return false;
  scanner.take(1);
  open_paths_.push_back(scanner.last().text());
  builder.open();
  return scanner.take("[");
}

void Tokens::close_path_brackets() {
  Node& node = builder.close(Kind::Temporal);
  if (node.children.size() > 2) node.kind = Kind::Bounded;
  node.connective = Connective::Until;
  node.text = open_paths_.back();
  open_paths_.pop_back();
}

bool Tokens::take_bounded_infix() {
  for (const Operator& op : kBoundedInfixes) {
    if (!open_paths_.empty() || !scanner.sees(op.text) || !scanner.after(1).starts_with('[')) continue;
    scanner.take(op.text);
    builder.push_infix(op, 4);
    return scanner.take("[");
  }
  return false;
}

bool Tokens::take_infix() {
  if (!open_paths_.empty() && scanner.sees("U")) return false;
  if (takes_verilog && !scanner.sees("==>") && !scanner.sees("===") && builder.take_infix(kVerilogInfixes)) return true;
  return builder.take_infix(kInfixes) || (kind_ == File::Spec && builder.take_infix(kSpecInfixes));
}

bool Tokens::take_question_mark() {
  if (!scanner.take("?")) return false;
  builder.push_infix(kTernaryOperator, 3);
  return true;
}

bool Tokens::take_bounded_prefix() {
  // In a spec, F may be a variable: F[A] and F[0] select, and only F[0,3] is a window.
  const auto opens_window = [&](std::string_view text) {
    if (!text.starts_with('[')) return false;
    const std::size_t end = text.find_first_not_of("0123456789 \t", 1);
    return kind_ == File::Model || (end != std::string_view::npos && text[end] == ',');
  };
  for (const Operator& op : kBoundedPrefixes) {
    if (scanner.sees(op.text) && opens_window(scanner.after(1))) {
      scanner.take(op.text);
      builder.push_prefix(op, 3);
      return scanner.take("[");
    }
  }
  return false;
}

void Tokens::skip_to_next_section() {
  const auto is_at_added_section = [&] {
    const std::string_view after = scanner.after(scanner.peek_name().size());
    const std::string_view word = after.substr(0, plain_name_length(after));
    return sees_added_section() && !contains(kPslInfixes, word) && !is_reserved_in_models(word);
  };
  while (!scanner.rest().empty() && !contains(kSections, scanner.peek_name()) && !is_at_added_section()) {
    if (!scanner.take_name() && !scanner.take_quoted()) scanner.take(1);
  }
}

Error Tokens::expected(std::string_view what) const {
  if (std::optional<Error> foreign = kind_ == File::Model ? nuxmv_syntax_at(scanner) : std::nullopt) return *foreign;
  const std::string_view name = scanner.peek_name();
  Error error = scanner.expected(what);
  if (const std::optional<std::string> advice = advice_at(scanner, kind_ == File::Spec))
    return {scanner.upcoming(), fmt::format("{}; {}", error.what(), *advice)};
  if (kind_ == File::Model && name.size() == 1 && is_reserved_in_models(name)) {
    return std::move(error).with_note(fmt::format("'{}' is reserved for temporal logic and cannot be a name", name));
  }
  return error;
}

}  // namespace hypersafe::smv
