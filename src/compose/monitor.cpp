#include "compose/monitor.hpp"

#include "base/collections.hpp"

namespace hypersafe::compose {

using explore::Machine;

AutomatonStepper::AutomatonStepper(const Monitor& monitor, bool keeps_acceptance)
    : monitor_(monitor),
      keeps_acceptance_(keeps_acceptance),
      reader_(monitor.alphabet),
      steps_(monitor.automaton),
      join_(monitor.copies.size()),
      id_columns_(monitor.copies.size() * Machine::kMostRows),
      summary_columns_(monitor.alphabet.summary_layout().words() * Machine::kMostRows) {}

const Equalities& AutomatonStepper::required(State state) {
  const auto known = required_.find(state);
  return known != required_.end() ? known->second : required_[state] = monitor_.equalities.at(state);
}

bool AutomatonStepper::forget_if_large(std::size_t extra_words) {
  constexpr std::size_t kMostWords = std::size_t{8} << 20;
  if (stored_words_ + extra_words < kMostWords) return false;
  keys_.clear();
  joint_moves_.clear();
  stored_words_ = 0;
  return true;
}

const JointMoves& AutomatonStepper::joint_moves(std::span<const StateId> ids, State state) {
  // Whoever holds joint moves by number does the forgetting.
  if (keeps_acceptance_) forget_if_large();
  for (std::size_t trace = 0; trace < ids.size(); ++trace) id_columns_[trace * Machine::kMostRows] = ids[trace];
  reader_.summarize(id_columns_.data(), 1, summary_columns_.data());
  const std::size_t words = monitor_.alphabet.summary_layout().words();
  for (std::size_t word = 1; word < words; ++word) summary_columns_[word] = summary_columns_[word * Machine::kMostRows];
  return joint_moves_[joint_moves_number(ids, state, {summary_columns_.data(), words})];
}

std::uint32_t AutomatonStepper::joint_moves_number(std::span<const StateId> ids, State state,
                                                   std::span<const Word> summary) {
  constexpr std::size_t kWordsPerEntry = 64;
  key_.assign(summary.begin(), summary.end());
  key_.push_back(state);
  for (std::size_t trace = 0; trace < ids.size(); ++trace)
    key_.push_back(monitor_.copies.graph(trace).nodes[ids[trace]].shape);
  if (const std::optional<std::uint32_t> known = keys_.find(key_)) return *known;
  joint_moves_.push_back(build(ids, state, summary.data()));
  stored_words_ +=
      kWordsPerEntry + 2 * key_.size() + joint_moves_.back().groups.size() + 6 * joint_moves_.back().moves.size();
  return keys_.intern(key_);
}

JointMoves AutomatonStepper::build(std::span<const StateId> ids, State state, const Word* summary) {
  JointMoves joint{.serial = ++joint_moves_built_};
  double tuples = 1;
  for (std::size_t trace = 0; trace < ids.size(); ++trace) {
    const explore::Shape shape = monitor_.copies.graph(trace).shape_of(ids[trace]);
    joint.model_faults |= shape.status() == explore::Status::Faults;
    join_.items[trace].clear();
    for (std::size_t group = 0; group < shape.groups(); ++group) join_.items[trace].push_back(shape.label(group));
    tuples *= shape.groups();
  }
  distinct_moves_.clear();
  labels_.clear();
  groups_.clear();
  const double kept_before = kept_tuples_;
  join_.run(monitor_.copies, required(state).on_edges, [&] {
    append(labels_, join_.chosen);
    append(groups_, join_.positions);
    if (labels_.size() == Machine::kMostRows * ids.size()) add_moves(ids, state, summary, joint);
  });
  add_moves(ids, state, summary, joint);
  skipped_tuples_ += tuples - (kept_tuples_ - kept_before);
  return joint;
}

void AutomatonStepper::add_moves(std::span<const StateId> ids, State state, const Word* summary, JointMoves& joint) {
  const Copies& copies = monitor_.copies;
  const std::size_t atoms = copies.atoms().size();
  copies.search_context().budget.check();
  letters_.clear();
  reader_.spell(summary, labels_, letters_);
  for (std::size_t row = 0; row < labels_.size() / ids.size(); ++row) {
    ++kept_tuples_;
    const std::span<const std::uint32_t> groups(&groups_[row * ids.size()], ids.size());
    const spec::Automaton::Step& step = steps_.step(state, {letters_.data() + row * atoms, atoms});
    if (step.faults && joint.faulting_groups.empty()) joint.faulting_groups = to_vector(groups);
    for (const spec::Automaton::Transition& transition : step.transitions) {
      move_key_.assign(1, transition.target);
      for (std::size_t trace = 0; trace < ids.size(); ++trace) {
        const explore::Shape shape = copies.graph(trace).shape_of(ids[trace]);
        move_key_.push_back(static_cast<std::uint32_t>(shape.offsets(groups[trace]).size()));
        append(move_key_, shape.offsets(groups[trace]));
        const Value* const fairness = copies.graph(trace).values_of_label(shape.label(groups[trace]));
        for (std::size_t i = 0; keeps_acceptance_ && i < 2 * copies.fairness_conditions(trace); ++i) {
          move_key_.push_back(static_cast<std::uint32_t>(fairness[i]));
        }
      }
      if (keeps_acceptance_) append(move_key_, transition.postponed);
      if (!distinct_moves_.insert(move_key_)) continue;
      joint.moves.push_back(
          {transition.target, &transition.postponed, static_cast<std::uint32_t>(joint.groups.size())});
      append(joint.groups, groups);
    }
  }
  labels_.clear();
  groups_.clear();
}

}  // namespace hypersafe::compose
