#include "analysis/short_search.hpp"

#include <numeric>

#include "base/collections.hpp"

namespace hypersafe::analysis {
namespace {

using explore::Packing;
using explore::Rows;
using explore::Status;

constexpr std::uint32_t kStatesPerBatch = 128;
constexpr std::size_t kMostInitialStates = 1 << 18;
constexpr std::size_t kMostStepsPerState = 1 << 16;
/// Once a state had too many steps, the search is a sample, and it narrows so as to get deep.
constexpr std::size_t kSampledStepsPerState = 1 << 8;
constexpr std::uint32_t kLargestSampleOfLevel = 64;
constexpr std::uint32_t kSmallestSampleOfLevel = 2;
constexpr double kMostOperationsOfSample = 2e8;
constexpr double kOperationsPerStoredStep = 100;
constexpr std::size_t kOperationsPerWord = 16;
/// What it costs to start on a batch.
constexpr double kStepsPerBatch = 10;
constexpr double kOperationsPerPlainEvaluation = 100;

std::vector<ExprId> leaves_of(const Exprs& exprs, std::span<const Probe> probes) {
  std::vector<ExprId> conditions;
  for (const Probe& probe : probes) conditions.push_back(probe.condition);
  return exprs.leaves(conditions);
}

Packing packing_of(const Model& model, std::span<const VarId> variables) {
  Packing packing;
  for (const VarId id : variables) packing.add(model.variables[id].now, model.variables[id].domain);
  return packing;
}

/// Probe i is bit i.
Packing packing_of(std::span<const Probe> probes) {
  Packing packing;
  for (const Probe& probe : probes)
    packing.add(probe.when == Probe::When::Initial ? kFalse : probe.condition, Domain());
  return packing;
}

}  // namespace

ShortSearch::ShortSearch(Context& context, const TotalModel& total, std::vector<Probe> probes)
    : model_(total.model),
      probes_(std::move(probes)),
      slice_(context.exprs, total, leaves_of(context.exprs, probes_), {.cone = false}),
      stored_(slice_.with_role(Slice::Role::Stored)),
      inputs_(slice_.with_role(Slice::Role::Input)),
      input_packing_(packing_of(model_, inputs_)),
      probe_packing_(packing_of(probes_)),
      // Stuttering shows the dead ends to the probes of states.
      stepper_(context.exprs, slice_, {input_packing_, probe_packing_}, true),
      state_words_(stepper_.state().words()),
      evaluator_(context),
      open_(probe_packing_.words()),
      meetings_(probes_.size()) {
  for (std::size_t probe = 0; probe < probes_.size(); ++probe) {
    set_open(probe, true);
    if (probes_[probe].when == Probe::When::Initial) initial_probes_.push_back(probe);
  }
}

void ShortSearch::set_open(std::size_t probe, bool is_open) {
  const Word bit = Word{1} << (probe % 64);
  open_[probe / 64] = is_open ? open_[probe / 64] | bit : open_[probe / 64] & ~bit;
}

void ShortSearch::run(Effort effort, const Budget& budget, const Trace& prefix) {
  operations_left_ = effort.operations;
  prefix_ = prefix;
  stop_ = budget.attempt_counted(effort.on_candidates, [&](const Budget& brief) { search(effort.positions, brief); });
}

void ShortSearch::search(std::size_t positions, const Budget& budget) {
  Worker worker(stepper_, budget);
  start(worker);
  std::uint32_t expanded = 0;
  std::uint32_t sample = kLargestSampleOfLevel;
  for (std::size_t level = prefix_.size(); level < positions && expanded < states_.size() && may_go_on(); ++level) {
    const std::uint32_t level_end = states_.size();
    const std::uint32_t stride = (level_end - expanded + sample - 1) / sample;
    while (expanded < level_end && may_go_on()) {
      budget.check();
      const bool is_sample = has_skipped_steps_;
      const std::uint32_t end = std::min(level_end, expanded + (is_sample || expanded == 0 ? 1 : kStatesPerBatch));
      expand(worker, expanded, end);
      expanded = is_sample ? std::min(level_end, expanded + stride) : end;
    }
    if (has_skipped_steps_) sample = std::max(kSmallestSampleOfLevel, sample / 2);
    if (expanded == level_end && !has_skipped_steps_ && !first_fault_) positions_covered_ = level + 1;
  }
  is_exhaustive_ = expanded == states_.size() && !has_skipped_steps_ && !first_fault_;
}

void ShortSearch::add_state(std::span<const Word> state, std::uint32_t parent, std::span<const Word> inputs) {
  if (!states_.insert(state)) return;
  parents_.push_back(parent);
  append(inputs_into_, inputs);
}

void ShortSearch::start(Worker& worker) {
  std::vector<Word> state(state_words_);
  const std::vector<Word> no_inputs(input_packing_.words());
  if (!prefix_.empty()) {
    const Packing& packing = stepper_.state();
    for (std::size_t i = 0; i < stored_.size(); ++i) {
      packing.layout[i].put(state.data(), packing.domains[i].code(prefix_.back()[stored_[i]]));
    }
    prefix_.pop_back();
    has_skipped_steps_ = true;
    return add_state(state, kNoState, no_inputs);
  }
  const double reserved_for_steps = operations_left_ / 2;
  for (const bool faults : {false, true}) {
    std::size_t listed = 0;
    const auto take = [&](const Rows& rows) {
      for (std::size_t row = 0; row < rows.count; ++row) {
        rows.copy(row, 0, state_words_, state.data());
        if (!faults) add_state(state, kNoState, no_inputs);
        meet_initial(state, faults);
      }
      const bool is_enough = (listed += rows.count) > kMostInitialStates || operations_left_ < reserved_for_steps;
      has_skipped_steps_ |= is_enough;
      return !is_enough;
    };
    if (worker.initial(take, faults ? Worker::Yield::Faults : Worker::Yield::Steps) != Status::Faults) return;
  }
}

void ShortSearch::meet_initial(std::span<const Word> state, bool faults) {
  operations_left_ -= kOperationsPerStoredStep + static_cast<double>(kOperationsPerWord * state_words_) +
                      kOperationsPerPlainEvaluation * static_cast<double>(initial_probes_.size());
  if (faults && !first_fault_) first_fault_ = {kNoState, to_vector(state), true};
  if (initial_probes_.empty()) return;
  const Valuation values = unpack(state.data(), nullptr);
  evaluator_.look_at(values, values);
  std::erase_if(initial_probes_, [&](std::size_t probe) {
    if (!evaluator_(probes_[probe].condition).is(true)) return false;
    meetings_[probe] = {kNoState, to_vector(state), faults};
    met_.push_back(probe);
    return true;
  });
}

void ShortSearch::expand(Worker& worker, std::uint32_t first, std::uint32_t end) {
  const double operations =
      kOperationsPerStoredStep + static_cast<double>(stepper_.instructions() + kOperationsPerWord * state_words_);
  operations_left_ -= kStepsPerBatch * operations;
  std::vector<std::uint32_t> sources(end - first);
  std::iota(sources.begin(), sources.end(), first);
  std::vector<Word> row(state_words_ + input_packing_.words());
  for (const bool faults : {false, true}) {
    std::vector<Word> batch;
    for (const std::uint32_t source : sources) append(batch, states_[source]);
    const std::size_t most = sources.size() * (has_skipped_steps_ ? kSampledStepsPerState : kMostStepsPerState);
    const std::size_t met_before = met_.size();
    std::size_t listed = 0;
    bool is_cut = false;
    const auto take = [&](const Rows& rows) {
      if (is_cut) return false;
      note_meetings(rows, sources, faults);
      for (std::size_t i = 0; i < rows.count; ++i) {
        rows.copy(i, 0, row.size(), row.data());
        if (!faults)
          add_state(std::span(row).first(state_words_), sources[rows.source[i]], std::span(row).subspan(state_words_));
        if (faults && !first_fault_) first_fault_ = {sources[rows.source[i]], row, true};
      }
      operations_left_ -= static_cast<double>(rows.count) * operations;
      is_cut = (listed += rows.count) > most || operations_left_ <= 0;
      return !is_cut;
    };
    const std::span<const Status> statuses = worker.step(batch.data(), state_words_, sources.size(), take,
                                                         faults ? Worker::Yield::Faults : Worker::Yield::Steps);
    has_skipped_steps_ |= is_cut;
    if (is_cut) operations_left_ = std::min(operations_left_, kMostOperationsOfSample);
    if (faults) return;

    // The rows of dead ends come last, so undoing what they met loses no other meeting.
    const auto is_no_step = [&](std::size_t probe) {
      Meeting& meeting = *meetings_[probe];
      meeting.ends_in_source = statuses[meeting.source - first] == Status::DeadEnd;
      if (!meeting.ends_in_source || probes_[probe].when == Probe::When::State) return false;
      meetings_[probe].reset();
      set_open(probe, true);
      return true;
    };
    met_.erase(std::remove_if(met_.begin() + static_cast<std::ptrdiff_t>(met_before), met_.end(), is_no_step),
               met_.end());
    std::erase_if(sources, [&](std::uint32_t source) { return statuses[source - first] != Status::Faults; });
    if (sources.empty()) return;
  }
}

void ShortSearch::note_meetings(const Rows& rows, std::span<const std::uint32_t> sources, bool faults) {
  const std::size_t step_words = state_words_ + input_packing_.words();
  for (std::size_t word = 0; word < open_.size(); ++word) {
    const Word* const column = rows.column(step_words + word);
    for (std::size_t row = 0; row < rows.count && open_[word] != 0; ++row) {
      for (Word bits = column[row] & open_[word]; bits != 0; bits &= bits - 1) {
        const std::size_t probe = word * 64 + std::countr_zero(bits);
        Meeting meeting{sources[rows.source[row]], std::vector<Word>(step_words), faults};
        rows.copy(row, 0, step_words, meeting.row.data());
        meetings_[probe] = std::move(meeting);
        met_.push_back(probe);
        set_open(probe, false);
      }
    }
  }
}

Valuation ShortSearch::unpack(const Word* state, const Word* inputs) const {
  Valuation values = plainest_valuation(model_);
  for (std::size_t i = 0; i < stored_.size(); ++i) values[stored_[i]] = stepper_.state().value(i, state);
  for (std::size_t i = 0; inputs != nullptr && i < inputs_.size(); ++i)
    values[inputs_[i]] = input_packing_.value(i, inputs);
  return values;
}

ShortSearch::Hit ShortSearch::hit_of(const Meeting& meeting) const {
  Trace path;
  if (!meeting.ends_in_source) path.push_back(unpack(meeting.row.data(), nullptr));
  const Word* inputs = meeting.row.data() + state_words_;
  for (std::uint32_t state = meeting.source; state != kNoState; state = parents_[state]) {
    path.push_back(unpack(states_[state].data(), inputs));
    inputs = &inputs_into_[state * input_packing_.words()];
  }
  path.insert(path.end(), prefix_.rbegin(), prefix_.rend());
  std::reverse(path.begin(), path.end());
  return {std::move(path), meeting.faults};
}

std::optional<ShortSearch::Hit> ShortSearch::first_fault() const {
  return first_fault_ ? std::optional(hit_of(*first_fault_)) : std::nullopt;
}

}  // namespace hypersafe::analysis
