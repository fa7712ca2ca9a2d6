#include "compose/expander.hpp"

#include "base/collections.hpp"

namespace hypersafe::compose {
namespace {

using search::Flag;
using search::Sink;

template <std::size_t kTraces>
[[gnu::always_inline]] inline void sort_ids(std::array<Word, kTraces>& ids) {
#pragma GCC unroll 4
  for (std::size_t i = 1; i < kTraces; ++i) {
#pragma GCC unroll 4
    for (std::size_t j = i; j > 0; --j) {
      // Spelt as arithmetic, because a branch here would be mispredicted half of the time.
      const Word excess = (ids[j - 1] - ids[j]) & -static_cast<Word>(ids[j - 1] > ids[j]);
      ids[j - 1] -= excess;
      ids[j] += excess;
    }
  }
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
  Interner<std::uint32_t> distinct;
  std::vector<std::span<const std::uint32_t>> offsets(traces_);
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
    std::vector<std::size_t> choice(traces_);
    std::vector<std::uint32_t> entry(traces_ + 1, move.target);
    do {
      for (std::size_t trace = 0; trace < traces_; ++trace) entry[trace + 1] = offsets[trace][choice[trace]];
      if (distinct.insert(entry)) append(route.flat, entry);
    } while (next_tuple(choice, [&](std::size_t trace) { return offsets[trace].size(); }));
  }
  route.successors += distinct.size();
  route.is_plain = !route.completes && !joint.model_faults && joint.faulting_groups.empty() && route.wide.empty() &&
                   distinct.size() <= Sink::kMostRoom;
  route_words_ += route.flat.size() + 2 * route.wide.size() + sizeof(Route) / 4;
  return route;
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

  // All that joint moves depend on, in one word if it fits. The widths are fixed, so shortcuts outlive a layout.
  constexpr unsigned kStateBits = 12;
  const unsigned summary_bits = has_observations       ? product_.observation_bits_
                                : summary_.size() == 1 ? product_.monitor_.alphabet.summary_layout().bits_in(0)
                                                       : 64;
  const unsigned shape_bits =
      (63 - kStateBits - std::min(summary_bits, 63 - kStateBits)) / static_cast<unsigned>(traces_);
  bool fits = summary_bits + kStateBits < 64 && product_.state_field().last() <= low_mask(kStateBits);
  std::array<Word, kRows> packed;
  for (std::size_t row = 0; row < rows; ++row)
    packed[row] = (has_observations ? 0 : summaries_[row] << kStateBits) | states_[row];
  for (std::size_t trace = 0; trace < traces_; ++trace) {
    const Graph& graph = copies_.graph(trace);
    fits &= bits_for(graph.shapes.size()) <= shape_bits;
    const Graph::Node* const nodes = graph.nodes.data();
    const StateId* const targets = graph.targets.data();
    const StateId* const ids = &ids_[trace * kRows];
    const StateId** const own_targets = &targets_[trace * kRows];
    const std::uint16_t* const observed = has_observations ? product_.observations_[trace].data() : nullptr;
    const Word shape_unit = Word{1} << std::min<std::size_t>(kStateBits + summary_bits + trace * shape_bits, 63);
    for (std::size_t row = 0; row < rows; ++row) {
      const Graph::Node node = nodes[ids[row]];
      packed[row] |= node.shape * shape_unit | (observed != nullptr ? Word{observed[ids[row]]} << kStateBits : 0);
      own_targets[row] = targets + node.first_target;
      __builtin_prefetch(targets + node.first_target);
    }
  }
  Shortcut* const shortcuts = routes_->shortcuts.data();
  for (std::size_t row = 0; row < rows; ++row) {
    Shortcut& shortcut = shortcuts[(packed[row] * 0x9E3779B97F4A7C15ULL) >> (64 - kShortcutBits)];
    if (!fits || shortcut.key != packed[row]) [[unlikely]] {
      summarize();
      shortcut = {fits ? packed[row] : ~Word{0}, &route_for(row)};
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
void Expander::offer_plain(const Word* keys, std::size_t rows, Sink& sink) {
  std::array<Word, kTraces> scales;
  for (std::size_t trace = 0; trace < kTraces; ++trace) scales[trace] = product_.id_field(trace).last() + 1;
  const Word highest_state = product_.state_field().last();
  const StateId* const* const all_targets = targets_.data();
  Word* out = sink.room();
  const Word* const full = sink.full();
  for (std::size_t row = 0; row < rows; ++row) {
    const Route* const route = row_routes_[row];
    if (route == nullptr) continue;
    if (!route->is_plain || route->highest_target > highest_state) [[unlikely]] {
      sink.commit(out);
      offer_any(keys + row, row, sink);
      out = sink.room();
      continue;
    }
    std::array<const StateId*, kTraces> targets;
    for (std::size_t trace = 0; trace < kTraces; ++trace) targets[trace] = all_targets[trace * kRows + row];
    const std::uint32_t* const end = route->flat.data() + route->flat.size();
    for (const std::uint32_t* entry = route->flat.data(); entry != end; entry += kTraces + 1) {
      std::array<Word, kTraces> ids;
#pragma GCC unroll 4
      for (std::size_t trace = 0; trace < kTraces; ++trace) ids[trace] = targets[trace][entry[trace + 1]];
      if constexpr (kSorts) sort_ids(ids);
      Word key = entry[0];
#pragma GCC unroll 4
      for (std::size_t trace = 0; trace < kTraces; ++trace) key = key * scales[trace] + ids[trace];
      *out++ = key;
    }
    if (out < full) continue;
    sink.commit(out);
    out = sink.room();
  }
  sink.commit(out);
}

void Expander::expand(std::span<const Word> keys, const search::EdgeFilter& filter, search::CycleSource::Offers offers,
                      Sink& sink) {
  using Loop = void (Expander::*)(const Word*, std::size_t, Sink&);
  constexpr std::array<std::array<Loop, 2>, 4> kLoops{
      {{&Expander::offer_plain<1, false>, &Expander::offer_plain<1, false>},
       {&Expander::offer_plain<2, false>, &Expander::offer_plain<2, true>},
       {&Expander::offer_plain<3, false>, &Expander::offer_plain<3, true>},
       {&Expander::offer_plain<4, false>, &Expander::offer_plain<4, true>}}};
  const std::size_t words = product_.layout().words();
  const std::vector<std::vector<unsigned>>& classes = product_.symmetry().classes();
  const bool has_loop = words == 1 && traces_ - 1 < kLoops.size() && (classes.empty() || classes[0].size() == traces_);
  filter_ = &filter;
  offers_ = offers;
  while (!keys.empty()) {
    if (row_routes_in_use_ == 0) forget_if_large();
    routes_ = &routes_by_filter_[filter];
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
      (this->*kLoops[traces_ - 1][classes.size()])(keys.data(), rows, sink);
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
