#include "engines/common/model_slice.hpp"

#include "base/collections.hpp"

namespace hypersafe::engines {

Slice slice_for_branching(const Task& task, const Facts& facts, const Workspace& workspace, const Slice* kept) {
  const Exprs& exprs = workspace.context.exprs;
  const TotalModel& total = facts.total(*task.problem->models[0]);
  const Slice::Options options{.cone = workspace.settings.reductions.cone && task.question != Task::Question::Census,
                               .free_as_inputs = false};
  std::vector<ExprId> leaves = task.property().leaves_on(exprs, 0);
  Slice slice(exprs, total, leaves, options);
  if (kept != nullptr && kept->covers(slice)) return slice;
  for (const Property& other : total.model.properties) {
    if (other.kind != Property::Kind::Ltl) append(leaves, other.body.leaves_on(exprs, 0));
  }
  const Slice for_all(exprs, total, leaves, options);
  constexpr std::size_t kFewBits = 8;
  const bool is_second = kept != nullptr && kept->total == &total && task.question == Task::Question::Branching;
  return is_second || 2 * for_all.bits() <= 3 * slice.bits() + kFewBits ? for_all : slice;
}

}  // namespace hypersafe::engines
