#include "compose/successor_writer.hpp"

#include "base/vectors.hpp"

namespace hypersafe::compose {

using search::Sink;

SuccessorWriter::SuccessorWriter(const TupleSystem& system)
    : system_(system),
      copies_(system.copies()),
      traces_(system.traces()),
      keeps_last_(std::none_of(system.symmetry().classes().begin(), system.symmetry().classes().end(),
                               [&](const std::vector<unsigned>& alike) { return alike.back() + 1 == traces_; })),
      sorts_all_(!keeps_last_ && system.symmetry().classes()[0].size() == traces_),
      join_(traces_),
      firsts_(traces_),
      sorted_(traces_) {}

void SuccessorWriter::forget_offers() {
  target_sets_.clear();
  half_steps_.clear();
}

void SuccessorWriter::write(const StateId* ids, State state, Word* key) {
  for (std::size_t trace = 0; trace < traces_; ++trace) sorted_[trace] = ids[trace];
  system_.symmetry().sort(sorted_.data());
  if (system_.layout().words() == 1) {
    Word packed = state * system_.state_field().scale();
    for (std::size_t trace = 0; trace < traces_; ++trace) packed += sorted_[trace] * system_.id_field(trace).scale();
    *key = packed;
    return;
  }
  std::fill_n(key, system_.layout().words(), 0);
  system_.state_field().put(key, state);
  for (std::size_t trace = 0; trace < traces_; ++trace) system_.id_field(trace).put(key, sorted_[trace]);
}

void SuccessorWriter::offer(const StateId* ids, State state, Sink& sink) {
  Word* const key = sink.room();
  write(ids, state, key);
  sink.commit(key + system_.layout().words());
}

void SuccessorWriter::offer_each_last(const StateId* ids, State state, std::span<const StateId> lasts, Sink& sink) {
  std::copy_n(ids, traces_, firsts_.begin());
  if (system_.layout().words() > 1 || (!keeps_last_ && !sorts_all_)) {
    for (const StateId id : lasts) {
      firsts_.back() = id;
      offer(firsts_.data(), state, sink);
    }
    return;
  }
  // The greatest value stays last when the others are sorted.
  const Word greatest = system_.id_field(traces_ - 1).last();
  firsts_.back() = static_cast<StateId>(greatest);
  Word row = 0;
  write(firsts_.data(), state, &row);
  for (std::size_t first = 0; first < lasts.size(); first += Sink::kMostRoom) {
    const std::span<const StateId> some = lasts.subspan(first, std::min(Sink::kMostRoom, lasts.size() - first));
    Word* const keys = sink.room();
    with_best_vectors([=, this, start = row - greatest] {
      std::transform(some.begin(), some.end(), keys, [start](StateId id) { return start + id; });
      // An id that is less than another takes its place, and that one moves on.
      for (std::size_t trace = traces_ - 1; sorts_all_ && trace-- > 0;) {
        const StateId other = sorted_[trace];
        const Word upper = system_.id_field(trace).shift();
        const Word lower = system_.id_field(trace + 1).shift();
        for (std::size_t i = 0; i < some.size(); ++i) {
          const Word excess = other - std::min(some[i], other);
          keys[i] += (excess << lower) - (excess << upper);
        }
      }
    });
    sink.commit(keys + some.size());
  }
}

void SuccessorWriter::offer_initial(State state, std::span<const Equality> equalities, std::size_t part, Sink& sink) {
  const std::size_t parts = system_.initial_parts();
  for (std::size_t trace = 0; trace < traces_; ++trace) join_.items[trace] = copies_.graph(trace).initial;
  const auto is_wanted = [&](std::size_t chosen) {
    if (chosen == 1 && join_.positions[0] % parts != part) return false;
    if (chosen + 1 == traces_) copies_.search_context().budget.check();
    for (unsigned earlier = 0; earlier + 1 < chosen; ++earlier) {
      const bool are_alike = system_.symmetry().are_alike(earlier, static_cast<unsigned>(chosen - 1));
      if (are_alike && join_.chosen[earlier] > join_.chosen[chosen - 1]) return false;
    }
    return true;
  };
  join_.run(copies_, equalities, is_wanted, [&] {
    if (is_wanted(traces_)) offer(join_.chosen.data(), state, sink);
  });
}

// A half step is the targets chosen for the first traces and the sets left for the others. Many tuples share one, and
// only the first needs to finish it: about k * d successors per tuple in place of d^k.
void SuccessorWriter::offer_move(std::span<const StateId> ids, const std::uint32_t* groups, State target,
                                 std::span<const Equality> equalities, search::CycleSource::Offers offers, Sink& sink) {
  constexpr std::size_t kMostHalfSteps = std::size_t{1} << 21;
  load_targets(copies_, ids, groups, join_);
  double successors = 1;
  for (const std::vector<StateId>& targets : join_.items) successors *= static_cast<double>(targets.size());
  const bool remembers = offers == search::CycleSource::Offers::Fresh && traces_ > 1 &&
                         copies_.search_context().reductions.stepwise && successors > kLongestFlatMove;
  if (remembers) {
    if (half_steps_.size() > kMostHalfSteps || target_sets_.total_length() > 4 * kMostHalfSteps) forget_offers();
    half_step_.assign(2, target);
    for (const std::vector<StateId>& targets : join_.items) half_step_.push_back(target_sets_.intern(targets));
  }
  const auto binds_last = [&](const Equality& equality) { return equality.later.trace + 1 == traces_; };
  const bool takes_lasts_at_once = std::none_of(equalities.begin(), equalities.end(), binds_last);
  if (takes_lasts_at_once) {
    lasts_.swap(join_.items.back());
    join_.items.back().assign(1, 0);
  }
  std::array<std::uint32_t, 64 + 2> key;
  std::size_t entered = 0;
  std::size_t offered = 0;
  const auto is_new = [&](std::size_t chosen) {
    if (++entered % 256 == 0) copies_.search_context().budget.check();
    if (!remembers) return true;
    std::copy(half_step_.begin(), half_step_.end(), key.begin());
    key[1] = static_cast<std::uint32_t>(chosen);
    std::copy_n(join_.chosen.begin(), chosen, key.begin() + 2);
    return half_steps_.insert({key.data(), half_step_.size()});
  };
  join_.run(copies_, equalities, is_new, [&] {
    offered += takes_lasts_at_once ? lasts_.size() : 1;
    takes_lasts_at_once ? offer_each_last(join_.chosen.data(), target, lasts_, sink)
                        : offer(join_.chosen.data(), target, sink);
  });
  (remembers ? spared_stepwise_ : spared_by_join_) += successors - static_cast<double>(offered);
}

}  // namespace hypersafe::compose
