#include "problem/facts.hpp"

#include "base/collections.hpp"
#include "model/freedom.hpp"
#include "problem/late_choices.hpp"
#include "problem/plan.hpp"

namespace hypersafe {
namespace {

/// A slice with no more bits than this in all is not worth a plan.
constexpr std::size_t kFewBits = 16;
constexpr double kHopelessBits = 64;

bool is_made_of_gates(const Model& model) {
  const auto is_word = [](const Variable& variable) { return variable.type.kind != Type::Boolean; };
  const auto is_state = [](const Variable& variable) { return !variable.is_input(); };
  const auto states = static_cast<std::size_t>(std::count_if(model.variables.begin(), model.variables.end(), is_state));
  const auto are_single = [](const Relation& relation) {
    return std::all_of(relation.assignments.begin(), relation.assignments.end(), is_single);
  };
  const bool has_words = std::any_of(model.variables.begin(), model.variables.end(), is_word);
  return (!has_words || !model.memories.empty()) && model.actions.empty() && model.initial.constraints.empty() &&
         states == model.next.assignments.size() && are_single(model.initial) && are_single(model.next);
}

bool holds_secret(const Slice& slice) {
  const std::vector<Secret>& secrets = slice.model().secrets;
  return std::any_of(secrets.begin(), secrets.end(), [&](const Secret& secret) {
    return std::any_of(secret.variables.begin(), secret.variables.end(),
                       [&](VarId id) { return slice.roles[id] != Slice::Role::Dropped; });
  });
}

/// At the start, and in a step.
std::pair<double, double> open_bits_of(Exprs& exprs, const Slice& slice, bool is_circuit) {
  const Model& model = slice.model();
  double start_bits = 0;
  double input_bits = 0;
  for (VarId id = 0; id < slice.roles.size(); ++id) {
    const unsigned bits = model.variables[id].domain.bits();
    if (slice.roles[id] == Slice::Role::Input) input_bits += bits;
    if (slice.roles[id] == Slice::Role::Stored && !slice.total->initial.assignments[id]) start_bits += bits;
  }
  // A plan for a large design takes long, and could only tell how far its assumptions narrow a step.
  if (is_circuit && (model.next.constraints.empty() || start_bits > kHopelessBits)) return {start_bits, input_bits};
  const auto [start_plan, step_plan] = plans_of(exprs, slice);
  // A circuit's assumptions rule out few of its inputs.
  double step_bits = is_circuit ? step_plan.open_bits : step_plan.unpruned_bits;
  for (const Action& action : model.actions) {
    double bits = 0;
    for (const VarId id : action.arguments) bits += model.variables[id].domain.bits();
    step_bits = std::max(step_bits, bits);
  }
  return {start_plan.unpruned_bits, step_bits};
}

/// A wide constant would only split a later state as widely as it splits the start.
double late_bits_of(Exprs& exprs, const Slice& slice) {
  constexpr unsigned kWidestConstant = 4;
  constexpr std::size_t kMostConstants = 256;
  const Model& model = slice.model();
  const std::vector<VarId> constants = unknown_constants_of(exprs, model);
  if (constants.empty() || constants.size() > kMostConstants) return 0;
  std::unordered_map<ExprId, ExprId> starts;
  for (const Assignment& start : model.initial.assignments) {
    if (is_single(start)) starts[model.variables[start.target].now] = start.choices[0].low;
  }
  std::vector<ExprId> roots;
  for (const Total& constraint : slice.total->next.constraints) roots.push_back(constraint.value);
  for (const VarId id : slice.with_role(Slice::Role::Stored)) {
    const std::optional<TotalAssignment>& step = slice.total->next.assignments[id];
    for (const Choice& choice : step && !contains(constants, id) ? step->choices : std::vector<Choice>())
      append(roots, std::array{choice.guard, choice.low, choice.high});
  }
  const std::vector<ExprId> read =
      exprs.leaves(exprs.substitute(roots, [&](ExprId id) { return starts.contains(id) ? starts[id] : kNoExpr; }));
  double bits = 0;
  for (const VarId id : constants) {
    const Variable& constant = model.variables[id];
    if (slice.roles[id] == Slice::Role::Stored && constant.domain.bits() <= kWidestConstant &&
        !contains(read, constant.now))
      bits += constant.domain.bits();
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
  is_live = is_total || model.can_always_act;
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
    const Slice slice(exprs, total(model), problem.property.leaves_on(exprs, trace), {});
    are_secrets_out_of_reach &= !holds_secret(slice);
    if (slice.bits() <= kFewBits || contains(measured, slice)) continue;
    measured.push_back(slice);
    const auto [start_bits, step_bits] = open_bits_of(exprs, slice, of(model).is_circuit);
    if (step_bits > step.bits) step = {step_bits, &model};
    if (start_bits <= start.bits) continue;
    start = {start_bits, &model};
    late_bits = start_bits <= kFewBits || of(model).is_circuit ? 0 : late_bits_of(exprs, slice);
  }
}

bool spec_may_fault(Exprs& exprs, const Formula& formula) {
  FaultAnalysis faults(exprs);
  const std::vector<ExprId> atoms = formula.atoms();
  return std::any_of(atoms.begin(), atoms.end(), [&](ExprId atom) { return faults.split(atom).fault != kFalse; });
}

}  // namespace hypersafe
