#include "problem/mimicry.hpp"

namespace hypersafe {
namespace {

/// By inner leaf, an outer trace with whose value the body equates it.
std::map<ExprId, unsigned> partners_in(const Exprs& exprs, const Property& property) {
  std::map<ExprId, unsigned> partners;
  for (const ExprId id : exprs.below(property.body.atoms())) {
    const Expr node = exprs[id];
    if (node.op != Op::Equal || !is_variable(exprs[node.args[0]].op) || !is_variable(exprs[node.args[1]].op)) continue;
    for (const std::size_t side : {0, 1}) {
      const unsigned other = exprs[node.args[1 - side]].trace();
      if (other < property.outer_block()) partners.try_emplace(node.args[side], other);
    }
  }
  return partners;
}

bool has_all_values(const Domain& domain, const Domain& other) {
  if (!domain.has_gaps()) return domain.contains(other.range().low) && domain.contains(other.range().high);
  for (std::uint64_t code = 0; code <= other.last_code(); ++code) {
    if (!domain.contains(other.value(code))) return false;
  }
  return true;
}

}  // namespace

bool inner_traces_can_copy(const Task& task, const Facts& facts) {
  const Property& property = task.property();
  if (task.question != Task::Question::Traces || !task.alternates() || task.wants_prefix || task.depth != kAnyDepth ||
      !has_one_inner_block(property) || property.trajectories() != 0 || property.skips_steps())
    return false;
  for (std::size_t trace = 0; trace < task.problem->models.size(); ++trace) {
    const Model& model = *task.problem->models[trace];
    const bool takes_any_choices = facts.of(model).is_total && model.next.constraints.empty() &&
                                   model.initial.constraints.empty() && model.fairness.empty();
    if (model.has_assumptions || (trace >= property.outer_block() && !takes_any_choices)) return false;
  }
  return true;
}

Problem with_copied_choices(Exprs& exprs, const Problem& source, const Facts& facts) {
  const std::map<ExprId, unsigned> partners = partners_in(exprs, source.property);
  ExprId at_start = kTrue;
  ExprId in_each_step = kTrue;
  for (auto trace = static_cast<unsigned>(source.property.outer_block()); trace < source.models.size(); ++trace) {
    const Model& model = *source.models[trace];
    std::vector<bool> has_start(model.variables.size());
    for (const Assignment& assignment : model.initial.assignments) has_start[assignment.target] = true;
    for (VarId id = 0; id < model.variables.size(); ++id) {
      if (has_start[id]) continue;
      const Variable& variable = model.variables[id];
      const ExprId own = exprs.on_trace(variable.now, trace);
      const unsigned partner = partners.contains(own) ? partners.at(own) : 0;
      const auto named = source.models[partner]->names.find(variable.name);
      if (named == source.models[partner]->names.end() || named->second.kind != Named::Kind::Term) continue;
      const ExprId other = named->second.term.value;
      if (!is_variable(exprs[other].op) ||
          !has_all_values(variable.domain, source.models[partner]->variables[exprs[other].variable()].domain))
        continue;
      ExprId& copies = facts.total(model).is_free[id] ? in_each_step : at_start;
      copies = exprs.both(copies, exprs.equal(own, exprs.on_trace(other, partner)));
    }
  }
  Problem problem = source;
  const bool is_universal = source.property.quantifiers[0].universal;
  for (Quantifier& quantifier : problem.property.quantifiers) quantifier.universal = is_universal;
  Formula& body = problem.property.body;
  const std::uint32_t whole = body.root();
  const std::uint32_t starts_alike = body.add({Connective::Atom, {}, at_start});
  const std::uint32_t steps_alike = body.add({Connective::Always, {body.add({Connective::Atom, {}, in_each_step})}});
  const std::uint32_t copies = body.add({Connective::And, {starts_alike, steps_alike}});
  body.add({is_universal ? Connective::Implies : Connective::And, {copies, whole}});
  return problem;
}

}  // namespace hypersafe
