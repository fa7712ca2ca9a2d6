#include "formats/verilog/words.hpp"

namespace hypersafe::verilog {

Word resized(Word word, std::size_t width, bool is_signed) {
  const ExprId fill = is_signed && !word.empty() ? word.back() : kFalse;
  word.resize(width, fill);
  return word;
}

Word word_for(std::uint64_t value, std::size_t width) {
  Word word(width, kFalse);
  for (std::size_t i = 0; i < std::min<std::size_t>(width, 64); ++i) word[i] = (value >> i & 1) != 0 ? kTrue : kFalse;
  return word;
}

ExprId Words::any(const Word& a) {
  ExprId found = kFalse;
  for (const ExprId bit : a) found = exprs_.either(found, bit);
  return found;
}

ExprId Words::parity(const Word& a) {
  ExprId is_odd = kFalse;
  for (const ExprId bit : a) is_odd = differ(is_odd, bit);
  return is_odd;
}

ExprId Words::equal(const Word& a, const Word& b) {
  ExprId agree = kTrue;
  for (std::size_t i = 0; i < a.size() && agree != kFalse; ++i) agree = exprs_.both(agree, exprs_.equal(a[i], b[i]));
  return agree;
}

ExprId Words::less(const Word& a, const Word& b, bool is_signed) {
  ExprId is_less = kFalse;
  for (std::size_t i = 0; i < a.size(); ++i) {
    const bool is_sign = is_signed && i + 1 == a.size();
    is_less = exprs_.ite(exprs_.equal(a[i], b[i]), is_less, is_sign ? exprs_.negate(b[i]) : b[i]);
  }
  return is_less;
}

ExprId Words::bit_of(ExprId number, std::size_t bit) {
  const ExprId shifted = exprs_.make(Op::ShiftRight, number, exprs_.constant(static_cast<Value>(bit)));
  return exprs_.make(Op::BitAnd, shifted, kTrue);
}

Word Words::bits_of(ExprId number, std::size_t width) {
  Word bits;
  for (std::size_t bit = 0; bit < width; ++bit) bits.push_back(bit_of(number, bit));
  return bits;
}

Word Words::inverted(Word a) {
  for (ExprId& bit : a) bit = exprs_.negate(bit);
  return a;
}

Word Words::select(ExprId condition, const Word& then, Word otherwise) {
  for (std::size_t i = 0; i < otherwise.size(); ++i) otherwise[i] = exprs_.ite(condition, then[i], otherwise[i]);
  return otherwise;
}

Word Words::add(Word a, const Word& b, ExprId carry) {
  for (std::size_t i = 0; i < a.size(); ++i) {
    const ExprId half = differ(a[i], b[i]);
    a[i] = differ(half, carry);
    carry = exprs_.ite(half, carry, b[i]);
  }
  return a;
}

Word Words::multiply(const Word& a, const Word& b) {
  Word product = word_for(0, a.size());
  for (std::size_t i = 0; i < b.size(); ++i) {
    if (b[i] == kFalse) continue;
    Word partial = word_for(0, a.size());
    for (std::size_t j = i; j < a.size(); ++j) partial[j] = exprs_.both(b[i], a[j - i]);
    product = add(std::move(product), partial);
  }
  return product;
}

// The remainder is less than the divisor, so a narrow or constant one takes only a narrow subtraction per bit.
std::pair<Word, Word> Words::divide_unsigned(const Word& dividend, Word divisor) {
  const std::size_t width = dividend.size();
  while (!divisor.empty() && divisor.back() == kFalse) divisor.pop_back();
  const std::ptrdiff_t zeros = std::count(divisor.begin(), divisor.end(), kFalse);
  if (zeros + 1 == std::ssize(divisor) && divisor.back() == kTrue) {
    return {resized({dividend.begin() + zeros, dividend.end()}, width, false),
            resized({dividend.begin(), dividend.begin() + zeros}, width, false)};
  }
  Word quotient(width);
  Word rest = word_for(0, divisor.size());
  divisor.push_back(kFalse);
  for (std::size_t i = width; i-- > 0;) {
    rest.insert(rest.begin(), dividend[i]);
    quotient[i] = exprs_.negate(less(rest, divisor, false));
    rest = select(quotient[i], subtract(rest, divisor), rest);
    rest.pop_back();
  }
  return {std::move(quotient), resized(std::move(rest), width, false)};
}

std::pair<Word, Word> Words::divide(const Word& a, const Word& b, bool is_signed) {
  const ExprId a_is_negative = is_signed ? a.back() : kFalse;
  const ExprId b_is_negative = is_signed ? b.back() : kFalse;
  const auto negated_if = [&](ExprId condition, const Word& word) {
    return condition == kFalse ? word : select(condition, negated(word), word);
  };
  const Word dividend = negated_if(a_is_negative, a);
  const auto [quotient, rest] = divide_unsigned(dividend, negated_if(b_is_negative, b));
  Word signed_quotient = negated_if(differ(a_is_negative, b_is_negative), quotient);
  return {std::move(signed_quotient), negated_if(a_is_negative, rest)};
}

Word Words::power(Word base, const Word& exponent) {
  Word result = word_for(1, base.size());
  for (auto bit = exponent.begin(); bit != exponent.end(); ++bit) {
    if (*bit != kFalse) result = select(*bit, multiply(result, base), result);
    if (std::any_of(bit + 1, exponent.end(), [](ExprId higher) { return higher != kFalse; }))
      base = multiply(base, base);
  }
  return result;
}

Word Words::shift_right(Word a, const Word& amount, ExprId fill) {
  for (std::size_t stage = 0; stage < amount.size(); ++stage) {
    const std::size_t distance = stage < 32 ? std::size_t{1} << stage : a.size();
    for (std::size_t i = 0; i < a.size(); ++i)
      a[i] = exprs_.ite(amount[stage], i + distance < a.size() ? a[i + distance] : fill, a[i]);
  }
  return a;
}

Word Words::shift_left(Word a, const Word& amount) {
  std::reverse(a.begin(), a.end());
  a = shift_right(std::move(a), amount, kFalse);
  std::reverse(a.begin(), a.end());
  return a;
}

Word Words::pick(std::vector<Word> choices, const Word& index) {
  for (std::size_t stage = 0; stage < index.size() && choices.size() > 1; ++stage) {
    for (std::size_t i = 0; i < choices.size(); i += 2) {
      Word chosen = i + 1 < choices.size() ? select(index[stage], choices[i + 1], choices[i]) : choices[i];
      choices[i / 2] = std::move(chosen);
    }
    choices.resize((choices.size() + 1) / 2);
  }
  return choices.at(0);
}

}  // namespace hypersafe::verilog
