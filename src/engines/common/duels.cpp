#include "engines/common/duels.hpp"

namespace hypersafe::engines {

std::optional<Fit> unfit_for_duel(const Task& task, const Facts& facts) {
  const auto is_plain = [&](const Model* model) {
    return !model->has_assumptions && (!model->stutters(task.stuttering) || facts.of(*model).is_live);
  };
  if (task.property().trajectories() != 0) return Fit{Fit::None, "Only the explicit engine takes these trajectories."};
  const std::vector<const Model*>& models = task.problem->models;
  if (task.question == Task::Question::Traces && alternations(task.property()) == 1 && task.depth == kAnyDepth &&
      !task.property().skips_steps() && std::all_of(models.begin(), models.end(), is_plain))
    return {};
  return Fit{Fit::None,
             "With both forall and exists, only the explicit engine takes a second alternation, 'at', --depth, a "
             "circuit's assumptions, or dead ends that stutter."};
}

}  // namespace hypersafe::engines
