#include "compose/alternation/projection.hpp"

#include "base/collections.hpp"

namespace hypersafe::compose {

Projection::Projection(const Copies& copies, Acceptor& inner, unsigned first, unsigned end,
                       const std::vector<bool>& goes_on, bool is_fair)
    : Acceptor(inner.faults),
      copies_(copies),
      inner_(inner),
      first_(first),
      traces_(end - first),
      scratches_(inner.faults.size()) {
  for (unsigned trace = 0; trace < traces_; ++trace) {
    const std::vector<Fairness>& fairness = copies.source(first + trace).slice.total->fairness;
    for (std::size_t i = 0; is_fair && i < fairness.size(); ++i)
      conditions_.push_back({trace, 2 * i, fairness[i].request != kTrue});
    can_leave_.push_back(goes_on[first + trace]);
  }
  for (Scratch& scratch : scratches_) {
    scratch.ids.resize(traces_);
    scratch.targets.resize(traces_);
    scratch.wanted.resize(traces_);
  }
}

std::vector<Acceptor::State> Projection::initial() {
  for (unsigned trace = 0; trace < traces_; ++trace) {
    if (graph(trace).initial.empty()) return {};
    // This also gives the graph the label that stands in for a trace that has left.
    copies_.ensure_expanded(first_ + trace, graph(trace).initial[0]);
    if (count_groups(trace, graph(trace).initial[0], 0) == 0) can_leave_[trace] = false;
  }
  Scratch& scratch = scratches_[0];
  std::vector<Arc> arcs;
  for (const State inner : inner_.initial()) {
    for (unsigned trace = 0; trace < traces_; ++trace) scratch.targets[trace] = graph(trace).initial;
    scratch.stem.assign(kIdsInStem + traces_ - 1, 0);
    scratch.stem[0] = inner;
    add_targets(false, scratch, arcs);
  }
  std::vector<State> states;
  states.reserve(arcs.size());
  for (const Arc arc : arcs) states.push_back(arc.target);
  return states;
}

Acceptor::Outlook Projection::outlook(State state) const {
  const Outlook of_last = blocks_[state / kBlockStates].outlook;
  return {of_last.reads, of_last.accepts_all && state % kBlockStates == kBlockStates - 1};
}

Word Projection::fingerprint(State state) const {
  const Block& block = blocks_[state / kBlockStates];
  const std::span<const std::uint32_t> stem = stems_[block.stem];
  return hash_of<Word>(
      std::array{inner_.fingerprint(stem[0]), hash_of(stem.subspan(1)), Word{block.first_id + state % kBlockStates}});
}

void Projection::prepare() {
  for (unsigned trace = 0; trace < traces_; ++trace) {
    std::vector<StateId> ids;
    for (Scratch& scratch : scratches_) append(ids, std::exchange(scratch.wanted[trace], {}));
    sort_unique(ids);
    std::erase_if(ids, [&](StateId id) { return graph(trace).nodes[id].shape != Graph::kUnexpanded; });
    if (!ids.empty()) copies_.source(first_ + trace).explorer->expand(ids);
  }
}

void Projection::tidy() {
  Acceptor::tidy();
  stems_.tidy();
  block_numbers_.tidy();
}

std::size_t Projection::work() const {
  std::size_t work = 0;
  for (const Scratch& scratch : scratches_) work += scratch.work;
  return work;
}

void Projection::tick(Scratch& scratch) const {
  if (++scratch.ticks % 1024 == 0) copies_.search_context().budget.check();
}

std::uint32_t Projection::count_groups(std::size_t trace, StateId id, unsigned worker) const {
  if (id == kLeft) return 1;
  const explore::Shape shape = graph(trace).shape_of(id);
  if (shape.status() == explore::Status::Faults) faults[worker].in_model = true;
  return shape.groups();
}

Acceptor::State Projection::state_of(std::uint32_t stem, StateId last) {
  const Word key = Word{stem} << 32 | last / kBlockStates;
  std::optional<Word> block = block_numbers_.find(key);
  if (!block) {
    const std::span<const std::uint32_t> ids = stems_[stem].subspan(kIdsInStem, traces_ - 1);
    Outlook outlook = inner_.outlook(stems_[stem][0]);
    outlook.accepts_all &= last == kLeft && std::all_of(ids.begin(), ids.end(), [](StateId id) { return id == kLeft; });
    block = block_numbers_.find_or_add(key, [&](std::size_t /*shard*/) {
      if (blocks_.size() + SharedMap::kShards >= INT32_MAX / kBlockStates) throw std::bad_alloc();
      return blocks_.add({stem, last - last % kBlockStates, outlook});
    });
  }
  return static_cast<State>(*block) * kBlockStates + last % kBlockStates;
}

/// One arc for each tuple of `scratch.targets`, with the rest of `scratch.stem`.
void Projection::add_targets(bool accepting, Scratch& scratch, std::vector<Arc>& arcs) {
  const std::uint64_t reads = inner_.outlook(scratch.stem[0]).reads >> first_;
  for (unsigned trace = 0; trace < traces_; ++trace) {
    std::vector<StateId>& targets = scratch.targets[trace];
    if (can_leave_[trace] && (reads >> trace & 1) == 0) targets.assign(1, kLeft);
    if (copies_.source(first_ + trace).explorer->is_complete()) continue;
    std::copy_if(targets.begin(), targets.end(), std::back_inserter(scratch.wanted[trace]),
                 [&](StateId id) { return id != kLeft && graph(trace).nodes[id].shape == Graph::kUnexpanded; });
  }
  scratch.choice.assign(traces_ - 1, 0);
  do {
    tick(scratch);
    for (unsigned trace = 0; trace + 1 < traces_; ++trace)
      scratch.stem[kIdsInStem + trace] = scratch.targets[trace][scratch.choice[trace]];
    const std::uint32_t stem = stems_.intern(scratch.stem);
    for (const StateId last : scratch.targets.back()) arcs.push_back({state_of(stem, last), accepting});
    scratch.work += scratch.targets.back().size();
  } while (next_tuple(scratch.choice, [&](std::size_t trace) { return scratch.targets[trace].size(); }));
}

/// For the step of `scratch.ids` along `scratch.groups`.
void Projection::add_arcs(std::span<const std::uint32_t> stem, Arc inner, Scratch& scratch, std::vector<Arc>& arcs) {
  const std::size_t silenced_from = kIdsInStem + traces_ - 1;
  const std::span<const std::uint32_t> silenced = stem.subspan(silenced_from);
  const auto holds = [&](std::size_t index, std::size_t part) {
    const Condition& condition = conditions_[index];
    return graph(condition.trace).values_of_label(scratch.labels[first_ + condition.trace])[condition.column + part] !=
           0;
  };
  if (std::any_of(silenced.begin(), silenced.end(), [&](std::uint32_t index) { return holds(index, 0); })) return;
  std::uint32_t awaited = stem[1];
  if (awaited == 0 && inner.accepting) ++awaited;
  while (awaited != 0 && awaited <= conditions_.size() && (holds(awaited - 1, 1) || contains(silenced, awaited - 1)))
    ++awaited;
  const bool accepting = awaited > conditions_.size();

  for (unsigned trace = 0; trace < traces_; ++trace) {
    const StateId id = scratch.ids[trace];
    std::vector<StateId>& targets = scratch.targets[trace];
    targets.assign(id == kLeft ? 1 : 0, kLeft);
    if (id == kLeft) continue;
    for (const std::uint32_t offset : graph(trace).shape_of(id).offsets(scratch.groups[trace]))
      targets.push_back(graph(trace).targets_of(id)[offset]);
  }
  scratch.stem.assign(stem.begin(), stem.end());
  scratch.stem[0] = inner.target;
  scratch.stem[1] = accepting ? 0 : awaited;
  add_targets(accepting, scratch, arcs);
  // It is enough to guess about the condition that the run is stuck on.
  if (accepting || awaited == 0 || !conditions_[awaited - 1].is_compassion) return;
  const auto silenced_begin = scratch.stem.begin() + static_cast<std::ptrdiff_t>(silenced_from);
  scratch.stem.insert(std::upper_bound(silenced_begin, scratch.stem.end(), awaited - 1), awaited - 1);
  add_targets(accepting, scratch, arcs);
}

/// Finds the values that the last trace's label must have, given the labels before it.
void Projection::demand_of_last(State inner, Scratch& scratch) const {
  scratch.demands.clear();
  for (const auto& [earlier, later] : inner_.required(inner)) {
    if (later.trace + 1 != scratch.labels.size()) continue;
    const Graph& known = copies_.graph(earlier.trace);
    scratch.demands.push_back({later.column, known.values_of_label(scratch.labels[earlier.trace])[earlier.column]});
  }
}

void Projection::step_block(std::uint32_t block, std::uint32_t members, Labels outer, unsigned worker,
                            std::vector<Arc>& arcs) {
  Scratch& scratch = scratches_[worker];
  const std::span<const std::uint32_t> stem = stems_[blocks_[block].stem];
  const StateId first_id = blocks_[block].first_id;
  const unsigned last = traces_ - 1;
  const Graph& own = graph(last);
  scratch.labels.resize(first_ + traces_);
  std::copy(outer.begin(), outer.end(), scratch.labels.begin());
  scratch.groups.assign(traces_, 0);
  scratch.work += std::popcount(members);
  for (unsigned trace = 0; trace < last; ++trace) {
    scratch.ids[trace] = stem[kIdsInStem + trace];
    if (count_groups(trace, scratch.ids[trace], worker) == 0) return;
  }
  const auto groups_of = [&](std::size_t trace) {
    return trace == last ? 1 : count_groups(trace, scratch.ids[trace], worker);
  };
  do {
    tick(scratch);
    for (unsigned trace = 0; trace < last; ++trace) {
      const StateId id = scratch.ids[trace];
      scratch.labels[first_ + trace] = id == kLeft ? 0 : graph(trace).shape_of(id).label(scratch.groups[trace]);
    }
    demand_of_last(stem[0], scratch);
    const Begun begun = inner_.begin_step(stem[0], scratch.labels);
    for (std::uint32_t rest = members; rest != 0; rest &= rest - 1) {
      scratch.ids[last] = first_id + static_cast<StateId>(std::countr_zero(rest));
      const std::uint32_t groups = count_groups(last, scratch.ids[last], worker);
      const std::optional<explore::Shape> shape =
          scratch.ids[last] == kLeft ? std::nullopt : std::optional(own.shape_of(scratch.ids[last]));
      tick(scratch);
      for (std::uint32_t group = 0; group < groups; ++group) {
        const LabelId label = shape ? shape->label(group) : 0;
        const auto is_met = [&](const Demand& demand) {
          return own.values_of_label(label)[demand.column] == demand.value;
        };
        if (!std::all_of(scratch.demands.begin(), scratch.demands.end(), is_met)) continue;
        tick(scratch);
        scratch.groups[last] = group;
        scratch.labels.back() = label;
        scratch.inner_arcs.clear();
        inner_.step(begun, scratch.labels, worker, scratch.inner_arcs);
        for (const Arc arc : scratch.inner_arcs) add_arcs(stem, arc, scratch, arcs);
      }
    }
  } while (next_tuple(scratch.groups, groups_of));
}

void Projection::compute(State state, Labels outer, unsigned worker, std::vector<Arc>& arcs) {
  step_block(state / kBlockStates, 1U << state % kBlockStates, outer, worker, arcs);
  // An accepting arc makes a plain one to the same state useless.
  std::sort(arcs.begin(), arcs.end(),
            [](Arc a, Arc b) { return std::tie(a.target, b.accepting) < std::tie(b.target, a.accepting); });
  arcs.erase(std::unique(arcs.begin(), arcs.end(), [](Arc a, Arc b) { return a.target == b.target; }), arcs.end());
}

}  // namespace hypersafe::compose
