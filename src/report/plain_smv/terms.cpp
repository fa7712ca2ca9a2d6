#include "report/plain_smv/terms.hpp"

#include <fmt/format.h>

#include <bit>

#include "base/collections.hpp"
#include "base/deep_stack.hpp"
#include "base/layout.hpp"
#include "formats/scanner.hpp"

namespace hypersafe::report {
namespace {

constexpr std::size_t kShortestShared = 24;
constexpr std::size_t kLongestInline = 160;
/// NuSMV's integers have 32 bits, and it cannot spell the least of those.
constexpr Interval kNumbers{INT32_MIN + 1, INT32_MAX};

constexpr std::string_view kReservedByNuSmv =
    " A ABF ABG AF AG ASSIGN AX BU COMPASSION COMPUTE COMPWFF CONSTANTS CONSTARRAY CONSTRAINT CTLSPEC CTLWFF COMPID "
    "DEFINE E EBF"
    " EBG EF EG EX F FAIRNESS FALSE FROZENVAR FUN G H IN INIT INVAR INVARSPEC ISA ITYPE IVAR Integer JUSTICE LTLSPEC "
    "LTLWFF MAX"
    " MDEFINE MIN MIRROR MODULE NAME NEXTWFF O PRED PREDICATES PSLSPEC READ Real S SIMPWFF SPEC T TRANS TRUE U V VAR "
    "WRITE"
    " Word X Y Z abs array bool boolean case count esac extend floor in init integer max min mod next of process real "
    "resize"
    " running self signed sizeof swconst toint toInt toBool typeof union unsigned uwconst word word1 xnor xor "
    "_process_selector_ ";

/// Whether NuSMV reads it as it stands: words, with dots and whole numbers in brackets between them.
bool is_plain_name(std::string_view name) {
  while (true) {
    const std::size_t length = plain_name_length(name);
    if (length == 0 || kReservedByNuSmv.find(fmt::format(" {} ", name.substr(0, length))) != std::string_view::npos)
      return false;
    name.remove_prefix(length);
    while (name.starts_with('[')) {
      const std::size_t end = name.find_first_not_of("0123456789", 1);
      if (end == 1 || end == std::string_view::npos || name[end] != ']') return false;
      name.remove_prefix(end + 1);
    }
    if (!name.starts_with('.')) return name.empty();
    name.remove_prefix(1);
  }
}

unsigned signed_bits(Interval range) {
  const auto bits = [](Value value) {
    return std::bit_width(static_cast<std::uint64_t>(value < 0 ? ~value : value)) + 1;
  };
  return static_cast<unsigned>(std::max(bits(range.low), bits(range.high)));
}

bool is_unsigned_operation(Op op) {
  return op == Op::DivideUnsigned || op == Op::ModuloUnsigned || op == Op::ShiftRightUnsigned;
}

}  // namespace

SmvTerms::SmvTerms(Context& context, const Model& model, std::span<const ExprId> roots)
    : context_(context), exprs_(context.exprs), model_(model) {
  for (const auto& [symbol, value] : model.symbols) symbols_[value] = symbol;
  for (const ExprId root : roots) ++readers_[root];
  for (const ExprId id : exprs_.below(roots)) {
    const Expr node = exprs_[id];
    const bool has_words = own_sort(id) == Sort::Word || (arity(node.op) == 2 && common_sort(node) == Sort::Word);
    if (has_words) width_ = std::max(width_, is_unsigned_operation(node.op) ? 64 : signed_bits(node.range));
    for (const ExprId operand : node.operands()) {
      ++readers_[operand];
      if (has_words) width_ = std::max(width_, signed_bits(exprs_[operand].range));
    }
  }
  // A word of the model's is converted to and from ours, and so is a count of a few more bits than a number has.
  for (const Variable& variable : model.variables) width_ = std::max(width_, variable.type.width);
  for (const auto& [own, named] : model.names) width_ = std::max(width_, named.term.type.width);
  width_ = std::min(width_ + 1, 64U);
}

const std::string& SmvTerms::name(const std::string& own) {
  const auto [entry, is_new] = names_.try_emplace(own, own);
  std::string& written = entry->second;
  if (!is_new) return written;
  // NuSMV takes a name with a dot for a member of what stands before it, if that is declared.
  const auto owner = model_.names.find(own.substr(0, own.rfind('.')));
  const bool has_scalar_owner =
      owner != model_.names.end() && owner->first != own && owner->second.kind == Named::Kind::Term;
  if (is_plain_name(own) && !has_scalar_owner) return written;
  std::erase(written, '"');
  while (!taken_names_.insert(written).second) written += '_';
  return written = '"' + written + '"';
}

void SmvTerms::offer_name(const std::string& own, ExprId value, const Type& type) {
  const bool can_stand_in = !type.is_word() && arity(exprs_[value].op) != 0;
  if (!can_stand_in || !offered_.try_emplace({value, sort_of(type)}, name(own)).second)
    offers_.push_back({own, value, type});
}

std::vector<std::string> SmvTerms::definitions() {
  for (const auto& [key, own] : offered_) text(key.first, key.second);
  for (const auto& [own, value, type] : offers_) {
    const std::string body = text(value, type);
    definitions_.push_back(fmt::format("{} := {};", name(own), body));
  }
  return definitions_;
}

SmvTerms::Sort SmvTerms::sort_of(const Type& type) {
  return type == kBoolean ? Sort::Truth : type == kInteger ? Sort::Number : type.is_word() ? Sort::Word : Sort::Symbol;
}

SmvTerms::Sort SmvTerms::common_sort(const Expr& node) {
  const auto operands = node.operands().subspan(node.op == Op::Ite ? 1 : 0);
  const auto has = [&](Sort sort) { return own_sort(operands[0]) == sort || own_sort(operands[1]) == sort; };
  if (has(Sort::Word)) return Sort::Word;
  if (node.op != Op::Equal && node.op != Op::Ite) return Sort::Number;
  if (has(Sort::Symbol)) return Sort::Symbol;
  const auto is_truth = [&](ExprId id) { return id <= kTrue || own_sort(id) == Sort::Truth; };
  return is_truth(operands[0]) && is_truth(operands[1]) ? Sort::Truth : Sort::Number;
}

SmvTerms::Sort SmvTerms::own_sort(ExprId id) {
  if (const auto known = sorts_.find(id); known != sorts_.end()) return known->second;
  const Expr node = exprs_[id];
  const auto numeric = [&](Sort sort) {
    return sort == Sort::Number && !node.range.within(kNumbers) ? Sort::Word : sort;
  };
  if (is_variable(node.op)) return sort_of(model_.variables[node.variable()].type);
  if (node.op == Op::Constant) return symbols_.contains(node.range.low) ? Sort::Symbol : numeric(Sort::Number);
  if (node.op >= Op::AddOverflows)
    throw Error("the model computes with integers that NuSMV, which has 32 bits, cannot hold");
  return sorts_[id] = node.op != Op::Ite && node.op <= Op::Less ? Sort::Truth
                      : node.op >= Op::DivideUnsigned           ? Sort::Word
                                                                : numeric(common_sort(node));
}

std::string SmvTerms::text(ExprId id, const Type& type) {
  std::string own = text(id, sort_of(type));
  if (!type.is_word()) return own;
  return fmt::format(fmt::runtime(type.kind == Type::Signed ? "signed({}[{}:0])" : "{}[{}:0]"), '(' + own + ')',
                     type.width - 1);
}

std::string SmvTerms::text(ExprId id, Sort sort) {
  const Expr node = exprs_[id];
  if (node.op == Op::Constant) return constant(node.range.low, sort);
  const std::pair key{id, sort};
  if (const auto known = texts_.find(key); known != texts_.end()) return known->second;
  const bool is_direct = sort == own_sort(id) || (node.op == Op::Ite && own_sort(id) == Sort::Symbol);
  std::string body = with_enough_stack([&] { return is_direct ? operation(id, sort) : converted(id, sort); });
  const auto offer = offered_.find(key);
  const bool is_shared = readers_[id] > 1 && body.size() >= kShortestShared && arity(node.op) != 0;
  if (offer == offered_.end() && !is_shared && body.size() <= kLongestInline) return texts_[key] = body;
  std::string own = offer != offered_.end() ? offer->second : fmt::format("_{}", definitions_.size());
  while (offer == offered_.end() && (model_.names.contains(own) || model_.symbols.contains(own))) own += '_';
  definitions_.push_back(fmt::format("{} := {};", own, body));
  return texts_[key] = own;
}

// As a number, a symbol is one more than ours, which keeps it within NuSMV's and below all others that it can meet.
std::string SmvTerms::constant(Value value, Sort sort) {
  if (sort == Sort::Truth) return value != 0 ? "TRUE" : "FALSE";
  if (sort == Sort::Word) {
    return value >= 0 ? fmt::format("0sd{}_{}", width_, value)
                      : fmt::format("signed(0ub{}_{:b})", width_, static_cast<std::uint64_t>(value) & low_mask(width_));
  }
  if (const auto symbol = symbols_.find(value); symbol != symbols_.end() && sort == Sort::Symbol)
    return name(symbol->second);
  return fmt::format(fmt::runtime(value < 0 ? "({})" : "{}"), kSymbolValues.contains(value) ? value + 1 : value);
}

std::string SmvTerms::converted(ExprId id, Sort sort) {
  const Sort own = own_sort(id);
  const Expr node = exprs_[id];
  if (own == Sort::Truth) return fmt::format("({} ? {} : {})", text(id, own), constant(1, sort), constant(0, sort));
  if (sort == Sort::Truth) return fmt::format("({} != {})", text(id, own), constant(0, own));
  if (own == Sort::Symbol) {
    const Domain& domain = model_.variables[node.variable()].domain;
    std::string arms;
    for (std::uint64_t code = 0; code < domain.last_code(); ++code)
      arms += fmt::format("{} = {} : {}; ", text(id, own), constant(domain.value(code), own),
                          constant(domain.value(code), sort));
    return fmt::format("case {}TRUE : {}; esac", arms, constant(domain.range().high, sort));
  }
  if (sort == Sort::Word) return word_of_number(id);
  if (own == Sort::Number) return text(id, own);
  return fmt::format("toint(resize({}, {}))", text(id, own), std::min(signed_bits(node.range), 32U));
}

// NuSMV has no such cast.
std::string SmvTerms::word_of_number(ExprId id) {
  const Interval range = exprs_[id].range;
  const std::string offset = fmt::format("({} - {})", text(id, Sort::Number), constant(range.low, Sort::Number));
  std::vector<std::string> bits;
  for (auto place = std::max<int>(std::bit_width(range.width()), 1); place-- > 0;)
    bits.push_back(fmt::format("word1({} / {} mod 2 = 1)", offset, Value{1} << place));
  return fmt::format("(signed(resize({}, {})) + {})", fmt::join(bits, " :: "), width_, constant(range.low, Sort::Word));
}

std::string SmvTerms::variable(const Expr& node) {
  const Variable& own = model_.variables[node.variable()];
  std::string written = node.op == Op::Next ? fmt::format("next({})", name(own.name)) : name(own.name);
  if (own.type.kind == Type::Signed) return fmt::format("resize({}, {})", written, width_);
  return own.type.is_word() ? fmt::format("signed(resize({}, {}))", written, width_) : written;
}

std::string SmvTerms::division(const Expr& node, Sort sort) {
  const char* const form = is_unsigned_operation(node.op) ? "signed(unsigned({}) {} unsigned({}))" : "({} {} {})";
  const std::string dividend = text(node.args[0], sort);
  const std::string divisor = text(node.args[1], sort);
  const bool divides = node.op == Op::Divide || node.op == Op::DivideUnsigned;
  if (!exprs_[node.args[1]].range.contains(0))
    return fmt::format(fmt::runtime(form), dividend, divides ? "/" : "mod", divisor);
  const std::string zero = constant(0, sort);
  const std::string safe = fmt::format("({} = {} ? {} : {})", divisor, zero, constant(1, sort), divisor);
  return fmt::format("({} = {} ? {} : {})", divisor, zero, zero,
                     fmt::format(fmt::runtime(form), dividend, divides ? "/" : "mod", safe));
}

// NuSMV refuses an amount that could exceed the width, which only a shift to the right can have here.
std::string SmvTerms::shift(const Expr& node) {
  ExprId amount = node.args[1];
  if (!exprs_[amount].range.within({0, 63})) amount = exprs_.make(Op::BitAnd, amount, exprs_.constant(63));
  std::string places = text(amount, Sort::Number);
  if (exprs_[amount].range.high >= width_) places = fmt::format("min({}, {})", places, width_ - 1);
  const char* const form = node.op == Op::ShiftLeft    ? "({} << {})"
                           : node.op == Op::ShiftRight ? "({} >> {})"
                                                       : "signed(unsigned({}) >> {})";
  return fmt::format(fmt::runtime(form), text(node.args[0], Sort::Word), places);
}

std::string SmvTerms::operation(ExprId id, Sort sort) {
  const Expr node = exprs_[id];
  const auto infix = [&](const Expr& own, const char* sign, Sort of_operands) {
    const std::string left = text(own.args[0], of_operands);
    return fmt::format("({} {} {})", left, sign, text(own.args[1], of_operands));
  };
  switch (node.op) {
    case Op::Not: {
      const Expr inner = exprs_[node.args[0]];
      const bool is_comparison = inner.op == Op::Equal || inner.op == Op::Less;
      return is_comparison ? infix(inner, inner.op == Op::Equal ? "!=" : ">=", common_sort(inner))
                           : '!' + text(node.args[0], sort);
    }
    case Op::Ite: {
      const std::string test = text(node.args[0], Sort::Truth);
      const std::string then = text(node.args[1], sort);
      return fmt::format("({} ? {} : {})", test, then, text(node.args[2], sort));
    }
    case Op::And:
    case Op::BitAnd: return infix(node, "&", sort);
    case Op::Or:
    case Op::BitOr: return infix(node, "|", sort);
    case Op::BitXor: return infix(node, "xor", sort);
    case Op::Equal: return infix(node, "=", common_sort(node));
    case Op::Less: return infix(node, "<", common_sort(node));
    case Op::Add: return infix(node, "+", sort);
    case Op::Subtract: return infix(node, "-", sort);
    case Op::Multiply: return infix(node, "*", sort);
    default:
      return is_variable(node.op) ? variable(node) : node.op >= Op::ShiftLeft ? shift(node) : division(node, sort);
  }
}

}  // namespace hypersafe::report
