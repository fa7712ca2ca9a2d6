#include "compose/alternation/outer_product.hpp"

namespace hypersafe::compose {

using search::Flag;

OuterProduct::OuterProduct(Copies& copies, InnerQuantifiers& inner)
    : TupleSystem(copies, inner.traces(), 1, inner.subsets() != nullptr ? Aim::Prefixes : Aim::Lassos), inner_(inner) {
  for (unsigned worker = 0; worker < copies.search_context().workers.count(); ++worker)
    workers_.push_back({{inner, worker, false}, SuccessorWriter(*this), {}, std::vector<StateId>(traces())});
}

// The states keep coming, and each new layout moves every stored key.
void OuterProduct::grow(const search::Level& level) {
  constexpr unsigned kSpareBits = 3;
  expand_graphs(level);
  inner_.prepare();
  const std::size_t states = inner_.top().states();
  const bool has_room = states <= state_field().last() + 1;
  fit_layout(has_room ? state_field().bits() : std::min(bits_for(states) + kSpareBits, 31U));
}

void OuterProduct::restart() {
  forget_offers();
  if (inner_.subsets() != nullptr) antichains_.emplace(*this, *inner_.subsets());
}

void OuterProduct::prepare(const search::Level& /*level*/) { inner_.tidy(); }

void OuterProduct::prune(search::Level& level) {
  if (antichains_) antichains_->prune(level);
}

void OuterProduct::initial(std::size_t part, search::Sink& sink, unsigned worker) {
  for (const State state : inner_.initial()) workers_[worker].writer.offer_initial(state, {}, part, sink);
}

search::CycleSource::Scope OuterProduct::scope() {
  Scope scope{[](const Word* /*key*/) { return true; }, {}};
  for (std::uint32_t condition = 0; condition < conditions().size(); ++condition)
    scope.conditions.push_back({condition, conditions().is_compassion(condition)});
  return scope;
}

void OuterProduct::expand_along(std::span<const Word> keys, const search::EdgeFilter& filter, Offers offers,
                                search::Sink& sink, unsigned worker) {
  constexpr std::size_t kAhead = 8;
  auto& [stepper, writer, columns, ids] = workers_[worker];
  const std::size_t words = layout().words();
  const std::size_t count = keys.size() / words;
  columns.resize((traces() + 1) * count);
  for (std::size_t trace = 0; trace < traces(); ++trace)
    id_field(trace).get_all(keys.data(), words, count, &columns[trace * count]);
  state_field().get_all(keys.data(), words, count, &columns[traces() * count]);
  const auto outgrows_layout = [&](const JointMoves::Move& move) {
    return move.target > state_field().last() && !spec::Automaton::is_complete(move.target);
  };
  for (std::size_t row = 0; row < count; ++row) {
    for (std::size_t trace = 0; trace < traces(); ++trace) {
      const StateId* const column = &columns[trace * count + row];
      ids[trace] = *column;
      if (row + 2 * kAhead >= count) continue;
      __builtin_prefetch(&copies().graph(trace).nodes[column[2 * kAhead]]);
      __builtin_prefetch(copies().graph(trace).targets_of(column[kAhead]));
      const explore::Shape ahead = copies().graph(trace).shape_of(column[kAhead]);
      if (traces() == 1 && ahead.groups() != 0) inner_.top().prefetch(columns[count + row + kAhead], ahead.label(0));
    }
    const Word* const key = &keys[row * words];
    const JointMoves& joint = stepper.joint_moves(ids, columns[traces() * count + row]);
    if (std::any_of(joint.moves.begin(), joint.moves.end(), outgrows_layout)) {
      sink.flag(Flag::Deferred, key);
      continue;
    }
    if (joint.model_faults) sink.flag(Flag::Fault, key);
    if (!joint.faulting_groups.empty()) sink.flag(Flag::GoalFault, key);
    for (const JointMoves::Move& move : joint.moves) {
      if (spec::Automaton::is_complete(move.target)) {
        sink.flag(Flag::Goal, key);
      } else if (conditions().allows(filter, ids, joint.groups_of(move), move)) {
        writer.offer_move(ids, joint.groups_of(move), move.target, {}, offers, sink);
      }
    }
  }
}

void OuterProduct::forget_offers() {
  for (Worker& worker : workers_) worker.writer.forget_offers();
}

double OuterProduct::spared_stepwise() const {
  double spared = 0;
  for (const Worker& worker : workers_) spared += worker.writer.spared_stepwise();
  return spared;
}

const JointMoves& OuterProduct::joint_moves(const Tuple& tuple, unsigned worker) {
  return workers_[worker].stepper.joint_moves(tuple.ids, tuple.state);
}

// Two states with one fingerprint could change which counterexample is shown, and nothing else.
bool OuterProduct::precedes_in_monitor(State a, State b) const {
  return a != b && std::pair(inner_.top().fingerprint(a), a) < std::pair(inner_.top().fingerprint(b), b);
}

}  // namespace hypersafe::compose
