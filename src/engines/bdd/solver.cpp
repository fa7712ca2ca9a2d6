#include "engines/bdd/solver.hpp"

#include "engines/bdd/walk.hpp"

namespace hypersafe::engines {
namespace {

bool only_watches(const Reachability& question, VarId id) {
  return question.loop && id >= question.loop->first && id < question.loop->end;
}

std::vector<ExprId> conditions_of(Exprs& exprs, const Reachability& question, Relation relation,
                                  ExprId Variable::*chosen) {
  std::erase_if(relation.assignments, [&](const Assignment& own) { return only_watches(question, own.target); });
  return symbolic::conditions_of(exprs, question.model, relation, chosen);
}

void run_watch(const Context& context, const Reachability& question, std::size_t loop, Trace& run) {
  run[loop][question.loop.value().starts] = 1;
  Evaluator evaluator(context);
  for (std::size_t position = 0; position < run.size(); ++position) {
    evaluator.look_at(run[position == 0 ? 0 : position - 1], run[position]);
    for (const Assignment& assignment : (position == 0 ? question.model.initial : question.model.next).assignments) {
      if (only_watches(question, assignment.target))
        run[position][assignment.target] = evaluator(assignment.choices[0].low).value;
    }
  }
}

std::unique_ptr<BddMachine> machine_for(Exprs& exprs, const Reachability& question) {
  const Model& model = question.model;
  const BddMachine::Definition definition{conditions_of(exprs, question, model.initial, &Variable::now),
                                          conditions_of(exprs, question, model.next, &Variable::next),
                                          question.loop ? question.loop->fairness : std::vector<Fairness>()};
  std::vector<VarId> variables;
  for (VarId id = 0; id < model.variables.size(); ++id) {
    if (!only_watches(question, id)) variables.push_back(id);
  }
  const VariableOrder order = order_variables(exprs, model, variables, definition.steps, symbolic::first_twins(model));
  return std::make_unique<BddMachine>(exprs, model, order, definition);
}

}  // namespace

Outcome BddSolver::solve(const Reachability& question) {
  Exprs& exprs = workspace_.context.exprs;
  if (question.on_checked) question.on_checked(0);
  const std::unique_ptr<BddMachine> machine = machine_for(exprs, question);
  const Bdd in_state = machine->encoding.translate(exprs, question.target.in_state);
  const Bdd in_step =
      machine->encoding.translate(exprs, question.loop ? question.loop->shortcut : question.target.in_step);
  BddWalk walk(*machine, machine->initial);
  BddLevels search(machine->initial);
  do {
    const Bdd level = search.levels.back();
    if (search.levels.size() > question.depth) return CheckedUpTo{question.depth};
    if (!is_false(level & in_state)) {
      walk.descend(search.levels, in_state);
      return Found{Witness::of_path(walk.trace(), {})};
    }
    if (const Bdd after = machine->after(level & in_step); !is_false(after)) {
      walk.descend(search.levels, level & machine->before(after, in_step));
      walk.step_into(after, in_step);
      return Found{Witness{.traces = {walk.trace()}}};
    }
    if (question.on_checked) question.on_checked(search.levels.size());
  } while (machine->advance(search));
  if (!question.loop) return Proved{};

  machine->confine_to(search.reached);
  const FairCore core = machine->fair_core(search.reached);
  if (is_false(core.states)) return Proved{};
  // A short way to where all grants are near makes a short lasso.
  Bdd entry = core.states;
  for (const BddFairness& condition : machine->fairness) {
    if (const Bdd grants = entry & machine->before(core.states, core.steps & condition.grant); !is_false(grants))
      entry = grants;
  }
  walk.descend(search.levels, entry);
  walk.loop_in(core);
  Trace run = walk.trace();
  run_watch(workspace_.context, question, walk.loop().value(), run);
  return Found{Witness{.traces = {std::move(run)}}};
}

}  // namespace hypersafe::engines
