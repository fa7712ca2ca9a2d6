#include "engines/common/duels.hpp"

namespace hypersafe::engines {

std::optional<Fit> unfit_for_duel(const Task& task, const Facts& facts) {
  const auto is_plain = [&](const Model* model) {
    return !model->has_assumptions && (!model->stutters(task.stuttering) || facts.of(*model).is_live);
  };
  if (task.property().trajectories() != 0) return Fit{Fit::None, "Only the explicit engine takes these trajectories."};
  const std::vector<const Model*>& models = task.problem->models;
  if (task.question == Task::Question::Traces && alternations(task.property()) == 1 && !task.property().skips_steps() &&
      std::all_of(models.begin(), models.end(), is_plain))
    return {};
  return Fit{Fit::None,
             "With both forall and exists, only the explicit engine takes a second alternation, 'at', a "
             "circuit's assumptions, or dead ends that stutter."};
}

bool has_eventuality(const Property& property) {
  return std::any_of(property.body.nodes.begin(), property.body.nodes.end(), [](const Formula::Node& node) {
    return node.connective == Connective::Eventually || node.connective == Connective::Until;
  });
}

}  // namespace hypersafe::engines
