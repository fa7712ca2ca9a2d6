#include "problem/cone.hpp"

#include "base/collections.hpp"

namespace hypersafe {

Cone::Cone(Exprs& exprs, const Task& source, const Facts& facts, bool cuts)
    : source_(source), problem_{source.property()}, task_(source) {
  task_.problem = &problem_;
  const std::vector<const Model*>& models = source.problem->models;
  const std::vector<ExprId> leaves = exprs.leaves(problem_.property.body.atoms());
  for (const Model* model : models) {
    if (!parts_.contains(model)) {
      std::vector<ExprId> seeds = exprs.leaves(model->probes);
      std::copy_if(leaves.begin(), leaves.end(), std::back_inserter(seeds),
                   [&](ExprId leaf) { return models[exprs[leaf].trace()] == model; });
      add_part(exprs, Slice(exprs, facts.total(*model), seeds, {.cone = cuts, .free_as_inputs = false}));
    }
    problem_.models.push_back(&parts_.at(model).model);
  }
  std::vector<ExprId*> atoms;
  for (Formula::Node& node : problem_.property.body.nodes) {
    node.mentions.clear();
    if (node.connective == Connective::Atom) atoms.push_back(&node.atom);
  }
  exprs.substitute_in(atoms, [&](ExprId id) {
    const Expr leaf = exprs[id];
    if (!is_variable(leaf.op)) return kNoExpr;
    return exprs.variable(leaf.op, parts_.at(models[leaf.trace()]).ids[leaf.variable()].value(), leaf.range,
                          leaf.trace());
  });
  facts_.emplace(exprs, problem_.models);
}

void Cone::add_part(Exprs& exprs, const Slice& slice) {
  const Model& source = slice.model();
  Part& part = parts_[&source];
  Model& model = part.model;
  model.name = source.name;
  model.has_assumptions = source.has_assumptions;
  model.fairness = source.fairness;
  model.probes = source.probes;
  part.ids.resize(source.variables.size());
  for (VarId id = 0; id < part.ids.size(); ++id) {
    if (slice.roles[id] == Slice::Role::Dropped) continue;
    Variable variable = source.variables[id];
    variable.stands_for = source.signal_of(id);
    part.ids[id] = model.declare(exprs, std::move(variable));
  }
  std::vector<ExprId*> places;
  for (const auto relation : {&Model::initial, &Model::next}) {
    (model.*relation).constraints = (source.*relation).constraints;
    for (const Assignment& assignment : (source.*relation).assignments) {
      if (const std::optional<VarId> target = part.ids[assignment.target])
        (model.*relation).assignments.push_back({*target, assignment.choices, assignment.span});
    }
    append(places, (model.*relation).places());
  }
  for (Fairness& condition : model.fairness) places.insert(places.end(), {&condition.request, &condition.grant});
  for (ExprId& probe : model.probes) places.push_back(&probe);
  exprs.substitute_in(places, [&](ExprId id) {
    const Expr leaf = exprs[id];
    return is_variable(leaf.op) ? exprs.variable(leaf.op, part.ids[leaf.variable()].value(), leaf.range) : kNoExpr;
  });
}

Valuation Cone::widened(const Model& source, const Valuation& own, const Valuation* before,
                        Evaluator& evaluator) const {
  const std::vector<std::optional<VarId>>& ids = parts_.at(&source).ids;
  Valuation values = plainest_valuation(source);
  for (VarId id = 0; id < ids.size(); ++id) {
    if (const std::optional<VarId> own_id = ids[id]) values[id] = own[*own_id];
  }
  evaluator.look_at(before != nullptr ? *before : values, values);
  for (const Assignment& assignment : (before != nullptr ? source.next : source.initial).assignments) {
    if (!ids[assignment.target]) values[assignment.target] = offer_of(assignment, source, evaluator).values.at(0).low;
  }
  return values;
}

void Cone::widen(const Context& context, Witness& witness) const {
  Evaluator evaluator(context);
  for (std::size_t index = 0; index < witness.traces.size(); ++index) {
    const Model& source = *source_.problem->models[index];
    const Part& part = parts_.at(&source);
    const Trace own = std::exchange(witness.traces[index], {});
    Trace& trace = witness.traces[index];
    trace.push_back(widened(source, own[0], nullptr, evaluator));
    for (std::size_t position = 1; position < own.size(); ++position) {
      Valuation values = widened(source, own[position], &trace.back(), evaluator);
      const bool stutters = source.stutters(task_.stuttering) &&
                            judge_step(part.model, own[position - 1], own[position], evaluator).refuted;
      for (VarId id = 0; stutters && id < values.size(); ++id) {
        if (!part.ids[id]) values[id] = trace.back()[id];
      }
      trace.push_back(std::move(values));
    }
    if (std::optional<Witness::FaultyStep>& faulty = witness.faulty_step; faulty && faulty->trace == index) {
      faulty->now = trace.back();
      faulty->next = widened(source, faulty->next, &faulty->now, evaluator);
    }
  }
}

}  // namespace hypersafe
