#include "compose/class_scanner.hpp"

namespace hypersafe::compose {

bool ClassScanner::fits(const Monitor& monitor) {
  const Layout& summary = monitor.alphabet.summary_layout();
  return summary.words() == 1 &&
         summary.bits_in(0) + monitor.copies.size() * bits_for(monitor.copies.graph(0).shapes.size()) < 64;
}

ClassScanner::ClassScanner(const Monitor& monitor, const Symmetry& symmetry)
    : graph_(monitor.copies.graph(0)),
      budget_(monitor.copies.search_context().budget),
      stepper_(monitor, false),
      shape_bits_(bits_for(graph_.shapes.size())),
      chosen_(monitor.copies.size()),
      ids_(chosen_.size() * kRows) {
  for (unsigned trace = 0; trace < chosen_.size(); ++trace)
    follows_.push_back(trace != 0 && symmetry.are_alike(trace - 1, trace));
  recent_.fill(~Word{0});
}

void ClassScanner::scan(State state, std::span<const StateId> members, std::size_t first) {
  if (state != state_) {
    flush();
    recent_.fill(~Word{0});
    state_ = state;
  }
  chosen_[0] = members[first];
  choose(1, members, first, graph_.nodes[members[first]].shape);
}

void ClassScanner::choose(std::size_t trace, std::span<const StateId> members, std::size_t from, Word shapes) {
  const Graph::Node* const nodes = graph_.nodes.data();
  const Word earlier = shapes << shape_bits_;
  for (std::size_t at = follows_[trace] ? from : 0; at < members.size() && !has_met_goal_;) {
    if (trace + 1 < chosen_.size()) {
      chosen_[trace] = members[at];
      choose(trace + 1, members, at, earlier | nodes[members[at]].shape);
      ++at;
      continue;
    }
    const std::size_t row = rows_;
    const std::size_t count = std::min(members.size() - at, stepper_.reader().most_state_rows() - row);
    for (std::size_t other = 0; other < trace; ++other) std::fill_n(&ids_[other * kRows + row], count, chosen_[other]);
    StateId* const lasts = &ids_[trace * kRows + row];
    for (std::size_t i = 0; i < count; ++i) {
      lasts[i] = members[at + i];
      shapes_[row + i] = earlier | nodes[members[at + i]].shape;
    }
    at += count;
    rows_ += count;
    if (rows_ == stepper_.reader().most_state_rows()) flush();
  }
}

void ClassScanner::flush() {
  const std::size_t rows = std::exchange(rows_, 0);
  if (rows == 0) return;
  if (++flushes_ % 64 == 0) budget_.check();
  stepper_.reader().summarize(ids_.data(), rows, summaries_.data());
  const std::size_t shift = shape_bits_ * chosen_.size();
  for (std::size_t row = 0; row < rows; ++row) {
    const Word key = summaries_[row] << shift | shapes_[row];
    Word& slot = recent_[key * 0x9E3779B97F4A7C15ULL >> (64 - kSlotBits)];
    if (slot == key) continue;
    slot = key;
    look_at(row);
  }
}

void ClassScanner::look_at(std::size_t row) {
  if (stepper_.forget_if_large()) is_looked_at_.clear();
  std::vector<StateId> ids;
  for (std::size_t trace = 0; trace < chosen_.size(); ++trace) ids.push_back(ids_[trace * kRows + row]);
  const std::uint32_t number = stepper_.joint_moves_number(ids, state_, {&summaries_[row], 1});
  is_looked_at_.resize(std::max<std::size_t>(is_looked_at_.size(), number + 1));
  if (is_looked_at_[number]) return;
  is_looked_at_[number] = true;
  const JointMoves& joint = stepper_.joint_moves(number);
  has_met_goal_ |= joint.model_faults || !joint.faulting_groups.empty();
  for (const JointMoves::Move& move : joint.moves) {
    has_met_goal_ |= spec::Automaton::is_complete(move.target);
    std::vector<std::uint32_t> entry{state_, move.target};
    for (std::size_t trace = 0; trace < ids.size(); ++trace)
      entry.push_back(graph_.shape_of(ids[trace]).label(joint.groups_of(move)[trace]));
    moves_.intern(entry);
  }
}

}  // namespace hypersafe::compose
