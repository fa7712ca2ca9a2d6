#include "formats/verilog/operations.hpp"

namespace hypersafe::verilog {
namespace {

class Operation {
 public:
  Operation(Builder& builder, const Cell& cell, const Word& a, const Word& b)
      : builder_(builder),
        exprs_(builder.exprs),
        words_(builder.words),
        cell_(cell),
        type_(cell.type),
        a_(a),
        b_(b),
        width_(cell["Y"].size()),
        is_signed_(cell.flag("A_SIGNED") && (!cell.has("B") || cell.flag("B_SIGNED"))) {}

  Word result() {
    if (type_.starts_with("$reduce") || type_.starts_with("$logic")) return {reduction()};
    if (type_.starts_with("$sh") || type_.starts_with("$ssh")) return shift();
    if (type_ == "$bmux") return pick();
    if (type_ == "$demux") return distribute();
    if (type_ == "$pow") return power();
    if (type_ == "$div" || type_ == "$mod") return divide();
    const Word a = resized(a_, width_, is_signed_);
    const Word b = resized(b_, width_, is_signed_);
    if (type_ == "$neg") return words_.negated(a);
    if (type_ == "$add") return words_.add(a, b);
    if (type_ == "$sub") return words_.subtract(a, b);
    if (type_ == "$mul") return words_.multiply(a, b);
    return {comparison()};
  }

 private:
  ExprId reduction() {
    if (type_ == "$reduce_and") return words_.all(a_);
    if (type_ == "$reduce_xor") return words_.parity(a_);
    if (type_ == "$reduce_xnor") return exprs_.negate(words_.parity(a_));
    const ExprId left = words_.any(a_);
    if (type_ == "$logic_not") return exprs_.negate(left);
    return type_ == "$logic_and" ? exprs_.both(left, words_.any(b_)) : exprs_.either(left, words_.any(b_));
  }

  ExprId comparison() {
    const std::size_t width = std::max(a_.size(), b_.size());
    const Word a = resized(a_, width, is_signed_);
    const Word b = resized(b_, width, is_signed_);
    if (type_ == "$eq" || type_ == "$eqx") return words_.equal(a, b);
    if (type_ == "$ne" || type_ == "$nex") return exprs_.negate(words_.equal(a, b));
    if (type_ == "$lt") return words_.less(a, b, is_signed_);
    if (type_ == "$gt") return words_.less(b, a, is_signed_);
    if (type_ == "$le") return exprs_.negate(words_.less(b, a, is_signed_));
    if (type_ == "$ge") return exprs_.negate(words_.less(a, b, is_signed_));
    throw std::logic_error("a cell of type " + type_ + " has no meaning");
  }

  Word divide() {
    const std::size_t width = std::max({a_.size(), b_.size(), width_});
    auto [quotient, remainder] =
        words_.divide(resized(a_, width, is_signed_), resized(b_, width, is_signed_), is_signed_);
    const ExprId is_zero = exprs_.negate(words_.any(b_));
    return builder_.undefined_if(is_zero, resized(type_ == "$div" ? quotient : remainder, width_, false),
                                 cell_.place());
  }

  /// With a negative exponent, only 1 and -1 give anything but 0, and 0 gives `x`.
  Word power() {
    const Word base = resized(a_, std::max(a_.size(), width_) + 1, cell_.flag("A_SIGNED"));
    const Word result = words_.power(resized(base, width_, false), b_);
    const ExprId is_inverse = cell_.flag("B_SIGNED") ? b_.back() : kFalse;
    const ExprId is_one = words_.equal(base, word_for(1, base.size()));
    const ExprId is_unit = exprs_.either(is_one, words_.all(base));
    const Word value = words_.select(exprs_.both(is_inverse, exprs_.negate(is_unit)), word_for(0, width_), result);
    return builder_.undefined_if(exprs_.both(is_inverse, exprs_.negate(words_.any(base))), value, cell_.place());
  }

  Word shift() {
    const std::size_t width = std::max(a_.size(), width_);
    const Word a = resized(a_, width, cell_.flag("A_SIGNED"));
    if (type_ == "$shl" || type_ == "$sshl") return words_.shift_left(a, b_);
    if (type_ == "$shr") return words_.shift_right(a, b_, kFalse);
    if (type_ == "$sshr") return words_.shift_right(a, b_, cell_.flag("A_SIGNED") ? a.back() : kFalse);
    Word value = shift_either_way(a);
    if (type_ == "$shift") return value;
    const Word exists = shift_either_way(resized(Word(a_.size(), kTrue), width, false));
    for (std::size_t i = 0; i < width_; ++i) {
      if (exists[i] != kTrue) value[i] = exprs_.ite(exists[i], value[i], builder_.undefined(cell_.place()));
    }
    return value;
  }

  Word shift_either_way(const Word& a) {
    if (!cell_.flag("B_SIGNED")) return words_.shift_right(a, b_, kFalse);
    const Word amount = as_integer(b_);
    Word right = words_.shift_right(a, amount, kFalse);
    if (amount.back() == kFalse) return right;
    return words_.select(amount.back(), words_.shift_left(a, words_.negated(amount)), std::move(right));
  }

  /// read_verilog finds the low end of `v[i -: 2]` in 32 unsigned bits and then pads it, so that -1 becomes 2^32 - 1
  /// and the bit `v[0]` is lost. Where the padding contradicts the sign of those 32 bits, they count.
  Word as_integer(const Word& amount) {
    constexpr std::size_t kIntegerBits = 32;
    if (amount.size() <= kIntegerBits || amount.size() > kIntegerBits + 3) return amount;
    const Word integer = resized(resized(amount, kIntegerBits, true), amount.size(), true);
    return words_.select(words_.differ(integer.back(), amount.back()), integer, amount);
  }

  /// Slang pads the choices with `x`, which the caller has already made bits of.
  Word pick() {
    std::vector<Word> choices;
    for (auto begin = a_.begin(); begin != a_.end(); begin += static_cast<std::ptrdiff_t>(width_))
      choices.emplace_back(begin, begin + static_cast<std::ptrdiff_t>(width_));
    return words_.pick(std::move(choices), b_);
  }

  Word distribute() {
    Word all;
    for (std::size_t slot = 0; all.size() < width_; ++slot) {
      const ExprId is_selected = words_.equal(b_, word_for(slot, b_.size()));
      for (const ExprId bit : a_) all.push_back(exprs_.both(is_selected, bit));
    }
    return all;
  }

  Builder& builder_;
  Exprs& exprs_;
  Words& words_;
  const Cell& cell_;
  const std::string& type_;
  const Word& a_;
  const Word& b_;
  std::size_t width_;
  bool is_signed_;
};

}  // namespace

Word operate(Builder& builder, const Cell& cell, const Word& a, const Word& b) {
  return resized(Operation(builder, cell, a, b).result(), cell["Y"].size(), false);
}

}  // namespace hypersafe::verilog
