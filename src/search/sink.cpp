#include "search/system.hpp"

namespace hypersafe::search {

void Sink::open(VisitedSet& visited, LevelOutput& output, const Layout& layout) {
  const std::size_t key_words = layout.words();
  layout_ = &layout;
  visited_ = &visited;
  output_ = &output;
  key_words_ = key_words;
  keys_.resize(Store::kLargestBatch * key_words);
  end_ = keys_.data();
  half_full_ = end_ + kMostRoom * key_words;
}

void Sink::flag(Flag flag, const Word* key) {
  const std::lock_guard lock(output_->mutex);
  output_->flagged[static_cast<std::size_t>(flag)].append({key, key_words_});
}

void Sink::flush() {
  const std::size_t count = static_cast<std::size_t>(end_ - keys_.data()) / key_words_;
  end_ = keys_.data();
  offered_ += count;
  keep(keys_.data(), outbox ? outbox->sort_out(*layout_, keys_.data(), count) : count);
}

void Sink::keep(Word* keys, std::size_t count) {
  const std::size_t fresh = visited_->insert(keys, count);
  // A dense level is read off the visited bitmap afterwards.
  if (fresh == 0 || output_->next.is_dense()) return;
  const std::lock_guard lock(output_->mutex);
  output_->next.append({keys, fresh * key_words_});
}

}  // namespace hypersafe::search
