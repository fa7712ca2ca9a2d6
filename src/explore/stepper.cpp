#include "explore/stepper.hpp"

#include "base/collections.hpp"

namespace hypersafe::explore {

Stepper::Stepper(Exprs& exprs, const Slice& slice, std::vector<Packing> labels, bool stutter, const Agreed* agreed)
    : slice_(slice) {
  Packing next;
  for (const VarId id : slice.with_role(Slice::Role::Stored)) {
    const Variable& variable = slice.model().variables[id];
    state_.add(variable.now, variable.domain);
    next.add(variable.next, variable.domain);
  }
  labels.insert(labels.begin(), next);
  Plan start = make_plan(exprs, initial_unknowns(slice), slice.total->initial.constraints);
  initial_ = std::make_unique<Generator>(exprs, Packing(), std::move(start), std::vector{state_});
  steps_ = std::make_unique<CaseGenerator>(exprs, state_, step_unknowns(slice), slice.total->next.constraints, labels,
                                           agreed);
  if (!stutter || is_total()) return;

  std::vector<ExprId> shown;
  for (const Packing& label : labels) append(shown, label.exprs);
  shown = exprs.leaves(shown);
  std::vector<Unknown> shown_inputs = input_unknowns(slice);
  std::erase_if(shown_inputs,
                [&](const Unknown& input) { return !std::binary_search(shown.begin(), shown.end(), input.leaf); });
  Plan stay = make_plan(exprs, shown_inputs, {});
  for (std::size_t i = 0; i < next.size(); ++i) stay.computed[next.exprs[i]] = state_.exprs[i];
  stutters_ = std::make_unique<Generator>(exprs, state_, std::move(stay), labels);
}

Stepper::Worker::Worker(const Stepper& stepper, const Budget& budget)
    : stepper_(stepper), budget_(budget), steps_(*stepper.steps_, budget) {
  if (stepper.stutters_) stutters_.emplace(*stepper.stutters_, budget);
}

Status Stepper::Worker::initial(const RowConsumer& consume, Yield yield) const {
  const Word nothing = 0;
  Status status = Status::DeadEnd;
  Generator::Runner(*stepper_.initial_, budget_).run(&nothing, 1, 1, &status, consume, yield);
  return status;
}

std::span<const Status> Stepper::Worker::step(const Word* states, std::size_t stride, std::size_t count,
                                              const RowConsumer& consume, Yield yield) {
  statuses_.resize(count);
  steps_.run(states, stride, count, statuses_.data(), consume, yield);
  if (!stutters_ || !contains(statuses_, Status::DeadEnd)) return statuses_;

  std::vector<Word> stuck;
  std::vector<std::uint32_t> stuck_sources;
  for (std::uint32_t i = 0; i < count; ++i) {
    if (statuses_[i] != Status::DeadEnd) continue;
    append(stuck, std::span(states + i * stride, stepper_.state_.words()));
    stuck_sources.push_back(i);
  }
  std::vector<Status> unused(stuck_sources.size());
  const auto renumber = [&](const Rows& rows) {
    std::array<std::uint32_t, Machine::kMostRows> sources;
    for (std::size_t row = 0; row < rows.count; ++row) sources[row] = stuck_sources[rows.source[row]];
    return consume({rows.count, sources.data(), rows.columns});
  };
  stutters_->run(stuck.data(), stepper_.state_.words(), unused.size(), unused.data(), renumber, yield);
  return statuses_;
}

}  // namespace hypersafe::explore
