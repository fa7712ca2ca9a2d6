#pragma once

#include "base/cluster.hpp"
#include "search/key_layout.hpp"

namespace hypersafe::search {

/// One worker's successors that other ranks own, until they are sent.
class Outbox {
 public:
  explicit Outbox(const Cluster& cluster) : rank_(cluster.rank()), by_owner_(cluster.size()) {}

  /// Takes the keys of other ranks out, and gives the number of those left at the front.
  std::size_t sort_out(const KeyLayout& layout, Word* keys, std::size_t count);
  /// Appends what waits for one rank.
  void hand_over(unsigned owner, std::vector<Word>& outgoing);
  void clear();

 private:
  unsigned rank_;
  struct Pile {
    std::vector<Word> words;
    std::size_t used = 0;
  };
  std::vector<Pile> by_owner_;
};

/// Sums each entry over all ranks.
void add_up(Cluster& cluster, std::span<std::size_t> counts);

}  // namespace hypersafe::search
