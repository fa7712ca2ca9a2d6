#include "search/bfs.hpp"

#include <stdexcept>

namespace hypersafe::search {
namespace {

constexpr std::size_t kHistoryBytes = std::size_t{4} << 20;
constexpr std::size_t kBitmapChunk = std::size_t{1} << 15;

}  // namespace

Bfs::Bfs(System& system, Workers& workers, const Budget& budget, Cluster* cluster, std::function<void()> tick)
    : system_(system),
      workers_(workers),
      budget_(budget),
      cluster_(cluster),
      tick_(std::move(tick)),
      batches_(workers, budget, tick_),
      sinks_(workers.count()),
      // Ranks must agree on whether a path needs a second search.
      history_limit_(cluster == nullptr ? kHistoryBytes : 0) {
  for (Sink& sink : sinks_) {
    if (cluster != nullptr) sink.outbox.emplace(*cluster);
  }
}

void Bfs::transfer(Archive& archive) {
  for (std::size_t* count : {&depth_, &states_, &upcoming_, &own_transitions_}) archive.value(*count);
  output_.next.transfer(archive, system_.layout());
  if (archive.is_loading()) {
    layout_ = system_.layout();
    visited_.emplace(layout_, budget_);
    history_limit_ = 0;
    open_sinks();
  }
  // A store of this capacity is again a bitmap, if the saved one was.
  const std::size_t bitmap_words = archive.size(visited_->bitmap().size());
  double density = visited_->density();
  archive.value(density);
  if (archive.is_loading()) visited_->reserve(std::max(states_, bitmap_words), density);
  std::vector<Word> batch;
  if (bitmap_words != 0) {
    archive.bytes(visited_->bitmap().data(), bitmap_words * sizeof(Word));
    visited_->set_size(states_);
  } else if (archive.is_loading()) {
    while (archive.list(batch), !batch.empty()) visited_->insert(batch.data(), batch.size() / layout_.words());
  } else {
    visited_->for_each_batch(
        [&](std::span<Word> keys) { archive.bytes(keys.data(), archive.size(keys.size()) * sizeof(Word)); });
    archive.list(batch);
  }
}

void Bfs::open_sinks() {
  for (Sink& sink : sinks_) sink.open(*visited_, output_, layout_);
}

void Bfs::flush_sinks() {
  for (Sink& sink : sinks_) sink.flush();
}

void Bfs::start() {
  system_.make_room(Level());
  system_.restart();
  layout_ = system_.layout();
  visited_.emplace(layout_, budget_);
  output_.next.reset(layout_.words());
  open_sinks();
  workers_.run(system_.initial_parts(), [&](std::size_t part, unsigned worker) {
    budget_.check();
    system_.initial(part, sinks_[worker], worker);
    sinks_[worker].flush();
    // Every rank lists all initial states, and keeps its own.
    if (cluster_ != nullptr) sinks_[worker].outbox->clear();
  });
  system_.prune(output_.next);
  std::array states{visited_->size()};
  if (cluster_ != nullptr) add_up(*cluster_, states);
  states_ = states[0];
}

void Bfs::follow_layout() {
  const KeyLayout& fitted = system_.layout();
  if (fitted == layout_) return;
  workers_.run(visited_->start_converting(fitted),
               [&](std::size_t /*part*/, unsigned /*worker*/) { visited_->finish_move(); });
  for (Level* level : {&level_, &output_.next}) level->convert(layout_, fitted);
  for (Level& level : output_.flagged) level.convert(layout_, fitted);
  for (Level& level : history_) level.convert(layout_, fitted);
  layout_ = fitted;
  open_sinks();
}

void Bfs::prepare(const Level& level) {
  system_.make_room(level);
  system_.prepare(level);
  follow_layout();
}

void Bfs::expand(const Level& level) {
  if (cluster_ != nullptr) return expand_in_rounds(level);
  visited_->set_alone(batches_.runs_alone(level));
  batches_.run(level,
               [&](std::span<const Word> keys, unsigned worker) { system_.expand(keys, sinks_[worker], worker); });
  flush_sinks();
}

// The next level is what the visited bitmap gains, so no key is listed.
void Bfs::expand_densely() {
  const std::span<const Word> visited = visited_->bitmap();
  Word* const gained = output_.next.make_dense(visited.size(), layout_);
  const auto sweep = [&](auto update) {
    workers_.run((visited.size() + kBitmapChunk - 1) / kBitmapChunk, [&](std::size_t chunk, unsigned /*worker*/) {
      budget_.check();
      const std::size_t end = std::min(visited.size(), (chunk + 1) * kBitmapChunk);
      for (std::size_t i = chunk * kBitmapChunk; i < end; ++i) gained[i] = update(gained[i], visited[i]);
    });
  };
  const std::size_t before = visited_->size();
  sweep([](Word /*old*/, Word now) { return now; });
  expand(level_);
  sweep([](Word old, Word now) { return old ^ now; });
  output_.next.set_dense_size(visited_->size() - before);
}

void Bfs::retire_level() {
  history_bytes_ += level_.bytes() + sizeof(Level);
  if (history_bytes_ > history_limit_) {
    history_.clear();
  } else if (depth_ != 0) {
    history_.push_back(std::move(level_));
  }
  std::swap(level_, output_.next);
  output_.reset(layout_.words());
}

bool Bfs::advance() {
  if (!visited_) start();
  retire_level();
  if (!on_any_rank(!level_.empty())) return false;
  prepare(level_);
  const std::size_t bitmap_words = visited_->bitmap().size();
  if (bitmap_words >= 64 && level_.size() >= bitmap_words / 4) {
    expand_densely();
  } else {
    expand(level_);
  }
  for (Level& deferred = output_.flagged[static_cast<std::size_t>(Flag::Deferred)]; on_any_rank(!deferred.empty());) {
    if (system_.is_pinned()) throw std::logic_error("a search under a pinned layout has met a new state");
    prepare(deferred);
    expand(std::exchange(deferred, Level(layout_.words())));
  }
  system_.prune(output_.next);
  ++depth_;
  const std::pair before(states_, transitions_);
  states_ = visited_->size();
  upcoming_ = output_.next.size();
  for (Sink& sink : sinks_) own_transitions_ += sink.take_offered();
  transitions_ = own_transitions_;
  if (cluster_ != nullptr) add_up_ranks();
  if (output_.ends_at_goal && !flagged(Flag::Goal).empty()) std::tie(states_, transitions_) = before;
  store_name_ = !visited_->bitmap().empty()      ? "bitmap"
                : visited_->prefers_neighbours() ? "table of tiles"
                                                 : "hash table";
  return true;
}

Bfs::Snapshot Bfs::snapshot() {
  prepare(Level(layout_.words()));
  return {System::Pin(system_), visited_->store(), output_.next};
}

Key Bfs::least(Flag flag) const {
  Key least;
  flagged(flag).for_each_batch([&](std::span<const Word> keys) { keep_least(system_, least, keys); });
  return least;
}

std::vector<Key> Bfs::path_to(const Key& key) {
  visited_.reset();
  level_ = Level();
  output_.next = Level();
  // The graphs may have grown since the last level, as when a continuation was sought.
  system_.make_room(Level());
  const System::Pin pin(system_);
  system_.restart();
  system_.prepare(Level());
  const KeyLayout earlier = std::exchange(layout_, system_.layout());
  std::vector<Key> path{Key(layout_.words())};
  layout_.convert(earlier, key, path[0].data());
  if (history_.size() + 1 == depth_) {
    for (Level& level : history_) {
      if (earlier != layout_) level.convert(earlier, layout_);
    }
  } else if (depth_ > 1) {
    Bfs again(system_, workers_, budget_, cluster_, tick_);
    again.history_limit_ = SIZE_MAX;
    while (again.depth_ + 1 < depth_) again.advance();
    history_ = std::move(again.history_);
    history_.push_back(std::move(again.level_));
  }
  std::vector<std::vector<Word>> found(workers_.count());
  for (; !history_.empty(); history_.pop_back()) {
    batches_.run(history_.back(), [&](std::span<const Word> keys, unsigned worker) {
      system_.predecessors(keys, path.back().data(), found[worker], worker);
    });
    Key least;
    for (std::vector<Word>& keys : found) keep_least(system_, least, std::exchange(keys, {}));
    if (cluster_ != nullptr) keep_least(system_, least, cluster_->gather(least));
    if (least.empty()) throw std::logic_error("a state has no predecessor in the level before it");
    path.push_back(std::move(least));
  }
  std::reverse(path.begin(), path.end());
  return path;
}

}  // namespace hypersafe::search
