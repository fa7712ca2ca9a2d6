#include "engines/bdd/engine.hpp"

#include "engines/bdd/alternation.hpp"
#include "engines/bdd/explored_model.hpp"
#include "engines/bdd/solver.hpp"
#include "engines/common/ctl_evaluation.hpp"
#include "engines/common/duels.hpp"
#include "engines/common/model_slice.hpp"

namespace hypersafe::engines {
namespace {

using Question = Task::Question;

/// BuDDy recurses once for each variable.
constexpr std::size_t kMostBits = 10'000;
/// Past this, a circuit is left to the engines on SAT solvers.
constexpr std::size_t kMostCircuitBits = 200;

/// The condition p of a goal `F p`, if p reads only the state.
std::optional<ExprId> sought_state(Exprs& exprs, const Task& task) {
  spec::NormalForm form(exprs, task.property().body);
  const spec::Goal goal = goal_of(form, task);
  const spec::NormalForm::Node& rest = form[goal.rest];
  if (goal.rest == spec::NormalForm::kTrueFormula && !goal.has_premises()) return kTrue;
  if (goal.has_premises() || rest.kind != spec::NormalForm::Kind::Until ||
      rest.operands[0] != spec::NormalForm::kTrueFormula)
    return {};
  const ExprId literal = form[rest.operands[1]].literal;
  if (literal == kNoExpr || (exprs[literal].reads & (Expr::kInput | Expr::kNext)) != 0) return {};
  const Total total = FaultAnalysis(exprs).split(literal);
  return total.fault == kFalse ? std::optional(total.value) : std::nullopt;
}

/// Whether the reachable states of one model answer the task, so that it needs no composition.
bool is_about_model(Exprs& exprs, const Task& task) {
  const Model& model = *task.problem->models[0];
  if (task.problem->models.size() != 1 || model.has_assumptions || task.property().skips_steps()) return false;
  if (task.question != Question::Traces)
    return task.question != Question::ShortLasso && task.question != Question::SpecFault;
  const bool is_invariant = task.property().kind == Property::Kind::Invariant;
  const bool drops_fairness = !is_invariant && !task.is_fair && !model.fairness.empty();
  if (drops_fairness || task.depth != kAnyDepth || task.ends_with_prefix || !sought_state(exprs, task)) return false;
  return !is_invariant || is_invariant_of_states(exprs, task.property());
}

/// Answers what needs only the reachable states of one model, from what earlier tasks have found of those.
class ModelQuestion {
 public:
  ModelQuestion(const Task& task, const Facts& facts, Workspace& workspace, const BddManager& manager)
      : task_(task),
        facts_(facts),
        workspace_(workspace),
        exprs_(workspace.context.exprs),
        manager_(manager),
        source_(*task.problem->models[0]) {}

  /// Gives nothing if a fault is reachable, since only a composition can weigh that.
  std::optional<Evidence> answer() {
    if (task_.question == Question::Traces) return find_state();
    load();
    if (!model_->explore(bddfalse, task_.question == Question::ModelFault ? task_.depth : kAnyDepth, workspace_))
      return task_.asks_about_all_states() ? std::optional(Evidence{FaultMet{}}) : std::nullopt;
    if (!model_->search.is_complete) return Evidence{CheckedUpTo{task_.depth}};
    if (task_.question == Question::Census)
      return with_survey(Counted{count(), is_false(model_->search.reached) ? 0 : model_->search.levels.size()});
    if (task_.question == Question::Branching) {
      SymbolicSpace space(*model_, source_.stutters(task_.stuttering), workspace_.context);
      return with_survey(CtlEvaluation(space, task_, exprs_, workspace_.budget).run());
    }
    if (task_.question == Question::ModelFault || is_false(model_->dead_ends())) return with_survey(Proved{});
    Witness path = model_->witness_of(workspace_.context, walk_to(model_->dead_ends()));
    path.traces[0].pop_back();
    return with_survey(Found{std::move(path)});
  }

 private:
  void load() {
    model_ = static_cast<ExploredModel*>(manager_.kept());
    Slice slice = slice_for_branching(task_, facts_, workspace_, model_ != nullptr ? &model_->slice : nullptr);
    if (model_ != nullptr && model_->slice.covers(slice)) return;
    auto fresh = std::make_unique<ExploredModel>(exprs_, std::move(slice));
    model_ = fresh.get();
    manager_.keep(std::move(fresh));
  }

  std::string count() const { return model_->machine->encoding.count_states(model_->search.reached); }

  Evidence with_survey(Outcome outcome) {
    const std::string states = count();
    workspace_.stats.states = states.size() <= std::numeric_limits<std::uint64_t>::digits10 ? std::stoull(states) : 0;
    workspace_.stats.depth = model_->search.levels.size();
    return {.outcome = std::move(outcome),
            .fault_free = kAnyDepth,
            .dead_ends = is_false(model_->dead_ends()) ? Known::No : Known::Yes,
            .covers_models = true};
  }

  BddWalk walk_to(const Bdd& target) const {
    BddWalk walk(*model_->machine, model_->machine->initial);
    walk.descend(model_->search.levels, target);
    return walk;
  }

  std::optional<Evidence> find_state() {
    const bool is_invariant = task_.property().kind == Property::Kind::Invariant;
    load();
    const bool stutters = source_.stutters(task_.stuttering);
    const bool goes_on = is_invariant || (source_.fairness.empty() && facts_.of(source_).is_live);
    Bdd target = model_->machine->encoding.translate(exprs_, sought_state(exprs_, task_).value());
    if (!model_->explore(goes_on ? target : bddfalse, kAnyDepth, workspace_)) return {};
    target &= goes_on ? model_->search.reached : model_->fair_states(stutters);
    if (is_false(target)) return with_survey(Proved{});

    BddWalk walk = walk_to(target);
    const std::size_t prefix = walk.trace().size();
    if (!goes_on && task_.wants_witness) {
      const FairCore core = model_->machine->fair_core(model_->fair_states(stutters));
      walk.go_to(model_->search.reached, core.states);
      walk.loop_in(core);
    } else if (!is_invariant) {
      walk.step_into(goes_on ? bddtrue : model_->search.reached);
    }
    Witness witness = model_->witness_of(workspace_.context, walk);
    if (!walk.loop() && !is_invariant) witness.traces[0].pop_back();
    witness.prefix = prefix;
    return Evidence{Found{std::move(witness)}};
  }

  const Task& task_;
  const Facts& facts_;
  Workspace& workspace_;
  Exprs& exprs_;
  const BddManager& manager_;
  const Model& source_;
  ExploredModel* model_ = nullptr;
};

class BddEngine final : public Engine {
 public:
  std::string name() const override { return "bdd"; }

  Fit fit(const Task& task, const Facts& facts) const override {
    if (std::optional<Fit> unfit = task.alternates() ? unfit_for_duel(task, facts) : std::nullopt) return *unfit;
    const std::vector<const Model*>& models = task.problem->models;
    if (task.question == Question::Census && models[0]->has_assumptions) return {Fit::None};
    std::size_t bits = 0;
    bool has_circuit = false;
    for (const Model* model : models) {
      for (const Variable& variable : model->variables) bits += variable.domain.bits();
      has_circuit |= facts.of(*model).is_circuit && model->outline.instances.empty();
    }
    if (bits > kMostBits) return {Fit::None};
    const bool is_hopeless = has_circuit && !task.asks_about_all_states() && bits > kMostCircuitBits;
    const bool is_plain_duel = task.alternates() && task.depth == kAnyDepth;
    const Fit::Prospect prospect = !is_plain_duel                     ? Fit::Fair
                                   : has_eventuality(task.property()) ? Fit::Good
                                                                      : Fit::Poor;
    return {.prospect = is_hopeless ? Fit::Remote : prospect, .is_exclusive = true};
  }

  // The diagrams of a model are kept for its later tasks, so the model must stay the one that those name.
  std::vector<Rewrite> rewrites(const Task& task, Exprs& exprs) const override {
    if (task.alternates()) return {Rewrite::Cone};
    return is_about_model(exprs, task) ? std::vector<Rewrite>() : std::vector{Rewrite::Cone, Rewrite::Sharing};
  }

  Evidence run(const Task& task, const Facts& facts, Workspace& workspace) const override {
    workspace.method = "fixpoints on binary decision diagrams";
    const BddManager manager(workspace.settings.cache->of<BddManager::Ticket>(), workspace.budget);
    if (task.alternates()) return {settle_duel(task, facts, workspace)};
    if (is_about_model(workspace.context.exprs, task)) {
      if (std::optional<Evidence> evidence = ModelQuestion(task, facts, workspace, manager).answer())
        return std::move(*evidence);
    }
    BddSolver solver(workspace);
    return {answer_by_reachability(task, facts, workspace, solver)};
  }
};

}  // namespace

const Engine& bdd_engine() {
  static const BddEngine kEngine;
  return kEngine;
}

}  // namespace hypersafe::engines
