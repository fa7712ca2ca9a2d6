#include "engines/abc/engine.hpp"

#include "engines/common/abc_calls.hpp"
#include "problem/mimicry.hpp"

namespace hypersafe::engines {
namespace {

class AbcEngine final : public Engine {
 public:
  std::string name() const override { return "abc"; }

  Fit fit(const Task& task, const Facts& facts) const override {
    if (inner_traces_can_copy(task, facts)) return {has_abc() ? Fit::Poor : Fit::None};
    if (std::optional<Fit> unfit = unfit_for_reachability(task)) return *unfit;
    if (!has_abc()) return {Fit::None, kAbcIsMissing};
    // On copies it is there in case the relational engine's guesses mislead that.
    return {task.compares_copies() && task.depth == kAnyDepth ? Fit::Poor : Fit::Fair};
  }

  std::vector<Rewrite> rewrites(const Task& /*task*/, Exprs& /*exprs*/) const override {
    return {Rewrite::CopiedChoices, Rewrite::Cone, Rewrite::Sharing};
  }

  Evidence run(const Task& task, const Facts& facts, Workspace& workspace) const override {
    if (task.alternates()) return {GaveUp{}};
    workspace.method = "ABC on the composed circuit";
    AbcSolver solver(workspace);
    return {answer_by_reachability(task, facts, workspace, solver)};
  }
};

}  // namespace

const Engine& abc_engine() {
  static const AbcEngine kEngine;
  return kEngine;
}

}  // namespace hypersafe::engines
