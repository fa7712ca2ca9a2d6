#include "search/key_layout.hpp"

#include "base/vectors.hpp"

namespace hypersafe::search {

void KeyLayout::Field::get_all(const Word* keys, std::size_t words, std::size_t count, std::uint32_t* values) const {
  with_best_vectors([keys, words, count, values, field = *this] {
    const Word* __restrict const in = keys + field.word_;
    std::uint32_t* __restrict const out = values;
    const auto value_in = [&](Word word) { return static_cast<std::uint32_t>(word >> field.shift_ & field.last_); };
    for (std::size_t i = 0; words == 1 && i < count; ++i) out[i] = value_in(in[i]);
    for (std::size_t i = 0; words != 1 && i < count; ++i) out[i] = value_in(in[i * words]);
  });
}

void KeyLayout::convert(const KeyLayout& other, std::span<const Word> from, Word* to) const {
  const std::size_t count = from.size() / other.words();
  std::fill_n(to, count * words(), 0);
  for (std::size_t i = 0; i < size(); ++i) {
    with_best_vectors(
        [=, in = from.data(), in_words = other.words(), out_words = words(), old = other[i], own = fields_[i]] {
          for (std::size_t key = 0; key < count; ++key) own.put(to + key * out_words, old.get(in + key * in_words));
        });
  }
}

void KeyLayout::add(unsigned bits, Extent extent) {
  places_.add(bits);
  fields_.emplace_back(places_[fields_.size()]);
  extents_.push_back(extent);
}

}  // namespace hypersafe::search
