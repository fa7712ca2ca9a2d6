#include "engines/alternation/engine.hpp"

#include "base/collections.hpp"
#include "compose/alternation/inner_quantifiers.hpp"
#include "engines/explicit/search.hpp"
#include "problem/continuation.hpp"

namespace hypersafe::engines {
namespace {

using compose::Acceptor;
using compose::Path;
using compose::Tuple;
using search::NodeId;

/// Breadth-first search for outer prefixes that leave no candidate for the inner traces. Of two nodes with the same
/// outer states, the one with fewer candidates gets there no later, so only minimal sets are kept.
class AntichainSearch {
 public:
  AntichainSearch(const ExplicitSearch& search, compose::Copies& copies, compose::InnerQuantifiers& inner)
      : search_(search),
        copies_(copies),
        inner_(inner),
        subsets_(*inner.subsets()),
        product_(copies, inner, compose::FairProduct::Purpose::Continuation) {}

  Attempt run() {
    search_.stats.depth = 0;
    for (const compose::State state : subsets_.initial()) {
      for (const NodeId root : product_.initial_nodes(state)) admit(root, root);
    }
    for (; !next_.empty(); ++search_.stats.depth) {
      if (search_.is_too_deep()) return evidence_of(copies_, CheckedUpTo{search_.stats.depth});
      std::erase_if(next_, [&](NodeId node) { return !contains(antichain_of(product_.tuple(node)), node); });
      for (const NodeId node : std::exchange(next_, {})) {
        if (copies_.try_quotient(kEffortPerArc * static_cast<double>(inner_.work()))) return {};
        const compose::JointMoves& joint = expand(node);
        if (joint.model_faults || inner_.has_met_fault()) return Evidence{FaultMet{}};
        if (!joint.faulting_groups.empty()) return spec_fault(node, to_vector(joint.faulting_groups));
      }
      if (const std::optional<Path> path = continued_goal())
        return evidence_of(search_, copies_, *path, search_.stats.depth + 1);
    }
    return evidence_of(copies_, Proved{});
  }

 private:
  static constexpr double kEffortPerArc = 8;

  std::vector<NodeId>& antichain_of(const Tuple& tuple) {
    const std::uint32_t outer = outer_states_.intern(tuple.ids);
    if (outer == antichains_.size()) antichains_.emplace_back();
    return antichains_[outer];
  }

  void admit(NodeId node, NodeId parent) {
    if (node < parents_.size()) return;
    parents_.push_back(parent);
    const Tuple tuple = product_.tuple(node);
    const std::span<const Acceptor::State> own = subsets_.members(tuple.state);
    if (own.empty() && parent != node) return goals_.push_back(node);
    const auto members = [&](NodeId other) { return subsets_.members(product_.state_of(other)); };
    const auto includes = [](auto larger, auto smaller) {
      return larger.size() >= smaller.size() &&
             std::includes(larger.begin(), larger.end(), smaller.begin(), smaller.end());
    };
    std::vector<NodeId>& antichain = antichain_of(tuple);
    if (std::any_of(antichain.begin(), antichain.end(), [&](NodeId other) { return includes(own, members(other)); }))
      return;
    std::erase_if(antichain, [&](NodeId other) { return includes(members(other), own); });
    antichain.push_back(node);
    next_.push_back(node);
  }

  const compose::JointMoves& expand(NodeId node) {
    const Tuple from = product_.tuple(node);
    const compose::JointMoves& joint =
        product_.for_each_step(from, [&](const auto* /*groups*/, auto targets, const compose::JointMoves::Move& move) {
          ++search_.stats.transitions;
          admit(product_.node(targets, move.target), node);
        });
    search_.stats.states = parents_.size();
    search_.stats.model_states = copies_.model_states();
    search_.workspace.report_progress();
    return joint;
  }

  Attempt spec_fault(NodeId node, const std::vector<std::uint32_t>& groups) {
    Path path = path_to(node);
    path.extend(copies_, groups.data());
    path.ending = Path::Ending::SpecFault;
    return evidence_of(search_, copies_, path, {});
  }

  Path path_to(NodeId node) {
    std::vector<NodeId> nodes{node};
    while (parents_[nodes.back()] != nodes.back()) nodes.push_back(parents_[nodes.back()]);
    Path path{{product_.tuple(nodes.back()).ids}, {}};
    for (std::size_t i = nodes.size() - 1; i > 0; --i)
      product_.extend(path, product_.tuple(nodes[i]), product_.tuple(nodes[i - 1]));
    return path;
  }

  std::optional<Path> continued_goal() {
    if (goals_.empty()) return {};
    const auto is_known_live = [&](std::size_t trace) { return copies_.is_known_live(trace); };
    if (prefix_goes_on(search_.workspace.context.exprs, search_.task, search_.facts, {}, is_known_live))
      return path_to(goals_[0]);
    const auto continuation = product_.find(std::exchange(goals_, {}));
    // What a failed continuation met is as hopeless as its start.
    parents_.resize(product_.nodes());
    if (!continuation) return {};
    Path path = path_to(product_.node(continuation->first.states[0], continuation->second));
    path.append(continuation->first);
    return path;
  }

  const ExplicitSearch& search_;
  compose::Copies& copies_;
  compose::InnerQuantifiers& inner_;
  compose::Subsets& subsets_;
  compose::FairProduct product_;
  std::vector<NodeId> parents_;
  Interner<compose::StateId> outer_states_;
  std::vector<std::vector<NodeId>> antichains_;
  std::vector<NodeId> next_;
  std::vector<NodeId> goals_;
};

const char* method_of(const compose::InnerQuantifiers& inner) {
  switch (inner.hardest()) {
    case Acceptor::Strength::Safety: return "subset construction with antichains";
    case Acceptor::Strength::Weak: return "breakpoint construction";
    default: return "Safra complementation";
  }
}

Attempt search_outer_traces(const ExplicitSearch& search, compose::Copies& copies, spec::Automaton& automaton,
                            Acceptor::Strength strength) {
  std::vector<bool> goes_on;
  for (std::size_t trace = 0; trace < copies.size(); ++trace) {
    goes_on.push_back(
        path_goes_on(search.task, search.facts, trace, [&](std::size_t own) { return copies.is_known_live(own); }));
  }
  compose::InnerQuantifiers inner(copies, search.task.property(), automaton, strength, goes_on);
  search.workspace.method = method_of(inner);
  if (inner.subsets() == nullptr) {
    return search_lassos(search, copies, inner, inner.top().initial(), [&] {
      return MonitorState{inner.work(), inner.has_met_fault()};
    });
  }
  Attempt attempt = AntichainSearch(search, copies, inner).run();
  search.stats.savings = copies.savings();
  return attempt;
}

class AlternationEngine final : public Engine {
 public:
  std::string name() const override { return "explicit"; }

  Fit fit(const Task& task, const Facts& facts) const override {
    return task.alternates() && !task.property().skips_steps() ? fit_of_enumeration(task, facts) : Fit{Fit::None};
  }

  Evidence run(const Task& task, const Facts& facts, Workspace& workspace) const override {
    const Property& property = task.property();
    spec::NormalForm form(workspace.context.exprs, property.body);
    const spec::Goal goal = spec::goal_of(form, {{property.body.root(), !property.quantifiers.back().universal}});
    const spec::NormalForm::Node& body = form[goal.rest];
    const Acceptor::Strength strength = workspace.settings.general_method || body.has_recurrence
                                            ? Acceptor::Strength::General
                                        : body.has_until ? Acceptor::Strength::Weak
                                                         : Acceptor::Strength::Safety;
    ExplicitSearch search(task, facts, workspace);
    search.mode.labels_only = true;
    spec::Automaton automaton(workspace.context.exprs, form, goal, workspace.budget);
    compose::Copies copies(search.search_context, *task.problem, automaton.atoms(), search.mode);
    if (!copies.start()) return {FaultMet{0}};
    copies.try_quotient(0);
    Evidence evidence = with_restarts([&] { return search_outer_traces(search, copies, automaton, strength); });
    // With alternation, an atom matters exactly if this search needs it.
    evidence.spec_fault_free = kAnyDepth;
    return evidence;
  }
};

}  // namespace

const Engine& alternation_engine() {
  static const AlternationEngine kEngine;
  return kEngine;
}

}  // namespace hypersafe::engines
