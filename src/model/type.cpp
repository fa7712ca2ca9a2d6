#include "model/type.hpp"

#include <fmt/core.h>

#include <bit>

#include "base/collections.hpp"
#include "base/layout.hpp"

namespace hypersafe {

Interval Type::word_range() const {
  if (width == 64) return Interval::all();
  if (kind == Unsigned) return {0, static_cast<Value>(low_mask(width))};
  const auto high = static_cast<Value>(low_mask(width - 1));
  return {~high, high};
}

std::string Type::name() const {
  switch (kind) {
    case Boolean: return "boolean";
    case Integer: return "integer";
    case Symbolic: return "symbolic enum";
    case Mixed: return "integer-and-symbolic enum";
    default: return fmt::format("{} word[{}]", kind == Signed ? "signed" : "unsigned", width);
  }
}

std::string Type::format(Value value, const Context& context) const {
  if (kind == Boolean) return value != 0 ? "TRUE" : "FALSE";
  if (is_symbol(value)) return context.symbol_name(value);
  return kind == Unsigned ? std::to_string(static_cast<std::uint64_t>(value)) : std::to_string(value);
}

Domain::Domain(std::vector<Value> values) {
  sort_unique(values);
  range_ = {values.front(), values.back()};
  if (range_.width() != values.size() - 1) values_ = std::move(values);
}

unsigned Domain::bits() const { return static_cast<unsigned>(std::bit_width(last_code())); }

bool Domain::contains(Value value) const { return range_.contains(value) && this->value(code(value)) == value; }

ExprId Domain::value_of(Exprs& exprs, ExprId code) const {
  if (has_gaps()) return exprs.make(Op::Lookup, code, exprs.add_table(values_));
  return exprs.make(Op::Add, code, exprs.constant(range_.low));
}

ExprId Domain::covers(Exprs& exprs, ExprId low, ExprId high) const {
  const auto inside = [&](Value first, Value last) {
    const ExprId above = exprs.at_most(exprs.constant(first), low);
    return exprs.both(above, exprs.at_most(high, exprs.constant(last)));
  };
  if (!has_gaps()) return inside(range_.low, range_.high);
  const Interval asked = exprs[low].range.hull(exprs[high].range);
  if (!asked.meets(range_)) return kFalse;
  ExprId covered = kFalse;
  for (std::size_t i = code(std::max(asked.low, range_.low)); i < values_.size() && values_[i] <= asked.high; ++i) {
    const Value first = values_[i];
    while (i + 1 < values_.size() && values_[i + 1] == values_[i] + 1 && values_[i] < asked.high) ++i;
    covered = exprs.either(covered, inside(first, values_[i]));
  }
  return covered;
}

std::string Domain::describe(const Type& type, const Context& context) const {
  constexpr std::uint64_t kMostListed = 12;
  if (!type.is_enumerable()) return type.name();
  if (type.kind == Type::Integer && !has_gaps()) return fmt::format("{}..{}", range_.low, range_.high);
  std::string text = "{";
  for (std::uint64_t i = 0; i <= std::min(last_code(), kMostListed); ++i) {
    text += (i == 0 ? "" : ", ") + (i == kMostListed ? "..." : type.format(value(i), context));
  }
  return text + "}";
}

}  // namespace hypersafe
