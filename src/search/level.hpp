#pragma once

#include "search/ranking.hpp"
#include "system/archive.hpp"

namespace hypersafe::search {

/// The keys of one breadth-first level: a list in no particular order or, where they are dense, a bitmap.
class Level {
 public:
  explicit Level(std::size_t key_words = 1) : key_words_(key_words) {}

  std::size_t size() const { return is_dense_ ? dense_size_ : words_.size() / key_words_; }
  bool empty() const { return size() == 0; }
  std::size_t key_words() const { return key_words_; }
  bool is_dense() const { return is_dense_; }
  std::size_t bytes() const { return words_.size() * sizeof(Word); }

  /// Makes it an empty list, and keeps its memory.
  void reset(std::size_t key_words);
  void append(std::span<const Word> keys) { words_.append(keys); }
  std::span<std::byte> claim_ahead() { return words_.claim_ahead(); }
  /// Makes it a bitmap of `words` words for the caller to fill, and then to count.
  Word* make_dense(std::size_t words, const KeyLayout& layout);
  void set_dense_size(std::size_t size) { dense_size_ = size; }
  void transfer(Archive& archive, const KeyLayout& layout);
  void convert(const KeyLayout& from, const KeyLayout& to);

  /// The level is read in batches of about `grain` keys. A dense level yields its keys in ascending order.
  std::size_t batches(std::size_t grain) const { return (words_.size() + stride(grain) - 1) / stride(grain); }
  std::span<const Word> batch(std::size_t index, std::size_t grain, std::vector<Word>& buffer) const;

  template <class Visit>
  void for_each_batch(Visit visit) const {
    constexpr std::size_t kGrain = 4096;
    std::vector<Word> buffer;
    for (std::size_t i = 0; i < batches(kGrain); ++i) visit(batch(i, kGrain, buffer));
  }

 private:
  std::size_t stride(std::size_t grain) const;

  PageVector<Word> words_;
  std::size_t key_words_;
  bool is_dense_ = false;
  std::size_t dense_size_ = 0;
  Ranking ranking_;
};

}  // namespace hypersafe::search
