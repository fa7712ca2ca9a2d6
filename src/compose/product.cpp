#include "compose/product.hpp"

#include <fmt/core.h>

#include "base/collections.hpp"
#include "compose/expander.hpp"

namespace hypersafe::compose {
namespace {

constexpr std::size_t kMostInitialParts = 64;
constexpr std::size_t kMostBitmapBits = 32;

}  // namespace

Product::Product(Copies& copies, const Monitor& monitor, bool counts_orbits)
    : copies_(copies),
      monitor_(monitor),
      symmetry_(copies),
      counts_orbits_(counts_orbits && !symmetry_.classes().empty()),
      expanders_(copies.search_context().workers.count()) {
  for (std::size_t field = 0; field <= copies.size(); ++field) layout_.add(0);
}

Product::~Product() = default;

Expander& Product::expander(unsigned worker) {
  if (!expanders_[worker]) expanders_[worker] = std::make_unique<Expander>(*this);
  return *expanders_[worker];
}

Tuple Product::decode(const Word* key) const {
  Tuple tuple{{}, static_cast<State>(state_field().get(key))};
  for (std::size_t trace = 0; trace < copies_.size(); ++trace)
    tuple.ids.push_back(static_cast<StateId>(id_field(trace).get(key)));
  return tuple;
}

void Product::expand_graphs(const search::Level& level) {
  for (std::size_t first = 0; first < copies_.size(); ++first) {
    explore::Explorer& explorer = *copies_.source(first).explorer;
    std::vector<Layout::Field> fields;
    for (std::size_t trace = 0; trace < copies_.size(); ++trace) {
      if (&copies_.source(trace) != &copies_.source(first)) continue;
      if (trace < first) break;
      fields.push_back(id_field(trace));
    }
    if (fields.empty() || explorer.is_complete()) continue;
    const StateId lowest = explorer.first_unexpanded();
    std::vector<Word> needed((explorer.graph().size() - lowest) / 64 + 1);
    level.for_each_batch([&](std::span<const Word> keys) {
      for (const Layout::Field& field : fields) {
        for (std::size_t i = 0; i < keys.size(); i += layout_.words()) {
          if (const Word id = field.get(&keys[i]); id >= lowest)
            needed[(id - lowest) / 64] |= Word{1} << ((id - lowest) % 64);
        }
      }
    });
    if (Cluster* const cluster = copies_.search_context().cluster) {
      // Every rank expands what any rank needs, so that all give the new states the same numbers.
      const Cluster::Words all = cluster->gather(needed);
      for (std::size_t i = 0; i < all.size(); ++i) needed[i % needed.size()] |= all[i];
    }
    std::vector<StateId> ids;
    for (std::size_t word = 0; word < needed.size(); ++word) {
      for (Word rest = needed[word]; rest != 0; rest &= rest - 1) {
        const auto id = static_cast<StateId>(lowest + word * 64 + static_cast<unsigned>(std::countr_zero(rest)));
        if (explorer.graph().nodes[id].shape == Graph::kUnexpanded) ids.push_back(id);
      }
    }
    explorer.expand(ids);
  }
}

void Product::fit_layout() {
  Layout fitted;
  for (std::size_t trace = copies_.size(); trace-- > 0;) {
    const unsigned needed = bits_for(copies_.graph(trace).size());
    // A graph that is still growing gets spare bits, since each widening moves every stored key. They are dear only
    // while the keys could fit a bitmap.
    const explore::Explorer& explorer = *copies_.source(trace).explorer;
    const Layout& packed = explorer.stepper().state().layout;
    const unsigned spare = explorer.is_complete() ? 0 : needed * copies_.size() > kMostBitmapBits ? 2 : 1;
    const unsigned most = packed.words() == 1 ? packed.bits_in(0) : 64;
    fitted.add(needed <= id_field(trace).bits ? id_field(trace).bits : std::min(needed + spare, most));
  }
  fitted.add(bits_for(monitor_.automaton.incomplete_states()));
  if (fitted == layout_) return;
  layout_ = std::move(fitted);
  offered_ = {};
}

void Product::pack_observations() {
  constexpr unsigned kMostObservationBits = 10;
  const Exprs& exprs = copies_.search_context().context.exprs;
  Layout fields;
  for (const Cut& cut : copies_.cuts()) fields.add(cut.on_edge ? 0 : Domain(exprs[cut.expr].range).bits());
  if (fields.words() > 1 || fields.bits_in(0) > kMostObservationBits) return;
  observation_bits_ = fields.bits_in(0);
  observations_.resize(copies_.size());
  for (std::size_t trace = 0; trace < copies_.size(); ++trace) {
    const Graph& graph = copies_.graph(trace);
    const auto known = static_cast<StateId>(observations_[trace].size());
    observations_[trace].grow_to(graph.size(), 0);
    for (std::size_t i = 0; i < fields.size(); ++i) {
      const Cut& cut = copies_.cuts()[i];
      if (cut.trace != trace || cut.on_edge) continue;
      const Value least = exprs[cut.expr].range.low;
      for (StateId id = known; id < graph.size(); ++id)
        observations_[trace][id] |=
            static_cast<std::uint16_t>((graph.values_of_state(id)[cut.column] - least) << fields[i].shift);
    }
  }
}

void Product::restart() {
  offered_ = {};
  for (const std::unique_ptr<Expander>& expander : expanders_) {
    if (expander) expander->forget_offers();
  }
  steps_rows_ = false;
  fit_layout();
}

void Product::transfer(Archive& archive) {
  Layout widths;
  for (std::size_t field = 0; field < layout_.size(); ++field)
    widths.add(static_cast<unsigned>(archive.size(layout_[field].bits)));
  layout_ = std::move(widths);
}

void Product::prepare(const search::Level& level) {
  if (monitor_.automaton.agree_on_states()) expanders_ = decltype(expanders_)(expanders_.size());
  expand_graphs(level);
  pack_observations();
  const Layout before = layout_;
  fit_layout();
  steps_rows_ = copies_.search_context().reductions.rows && level.is_dense() && layout_ == before &&
                id_field(copies_.size() - 1).bits >= 6;
  if (!steps_rows_ || !offered_.empty()) return;
  const std::size_t words = (low_mask(layout_.bits_in(0)) >> 6) + 1;
  steps_rows_ = copies_.search_context().budget.affords(2 * words * sizeof(Word));
  if (steps_rows_) offered_ = PageVector<Word>(words);
}

std::size_t Product::initial_parts() const {
  constexpr std::size_t kStatesPerPart = 64;
  return std::min(kMostInitialParts, copies_.graph(0).initial.size() / kStatesPerPart + 1);
}

void Product::initial(std::size_t part, search::Sink& sink, unsigned worker) {
  expander(worker).offer_initial(part, initial_parts(), sink);
}

void Product::expand(std::span<const Word> keys, search::Sink& sink, unsigned worker) {
  expander(worker).expand(keys, sink);
}

bool Product::precedes(const Word* a, const Word* b) const {
  for (std::size_t trace = 0; trace < copies_.size(); ++trace) {
    if (id_field(trace).get(a) != id_field(trace).get(b)) return id_field(trace).get(a) < id_field(trace).get(b);
  }
  return monitor_.automaton.precedes(static_cast<State>(state_field().get(a)),
                                     static_cast<State>(state_field().get(b)));
}

bool Product::step_to(const Tuple& from, const Tuple& to, unsigned worker, Path* path) {
  const JointMoves& joint = expander(worker).joint_moves(from);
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
    if (move.target != to.state || !match(joint.groups_of(move), 0)) continue;
    if (path != nullptr) path->extend(copies_, joint.groups_of(move), reached);
    return true;
  }
  return false;
}

void Product::predecessors(std::span<const Word> keys, const Word* target, std::vector<Word>& found, unsigned worker) {
  const Tuple to = decode(target);
  const auto may_lead_there = [&](const Word* key) {
    for (std::size_t trace = 0; trace < copies_.size(); ++trace) {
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
    if (step_to(decode(key), to, worker, nullptr)) append(found, std::span(key, words));
  }
}

Path Product::path_through(const std::vector<search::Key>& keys) {
  Path path{{tuple_of(keys[0]).ids}, {}};
  for (std::size_t i = 1; i < keys.size(); ++i) {
    if (!step_to({path.states.back(), tuple_of(keys[i - 1]).state}, tuple_of(keys[i]), 0, &path)) {
      throw std::logic_error("a step of the search is no step of the product");
    }
  }
  // The traces are renamed so that the path ends in the sorted tuple.
  std::vector<std::size_t> trace_at(copies_.size());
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

bool Product::found_copies_clean() const {
  return copies_.are_complete() && !copies_.has_seen(explore::Status::Faults) && !met_dead_end();
}

std::vector<Saving> Product::savings(const search::Bfs& search) const {
  Expander::Tally sum;
  for (const std::unique_ptr<Expander>& expander : expanders_) {
    if (expander) sum += expander->tally();
  }
  std::vector<Saving> all;
  if (sum.skipped_labels != 0) {
    all.push_back({"join on inputs", fmt::format("left out {:.0f}% of the tuples of observed inputs",
                                                 100 * sum.skipped_labels / (sum.skipped_labels + sum.kept_labels))});
  }
  if (counts_orbits_) {
    all.push_back({"symmetry", fmt::format("{} sorted tuples stand for {:.0f}", sum.expanded, sum.represented)});
  }
  const auto add_spared = [&](const char* reduction, double spared) {
    if (spared >= 1) all.push_back({reduction, fmt::format("spared {:.0f} transitions", spared)});
  };
  add_spared("join on states", sum.spared_by_join);
  add_spared("one copy at a time", sum.spared_stepwise);
  add_spared("whole rows", sum.spared_by_rows);
  all.push_back({"store", search.uses_bitmap() ? "bitmap" : "hash table"});
  return all;
}

}  // namespace hypersafe::compose
