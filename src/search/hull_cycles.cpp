#include <stdexcept>

#include "base/collections.hpp"
#include "search/hull.hpp"

// The part of Hull that picks one accepted cycle. It is built backwards from its end, within the keys that the end
// leads to, so it closes. If that fails, no component behind that key is one that nothing leads into; so all of them
// can go, and the tries together cost no more than one that covers the hull.
namespace hypersafe::search {
namespace {

bool has_key(const Level& level, const Key& key) {
  bool is_found = false;
  level.for_each_batch([&](std::span<const Word> keys) {
    for (std::size_t i = 0; i < keys.size() && !is_found; i += key.size())
      is_found = std::equal(key.begin(), key.end(), &keys[i]);
  });
  return is_found;
}

const Key& first_key(const Cycle& reversed, const Key& end) { return reversed.empty() ? end : reversed.back().key; }

}  // namespace

std::optional<Cycle> Hull::cycle_through_any(const Level& keys) {
  std::optional<Cycle> cycle;
  for (const Key& key : sorted_keys(system_, select({&keys, 1}, Update::IsIn))) {
    if (!cycle && cells_[place_of(key.data())] != kOut) cycle = cycle_through(key);
  }
  source_.forget_offers();
  return cycle;
}

std::optional<Cycle> Hull::cycle_through(const Key& start) {
  source_.forget_offers();
  std::vector<Level> rings;
  rings.emplace_back(words_).append(start);
  for (cells_[place_of(start.data())] = kMarked; !rings.back().empty();)
    rings.push_back(successors({&rings.back(), 1}, Update::Mark));
  select(rings, Update::Unmark);

  const std::uint32_t forbidden = forbidden_at_.empty() ? 0 : forbidden_at_[place_of(start.data())];
  Cycle reversed;
  bool closes = true;
  for (const CycleSource::Condition condition : conditions_) {
    if (!closes || contains(forbidden_sets_[forbidden], condition.number)) continue;
    closes = try_to_grant_along(reversed, start, condition.number) ||
             prepend_grant(rings, start, {condition.number}, reversed);
  }
  if (!closes || (reversed.empty() && !prepend_grant(rings, start, {}, reversed))) {
    select(rings, Update::Expel);
    return {};
  }
  while (!has_key(rings.back(), reversed.back().key)) rings.pop_back();
  for (rings.pop_back(); !rings.empty(); rings.pop_back())
    reversed.push_back(step_to(reversed.back().key, {&rings.back(), 1}));
  return Cycle(reversed.rbegin(), reversed.rend());
}

/// Adds a shortest path that begins with an edge that grants these conditions.
bool Hull::prepend_grant(std::span<const Level> reached, const Key& end, const std::vector<std::uint32_t>& granted,
                         Cycle& reversed) {
  const std::uint32_t& target = cells_[place_of(first_key(reversed, end).data())];
  source_.forget_offers();
  std::vector<Level> waves;
  waves.push_back(successors(reached, Update::Mark, granted));
  while (target != kMarked && !waves.back().empty()) waves.push_back(successors({&waves.back(), 1}, Update::Mark));
  const bool is_met = target == kMarked;
  select(waves, Update::Unmark);
  if (!is_met) return false;
  for (waves.pop_back(); !waves.empty(); waves.pop_back())
    reversed.push_back(step_to(first_key(reversed, end), {&waves.back(), 1}));
  reversed.push_back(step_to(first_key(reversed, end), reached, granted));
  return true;
}

bool Hull::try_to_grant_along(Cycle& reversed, const Key& end, std::uint32_t condition) {
  std::vector<Word> found;
  for (std::size_t i = 0; i < reversed.size() && found.empty(); ++i) {
    EdgeFilter stricter = reversed[i].filter;
    stricter.granted.push_back(condition);
    source_.predecessors_along(reversed[i].key, stricter, (i == 0 ? end : reversed[i - 1].key).data(), found, 0);
    if (!found.empty()) reversed[i].filter = std::move(stricter);
  }
  return !found.empty();
}

CycleStep Hull::step_to(const Key& target, std::span<const Level> levels, const std::vector<std::uint32_t>& granted) {
  std::vector<std::vector<Word>> found(workers_.count());
  for (const Level& level : levels) {
    batches_.run(level, [&](std::span<const Word> batch, unsigned worker) {
      for_each_filter(batch, granted, [&](std::span<const Word> keys, const EdgeFilter& filter) {
        source_.predecessors_along(keys, filter, target.data(), found[worker], worker);
      });
    });
  }
  CycleStep step;
  for (const std::vector<Word>& keys : found) keep_least(system_, step.key, keys);
  if (step.key.empty()) throw std::logic_error("a key of the hull has no predecessor where it should");
  for_each_filter(step.key, granted, [&](auto /*keys*/, const EdgeFilter& filter) { step.filter = filter; });
  return step;
}

}  // namespace hypersafe::search
