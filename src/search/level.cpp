#include "search/level.hpp"

namespace hypersafe::search {

void Level::reset(std::size_t key_words) {
  words_.clear();
  key_words_ = key_words;
  is_dense_ = false;
}

Word* Level::make_dense(std::size_t words, const KeyLayout& layout) {
  reset(1);
  is_dense_ = true;
  ranking_ = Ranking(layout);
  return words_.extend(words);
}

void Level::transfer(Archive& archive, const KeyLayout& layout) {
  archive.list(words_);
  archive.value(key_words_);
  archive.value(is_dense_);
  archive.value(dense_size_);
  if (is_dense_) ranking_ = Ranking(layout);
}

void Level::convert(const KeyLayout& from, const KeyLayout& to) {
  if (from.has_fields_of(to) && (!is_dense_ || ranking_ == Ranking(to))) return;
  Level converted(to.words());
  for_each_batch([&](std::span<const Word> keys) {
    to.convert(from, keys, converted.words_.extend(keys.size() / key_words_ * to.words()));
  });
  *this = std::move(converted);
}

// Where keys are cheap, a dense batch is long enough to hold whole rows of a product.
std::size_t Level::stride(std::size_t grain) const { return is_dense_ ? grain / 4 + 1 : grain * key_words_; }

std::span<const Word> Level::batch(std::size_t index, std::size_t grain, std::vector<Word>& buffer) const {
  const std::size_t first = index * stride(grain);
  const std::size_t count = std::min(stride(grain), words_.size() - first);
  if (!is_dense_) return words_.view(first, count);
  buffer.resize(std::max(buffer.size(), count * 64));
  return {buffer.data(), ranking_.list(words_.view(first, count), first, buffer.data())};
}

}  // namespace hypersafe::search
