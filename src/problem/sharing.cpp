#include "problem/sharing.hpp"

#include "model/freedom.hpp"
#include "problem/equalities.hpp"

namespace hypersafe {
namespace {

/// The first trace that has the same value.
std::size_t origin_in(const std::vector<Sharing::Sources>& shared, std::size_t trace, VarId id) {
  for (auto source = shared[trace].find(id); source != shared[trace].end(); source = shared[trace].find(id))
    trace = source->second;
  return trace;
}

void join(std::vector<Sharing::Sources>& shared, const Equality& equality) {
  const auto [earlier, later] = std::minmax(
      {origin_in(shared, equality.earlier, equality.variable), origin_in(shared, equality.later, equality.variable)});
  if (earlier != later) shared[later].emplace(equality.variable, earlier);
}

}  // namespace

Sharing::Sharing(Exprs& exprs, const Task& task, const Facts& facts) : Sharing(task.problem->models.size()) {
  if (task.property().skips_steps()) return;
  const std::vector<const Model*>& models = task.problem->models;
  const auto note_equalities = [&](ExprId demand, bool lasts) {
    for (const ExprId conjunct : exprs.conjuncts(demand)) {
      for (const Equality& equality : equalities_in(exprs, conjunct)) {
        const Model& model = *models[equality.later];
        if (models[equality.earlier] != &model) continue;
        const TotalModel& total = facts.total(model);
        const bool is_input = model.variables[equality.variable].is_input();
        if (!is_input && !total.initial.assignments[equality.variable]) join(starts, equality);
        // A copy that stutters keeps even its free variables.
        const bool may_stutter = model.stutters(task.stuttering) && !facts.of(model).is_total;
        if (lasts && (is_input || (total.is_free[equality.variable] && !may_stutter))) join(variables, equality);
      }
    }
  };
  spec::NormalForm form(exprs, task.property().body);
  note_equalities(spec::goal_of(form, task.sought).invariant, true);
  for (const spec::Signed& part : task.sought) {
    const spec::NnfId id = form.of(part.node, part.positive);
    if (form[id].kind == spec::NormalForm::Kind::Literal) note_equalities(form[id].literal, false);
  }
  for (std::size_t later = 1; later < models.size(); ++later) {
    const Model& model = *models[later];
    if (model.stutters(task.stuttering) && !facts.of(model).is_total) continue;
    for (std::size_t earlier = 0; earlier < later; ++earlier) {
      if (models[earlier] == &model) share_what_follows(exprs, facts.total(model), earlier, later);
    }
  }
  for (std::size_t trace = 0; trace < models.size(); ++trace)
    std::erase_if(starts[trace], [&](const auto& start) { return variables[trace].contains(start.first); });
}

void Sharing::share_what_follows(const Exprs& exprs, const TotalModel& total, std::size_t earlier, std::size_t later) {
  const Model& model = total.model;
  std::vector<bool> has_computed_start(model.variables.size());
  std::vector<bool> has_computed_steps(model.variables.size());
  for (const Assignment& assignment : model.initial.assignments)
    has_computed_start[assignment.target] = is_single(assignment);
  for (const Assignment& assignment : model.next.assignments)
    has_computed_steps[assignment.target] = is_single(assignment);
  std::vector<bool> may_differ(model.variables.size());
  for (VarId id = 0; id < may_differ.size(); ++id) {
    const auto is_in = [&](const std::vector<Sources>& shared) {
      return origin_in(shared, earlier, id) == origin_in(shared, later, id);
    };
    may_differ[id] = !is_in(variables) && !(has_computed_steps[id] && (has_computed_start[id] || is_in(starts)));
  }
  may_differ = model.influenced_by(exprs, std::move(may_differ));
  for (VarId id = 0; id < may_differ.size(); ++id) {
    if (!may_differ[id]) variables[later].emplace(id, earlier);
  }
}

}  // namespace hypersafe
