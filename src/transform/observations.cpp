#include <deque>
#include <map>

#include "base/collections.hpp"
#include "transform/cut_model.hpp"
#include "transform/rewritten.hpp"
#include "witness/cutting.hpp"

namespace hypersafe::transform {
namespace {

/// The task is in lockstep: each trace with `at` ranges over a CutModel, whose steps are only those that are read.
class AtObservations final : public Rewritten {
 public:
  AtObservations(const Task& source, const Facts& facts, Workspace& workspace)
      : stats_(workspace.stats),
        problem_{source.property(), source.problem->models},
        task_(source),
        cut_of_(problem_.models.size()) {
    Exprs& exprs = workspace.context.exprs;
    task_.problem = &problem_;
    task_.may_repeat_inputs = false;
    // Traces that read one model alike share their cut, so that the search can use their symmetry.
    std::map<std::pair<const Model*, ExprId>, std::vector<std::size_t>> groups;
    for (std::size_t trace = 0; trace < cut_of_.size(); ++trace) {
      if (const std::optional<Reading> at = std::exchange(problem_.property.quantifiers[trace].at, {}))
        groups[{problem_.models[trace], at->condition}].push_back(trace);
    }
    for (const auto& [way, traces] : groups) {
      std::vector<ExprId> leaves;
      for (const std::size_t trace : traces)
        append(leaves, exprs.on_trace(problem_.property.body.leaves_on(exprs, trace), 0));
      sort_unique(leaves);
      const CutModel& cut =
          cuts_.emplace_back(facts.total(*way.first), Reading{way.second}, std::move(leaves), source, workspace);
      if (cut.faults()) return;
      for (const std::size_t trace : traces) {
        cut_of_[trace] = &cut;
        problem_.models[trace] = &cut.model();
      }
    }
    rewrite_atoms(exprs);
    facts_.emplace(exprs, problem_.models);
  }

  const Task& task() const override { return task_; }
  const Facts& facts() const override { return facts_.value(); }

  std::optional<Evidence> own_answer() const override {
    return cuts_.back().faults() ? std::optional(Evidence{engines::FaultMet{}}) : std::nullopt;
  }

  std::optional<Evidence> lift(Evidence evidence) const override {
    stats_.model_states = 0;
    for (const CutModel& model : cuts_) {
      if (model.has_dead_end()) evidence.dead_ends = engines::Known::Yes;
      stats_.model_states += model.source_states();
    }
    // A full run is a fair lasso, which a prefix without a continuation does not give.
    evidence.open_prefix.reset();
    for (Witness* const path : evidence.paths()) {
      if (path->faulty_step) return Evidence{engines::FaultMet{}};
      restore(*path);
    }
    return evidence;
  }

 private:
  void restore(Witness& witness) const {
    witness.runs.resize(witness.traces.size());
    for (std::size_t trace = 0; trace < witness.traces.size(); ++trace) {
      if (cut_of_[trace] == nullptr) continue;
      const FullRun& run = witness.runs[trace].emplace(cut_of_[trace]->run_of(witness.traces[trace], witness.loop));
      witness.traces[trace] = witness::cut_of(run, witness.loop);
    }
  }

  void rewrite_atoms(Exprs& exprs) {
    std::vector<ExprId*> atoms;
    for (Formula::Node& node : problem_.property.body.nodes) {
      node.mentions.clear();
      if (node.connective == Connective::Atom) atoms.push_back(&node.atom);
    }
    std::unordered_map<ExprId, ExprId> values;
    for (const ExprId leaf : exprs.leaves(problem_.property.body.atoms())) {
      const unsigned trace = exprs[leaf].trace();
      if (cut_of_[trace] != nullptr)
        values[leaf] = exprs.on_trace(cut_of_[trace]->value_of(exprs.on_trace(leaf, 0)), trace);
    }
    exprs.substitute_in(atoms, [&](ExprId id) { return values.contains(id) ? values.at(id) : kNoExpr; });
  }

  Stats& stats_;
  std::deque<CutModel> cuts_;
  Problem problem_;
  Task task_;
  std::optional<Facts> facts_;
  /// For each trace, its cut model; null for a trace that is read at every step.
  std::vector<const CutModel*> cut_of_;
};

}  // namespace

std::unique_ptr<Rewritten> read_at_observations(const Task& source, const Facts& facts, Workspace& workspace) {
  if (!source.property().skips_steps()) return nullptr;
  workspace.method = "breadth-first search of the model";
  return std::make_unique<AtObservations>(source, facts, workspace);
}

}  // namespace hypersafe::transform
