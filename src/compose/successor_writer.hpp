#pragma once

#include "compose/tuple_system.hpp"

namespace hypersafe::compose {

/// One thread's way from tuples of a TupleSystem to sorted keys in a sink.
class SuccessorWriter {
 public:
  /// Above this many successors, a move is cheaper one copy at a time.
  static constexpr double kLongestFlatMove = 128;

  explicit SuccessorWriter(const TupleSystem& system);

  void offer(const StateId* ids, State state, search::Sink& sink);
  /// With each of `lasts` in place of the last id.
  void offer_each_last(const StateId* ids, State state, std::span<const StateId> lasts, search::Sink& sink);
  void offer_initial(State state, std::span<const Equality> equalities, std::size_t part, search::Sink& sink);
  /// The successors of `ids` along one group each that meet the equalities.
  void offer_move(std::span<const StateId> ids, const std::uint32_t* groups, State target,
                  std::span<const Equality> equalities, search::CycleSource::Offers offers, search::Sink& sink);
  /// Successors that were left out as already offered will be offered again.
  void forget_offers();

  double spared_stepwise() const { return spared_stepwise_; }
  double spared_by_join() const { return spared_by_join_; }

 private:
  void write(const StateId* ids, State state, Word* key);

  const TupleSystem& system_;
  const Copies& copies_;
  std::size_t traces_;
  /// The last trace's id is never sorted to another place.
  bool keeps_last_;
  bool sorts_all_;
  Join join_;
  std::vector<StateId> firsts_;
  std::vector<StateId> sorted_;
  std::vector<StateId> lasts_;
  Interner<std::uint32_t> target_sets_;
  Interner<std::uint32_t> half_steps_;
  std::vector<std::uint32_t> half_step_;
  double spared_stepwise_ = 0;
  double spared_by_join_ = 0;
};

}  // namespace hypersafe::compose
