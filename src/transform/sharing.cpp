#include "model/freedom.hpp"
#include "model/taint.hpp"
#include "problem/equalities.hpp"
#include "transform/rewritten.hpp"

namespace hypersafe::transform {
namespace {

/// Gives the first trace that has the same value.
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

void share_what_follows(const Exprs& exprs, const TotalModel& total, std::size_t earlier, std::size_t later,
                        Sharing& sharing) {
  const Model& model = total.model;
  std::vector<bool> has_computed_start(model.variables.size());
  std::vector<bool> has_computed_steps(model.variables.size());
  for (const Assignment& assignment : model.initial.assignments)
    has_computed_start[assignment.target] = is_single(assignment);
  for (const Assignment& assignment : model.next.assignments)
    has_computed_steps[assignment.target] = is_single(assignment);
  std::vector<bool> may_differ(model.variables.size());
  for (VarId id = 0; id < may_differ.size(); ++id) {
    const auto is_in = [&](const std::vector<Sharing::Sources>& shared) {
      return origin_in(shared, earlier, id) == origin_in(shared, later, id);
    };
    may_differ[id] =
        !is_in(sharing.variables) && !(has_computed_steps[id] && (has_computed_start[id] || is_in(sharing.starts)));
  }
  may_differ = tainted_by(exprs, std::move(may_differ), flows_of_assignments(model));
  for (VarId id = 0; id < may_differ.size(); ++id) {
    if (!may_differ[id]) sharing.variables[later].emplace(id, earlier);
  }
}

/// The task tells a composition what its copies share. Each copy keeps all its values, so the witnesses stay the same.
class SharedCopies final : public Rewritten {
 public:
  SharedCopies(Exprs& exprs, const Task& source, const Facts& facts)
      : facts_(facts), sharing_(sharing_of(exprs, source, facts)), task_(source) {
    task_.sharing = &sharing_;
  }

  const Task& task() const override { return task_; }
  const Facts& facts() const override { return facts_; }
  std::optional<Evidence> lift(Evidence evidence) const override { return evidence; }

 private:
  const Facts& facts_;
  Sharing sharing_;
  Task task_;
};

}  // namespace

Sharing sharing_of(Exprs& exprs, const Task& task, const Facts& facts) {
  Sharing sharing(task.problem->models.size());
  if (task.property().skips_steps()) return sharing;
  const std::vector<const Model*>& models = task.problem->models;
  const auto note_equalities = [&](ExprId demand, bool lasts) {
    for (const ExprId conjunct : exprs.conjuncts(demand)) {
      for (const Equality& equality : equalities_in(exprs, conjunct)) {
        const Model& model = *models[equality.later];
        if (models[equality.earlier] != &model) continue;
        const TotalModel& total = facts.total(model);
        const bool is_input = model.variables[equality.variable].is_input();
        if (!is_input && !total.initial.assignments[equality.variable]) join(sharing.starts, equality);
        // A copy that stutters keeps even its free variables.
        const bool may_stutter = model.stutters(task.stuttering) && !facts.of(model).is_live;
        if (lasts && (is_input || (total.is_free[equality.variable] && !may_stutter)))
          join(sharing.variables, equality);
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
    if (model.stutters(task.stuttering) && !facts.of(model).is_live) continue;
    for (std::size_t earlier = 0; earlier < later; ++earlier) {
      if (models[earlier] == &model) share_what_follows(exprs, facts.total(model), earlier, later, sharing);
    }
  }
  for (std::size_t trace = 0; trace < models.size(); ++trace)
    std::erase_if(sharing.starts[trace],
                  [&](const auto& start) { return sharing.variables[trace].contains(start.first); });
  return sharing;
}

std::unique_ptr<Rewritten> share_between_copies(const Task& source, const Facts& facts, Workspace& workspace) {
  return source.compares_copies() ? std::make_unique<SharedCopies>(workspace.context.exprs, source, facts) : nullptr;
}

}  // namespace hypersafe::transform
