#include "transform/solve.hpp"

namespace hypersafe::transform {
namespace {

using engines::GaveUp;
using engines::Rewrite;

Rewriter* rewriter_of(Rewrite rewrite) {
  switch (rewrite) {
    case Rewrite::Observations: return read_at_observations;
    case Rewrite::Assumptions: return move_assumptions_to_formula;
    case Rewrite::SpentConstants: return reset_spent_constants;
    case Rewrite::CopiedChoices: return copy_outer_choices;
    case Rewrite::Stronger: return take_stronger_problem;
    case Rewrite::OpenMemories: return leave_memories_open;
    case Rewrite::MemoryPorts: return replace_memories_by_ports;
    case Rewrite::Cone: return keep_cone;
    case Rewrite::Sharing: break;
  }
  return share_between_copies;
}

Evidence until_stopped(Workspace& workspace, const std::function<Evidence()>& work) {
  Evidence evidence;
  if (const std::optional<StopCause> cause = stop_of([&] { evidence = work(); })) {
    if (workspace.cluster != nullptr) workspace.cluster->stop(*cause);
    evidence.outcome = GaveUp{reason_of(*cause)};
  }
  return evidence;
}

Evidence solve_after(std::span<const Rewrite> rewrites, const engines::Engine& engine, const Task& task,
                     const Facts& facts, Workspace& workspace) {
  if (rewrites.empty()) {
    Evidence evidence = until_stopped(workspace, [&] { return engine.run(task, facts, workspace); });
    std::optional<Witness> open_prefix = std::exchange(workspace.open_prefix, {});
    if (evidence.as<GaveUp>() != nullptr) evidence.open_prefix = std::move(open_prefix);
    return evidence;
  }
  if (const std::unique_ptr<Rewritten> rewritten = rewriter_of(rewrites[0])(task, facts, workspace)) {
    if (std::optional<Evidence> answer = rewritten->own_answer()) return std::move(*answer);
    Evidence evidence = solve_after(rewrites.subspan(1), engine, rewritten->task(), rewritten->facts(), workspace);
    const GaveUp* const gave_up = evidence.as<GaveUp>();
    const std::optional<StopCause> stop = gave_up != nullptr ? cause_of(gave_up->reason) : std::nullopt;
    if (std::optional<Evidence> lifted = rewritten->lift(std::move(evidence))) return std::move(*lifted);
    if (stop) throw Stopped(*stop);
  }
  return solve_after(rewrites.subspan(1), engine, task, facts, workspace);
}

}  // namespace

Evidence solve(const engines::Engine& engine, const Task& task, const Facts& facts, Workspace workspace) {
  Exprs& exprs = workspace.context.exprs;
  const Exprs::Watch watch(exprs, workspace.budget);
  Evidence evidence = until_stopped(
      workspace, [&] { return solve_after(engine.rewrites(task, exprs), engine, task, facts, workspace); });
  evidence.method = std::move(workspace.method);
  evidence.stats = std::move(workspace.stats);
  return evidence;
}

}  // namespace hypersafe::transform
