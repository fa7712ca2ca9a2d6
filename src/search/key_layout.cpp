#include "search/key_layout.hpp"

#include "base/vectors.hpp"

namespace hypersafe::search {

KeyLayout::Field::Field(unsigned word, Word scale, Word last)
    : word_(word),
      is_binary_(std::has_single_bit(scale) && (last & (last + 1)) == 0),
      shift_(static_cast<unsigned>(std::countr_zero(scale))),
      last_(last),
      scale_(scale),
      radix_(is_binary_ ? 1 : last + 1) {}

void KeyLayout::Field::get_all(const Word* keys, std::size_t words, std::size_t count, std::uint32_t* values) const {
  with_best_vectors([keys, words, count, values, field = *this] {
    const Word* __restrict const in = keys + field.word_;
    std::uint32_t* __restrict const out = values;
    const auto each = [&](auto value_in) {
      for (std::size_t i = 0; words == 1 && i < count; ++i) out[i] = static_cast<std::uint32_t>(value_in(in[i]));
      for (std::size_t i = 0; words != 1 && i < count; ++i)
        out[i] = static_cast<std::uint32_t>(value_in(in[i * words]));
    };
    if (field.is_binary_) return each([&](Word word) { return word >> field.shift_ & field.last_; });
    if (field.scale() == 1) return each([&](Word word) { return field.radix_.remainder(word); });
    each([&](Word word) { return field.radix_.remainder(field.scale_.quotient(word)); });
  });
}

void KeyLayout::add(Word last) {
  const Word used = lasts_.back();
  const bool fits = last == 0 || (used != ~Word{0} && last <= (~Word{0} - used) / (used + 1));
  if (!fits) lasts_.push_back(0);
  const Word scale = last == 0 ? 1 : lasts_.back() + 1;
  fields_.emplace_back(static_cast<unsigned>(lasts_.size() - 1), scale, last);
  lasts_.back() += last * scale;
}

}  // namespace hypersafe::search
