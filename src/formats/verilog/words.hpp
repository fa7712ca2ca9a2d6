#pragma once

#include "model/expr.hpp"

namespace hypersafe::verilog {

/// Boolean expressions, the least significant first.
using Word = std::vector<ExprId>;

Word resized(Word word, std::size_t width, bool is_signed);
Word word_for(std::uint64_t value, std::size_t width);

/// Arithmetic on words of any width, as gates. Two operands have the same width, and so has the result.
class Words {
 public:
  explicit Words(Exprs& exprs) : exprs_(exprs) {}

  ExprId differ(ExprId a, ExprId b) { return exprs_.negate(exprs_.equal(a, b)); }
  ExprId any(const Word& a);
  ExprId all(const Word& a) { return exprs_.negate(any(inverted(a))); }
  ExprId parity(const Word& a);
  ExprId equal(const Word& a, const Word& b);
  ExprId less(const Word& a, const Word& b, bool is_signed);

  ExprId bit_of(ExprId number, std::size_t bit);
  Word bits_of(ExprId number, std::size_t width);
  Word inverted(Word a);
  Word select(ExprId condition, const Word& then, Word otherwise);
  Word add(Word a, const Word& b, ExprId carry = kFalse);
  Word subtract(const Word& a, const Word& b) { return add(a, inverted(b), kTrue); }
  Word negated(const Word& a) { return subtract(word_for(0, a.size()), a); }
  Word multiply(const Word& a, const Word& b);
  /// The quotient, truncated, and the remainder, with the dividend's sign. Both are arbitrary if `b` is 0.
  std::pair<Word, Word> divide(const Word& a, const Word& b, bool is_signed);
  /// The exponent and the amounts are unsigned, and of any width.
  Word power(Word base, const Word& exponent);
  Word shift_right(Word a, const Word& amount, ExprId fill);
  Word shift_left(Word a, const Word& amount);
  /// Any of the `choices` if `index` is past them.
  Word pick(std::vector<Word> choices, const Word& index);

 private:
  std::pair<Word, Word> divide_unsigned(const Word& dividend, Word divisor);

  Exprs& exprs_;
};

}  // namespace hypersafe::verilog
