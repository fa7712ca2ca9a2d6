#include "problem/mimicry.hpp"
#include "transform/rewritten.hpp"

namespace hypersafe::transform {
namespace {

/// The inner traces get one fixed strategy, which leaves a task without alternation. Only a proof carries over.
class CopiedChoices final : public Rewritten {
 public:
  CopiedChoices(const Task& source, const Facts& facts, Workspace& workspace)
      : workspace_(workspace),
        problem_(with_copied_choices(workspace.context.exprs, *source.problem, facts)),
        facts_(workspace.context.exprs, problem_),
        task_(witness_task(problem_, source.stuttering)) {
    task_.wants_shortest = false;
  }

  const Task& task() const override { return task_; }
  const Facts& facts() const override { return facts_; }

  std::optional<Evidence> lift(Evidence evidence) const override {
    workspace_.method = "inner traces that copy the outer ones' choices";
    workspace_.stats.depth = 0;
    if (evidence.as<engines::Proved>() == nullptr) return {};
    return Evidence{std::move(evidence.outcome)};
  }

 private:
  Workspace& workspace_;
  Problem problem_;
  Facts facts_;
  Task task_;
};

}  // namespace

std::unique_ptr<Rewritten> copy_outer_choices(const Task& source, const Facts& facts, Workspace& workspace) {
  if (!inner_traces_can_copy(source, facts) || spec_may_fault(workspace.context.exprs, source.property().body))
    return nullptr;
  return std::make_unique<CopiedChoices>(source, facts, workspace);
}

}  // namespace hypersafe::transform
