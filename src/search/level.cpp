#include "search/level.hpp"

namespace hypersafe::search {

void Level::reset(std::size_t key_words) {
  words_.clear();
  key_words_ = key_words;
  is_dense_ = false;
}

Word* Level::make_dense(std::size_t words) {
  reset(1);
  is_dense_ = true;
  return words_.extend(words);
}

void Level::transfer(Archive& archive) {
  archive.list(words_);
  archive.value(key_words_);
  archive.value(is_dense_);
  archive.value(dense_size_);
}

void Level::convert(const KeyLayout& from, const KeyLayout& to) {
  Level converted(to.words());
  for_each_batch([&](std::span<const Word> keys) {
    for (std::size_t i = 0; i < keys.size(); i += key_words_)
      to.convert(from, &keys[i], converted.words_.extend(to.words()));
  });
  *this = std::move(converted);
}

// A dense batch is an aligned range, whatever the grain, so that it holds whole rows of a product.
std::size_t Level::stride(std::size_t grain) const {
  constexpr std::size_t kDenseStride = 512;
  return is_dense_ ? kDenseStride : grain * key_words_;
}

std::span<const Word> Level::batch(std::size_t index, std::size_t grain, std::vector<Word>& buffer) const {
  const std::size_t first = index * stride(grain);
  const std::size_t count = std::min(stride(grain), words_.size() - first);
  if (!is_dense_) return words_.view(first, count);
  buffer.resize(std::max(buffer.size(), count * 64));
  Word* out = buffer.data();
  for (std::size_t i = first; i < first + count; ++i) {
    for (Word rest = words_[i]; rest != 0; rest &= rest - 1)
      *out++ = i * 64 + static_cast<Word>(std::countr_zero(rest));
  }
  return {buffer.data(), out};
}

}  // namespace hypersafe::search
