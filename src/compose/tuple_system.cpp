#include "compose/tuple_system.hpp"

#include "base/collections.hpp"

namespace hypersafe::compose {
namespace {

using Field = search::KeyLayout::Field;

constexpr std::size_t kMostInitialParts = 64;
constexpr std::size_t kWorkPerKey = 3;
constexpr std::size_t kMostBitmapBits = 32;

}  // namespace

TupleSystem::TupleSystem(Copies& copies, std::size_t traces, std::size_t monitor_conditions, Aim aim)
    : copies_(copies),
      traces_(traces),
      aim_(aim),
      symmetry_(copies, traces, aim == Aim::Lassos),
      conditions_(copies, traces, monitor_conditions) {
  for (std::size_t field = 0; field <= traces; ++field) layout_.add(0);
}

Tuple TupleSystem::decode(const Word* key) const {
  Tuple tuple{{}, static_cast<State>(state_field().get(key))};
  for (std::size_t trace = 0; trace < traces_; ++trace)
    tuple.ids.push_back(static_cast<StateId>(id_field(trace).get(key)));
  return tuple;
}

void TupleSystem::expand_graphs(const search::Level& level) {
  std::vector<StateId> ids;
  for (std::size_t first = 0; first < traces_; ++first) {
    explore::Explorer& explorer = *copies_.source(first).explorer;
    std::vector<Field> fields;
    for (std::size_t trace = 0; trace < traces_; ++trace) {
      if (&copies_.source(trace) != &copies_.source(first)) continue;
      if (trace < first) break;
      fields.push_back(id_field(trace));
    }
    if (fields.empty() || explorer.is_complete()) continue;
    // Where the level is large, it needs most states, and the others cost less than finding out which.
    if (copies_.search_context().cluster == nullptr && explorer.try_to_expand_all(kWorkPerKey * level.size())) continue;
    const StateId lowest = explorer.first_unexpanded();
    std::vector<Word> needed((explorer.graph().size() - lowest) / 64 + 1);
    level.for_each_batch([&](std::span<const Word> keys) {
      ids.resize(keys.size() / layout_.words());
      for (const Field& field : fields) {
        field.get_all(keys.data(), layout_.words(), ids.size(), ids.data());
        for (const StateId id : ids) {
          if (id >= lowest) needed[(id - lowest) / 64] |= Word{1} << ((id - lowest) % 64);
        }
      }
    });
    if (Cluster* const cluster = copies_.search_context().cluster) {
      // Every rank expands what any rank needs, so that all give the new states the same numbers.
      const Cluster::Words all = cluster->gather(needed);
      for (std::size_t i = 0; i < all.size(); ++i) needed[i % needed.size()] |= all[i];
    }
    ids.clear();
    for (std::size_t word = 0; word < needed.size(); ++word) {
      for (Word rest = needed[word]; rest != 0; rest &= rest - 1) {
        const auto id = static_cast<StateId>(lowest + word * 64 + static_cast<unsigned>(std::countr_zero(rest)));
        if (explorer.graph().nodes[id].shape == Graph::kUnexpanded) ids.push_back(id);
      }
    }
    explorer.expand(ids);
  }
}

// A graph that is still growing gets spare bits, since each new layout moves every stored key. They are dear only while
// the keys could fit a bitmap.
unsigned TupleSystem::bits_of_id(std::size_t trace) const {
  const unsigned needed = bits_for(copies_.graph(trace).size());
  if (needed <= id_field(trace).bits()) return id_field(trace).bits();
  const explore::Explorer& explorer = *copies_.source(trace).explorer;
  const Layout& packed = explorer.stepper().state().layout;
  const unsigned most = std::min(packed.words() == 1 ? packed.bits_in(0) : 64U, 32U);
  const unsigned spare = explorer.is_complete()                ? 0
                         : needed * traces_ <= kMostBitmapBits ? 1
                         : most - needed <= 4                  ? 4
                                                               : 2;
  const auto in_one_word = static_cast<unsigned>((64 - state_field().bits()) / traces_);
  return std::min({needed + spare, most, needed <= in_one_word ? in_one_word : most});
}

bool TupleSystem::fit_layout(unsigned monitor_bits) {
  search::KeyLayout fitted;
  for (auto trace = static_cast<unsigned>(traces_); trace-- > 0;) {
    const unsigned bits = bits_of_id(trace);
    const bool is_exact = copies_.source(trace).explorer->is_complete() && copies_.graph(trace).size() != 0;
    fitted.add(bits, {is_exact ? copies_.graph(trace).size() - 1 : low_mask(bits),
                      trace + 1 < traces_ && symmetry_.are_alike(trace, trace + 1)});
  }
  fitted.add(monitor_bits);
  return std::exchange(layout_, fitted) != fitted;
}

void TupleSystem::transfer(Archive& archive) {
  search::KeyLayout saved;
  for (std::size_t field = 0; field < layout_.size(); ++field) {
    const auto bits = static_cast<unsigned>(archive.size(layout_[field].bits()));
    const search::KeyLayout::Extent extent = layout_.extent(field);
    saved.add(bits, {archive.size(extent.last), archive.size(extent.is_sorted ? 1 : 0) != 0});
  }
  layout_ = std::move(saved);
}

std::size_t TupleSystem::initial_parts() const {
  constexpr std::size_t kStatesPerPart = 64;
  return std::min(kMostInitialParts, copies_.graph(0).initial.size() / kStatesPerPart + 1);
}

void TupleSystem::expand(std::span<const Word> keys, search::Sink& sink, unsigned worker) {
  expand_along(keys, {}, Offers::Fresh, sink, worker);
}

bool TupleSystem::precedes(const Word* a, const Word* b) const {
  for (std::size_t trace = 0; trace < traces_; ++trace) {
    if (id_field(trace).get(a) != id_field(trace).get(b)) return id_field(trace).get(a) < id_field(trace).get(b);
  }
  return precedes_in_monitor(static_cast<State>(state_field().get(a)), static_cast<State>(state_field().get(b)));
}

bool TupleSystem::step_to(const Tuple& from, const Tuple& to, const search::EdgeFilter& filter, unsigned worker,
                          Path* path) {
  const JointMoves& joint = joint_moves(from, worker);
  std::vector<StateId> reached(to.ids.size());
  std::vector<bool> is_taken(to.ids.size());
  const std::function<bool(const std::uint32_t*, unsigned)> match = [&](const std::uint32_t* groups, unsigned trace) {
    if (trace == reached.size()) return true;
    const Graph& graph = copies_.graph(trace);
    for (const std::uint32_t offset : graph.shape_of(from.ids[trace]).offsets(groups[trace])) {
      reached[trace] = graph.targets_of(from.ids[trace])[offset];
      unsigned place = 0;
      while (place < reached.size() &&
             (is_taken[place] || to.ids[place] != reached[trace] || !symmetry_.are_alike(place, trace)))
        ++place;
      if (place == reached.size()) continue;
      is_taken[place] = true;
      if (match(groups, trace + 1)) return true;
      is_taken[place] = false;
    }
    return false;
  };
  for (const JointMoves::Move& move : joint.moves) {
    const std::uint32_t* const groups = joint.groups_of(move);
    if (move.target != to.state || !conditions_.allows(filter, from.ids, groups, move) || !match(groups, 0)) continue;
    if (path != nullptr) path->extend(copies_, groups, reached);
    return true;
  }
  return false;
}

void TupleSystem::predecessors(std::span<const Word> keys, const Word* target, std::vector<Word>& found,
                               unsigned worker) {
  predecessors_along(keys, {}, target, found, worker);
}

void TupleSystem::predecessors_along(std::span<const Word> keys, const search::EdgeFilter& filter, const Word* target,
                                     std::vector<Word>& found, unsigned worker) {
  const Tuple to = decode(target);
  const auto may_lead_there = [&](const Word* key) {
    for (std::size_t trace = 0; trace < traces_; ++trace) {
      const Graph& graph = copies_.graph(trace);
      const auto id = static_cast<StateId>(id_field(trace).get(key));
      const std::span<const StateId> targets(graph.targets_of(id), graph.shape_of(id).degree());
      if (std::find_first_of(targets.begin(), targets.end(), to.ids.begin(), to.ids.end()) == targets.end())
        return false;
    }
    return true;
  };
  const std::size_t words = layout_.words();
  for (const Word* key = keys.data(); key != keys.data() + keys.size(); key += words) {
    // Only the least predecessor is wanted.
    if (!may_lead_there(key) || (!found.empty() && !precedes(key, &found[found.size() - words]))) continue;
    if (step_to(decode(key), to, filter, worker, nullptr)) append(found, std::span(key, words));
  }
}

/// The path ends in some permutation of `from`.
void TupleSystem::extend(Path& path, const search::Key& from, const search::Key& to, const search::EdgeFilter& filter) {
  if (!step_to({path.states.back(), tuple_of(from).state}, tuple_of(to), filter, 0, &path))
    throw std::logic_error("a step of the search is no step of the product");
}

Path TupleSystem::path_through(const std::vector<search::Key>& keys) {
  Path path{{tuple_of(keys[0]).ids}, {}};
  for (std::size_t i = 1; i < keys.size(); ++i) extend(path, keys[i - 1], keys[i], {});
  // The traces are renamed so that the path ends in the sorted tuple.
  std::vector<std::size_t> trace_at(traces_);
  std::iota(trace_at.begin(), trace_at.end(), 0);
  for (const std::vector<unsigned>& alike : symmetry_.classes()) {
    std::vector<unsigned> sorted = alike;
    std::stable_sort(sorted.begin(), sorted.end(),
                     [&](auto a, auto b) { return path.states.back()[a] < path.states.back()[b]; });
    for (std::size_t i = 0; i < alike.size(); ++i) trace_at[alike[i]] = sorted[i];
  }
  for (auto* tuples : {&path.states, &path.labels}) {
    for (std::vector<std::uint32_t>& tuple : *tuples) {
      const std::vector<std::uint32_t> before = tuple;
      for (std::size_t trace = 0; trace < tuple.size(); ++trace) tuple[trace] = before[trace_at[trace]];
    }
  }
  return path;
}

// A cycle of sorted tuples may swap the traces, so it is followed until they are back in their places.
Path TupleSystem::lasso_through(const std::vector<search::Key>& stem, const search::Cycle& cycle) {
  Path path = path_through(stem);
  std::map<std::vector<StateId>, std::size_t> round_starts;
  while (round_starts.try_emplace(path.states.back(), path.labels.size()).second) {
    for (std::size_t i = 0; i < cycle.size(); ++i)
      extend(path, cycle[i].key, cycle[(i + 1) % cycle.size()].key, cycle[i].filter);
  }
  path.ending = Path::Ending::Loop;
  path.loop = round_starts.at(path.states.back());
  return path;
}

bool TupleSystem::found_copies_clean() const {
  return copies_.are_complete() && !copies_.has_seen(explore::Status::Faults) && !met_dead_end();
}

}  // namespace hypersafe::compose
