#include "symbolic/sharing.hpp"

namespace hypersafe::symbolic {

Sharing::Sharing(Exprs& exprs, const Task& task) : Sharing(task.problem->models.size()) {
  const std::vector<const Model*>& models = task.problem->models;
  const auto note_equalities = [&](ExprId demand, Op kind, std::vector<Sources>& shared) {
    for (const ExprId conjunct : exprs.conjuncts(demand)) {
      const Expr equality = exprs[conjunct];
      if (equality.op != Op::Equal) continue;
      const Expr left = exprs[equality.args[0]];
      const Expr right = exprs[equality.args[1]];
      if (left.op != kind || right.op != kind || left.variable() != right.variable()) continue;
      const auto [earlier, later] = std::minmax({left.trace(), right.trace()});
      if (models[earlier] == models[later]) shared[later].emplace(left.variable(), earlier);
    }
  };
  spec::NormalForm form(exprs, task.property().body);
  note_equalities(spec::goal_of(form, task.sought).invariant, Op::Input, inputs);
  for (const spec::Signed& part : task.sought) {
    const spec::NnfId id = form.of(part.node, part.positive);
    if (form[id].kind == spec::NormalForm::Kind::Literal) note_equalities(form[id].literal, Op::State, starts);
  }
  for (std::size_t trace = 0; trace < models.size(); ++trace) {
    for (const Assignment& assignment : models[trace]->initial.assignments) starts[trace].erase(assignment.target);
  }
}

}  // namespace hypersafe::symbolic
