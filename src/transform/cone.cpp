#include <map>

#include "base/collections.hpp"
#include "transform/rewritten.hpp"
#include "witness/cutting.hpp"

namespace hypersafe::transform {
namespace {

/// Cone-of-influence reduction: the models keep only what can influence the formula, a constraint, fairness, a fault or
/// a probe. The rest of a model always has a step, so the answer is the same.
class Cone final : public Rewritten {
 public:
  /// Without `cuts`, only inputs that nothing reads are left out.
  Cone(Context& context, const Task& source, const Facts& facts, bool cuts);

  const Task& task() const override { return task_; }
  const Facts& facts() const override { return facts_.value(); }

  std::optional<Evidence> lift(Evidence evidence) const override {
    for (Witness* const path : evidence.paths()) widen(*path);
    return evidence;
  }

 private:
  struct Part {
    Slice slice;
    Model model;
    /// For each variable of the source, its number in `model`.
    std::vector<std::optional<VarId>> ids;
  };

  void add_part(Exprs& exprs, const Slice& slice);
  /// Gives kNoExpr unless `id` is a variable.
  ExprId renamed(Exprs& exprs, ExprId id, const Model& source) const;
  /// `before` is null for an initial state.
  Valuation widened(const Model& source, const Valuation& own, const Valuation* before, Evaluator& evaluator) const;
  /// The plain evaluator works out the variables that were left out.
  void widen(Witness& witness) const;

  const Context& context_;
  const Task& source_;
  std::map<const Model*, Part> parts_;
  Problem problem_;
  Task task_;
  std::optional<Facts> facts_;
};

Cone::Cone(Context& context, const Task& source, const Facts& facts, bool cuts)
    : context_(context), source_(source), problem_{source.property()}, task_(source) {
  Exprs& exprs = context.exprs;
  task_.problem = &problem_;
  const std::vector<const Model*>& models = source.problem->models;
  for (const Model* model : models) {
    if (!parts_.contains(model)) {
      std::vector<ExprId> seeds = exprs.leaves(model->probes);
      for (std::size_t trace = 0; trace < models.size(); ++trace) {
        if (models[trace] == model) append(seeds, problem_.property.leaves_on(exprs, trace));
      }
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
    return is_variable(exprs[id].op) ? renamed(exprs, id, *models[exprs[id].trace()]) : kNoExpr;
  });
  for (std::size_t trace = 0; trace < models.size(); ++trace) {
    std::optional<Reading>& at = problem_.property.quantifiers[trace].at;
    if (!at) continue;
    exprs.substitute_in(std::array{&at->condition}, [&](ExprId id) {
      return exprs[id].trace() == Reading::kClock ? kNoExpr : renamed(exprs, id, *models[trace]);
    });
  }
  facts_.emplace(exprs, problem_.models);
}

void Cone::add_part(Exprs& exprs, const Slice& slice) {
  const Model& source = slice.model();
  Part& part = parts_.emplace(&source, Part{slice}).first->second;
  Model& model = part.model;
  model.name = source.name;
  model.has_assumptions = source.has_assumptions;
  model.can_always_act = source.can_always_act;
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
  exprs.substitute_in(places, [&](ExprId id) { return renamed(exprs, id, source); });
}

ExprId Cone::renamed(Exprs& exprs, ExprId id, const Model& source) const {
  const Expr leaf = exprs[id];
  if (!is_variable(leaf.op)) return kNoExpr;
  return exprs.variable(leaf.op, parts_.at(&source).ids[leaf.variable()].value(), leaf.range, leaf.trace());
}

Valuation Cone::widened(const Model& source, const Valuation& own, const Valuation* before,
                        Evaluator& evaluator) const {
  const std::vector<std::optional<VarId>>& ids = parts_.at(&source).ids;
  Valuation values = plainest_valuation(source);
  for (VarId id = 0; id < ids.size(); ++id) {
    if (const std::optional<VarId> own_id = ids[id]) values[id] = own[*own_id];
  }
  parts_.at(&source).slice.run_dropped(before, values, evaluator);
  return values;
}

void Cone::widen(Witness& witness) const {
  Evaluator evaluator(context_);
  for (std::size_t index = 0; index < witness.traces.size(); ++index) {
    const Model& source = *source_.problem->models[index];
    const Part& part = parts_.at(&source);
    FullRun* const run = witness.run_of(index) != nullptr ? &witness.runs[index].value() : nullptr;
    Trace& trace = run != nullptr ? run->steps : witness.traces[index];
    const Trace own = std::exchange(trace, {});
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
    if (run != nullptr) witness.traces[index] = witness::cut_of(*run, witness.loop);
    if (std::optional<Witness::FaultyStep>& faulty = witness.faulty_step; faulty && faulty->trace == index) {
      faulty->now = trace.back();
      faulty->next = widened(source, faulty->next, &faulty->now, evaluator);
    }
  }
}

}  // namespace

std::unique_ptr<Rewritten> keep_cone(const Task& source, const Facts& facts, Workspace& workspace) {
  return std::make_unique<Cone>(workspace.context, source, facts, workspace.settings.reductions.cone);
}

}  // namespace hypersafe::transform
