#include <set>

#include "base/collections.hpp"
#include "transform/rewritten.hpp"

namespace hypersafe::transform {
namespace {

/// Whether the bodies differ only in premises `G p`, of which the other body keeps some conjuncts.
bool drops_only_premises(Exprs& exprs, const Task& task, const Formula& other) {
  const Formula& body = task.property().body;
  std::set<std::uint32_t> premises;
  for (const auto& [node, positive, is_settled] : task.sought) {
    if (positive && body.nodes[node].connective == Connective::Always) premises.insert(body.nodes[node].operands[0]);
  }
  for (std::uint32_t node = 0; node < body.nodes.size(); ++node) {
    if (body.nodes[node].atom == other.nodes[node].atom) continue;
    if (!premises.contains(node)) return false;
    std::vector<ExprId> demanded = exprs.conjuncts(body.nodes[node].atom);
    std::vector<ExprId> kept = exprs.conjuncts(other.nodes[node].atom);
    sort_unique(demanded);
    sort_unique(kept);
    if (!std::includes(demanded.begin(), demanded.end(), kept.begin(), kept.end())) return false;
  }
  return true;
}

/// The task is asked of its stronger problem. A proof of that answers both, and saves the judge a second search.
class StrongerProblem final : public Rewritten {
 public:
  StrongerProblem(const Task& source, const Facts& facts) : facts_(facts), task_(source) {
    task_.problem = std::exchange(task_.stronger, nullptr);
    task_.wants_shortest = false;
  }

  const Task& task() const override { return task_; }
  const Facts& facts() const override { return facts_; }

  std::optional<Evidence> lift(Evidence evidence) const override {
    const auto* const proved = evidence.as<engines::Proved>();
    if (proved == nullptr || !proved->proof) return {};
    const auto proof = std::make_shared<engines::Proof>(*proved->proof);
    proof->is_of_stronger = true;
    return Evidence{engines::Proved{proof}};
  }

 private:
  const Facts& facts_;
  Task task_;
};

}  // namespace

std::unique_ptr<Rewritten> take_stronger_problem(const Task& source, const Facts& facts, Workspace& workspace) {
  const bool applies = source.stronger != nullptr && source.question == Task::Question::Traces &&
                       source.wants_witness && source.depth == kAnyDepth &&
                       drops_only_premises(workspace.context.exprs, source, source.stronger->property.body);
  return applies ? std::make_unique<StrongerProblem>(source, facts) : nullptr;
}

}  // namespace hypersafe::transform
