#pragma once

#include "search/bfs.hpp"
#include "search/cycle_source.hpp"

namespace hypersafe::search {

/// Finds accepted cycles among the keys that a breadth-first search has expanded, on all workers, with a counter per
/// key and no list of edges.
///
/// The hull is the greatest set of keys in which each has a predecessor and, for each condition, lies behind an edge
/// that grants it. It is found by taking keys away until none can go, as in Černá and Pelánek's OWCTY. A key that lies
/// behind no grant of a compassion condition stays, but loses its edges that request it. Every accepted cycle survives
/// that, and a component of the hull that no other leads into has one. A greatest fixpoint does not depend on the order
/// of the work, so neither does the result.
class Hull {
 public:
  /// Up to `sweeps` passes that leave out repeated offers cost no more than one that lists all edges.
  Hull(const System& system, CycleSource& source, Bfs& search, Workers& workers, const Budget& budget,
       std::size_t sweeps);

  bool empty() const { return members_.empty(); }

  /// An accepted cycle through one of these keys. There is one for some key of the hull, unless that is empty.
  std::optional<Cycle> cycle_through_any(const Level& keys);

 private:
  using Offers = CycleSource::Offers;
  /// A cell is kOut for a key outside the hull. Between passes it is kIn for the others.
  static constexpr std::uint32_t kOut = 0;
  static constexpr std::uint32_t kIn = 1;
  static constexpr std::uint32_t kMarked = 2;

  /// Runs on the cell of each key that is offered, and says whether to pass the key on.
  enum class Update { Admit, Expel, IsIn, Mark, Unmark, KeepMarked, Count, Uncount, IsUncounted };
  class Cells;

  void gather_candidates(const CycleSource::Scope& scope, const Level& unexpanded);
  void shrink();
  void drop_sources();
  bool require(CycleSource::Condition condition);
  bool forbid(const Level& keys, std::uint32_t condition);
  bool keep_marked();

  /// The keys that `update` passes on, of those that `offer` puts into the sink.
  Level pass(Batches& batches, std::span<const Level> levels, Update update,
             const std::function<void(std::span<const Word> keys, Sink& sink, unsigned worker)>& offer);
  Level select(std::span<const Level> levels, Update update);
  Level successors(std::span<const Level> levels, Update update, const std::vector<std::uint32_t>& granted = {});
  /// Splits keys by the conditions that they may not request.
  void for_each_filter(std::span<const Word> keys, const std::vector<std::uint32_t>& granted,
                       const std::function<void(std::span<const Word>, const EdgeFilter&)>& visit) const;

  std::optional<Cycle> cycle_through(const Key& start);
  bool prepend_grant(std::span<const Level> reached, const Key& end, const std::vector<std::uint32_t>& granted,
                     Cycle& reversed);
  bool try_to_grant_along(Cycle& reversed, const Key& end, std::uint32_t condition);
  CycleStep step_to(const Key& target, std::span<const Level> levels, const std::vector<std::uint32_t>& granted = {});
  std::size_t place_of(const Word* key) const;

  const System& system_;
  CycleSource& source_;
  const Bfs::Snapshot search_;
  Store& store_;
  Workers& workers_;
  const Budget& budget_;
  std::size_t sweeps_;
  std::size_t words_;
  /// Steps cost far more than selections, and each learns its own cost.
  Batches batches_;
  Batches selections_;
  std::vector<Sink> sinks_;
  std::vector<CycleSource::Condition> conditions_;
  Level members_;
  PageVector<std::uint32_t> cells_;
  /// By place, the number of its set of forbidden conditions. Empty without compassion.
  PageVector<std::uint32_t> forbidden_at_;
  Interner<std::uint32_t> forbidden_sets_;
};

}  // namespace hypersafe::search
