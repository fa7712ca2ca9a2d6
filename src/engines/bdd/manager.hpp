#pragma once

#include <bdd.h>

#include <memory>
#include <mutex>
#include <span>

#include "base/budget.hpp"

namespace hypersafe::engines {

using Bdd = bdd;

inline bool is_false(const Bdd& set) { return set.id() == 0; }
inline Bdd smaller_of(const Bdd& one, const Bdd& other) {
  return bdd_nodecount(one) <= bdd_nodecount(other) ? one : other;
}

/// The use of BuDDy, of which a process has one. While this lives, BuDDy's operations may throw Stopped.
class BddManager {
 public:
  /// Diagrams that outlive a run, until another run needs BuDDy for other variables.
  struct Kept {
    virtual ~Kept() = default;
  };
  /// Whoever holds this gets back what was kept under it. Its end frees that.
  struct Ticket {
    Ticket() = default;
    Ticket(const Ticket&) = delete;
    Ticket& operator=(const Ticket&) = delete;
    ~Ticket();
  };

  /// Waits until no other thread uses BuDDy.
  BddManager(const Ticket& ticket, const Budget& budget);
  BddManager(const BddManager&) = delete;
  BddManager& operator=(const BddManager&) = delete;
  ~BddManager();

  Kept* kept() const;
  /// What is not kept when this ends must be gone by then.
  void keep(std::unique_ptr<Kept> diagrams) const;
  /// Drops what is kept, and starts afresh. Each block has so many variables, which reordering keeps together.
  static void restart(std::span<const int> blocks);
  /// For loops whose operations may all be found in BuDDy's caches.
  static void check_budget();

 private:
  const Ticket& ticket_;
  std::unique_lock<std::timed_mutex> lock_;
};

}  // namespace hypersafe::engines
