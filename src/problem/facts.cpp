#include "problem/facts.hpp"

#include "base/collections.hpp"
#include "problem/plan.hpp"

namespace hypersafe {
namespace {

/// A slice with no more bits than this in all is not worth a plan.
constexpr double kFewBits = 16;

bool is_made_of_gates(const Model& model) {
  const auto is_word = [](const Variable& variable) { return variable.type.kind != Type::Boolean; };
  const auto is_state = [](const Variable& variable) { return !variable.is_input(); };
  const auto states = static_cast<std::size_t>(std::count_if(model.variables.begin(), model.variables.end(), is_state));
  const bool has_words = std::any_of(model.variables.begin(), model.variables.end(), is_word);
  return (!has_words || !model.memories.empty()) && model.initial.constraints.empty() &&
         states == model.next.assignments.size();
}

bool holds_secret(const Slice& slice) {
  const std::vector<Secret>& secrets = slice.model().secrets;
  return std::any_of(secrets.begin(), secrets.end(), [&](const Secret& secret) {
    return std::any_of(secret.variables.begin(), secret.variables.end(),
                       [&](VarId id) { return slice.roles[id] != Slice::Role::Dropped; });
  });
}

double declared_bits(const Slice& slice) {
  double bits = 0;
  for (VarId id = 0; id < slice.roles.size(); ++id) {
    if (slice.roles[id] != Slice::Role::Dropped) bits += slice.model().variables[id].domain.bits();
  }
  return bits;
}

}  // namespace

ModelFacts::ModelFacts(Exprs& exprs, const Model& model) : total(exprs, model), is_circuit(is_made_of_gates(model)) {
  const std::vector<ExprId>& constraints = model.next.constraints;
  if (constraints.empty()) return;
  const auto reads_state = [&](ExprId id) { return (exprs[id].reads & (Expr::kState | Expr::kNext)) != 0; };
  constrains_only_inputs = std::none_of(constraints.begin(), constraints.end(), reads_state);
  is_total = plans_of(exprs, Slice(exprs, total, {}, {.fairness = false})).second.is_total;
}

std::shared_ptr<const ModelFacts> FactCache::of(Exprs& exprs, const Model& model) {
  std::shared_ptr<const ModelFacts>& facts = known_[&model];
  if (!facts) facts = std::make_shared<ModelFacts>(exprs, model);
  return facts;
}

Facts::Facts(Exprs& exprs, const Problem& problem, FactCache& cache) { derive(exprs, problem, cache); }

Facts::Facts(Exprs& exprs, const Problem& problem) {
  FactCache cache;
  derive(exprs, problem, cache);
}

Facts::Facts(Exprs& exprs, std::span<const Model* const> models) {
  FactCache cache;
  for (const Model* model : models) models_[model] = cache.of(exprs, *model);
}

void Facts::derive(Exprs& exprs, const Problem& problem, FactCache& cache) {
  are_secrets_out_of_reach = !problem.models[0]->secrets.empty();
  std::vector<Slice> measured;
  for (std::size_t trace = 0; trace < problem.models.size(); ++trace) {
    const Model& model = *problem.models[trace];
    models_[&model] = cache.of(exprs, model);
    const Slice slice(exprs, total(model), problem.property.body.leaves_on(exprs, trace), {});
    are_secrets_out_of_reach &= !holds_secret(slice);
    if (declared_bits(slice) <= kFewBits || contains(measured, slice)) continue;
    measured.push_back(slice);
    const auto [start_plan, step_plan] = plans_of(exprs, slice);
    // A circuit's assumptions rule out few of its inputs.
    const double step_bits = of(model).is_circuit ? step_plan.open_bits : step_plan.unpruned_bits;
    if (step_bits > step.bits) step = {step_bits, &model};
    if (start_plan.unpruned_bits > start.bits) start = {start_plan.unpruned_bits, &model};
  }
}

bool spec_may_fault(Exprs& exprs, const Formula& formula) {
  FaultAnalysis faults(exprs);
  const std::vector<ExprId> atoms = formula.atoms();
  return std::any_of(atoms.begin(), atoms.end(), [&](ExprId atom) { return faults.split(atom).fault != kFalse; });
}

}  // namespace hypersafe
