#include "search/bfs.hpp"

#include <chrono>
#include <stdexcept>

namespace hypersafe::search {
namespace {

constexpr std::size_t kHistoryBytes = std::size_t{4} << 20;
constexpr double kBatchSeconds = 100e-6;
constexpr double kThinLevelSeconds = 150e-6;
constexpr std::size_t kLargestGrain = 2048;
constexpr std::size_t kBitmapChunk = std::size_t{1} << 15;

}  // namespace

Bfs::Bfs(System& system, Workers& workers, const Budget& budget, Cluster* cluster, std::function<void()> tick)
    : system_(system),
      workers_(workers),
      budget_(budget),
      cluster_(cluster),
      tick_(std::move(tick)),
      sinks_(workers.count()),
      buffers_(workers.count()),
      // Ranks must agree on whether a path needs a second search.
      history_limit_(cluster == nullptr ? kHistoryBytes : 0) {
  for (Sink& sink : sinks_) {
    if (cluster != nullptr) sink.outbox.emplace(*cluster);
  }
}

void Bfs::transfer(Archive& archive) {
  std::vector<unsigned> widths;
  for (std::size_t field = 0; field < layout_.size(); ++field) widths.push_back(layout_[field].bits);
  archive.list(widths);
  for (std::size_t* count : {&depth_, &states_, &upcoming_, &own_transitions_}) archive.value(*count);
  output_.next.transfer(archive);
  if (archive.is_loading()) {
    for (const unsigned bits : widths) layout_.add(bits);
    visited_.emplace(layout_, budget_);
    history_limit_ = 0;
    open_sinks();
  }
  // A store of this capacity is again a bitmap, if the saved one was.
  const std::size_t bitmap_words = archive.size(visited_->bitmap().size());
  if (archive.is_loading()) visited_->reserve(std::max(states_, bitmap_words));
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
}

void Bfs::follow_layout() {
  const Layout& wider = system_.layout();
  if (wider == layout_) return;
  visited_->widen(wider);
  for (Level* level : {&level_, &output_.next}) level->widen(layout_, wider);
  for (Level& level : output_.flagged) level.widen(layout_, wider);
  for (Level& level : history_) level.widen(layout_, wider);
  layout_ = wider;
  open_sinks();
}

// Timing steers only how the work is cut up.
void Bfs::for_each_batch(const Level& level, const Task& task) {
  const auto keys = static_cast<double>(level.size());
  const bool is_thin = keys * seconds_per_key_ < kThinLevelSeconds && level.size() < 16 * kLargestGrain;
  const auto grain =
      static_cast<std::size_t>(std::clamp(kBatchSeconds / (seconds_per_key_ + 1e-12), 1.0, 1.0 * kLargestGrain));
  const auto run = [&](std::size_t index, unsigned worker) {
    budget_.check();
    if (tick_ && worker == 0) tick_();
    const std::span<const Word> batch = level.batch(index, grain, buffers_[worker]);
    if (!batch.empty()) task(batch, worker);
  };
  if (visited_) visited_->set_alone(is_thin || workers_.count() == 1);
  if (!is_thin) return workers_.run(level.batches(grain), run);
  for (std::size_t i = 0; i < level.batches(grain); ++i) run(i, 0);
}

void Bfs::expand(const Level& level) {
  if (cluster_ != nullptr) return expand_in_rounds(level);
  constexpr double kLevelOverheadKeys = 64;
  const auto started = std::chrono::steady_clock::now();
  for_each_batch(level,
                 [&](std::span<const Word> keys, unsigned worker) { system_.expand(keys, sinks_[worker], worker); });
  flush_sinks();
  const std::chrono::duration<double> took = std::chrono::steady_clock::now() - started;
  seconds_per_key_ = took.count() / (static_cast<double>(level.size()) + kLevelOverheadKeys);
}

// The next level is what the visited bitmap gains, so no key is listed.
void Bfs::expand_densely() {
  const std::span<const Word> visited = visited_->bitmap();
  Word* const gained = output_.next.make_dense(visited.size());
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
  output_.next.reset(layout_.words());
  for (Level& flagged : output_.flagged) flagged.reset(layout_.words());
}

bool Bfs::advance() {
  if (!visited_) start();
  retire_level();
  if (!on_any_rank(!level_.empty())) return false;
  system_.prepare(level_);
  follow_layout();
  const std::size_t bitmap_words = visited_->bitmap().size();
  if (bitmap_words >= 64 && level_.size() >= bitmap_words / 4) {
    expand_densely();
  } else {
    expand(level_);
  }
  for (Level& deferred = output_.flagged[static_cast<std::size_t>(Flag::Deferred)]; on_any_rank(!deferred.empty());) {
    system_.prepare(deferred);
    follow_layout();
    expand(std::exchange(deferred, Level(layout_.words())));
  }
  ++depth_;
  states_ = visited_->size();
  upcoming_ = output_.next.size();
  for (Sink& sink : sinks_) own_transitions_ += sink.take_offered();
  transitions_ = own_transitions_;
  if (cluster_ != nullptr) add_up_ranks();
  uses_bitmap_ = !visited_->bitmap().empty();
  return true;
}

void Bfs::keep_least(Key& least, std::span<const Word> keys) const {
  for (std::size_t i = 0; i < keys.size(); i += layout_.words()) {
    if (least.empty() || system_.precedes(&keys[i], least.data())) least.assign(&keys[i], &keys[i] + layout_.words());
  }
}

Key Bfs::least(Flag flag) const {
  Key least;
  flagged(flag).for_each_batch([&](std::span<const Word> keys) { keep_least(least, keys); });
  return least;
}

std::vector<Key> Bfs::sorted(Flag flag) const {
  std::vector<Key> all;
  flagged(flag).for_each_batch([&](std::span<const Word> keys) {
    for (std::size_t i = 0; i < keys.size(); i += layout_.words())
      all.emplace_back(&keys[i], &keys[i] + layout_.words());
  });
  std::sort(all.begin(), all.end(), [&](const Key& a, const Key& b) { return system_.precedes(a.data(), b.data()); });
  all.erase(std::unique(all.begin(), all.end()), all.end());
  return all;
}

std::vector<Key> Bfs::path_to(const Key& key) {
  visited_.reset();
  level_ = Level();
  output_.next = Level();
  system_.restart();
  const Layout narrower = std::exchange(layout_, system_.layout());
  std::vector<Key> path{Key(layout_.words())};
  layout_.convert(narrower, key.data(), path[0].data());
  if (history_.size() + 1 == depth_) {
    for (Level& level : history_) {
      if (narrower != layout_) level.widen(narrower, layout_);
    }
  } else if (depth_ > 1) {
    // The system has seen all of these states, so its layout stays as it is.
    Bfs again(system_, workers_, budget_, cluster_, tick_);
    again.history_limit_ = SIZE_MAX;
    while (again.depth_ + 1 < depth_) again.advance();
    history_ = std::move(again.history_);
    history_.push_back(std::move(again.level_));
  }
  std::vector<std::vector<Word>> found(workers_.count());
  for (; !history_.empty(); history_.pop_back()) {
    for_each_batch(history_.back(), [&](std::span<const Word> keys, unsigned worker) {
      system_.predecessors(keys, path.back().data(), found[worker], worker);
    });
    Key least;
    for (std::vector<Word>& keys : found) keep_least(least, std::exchange(keys, {}));
    if (cluster_ != nullptr) keep_least(least, cluster_->gather(least));
    if (least.empty()) throw std::logic_error("a state has no predecessor in the level before it");
    path.push_back(std::move(least));
  }
  std::reverse(path.begin(), path.end());
  return path;
}

}  // namespace hypersafe::search
