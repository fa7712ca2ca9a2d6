#include "engines/aligned/engine.hpp"

#include <map>

#include "base/collections.hpp"
#include "engines/aligned/cut_model.hpp"
#include "engines/alternation/engine.hpp"
#include "engines/explicit/engine.hpp"
#include "engines/explicit/search.hpp"
#include "witness/cutting.hpp"

namespace hypersafe::engines {
namespace {

/// A task in lockstep, on cut models in place of those that are read at some steps only.
class CutTask {
 public:
  CutTask(const Task& source, const Facts& facts, Workspace& workspace)
      : problem{source.property(), source.problem->models}, task(source), cut_of_(problem.models.size()) {
    Exprs& exprs = workspace.context.exprs;
    task.problem = &problem;
    task.may_repeat_inputs = false;
    // Traces that read one model alike share their cut, so that the search can use their symmetry.
    std::map<std::pair<const Model*, ExprId>, std::vector<std::size_t>> groups;
    for (std::size_t trace = 0; trace < cut_of_.size(); ++trace) {
      if (const std::optional<Reading> at = std::exchange(problem.property.quantifiers[trace].at, {}))
        groups[{problem.models[trace], at->condition}].push_back(trace);
    }
    for (const auto& [way, traces] : groups) {
      std::vector<ExprId> leaves;
      for (const std::size_t trace : traces)
        append(leaves, exprs.on_trace(problem.property.body.leaves_on(exprs, trace), 0));
      sort_unique(leaves);
      const CutModel& cut =
          cuts.emplace_back(facts.total(*way.first), Reading{way.second}, std::move(leaves), source, workspace);
      if (cut.faults()) return;
      for (const std::size_t trace : traces) {
        cut_of_[trace] = &cut;
        problem.models[trace] = &cut.model();
      }
    }
    rewrite_atoms(exprs);
  }

  std::deque<CutModel> cuts;
  Problem problem;
  Task task;

  void restore(Witness& witness) const {
    witness.runs.resize(witness.traces.size());
    for (std::size_t trace = 0; trace < witness.traces.size(); ++trace) {
      if (cut_of_[trace] == nullptr) continue;
      const FullRun& run = witness.runs[trace].emplace(cut_of_[trace]->run_of(witness.traces[trace], witness.loop));
      witness.traces[trace] = witness::cut_of(run, witness.loop);
    }
  }

 private:
  void rewrite_atoms(Exprs& exprs) {
    std::vector<ExprId*> atoms;
    for (Formula::Node& node : problem.property.body.nodes) {
      node.mentions.clear();
      if (node.connective == Connective::Atom) atoms.push_back(&node.atom);
    }
    std::unordered_map<ExprId, ExprId> values;
    for (const ExprId leaf : exprs.leaves(problem.property.body.atoms())) {
      const unsigned trace = exprs[leaf].trace();
      if (cut_of_[trace] != nullptr)
        values[leaf] = exprs.on_trace(cut_of_[trace]->value_of(exprs.on_trace(leaf, 0)), trace);
    }
    exprs.substitute_in(atoms, [&](ExprId id) { return values.contains(id) ? values.at(id) : kNoExpr; });
  }

  /// By trace; null for one that is read at every step.
  std::vector<const CutModel*> cut_of_;
};

class AlignedEngine final : public Engine {
 public:
  std::string name() const override { return "explicit"; }

  Fit fit(const Task& task, const Facts& facts) const override {
    return task.property().skips_steps() ? fit_of_enumeration(task, facts) : Fit{Fit::None};
  }

  Evidence run(const Task& task, const Facts& facts, Workspace& workspace) const override {
    workspace.method = "breadth-first search of the model";
    const CutTask cut(task, facts, workspace);
    if (cut.cuts.back().faults()) return {FaultMet{}};
    const Engine& engine = task.alternates() ? alternation_engine() : explicit_engine();
    Evidence evidence = engine.run(cut.task, Facts(workspace.context.exprs, cut.problem.models), workspace);
    workspace.stats.model_states = 0;
    for (const CutModel& model : cut.cuts) {
      if (model.has_dead_end()) evidence.dead_ends = Known::Yes;
      workspace.stats.model_states += model.source_states();
    }
    std::optional<Witness> none;
    Found* const found = std::get_if<Found>(&evidence.outcome);
    FaultMet* const fault = std::get_if<FaultMet>(&evidence.outcome);
    std::optional<Witness>& witness = found != nullptr ? found->witness : fault != nullptr ? fault->path : none;
    if (witness && witness->faulty_step) return {FaultMet{}};
    if (witness) cut.restore(*witness);
    return evidence;
  }
};

}  // namespace

const Engine& aligned_engine() {
  static const AlignedEngine kEngine;
  return kEngine;
}

}  // namespace hypersafe::engines
