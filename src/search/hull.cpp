#include "search/hull.hpp"

#include <map>

#include "base/collections.hpp"
#include "platform/atomic_ref.hpp"

namespace hypersafe::search {

class Hull::Cells final : public KeySet {
 public:
  Cells(Hull& hull, Update update) : hull_(hull), update_(update) {}

  // Relaxed order is enough: a pass reads what the one before wrote only after its workers have joined.
  std::size_t insert(Word* keys, std::size_t count) override {
    using Cell = platform::atomic_ref<std::uint32_t>;
    constexpr auto kRelaxed = std::memory_order_relaxed;
    const auto set = [](Cell cell, std::uint32_t value) {
      cell.store(value, kRelaxed);
      return value != kOut;
    };
    const auto each = [&](auto update) { return update_each(keys, count, update); };
    switch (update_) {
      case Update::Admit: return each([&](Cell cell) { return set(cell, kIn); });
      case Update::Expel: return each([&](Cell cell) { return set(cell, kOut); });
      case Update::IsIn: return each([](Cell cell) { return cell.load(kRelaxed) != kOut; });
      case Update::IsUncounted: return each([](Cell cell) { return cell.load(kRelaxed) == kIn; });
      case Update::KeepMarked:
        return each([&](Cell cell) { return set(cell, cell.load(kRelaxed) > kIn ? kIn : kOut); });
      case Update::Unmark: return each([](Cell cell) { return cell.exchange(kIn, kRelaxed) == kIn; });
      case Update::Mark:
        return each([](Cell cell) { return cell.load(kRelaxed) == kIn && cell.exchange(kMarked, kRelaxed) == kIn; });
      case Update::Uncount:
        return each([](Cell cell) { return cell.load(kRelaxed) != kOut && cell.fetch_sub(1, kRelaxed) == kIn + 1; });
      default:
        return each([](Cell cell) {
          if (cell.load(kRelaxed) != kOut && cell.fetch_add(1, kRelaxed) == UINT32_MAX) throw std::bad_alloc();
          return false;
        });
    }
  }

 private:
  template <class Apply>
  std::size_t update_each(Word* keys, std::size_t count, Apply update) {
    constexpr std::size_t kAhead = 32;
    std::array<std::size_t, Store::kLargestBatch> places;
    hull_.store_.locate(keys, count, places.data());
    std::uint32_t* const cells = hull_.cells_.data();
    const std::size_t words = hull_.words_;
    std::size_t kept = 0;
    for (std::size_t i = 0; i < count; ++i) {
      if (i + kAhead < count && places[i + kAhead] != Store::kAbsent) __builtin_prefetch(cells + places[i + kAhead]);
      if (places[i] == Store::kAbsent || !update(platform::atomic_ref(cells[places[i]]))) continue;
      for (std::size_t word = 0; word < words; ++word) keys[kept * words + word] = keys[i * words + word];
      ++kept;
    }
    return kept;
  }

  Hull& hull_;
  Update update_;
};

Hull::Hull(const System& system, CycleSource& source, Bfs& search, Workers& workers, const Budget& budget,
           std::size_t sweeps)
    : system_(system),
      source_(source),
      search_(search.snapshot()),
      store_(search_.visited),
      workers_(workers),
      budget_(budget),
      sweeps_(sweeps),
      words_(system.layout().words()),
      batches_(workers, budget, {}),
      selections_(workers, budget, {}),
      sinks_(workers.count()) {
  const CycleSource::Scope scope = source.scope();
  if (!scope.has) return;
  conditions_ = scope.conditions;
  const std::size_t places = store_.assign_places();
  cells_ = PageVector<std::uint32_t>(places);
  if (std::any_of(conditions_.begin(), conditions_.end(), [](auto condition) { return condition.is_compassion; }))
    forbidden_at_ = PageVector<std::uint32_t>(places);
  forbidden_sets_.intern({});
  gather_candidates(scope, search_.unexpanded);
  shrink();
  source_.forget_offers();
}

Level Hull::pass(Batches& batches, std::span<const Level> levels, Update update,
                 const std::function<void(std::span<const Word>, Sink&, unsigned)>& offer) {
  Cells cells(*this, update);
  LevelOutput output;
  output.reset(words_);
  for (Sink& sink : sinks_) sink.open(cells, output, system_.layout());
  for (const Level& level : levels)
    batches.run(level, [&](std::span<const Word> keys, unsigned worker) { offer(keys, sinks_[worker], worker); });
  for (Sink& sink : sinks_) sink.flush();
  return std::move(output.next);
}

Level Hull::select(std::span<const Level> levels, Update update) {
  return pass(selections_, levels, update,
              [](std::span<const Word> keys, Sink& sink, unsigned /*worker*/) { sink.offer(keys); });
}

Level Hull::successors(std::span<const Level> levels, Update update, const std::vector<std::uint32_t>& granted) {
  const Offers offers = update == Update::Mark ? Offers::Fresh : Offers::All;
  return pass(batches_, levels, update, [&](std::span<const Word> batch, Sink& sink, unsigned worker) {
    for_each_filter(batch, granted, [&](std::span<const Word> keys, const EdgeFilter& filter) {
      source_.expand_along(keys, filter, offers, sink, worker);
    });
  });
}

std::size_t Hull::place_of(const Word* key) const {
  std::size_t place = 0;
  store_.locate(key, 1, &place);
  return place;
}

void Hull::for_each_filter(std::span<const Word> keys, const std::vector<std::uint32_t>& granted,
                           const std::function<void(std::span<const Word>, const EdgeFilter&)>& visit) const {
  if (forbidden_sets_.size() == 1) return visit(keys, {{}, granted});
  std::map<std::uint32_t, std::vector<Word>> by_set;
  for (std::size_t i = 0; i < keys.size(); i += words_)
    append(by_set[forbidden_at_[place_of(&keys[i])]], keys.subspan(i, words_));
  for (const auto& [set, own] : by_set) visit(own, {to_vector(forbidden_sets_[set]), granted});
}

void Hull::gather_candidates(const CycleSource::Scope& scope, const Level& unexpanded) {
  Cells cells(*this, Update::Admit);
  LevelOutput output;
  output.reset(words_);
  for (Sink& sink : sinks_) sink.open(cells, output, system_.layout());
  workers_.run(store_.chunks(), [&](std::size_t chunk, unsigned worker) {
    const auto offer_in_scope = [&](std::span<Word> keys) {
      budget_.check();
      std::size_t kept = 0;
      for (std::size_t i = 0; i < keys.size(); i += words_) {
        if (!scope.has(&keys[i])) continue;
        for (std::size_t word = 0; word < words_; ++word) keys[kept++] = keys[i + word];
      }
      sinks_[worker].keep(keys.data(), kept / words_);
    };
    store_.list_chunk(chunk, offer_in_scope, false);
  });
  members_ = std::move(output.next);
  if (unexpanded.empty()) return;
  select({&unexpanded, 1}, Update::Expel);
  members_ = select({&members_, 1}, Update::IsIn);
}

void Hull::shrink() {
  drop_sources();
  for (bool has_changed = true; has_changed && !empty();) {
    has_changed = false;
    for (const CycleSource::Condition condition : conditions_) has_changed |= !empty() && require(condition);
    if (has_changed) drop_sources();
  }
}

bool Hull::keep_marked() {
  const std::size_t before = members_.size();
  members_ = select({&members_, 1}, Update::KeepMarked);
  return members_.size() != before;
}

void Hull::drop_sources() {
  for (; sweeps_ != 0 && !empty(); --sweeps_) {
    source_.forget_offers();
    successors({&members_, 1}, Update::Mark);
    if (!keep_marked()) return;
  }
  successors({&members_, 1}, Update::Count);
  for (Level sources = select({&members_, 1}, Update::IsUncounted); !sources.empty();)
    sources = successors({&sources, 1}, Update::Uncount);
  keep_marked();
}

bool Hull::require(CycleSource::Condition condition) {
  source_.forget_offers();
  for (Level wave = successors({&members_, 1}, Update::Mark, {condition.number}); !wave.empty();)
    wave = successors({&wave, 1}, Update::Mark);
  return condition.is_compassion ? forbid(select({&members_, 1}, Update::Unmark), condition.number) : keep_marked();
}

bool Hull::forbid(const Level& keys, std::uint32_t condition) {
  bool has_changed = false;
  std::map<std::uint32_t, std::uint32_t> widened;
  keys.for_each_batch([&](std::span<const Word> batch) {
    budget_.check();
    for (std::size_t i = 0; i < batch.size(); i += words_) {
      std::uint32_t& set = forbidden_at_[place_of(&batch[i])];
      const auto [entry, is_new] = widened.try_emplace(set);
      if (is_new) {
        std::vector<std::uint32_t> conditions = to_vector(forbidden_sets_[set]);
        conditions.push_back(condition);
        sort_unique(conditions);
        entry->second = forbidden_sets_.intern(conditions);
      }
      has_changed |= std::exchange(set, entry->second) != entry->second;
    }
  });
  return has_changed;
}

}  // namespace hypersafe::search
