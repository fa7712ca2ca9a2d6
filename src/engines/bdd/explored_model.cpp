#include "engines/bdd/explored_model.hpp"

#include <bit>

#include "base/collections.hpp"
#include "symbolic/model_builder.hpp"

namespace hypersafe::engines {
namespace {

/// What a move of the slice must meet, unless that part faults, and where it does.
std::vector<Total> parts_of(Exprs& exprs, const Slice& slice, const TotalRelation& relation, ExprId Variable::*chosen) {
  std::vector<Total> parts = relation.constraints;
  for (const VarId id : slice.with_role(Slice::Role::Stored)) {
    if (const std::optional<TotalAssignment>& assignment = relation.assignments[id])
      parts.push_back(
          {symbolic::is_offered(exprs, assignment->choices, slice.model().variables[id].*chosen), assignment->fault});
  }
  for (Total& part : parts) part.value = exprs.either(part.fault, part.value);
  return parts;
}

std::unique_ptr<BddMachine> machine_of(Exprs& exprs, const Slice& slice) {
  BddMachine::Definition definition{.fairness = slice.total->fairness};
  for (const Total& part : parts_of(exprs, slice, slice.total->initial, &Variable::now))
    definition.initial.push_back(part.value);
  for (const Total& part : parts_of(exprs, slice, slice.total->next, &Variable::next))
    definition.steps.push_back(part.value);
  std::vector<VarId> variables = slice.with_role(Slice::Role::Stored);
  append(variables, slice.with_role(Slice::Role::Input));
  const VariableOrder order = order_variables(exprs, slice.model(), variables, definition.steps, {});
  return std::make_unique<BddMachine>(exprs, slice.model(), order, definition);
}

}  // namespace

ExploredModel::ExploredModel(Exprs& exprs, Slice own_slice)
    : slice(std::move(own_slice)), machine(machine_of(exprs, slice)), search(machine->initial) {
  for (const Total& part : parts_of(exprs, slice, slice.total->initial, &Variable::now)) {
    if (part.fault != kFalse) start_faults_ |= machine->initial & machine->encoding.translate(exprs, part.fault);
  }
  for (const Total& part : parts_of(exprs, slice, slice.total->next, &Variable::next)) {
    if (part.fault != kFalse) step_faults_.push_back(machine->encoding.translate(exprs, part.fault));
  }
}

bool ExploredModel::is_fault_free() {
  if (levels_without_fault_ == search.levels.size()) return true;
  const auto is_met = [&](const Bdd& fault) { return !is_false(machine->after(search.reached & fault)); };
  if (!is_false(start_faults_) || std::any_of(step_faults_.begin(), step_faults_.end(), is_met)) return false;
  levels_without_fault_ = search.levels.size();
  return true;
}

bool ExploredModel::explore(const Bdd& target, Depth depth, Workspace& workspace) {
  machine->stuttering = bddfalse;
  for (bool is_met = !is_false(search.reached & target);
       !is_met && !search.is_complete && search.levels.size() < depth;) {
    if (std::has_single_bit(search.levels.size()) && !is_fault_free()) return false;
    if (!machine->advance(search)) machine->confine_to(search.reached);
    is_met = !is_false(search.levels.back() & target);
    if (!is_false(target)) workspace.stats.depth = levels_without_fault_;
    workspace.report_progress();
    workspace.report_depth(search.levels.size());
  }
  return is_fault_free();
}

const Bdd& ExploredModel::dead_ends() {
  if (!dead_ends_)
    dead_ends_ = slice.total->next.constraints.empty() ? bddfalse : search.reached - machine->before(search.reached);
  return *dead_ends_;
}

const Bdd& ExploredModel::fair_states(bool stutters) {
  const Bdd& dead = dead_ends();
  machine->stuttering = stutters ? dead : bddfalse;
  std::optional<Bdd>& fair = fair_states_[stutters ? 1 : 0];
  if (!fair && machine->fairness.empty() && machine->stuttering == dead) fair = search.reached;
  if (!fair) fair = machine->until(search.reached, machine->fair_core(search.reached).states);
  return *fair;
}

Witness ExploredModel::witness_of(const Context& context, const BddWalk& walk) const {
  Trace trace = walk.trace();
  Evaluator evaluator(context);
  slice.run_dropped(nullptr, trace[0], evaluator);
  for (std::size_t step = 1; step < trace.size(); ++step) {
    const Valuation& before = trace[step - 1];
    slice.run_dropped(&before, trace[step], evaluator);
    if (is_false(machine->stuttering & machine->encoding.cube_of(before, BddEncoding::Role::Now))) continue;
    for (const VarId id : slice.with_role(Slice::Role::Dropped)) trace[step][id] = before[id];
  }
  for (const VarId id : slice.with_role(Slice::Role::Input))
    trace.back()[id] = trace[walk.loop().value_or(trace.size() - 1)][id];
  return Witness::of_path(std::move(trace), walk.loop());
}

void SymbolicSpace::Walk::go_to(const Bdd& through, const Bdd& target) {
  const bool is_from_start = is_at(space_.initial() & space_.fair()) && through == space_.fair();
  if (is_from_start) return descend(space_.model_.search.levels, target);
  BddWalk::go_to(through, target);
}

void SymbolicSpace::Walk::loop_within(const Bdd& states) {
  const FairCore core = space_.machine_.fair_core(states);
  go_to(states, core.states);
  loop_in(core);
}

std::optional<std::size_t> SymbolicSpace::least_steps(const Bdd& from, const Bdd& to) const {
  BddLevels search(from);
  while (is_false(search.levels.back() & to)) {
    if (!machine_.advance(search)) return {};
  }
  return search.levels.size() - 1;
}

std::optional<std::size_t> SymbolicSpace::most_steps(const Bdd& from, const Bdd& within) const {
  std::size_t steps = 0;
  for (Bdd lasting = within; !is_false(lasting & from); ++steps) {
    const Bdd longer = lasting & machine_.before(lasting);
    if (std::exchange(lasting, longer) == longer) return {};
  }
  return steps;
}

}  // namespace hypersafe::engines
