#include "search/system.hpp"

namespace hypersafe::search {

void Sink::open(KeySet& visited, LevelOutput& output, const KeyLayout& layout) {
  const std::size_t key_words = layout.words();
  layout_ = &layout;
  visited_ = &visited;
  output_ = &output;
  key_words_ = key_words;
  keys_.resize(Store::kLargestBatch * key_words);
  end_ = keys_.data();
  half_full_ = end_ + kMostRoom * key_words;
}

void Sink::offer(std::span<const Word> keys) {
  for (std::size_t first = 0; first < keys.size(); first += kMostRoom * key_words_)
    commit(std::copy_n(&keys[first], std::min(kMostRoom * key_words_, keys.size() - first), room()));
}

void Sink::flag(Flag flag, const Word* key) {
  const std::lock_guard lock(output_->mutex);
  output_->flagged[static_cast<std::size_t>(flag)].append({key, key_words_});
  if (flag == Flag::Goal && output_->ends_at_goal) output_->is_last = true;
}

void Sink::flush() {
  const std::size_t count = static_cast<std::size_t>(end_ - keys_.data()) / key_words_;
  end_ = keys_.data();
  if (is_closed()) return;
  offered_ += count;
  keep(keys_.data(), outbox ? outbox->sort_out(*layout_, keys_.data(), count) : count);
}

void Sink::keep(Word* keys, std::size_t count) {
  const std::size_t fresh = visited_->insert(keys, count);
  // A dense level is read off the visited bitmap afterwards.
  if (fresh == 0 || output_->next.is_dense()) return;
  std::unique_lock lock(output_->mutex);
  output_->next.append({keys, fresh * key_words_});
  const std::span<std::byte> ahead = output_->next.claim_ahead();
  lock.unlock();
  populate(ahead);
}

std::vector<Key> sorted_keys(const System& system, const Level& level) {
  std::vector<Key> all;
  level.for_each_batch([&, words = level.key_words()](std::span<const Word> keys) {
    for (std::size_t i = 0; i < keys.size(); i += words) all.emplace_back(&keys[i], &keys[i] + words);
  });
  std::sort(all.begin(), all.end(), [&](const Key& a, const Key& b) { return system.precedes(a.data(), b.data()); });
  all.erase(std::unique(all.begin(), all.end()), all.end());
  return all;
}

void keep_least(const System& system, Key& least, std::span<const Word> keys) {
  const std::size_t words = system.layout().words();
  for (std::size_t i = 0; i < keys.size(); i += words) {
    if (least.empty() || system.precedes(&keys[i], least.data())) least.assign(&keys[i], &keys[i] + words);
  }
}

}  // namespace hypersafe::search
