#pragma once

#include <array>
#include <mutex>

#include "search/level.hpp"
#include "search/outbox.hpp"
#include "search/visited_set.hpp"

namespace hypersafe::search {

/// What a system can say about a state that it expands.
enum class Flag {
  Goal,
  Fault,
  GoalFault,  ///< whether it is a goal cannot be evaluated
  DeadEnd,
  Deferred,  ///< its successors do not fit the layout; it is expanded again after `make_room`
};
inline constexpr std::size_t kFlags = 5;

/// Where a level's successors and flags gather.
struct LevelOutput {
  std::mutex mutex;
  Level next;
  std::array<Level, kFlags> flagged;
  /// A goal will end the search, so that no successor matters once there is one.
  bool ends_at_goal = false;
  std::atomic<bool> is_last = false;

  void reset(std::size_t key_words) {
    next.reset(key_words);
    for (Level& level : flagged) level.reset(key_words);
  }
};

/// One worker's way out for successors, which it inserts in batches.
class alignas(64) Sink {
 public:
  static constexpr std::size_t kMostRoom = Store::kLargestBatch / 2;

  /// In a cluster, it takes the keys of other ranks.
  std::optional<Outbox> outbox;

  void open(KeySet& visited, LevelOutput& output, const KeyLayout& layout);

  /// Room for up to kMostRoom keys. `commit` then says where the written keys end.
  Word* room() { return end_; }
  /// Until the keys reach this, there is as much room without a `commit`.
  const Word* full() const { return half_full_; }
  void commit(Word* end) {
    end_ = end;
    if (end_ >= half_full_) flush();
  }
  void offer(std::span<const Word> keys);
  void flag(Flag flag, const Word* key);
  void flush();
  bool prefers_neighbours() const { return visited_->prefers_neighbours(); }
  /// Only flags are still wanted of this level.
  bool is_closed() const { return output_->is_last.load(std::memory_order_relaxed); }
  /// Inserts up to Store::kLargestBatch keys of this rank.
  void keep(Word* keys, std::size_t count);

  /// Successors offered since the last call, known ones included.
  std::uint64_t take_offered() { return std::exchange(offered_, 0); }

 private:
  KeySet* visited_ = nullptr;
  LevelOutput* output_ = nullptr;
  const KeyLayout* layout_ = nullptr;
  std::size_t key_words_ = 1;
  std::vector<Word> keys_;
  Word* end_ = nullptr;
  Word* half_full_ = nullptr;
  std::uint64_t offered_ = 0;
};

/// A finite system over packed keys. Methods with a `worker` run on several threads at once.
class System {
 public:
  /// While a pin lives, `make_room` does nothing, so the layout stays and every key keeps its meaning. Code that holds
  /// keys while a search advances must hold a pin, and may then expand only keys that were expanded before.
  class Pin {
   public:
    explicit Pin(System& system) : system_(system) { ++system.pins_; }
    Pin(const Pin&) = delete;
    Pin& operator=(const Pin&) = delete;
    ~Pin() { --system_.pins_; }

   private:
    System& system_;
  };

  virtual ~System() = default;

  /// The layout changes only in `make_room`, and always fits every key so far.
  virtual const KeyLayout& layout() const = 0;
  /// Widens the layout to fit the successors of `level`, which in a cluster is this rank's part.
  void make_room(const Level& level) {
    if (!is_pinned()) grow(level);
  }
  bool is_pinned() const { return pins_ != 0; }
  /// Readies a new search from the initial states.
  virtual void restart() {}
  /// Readies the expansion of `level`, once there is room for its successors.
  virtual void prepare(const Level& /*level*/) {}
  /// It may drop keys of a new level that others make redundant. Which ones may not depend on their order.
  virtual void prune(Level& /*level*/) {}

  virtual std::size_t initial_parts() const = 0;
  virtual void initial(std::size_t part, Sink& sink, unsigned worker) = 0;
  /// It may leave out a successor that it has offered before in this search.
  virtual void expand(std::span<const Word> keys, Sink& sink, unsigned worker) = 0;

  /// Appends those of `keys` that have `target` as a successor.
  virtual void predecessors(std::span<const Word> keys, const Word* target, std::vector<Word>& found,
                            unsigned worker) = 0;
  /// A total order that does not depend on scheduling.
  virtual bool precedes(const Word* a, const Word* b) const = 0;

 private:
  /// Only this method may explore further states of a model, or change the layout.
  virtual void grow(const Level& level) = 0;

  unsigned pins_ = 0;
};

using Key = std::vector<Word>;

/// In the system's order, each once.
std::vector<Key> sorted_keys(const System& system, const Level& level);
/// `least` is empty at first.
void keep_least(const System& system, Key& least, std::span<const Word> keys);

}  // namespace hypersafe::search
