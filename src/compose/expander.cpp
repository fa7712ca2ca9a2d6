#include "compose/expander.hpp"

#include "base/collections.hpp"
#include "base/vectors.hpp"

namespace hypersafe::compose {
namespace {

using search::Flag;
using search::Sink;

template <class Id, std::size_t kTraces>
[[gnu::always_inline]] inline void sort_ids(std::array<Id, kTraces>& ids) {
#pragma GCC unroll 4
  for (std::size_t i = 1; i < kTraces; ++i) {
#pragma GCC unroll 4
    for (std::size_t j = i; j > 0; --j) {
      // Spelt as arithmetic, because a branch here would be mispredicted half of the time.
      const Id excess = ids[j - 1] - (ids[j] < ids[j - 1] ? ids[j] : ids[j - 1]);
      ids[j - 1] -= excess;
      ids[j] += excess;
    }
  }
}

template <std::size_t kTraces, bool kSorts>
[[gnu::always_inline]] inline Word* write_successors(std::span<const std::uint32_t> flat,
                                                     const std::array<const StateId*, kTraces>& targets,
                                                     const std::array<unsigned, kTraces>& bits, Word* out) {
  for (const std::uint32_t *entry = flat.data(), *end = entry + flat.size(); entry != end; entry += kTraces + 1) {
    std::array<Word, kTraces> ids;
#pragma GCC unroll 4
    for (std::size_t trace = 0; trace < kTraces; ++trace) ids[trace] = targets[trace][entry[trace + 1]];
    if constexpr (kSorts) sort_ids(ids);
    Word key = entry[0];
#pragma GCC unroll 4
    for (std::size_t trace = 0; trace < kTraces; ++trace) key = key << bits[trace] | ids[trace];
    // Most lists are too short for the vector loop that the compiler would make of this.
    asm("" : "+r"(key), "+r"(out));
    *out++ = key;
  }
  return out;
}

}  // namespace

void Expander::Tally::operator+=(const Tally& other) {
  expanded += other.expanded;
  represented += other.represented;
  skipped_labels += other.skipped_labels;
  kept_labels += other.kept_labels;
  spared_by_join += other.spared_by_join;
  spared_stepwise += other.spared_stepwise;
  spared_by_rows += other.spared_by_rows;
}

Expander::Expander(Product& product)
    : product_(product),
      copies_(product.copies()),
      traces_(copies_.size()),
      stepper_(product.monitor_, product.aim() == TupleSystem::Aim::Lassos),
      join_(traces_),
      writer_(product),
      arcs_(product.conditions()),
      ids_(traces_ * kRows),
      targets_(traces_ * kRows),
      summaries_(product.monitor_.alphabet.summary_layout().words() * kRows),
      selected_(traces_),
      summary_(product.monitor_.alphabet.summary_layout().words()) {}

Expander::Tally Expander::tally() const {
  Tally all = tally_;
  std::tie(all.skipped_labels, all.kept_labels) = stepper_.joined();
  all.spared_by_join = writer_.spared_by_join();
  all.spared_stepwise = writer_.spared_stepwise();
  return all;
}

void Expander::forget_if_large() {
  if (!stepper_.forget_if_large(route_words_)) return;
  routes_by_filter_.clear();
  route_words_ = 0;
}

const JointMoves& Expander::joint_moves(const Tuple& tuple) {
  forget_if_large();
  return stepper_.joint_moves(tuple.ids, tuple.state);
}

void Expander::select(std::size_t row) {
  for (std::size_t trace = 0; trace < traces_; ++trace) selected_[trace] = ids_[trace * kRows + row];
}

Expander::Route Expander::lay_out(const JointMoves& joint) {
  Route route{.joint = &joint};
  auto& [distinct, offsets, choice, entry] = scratch_;
  distinct.clear();
  offsets.resize(traces_);
  route.flat.reserve(joint.moves.size() * (traces_ + 1));
  for (const JointMoves::Move& move : joint.moves) {
    route.completes |= spec::Automaton::is_complete(move.target);
    if (spec::Automaton::is_complete(move.target)) continue;
    if (!product_.conditions().allows(*filter_, selected_, joint.groups_of(move), move)) continue;
    route.highest_target = std::max(route.highest_target, move.target);
    double successors = 1;
    for (std::size_t trace = 0; trace < traces_; ++trace) {
      offsets[trace] = copies_.graph(trace).shape_of(selected_[trace]).offsets(joint.groups_of(move)[trace]);
      successors *= static_cast<double>(offsets[trace].size());
    }
    route.last_targets += static_cast<double>(offsets.back().size());
    route.target_rows += successors / static_cast<double>(offsets.back().size());
    const bool joins_states = successors >= 4 && !stepper_.state_equalities(move.target).empty();
    route.joins_states |= joins_states;
    if (successors > SuccessorWriter::kLongestFlatMove || joins_states) {
      route.wide.push_back(&move);
      route.successors += successors;
      continue;
    }
    choice.assign(traces_, 0);
    entry.assign(traces_ + 1, move.target);
    do {
      for (std::size_t trace = 0; trace < traces_; ++trace) entry[trace + 1] = offsets[trace][choice[trace]];
      if (distinct.insert(entry)) append(route.flat, entry);
    } while (next_tuple(choice, [&](std::size_t trace) { return scratch_.offsets[trace].size(); }));
  }
  route.successors += distinct.size();
  route.is_plain = !route.completes && !joint.model_faults && joint.faulting_groups.empty() && route.wide.empty() &&
                   distinct.size() <= Sink::kMostRoom;
  if (route.is_plain) number_columns(route);
  route_words_ += 2 * route.flat.size() + 2 * route.wide.size() + sizeof(Route) / 4;
  return route;
}

void Expander::number_columns(Route& route) const {
  route.by_columns = route.flat;
  route.columns.reserve(std::min(route.flat.size(), kMostColumns + 1));
  for (std::size_t i = 0; i < route.flat.size(); ++i) {
    if (i % (traces_ + 1) == 0) continue;
    const std::pair<std::uint32_t, std::uint32_t> column(i % (traces_ + 1) - 1, route.flat[i]);
    const auto known = std::find(route.columns.begin(), route.columns.end(), column);
    route.by_columns[i] = static_cast<std::uint32_t>(known - route.columns.begin());
    if (known == route.columns.end()) route.columns.push_back(column);
    if (route.columns.size() > kMostColumns) return route.columns.clear();
  }
}

const Expander::Route& Expander::route_for(std::size_t row) {
  select(row);
  for (std::size_t word = 0; word < summary_.size(); ++word) summary_[word] = summaries_[word * kRows + row];
  const std::uint32_t number = stepper_.joint_moves_number(selected_, states_[row], summary_);
  if (number >= routes_->laid_out.size()) routes_->laid_out.resize(number + 1);
  Route& route = routes_->laid_out[number];
  if (route.joint != nullptr) return route;
  route = lay_out(stepper_.joint_moves(number));
  if (product_.aim() == TupleSystem::Aim::Lassos) arcs_.add(states_[row], selected_, *route.joint);
  return route;
}

void Expander::find_routes(const Word* keys, std::size_t rows) {
  const std::size_t words = product_.layout().words();
  product_.state_field().get_all(keys, words, rows, states_.data());
  for (std::size_t trace = 0; trace < traces_; ++trace)
    product_.id_field(trace).get_all(keys, words, rows, &ids_[trace * kRows]);
  // Few observed bits stand in for the summary, which is then needed only for joint moves that are new.
  const bool has_observations = !product_.observations_.empty();
  bool is_summarized = false;
  const auto summarize = [&] {
    if (!std::exchange(is_summarized, true)) stepper_.reader().summarize(ids_.data(), rows, summaries_.data());
  };
  if (!has_observations) summarize();

  constexpr unsigned kStateBits = Product::ShortcutKeys::kStateBits;
  const Product::ShortcutKeys packing = product_.shortcut_keys();
  std::array<Word, kRows> packed;
  for (std::size_t row = 0; row < rows; ++row)
    packed[row] = (has_observations ? 0 : summaries_[row] << kStateBits) | states_[row];
  for (std::size_t trace = 0; trace < traces_; ++trace) {
    const Graph& graph = copies_.graph(trace);
    const Graph::Node* const nodes = graph.nodes.data();
    const StateId* const targets = graph.targets.data();
    const StateId* const ids = &ids_[trace * kRows];
    const StateId** const own_targets = &targets_[trace * kRows];
    const std::uint16_t* const observed = has_observations ? product_.observations_[trace].data() : nullptr;
    const Word shape_unit = packing.shape_unit(trace);
    for (std::size_t row = 0; row < rows; ++row) {
      const Graph::Node node = nodes[ids[row]];
      packed[row] |= node.shape * shape_unit | (observed != nullptr ? Word{observed[ids[row]]} << kStateBits : 0);
      own_targets[row] = targets + node.first_target;
      __builtin_prefetch(targets + node.first_target);
    }
  }
  for (std::size_t row = 0; row < rows; ++row) {
    Shortcut& shortcut = shortcut_for(packed[row]);
    if (!packing.fits || shortcut.key != packed[row]) [[unlikely]] {
      summarize();
      shortcut = {packing.fits ? packed[row] : ~Word{0}, &route_for(row)};
    }
    row_routes_[row] = shortcut.route;
  }
}

void Expander::offer_initial(std::size_t part, Sink& sink) {
  writer_.offer_initial(spec::Automaton::kInitial, stepper_.state_equalities(spec::Automaton::kInitial), part, sink);
}

bool Expander::flag(const Word* key, const Route& route, Sink& sink) const {
  if (route.highest_target > product_.state_field().last()) {
    sink.flag(Flag::Deferred, key);
    return false;
  }
  if (route.joint->model_faults) sink.flag(Flag::Fault, key);
  if (!route.joint->faulting_groups.empty()) sink.flag(Flag::GoalFault, key);
  if (route.completes) sink.flag(Flag::Goal, key);
  return true;
}

void Expander::offer_any(const Word* key, std::size_t row, Sink& sink) {
  const Route& route = *row_routes_[row];
  if (!flag(key, route, sink)) return;
  for (const std::uint32_t* entry = route.flat.data(); entry != route.flat.data() + route.flat.size();
       entry += traces_ + 1) {
    for (std::size_t trace = 0; trace < traces_; ++trace)
      selected_[trace] = targets_[trace * kRows + row][entry[trace + 1]];
    writer_.offer(selected_.data(), entry[0], sink);
  }
  select(row);
  for (const JointMoves::Move* move : route.wide) {
    writer_.offer_move(selected_, route.joint->groups_of(*move), move->target, stepper_.state_equalities(move->target),
                       offers_, sink);
  }
}

template <std::size_t kTraces, bool kSorts>
void Expander::offer_wide_columns(const Route& route, std::size_t rows, Sink& sink) const {
  const std::size_t words = product_.layout().words();
  for (std::size_t entry = 0; entry < route.by_columns.size(); entry += kTraces + 1) {
    Word* key = sink.room();
    std::fill_n(key, rows * words, 0);
    for (std::size_t row = 0; row < rows; ++row, key += words) {
      std::array<StateId, kTraces> ids;
      for (std::size_t trace = 0; trace < kTraces; ++trace)
        ids[trace] = columns_[route.by_columns[entry + 1 + trace] * kRows + row];
      if constexpr (kSorts) sort_ids(ids);
      for (std::size_t trace = 0; trace < kTraces; ++trace) product_.id_field(trace).put(key, ids[trace]);
      product_.state_field().put(key, route.by_columns[entry]);
    }
    sink.commit(key);
  }
}

// Successor by successor, so that the keys are built in vectors.
template <std::size_t kTraces, bool kSorts>
void Expander::offer_columns(std::size_t first, std::size_t rows, Sink& sink) {
  const Route& route = *row_routes_[first];
  columns_.resize(std::max(columns_.size(), route.columns.size() * kRows));
  StateId* column = columns_.data();
  for (const auto& [trace, offset] : route.columns) {
    const StateId* const* const targets = &targets_[trace * kRows + first];
    std::transform(targets, targets + rows, column, [at = offset](const StateId* own) { return own[at]; });
    column += kRows;
  }
  if (product_.layout().words() > 1) return offer_wide_columns<kTraces, kSorts>(route, rows, sink);
  std::array<unsigned, kTraces> shifts;
  for (std::size_t trace = 0; trace < kTraces; ++trace) shifts[trace] = product_.id_field(trace).shift();
  for (std::size_t entry = 0; entry < route.by_columns.size(); entry += kTraces + 1) {
    std::array<const StateId*, kTraces> sources;
    for (std::size_t trace = 0; trace < kTraces; ++trace)
      sources[trace] = &columns_[route.by_columns[entry + 1 + trace] * kRows];
    const Word state = route.by_columns[entry] * product_.state_field().scale();
    with_best_vectors([=, keys = sink.room()] {
      for (std::size_t row = 0; row < rows; ++row) {
        std::array<StateId, kTraces> ids;
#pragma GCC unroll 4
        for (std::size_t trace = 0; trace < kTraces; ++trace) ids[trace] = sources[trace][row];
        if constexpr (kSorts) sort_ids(ids);
        Word key = state;
#pragma GCC unroll 4
        for (std::size_t trace = 0; trace < kTraces; ++trace) key |= Word{ids[trace]} << shifts[trace];
        keys[row] = key;
      }
    });
    sink.commit(sink.room() + rows);
  }
}

template <std::size_t kTraces, bool kSorts>
void Expander::offer_plain(const Word* keys, std::size_t rows, Sink& sink) {
  std::array<unsigned, kTraces> bits;
  for (std::size_t trace = 0; trace < kTraces; ++trace) bits[trace] = product_.id_field(trace).bits();
  const Word highest_state = product_.state_field().last();
  const StateId* const* const all_targets = targets_.data();
  constexpr std::size_t kFewestInColumns = 12;
  // The successors of one key are the likeliest to share a tile.
  const bool by_source = sink.prefers_neighbours();
  const bool is_closed = sink.is_closed();
  const std::size_t words = product_.layout().words();
  for (std::size_t row = 0, end = 0; row < rows; row = end) {
    const Route* const route = row_routes_[row];
    while (++end < rows && row_routes_[end] == route) continue;
    if (route == nullptr || (is_closed && route->is_plain)) continue;
    const bool has_columns = end - row >= kFewestInColumns && !by_source && !route->columns.empty();
    if (!route->is_plain || route->highest_target > highest_state || (words > 1 && !has_columns)) [[unlikely]] {
      for (; row < end; ++row) offer_any(keys + row * words, row, sink);
    } else if (has_columns) {
      offer_columns<kTraces, kSorts>(row, end - row, sink);
    } else {
      for (; row < end; ++row) {
        std::array<const StateId*, kTraces> targets;
        for (std::size_t trace = 0; trace < kTraces; ++trace) targets[trace] = all_targets[trace * kRows + row];
        sink.commit(write_successors<kTraces, kSorts>(route->flat, targets, bits, sink.room()));
      }
    }
  }
}

template <std::size_t kTraces, bool kSorts>
std::size_t Expander::offer_known(std::span<const Word> keys, Sink& sink) {
  std::array<const Product::Outline*, kTraces> outlines;
  std::array<const StateId*, kTraces> all_targets;
  std::array<unsigned, kTraces> bits;
  for (std::size_t trace = 0; trace < kTraces; ++trace) {
    outlines[trace] = product_.outlines_[trace].data();
    all_targets[trace] = copies_.graph(trace).targets.data();
    bits[trace] = product_.id_field(trace).bits();
  }
  const Word* key = keys.data();
  const Word* const end = key + keys.size();
  // It takes the keys that have the route of the first, as far as there is room.
  const auto offer_run = [&, outlines, all_targets, bits] {
    const auto read = [&](Word rest, std::array<const StateId*, kTraces>& targets) {
      Word packed = 0;
#pragma GCC unroll 4
      for (std::size_t field = 0; field < kTraces; ++field) {
        const std::size_t trace = kTraces - 1 - field;
        const Product::Outline& outline = outlines[trace][rest & ~(~Word{0} << bits[trace])];
        packed |= outline.shortcut_bits;
        targets[trace] = all_targets[trace] + outline.first_target;
        rest >>= bits[trace];
      }
      return packed | rest;
    };
    std::array<const StateId*, kTraces> targets;
    const Word* at = key;
    const Word packed = read(*at, targets);
    const Shortcut shortcut = shortcut_for(packed);
    if (shortcut.key != packed || !shortcut.route->is_plain ||
        shortcut.route->highest_target > product_.state_field().last())
      return static_cast<Word*>(nullptr);
    const std::span<const std::uint32_t> flat = shortcut.route->flat;
    Word* out = sink.room();
    const Word* const full = sink.full();
    const Word* const stop = end;
    do {
      out = write_successors<kTraces, kSorts>(flat, targets, bits, out);
    } while (++at != stop && out < full && read(*at, targets) == packed);
    key = at;
    return out;
  };
  while (key != end) {
    Word* written = nullptr;
    with_best_vectors([&] { written = offer_run(); });
    if (written == nullptr) break;
    sink.commit(written);
  }
  return static_cast<std::size_t>(key - keys.data());
}

void Expander::expand(std::span<const Word> keys, const search::EdgeFilter& filter, search::CycleSource::Offers offers,
                      Sink& sink) {
  struct Loops {
    std::size_t (Expander::*known)(std::span<const Word>, Sink&);
    void (Expander::*plain)(const Word*, std::size_t, Sink&);
  };
  constexpr auto kLoopsFor = []<std::size_t kTraces>(std::index_sequence<kTraces>) {
    return std::array{Loops{&Expander::offer_known<kTraces, false>, &Expander::offer_plain<kTraces, false>},
                      Loops{&Expander::offer_known<kTraces, true>, &Expander::offer_plain<kTraces, true>}};
  };
  constexpr std::array kLoops{kLoopsFor(std::index_sequence<1>()), kLoopsFor(std::index_sequence<2>()),
                              kLoopsFor(std::index_sequence<3>()), kLoopsFor(std::index_sequence<4>())};
  const std::size_t words = product_.layout().words();
  const std::vector<std::vector<unsigned>>& classes = product_.symmetry().classes();
  const bool has_loop = traces_ - 1 < kLoops.size() && (classes.empty() || classes[0].size() == traces_);
  filter_ = &filter;
  offers_ = offers;
  const bool knows_routes = has_loop && words == 1 && !product_.outlines_.empty() && !product_.steps_rows_;
  while (!keys.empty()) {
    if (row_routes_in_use_ == 0) forget_if_large();
    routes_ = &routes_by_filter_[filter];
    if (knows_routes) keys = keys.subspan((this->*kLoops[traces_ - 1][classes.size()].known)(keys, sink));
    if (keys.empty()) break;
    const std::size_t rows = std::min(stepper_.reader().most_state_rows(), keys.size() / words);
    find_routes(keys.data(), rows);
    for (std::size_t row = 0; product_.counts_orbits_ && row < rows; ++row) {
      if (row_routes_[row]->highest_target > product_.state_field().last()) continue;
      select(row);
      ++tally_.expanded;
      tally_.represented += product_.symmetry().orbit(selected_.data());
    }
    if (product_.steps_rows_) gather_rows(keys.data(), rows, sink);
    if (has_loop) {
      (this->*kLoops[traces_ - 1][classes.size()].plain)(keys.data(), rows, sink);
    } else {
      for (std::size_t row = 0; row < rows; ++row) {
        if (row_routes_[row] != nullptr) offer_any(&keys[row * words], row, sink);
      }
    }
    keys = keys.subspan(rows * words);
  }
  step_row(sink);
}

}  // namespace hypersafe::compose
