#pragma once

#include <string>
#include <vector>

#include "model/context.hpp"

namespace hypersafe {

struct Type {
  enum Kind : std::uint8_t { Boolean, Integer, Symbolic, Mixed, Unsigned, Signed };

  Kind kind = Boolean;
  unsigned width = 0;  ///< of a word

  bool is_word() const { return kind == Unsigned || kind == Signed; }
  bool is_enumerable() const { return kind == Integer || kind == Symbolic || kind == Mixed; }
  bool is_symbol(Value value) const { return (kind == Symbolic || kind == Mixed) && kSymbolValues.contains(value); }
  /// The values of a word.
  Interval word_range() const;
  std::string name() const;
  std::string format(Value value, const Context& context) const;
  bool operator==(const Type&) const = default;
};

constexpr Type kBoolean{Type::Boolean};
constexpr Type kInteger{Type::Integer};

/// The values that a loop runs through, in their written order.
struct ValueList {
  Type type;
  /// It counts only if nothing is listed, and is empty if its ends are reversed.
  Interval range;
  std::vector<Value> listed;

  /// A range of all values counts one less.
  std::uint64_t size() const {
    return !listed.empty() ? listed.size() : range.low > range.high ? 0 : std::min(range.width(), UINT64_MAX - 1) + 1;
  }
  Value operator[](std::uint64_t position) const {
    return listed.empty() ? range.low + static_cast<Value>(position) : listed[position];
  }
};

/// The values that a variable may take, numbered in ascending order by their codes.
class Domain {
 public:
  explicit Domain(Interval range = {0, 1}) : range_(range) {}
  /// Not empty.
  explicit Domain(std::vector<Value> values);

  Interval range() const { return range_; }
  bool has_gaps() const { return !values_.empty(); }
  std::uint64_t last_code() const { return has_gaps() ? values_.size() - 1 : range_.width(); }
  unsigned bits() const;
  bool contains(Value value) const;

  Value value(std::uint64_t code) const {
    return has_gaps() ? values_[code] : static_cast<Value>(static_cast<std::uint64_t>(range_.low) + code);
  }
  /// The code of the least member that is at least `value`, which must be within `range()`.
  std::uint64_t code(Value value) const {
    if (!has_gaps()) return Interval{range_.low, value}.width();
    return static_cast<std::uint64_t>(std::lower_bound(values_.begin(), values_.end(), value) - values_.begin());
  }
  /// What a trace shows where any value will do.
  Value plainest() const { return contains(0) ? 0 : range_.low; }

  /// An expression for the member with this code. For any other code its value means nothing.
  ExprId value_of(Exprs& exprs, ExprId code) const;
  /// An expression that says whether all of `low..high` lies in the domain.
  ExprId covers(Exprs& exprs, ExprId low, ExprId high) const;
  std::string describe(const Type& type, const Context& context) const;

 private:
  Interval range_;
  std::vector<Value> values_;
};

}  // namespace hypersafe
