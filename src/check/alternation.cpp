#include "base/collections.hpp"
#include "check/query.hpp"
#include "compose/alternation/tower.hpp"

namespace hypersafe::check {
namespace {

using compose::Acceptor;
using compose::Path;
using compose::Tuple;
using search::NodeId;

/// Breadth-first search for outer prefixes that leave no candidate for the inner traces. Of two nodes with the same
/// outer states, the one with fewer candidates gets there no later, so only minimal sets are kept.
class AntichainSearch {
 public:
  AntichainSearch(const Query& query, compose::Copies& copies, compose::Tower& tower)
      : query_(query),
        copies_(copies),
        tower_(tower),
        subsets_(*tower.subsets()),
        product_(copies, tower, compose::FairProduct::OnFault::Accept) {}

  Finding run() {
    query_.stats.depth = 0;
    for (const compose::State state : subsets_.initial()) {
      for (const NodeId root : product_.initial_nodes(state)) admit(root, root);
    }
    for (; !next_.empty(); ++query_.stats.depth) {
      if (query_.is_too_deep()) return not_found(copies_, true);
      std::erase_if(next_, [&](NodeId node) { return !contains(antichain_of(product_.tuple(node)), node); });
      for (const NodeId node : std::exchange(next_, {})) expand(node);
      if (std::optional<Finding> finding = continued_goal()) return std::move(*finding);
    }
    return not_found(copies_, false);
  }

 private:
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

  void expand(NodeId node) {
    constexpr double kEffortPerArc = 8;
    if (copies_.improve(kEffortPerArc * static_cast<double>(tower_.work()))) throw Restart{};
    const Tuple from = product_.tuple(node);
    const compose::Fan& fan =
        product_.for_each_step(from, [&](const auto* /*groups*/, auto targets, const compose::Fan::Move& move) {
          ++query_.stats.transitions;
          admit(product_.node(targets, move.target), node);
        });
    query_.stats.states = parents_.size();
    query_.stats.model_states = copies_.model_states();
    query_.report_progress();
    if (fan.model_faults) throw compose::FaultMet{};
    if (fan.faulting_groups.empty()) return;
    const std::vector<std::uint32_t> groups = fan.faulting_groups;
    Path path = path_to(node);
    path.extend(copies_, groups.data());
    path.ending = Path::Ending::SpecFault;
    found(query_, copies_, path, {});
  }

  Path path_to(NodeId node) {
    std::vector<NodeId> nodes{node};
    while (parents_[nodes.back()] != nodes.back()) nodes.push_back(parents_[nodes.back()]);
    Path path{{product_.tuple(nodes.back()).ids}, {}};
    for (std::size_t i = nodes.size() - 1; i > 0; --i)
      product_.extend(path, product_.tuple(nodes[i]), product_.tuple(nodes[i - 1]));
    return path;
  }

  std::optional<Finding> continued_goal() {
    if (goals_.empty()) return {};
    const std::size_t length = query_.stats.depth + 1;
    bool always_continues = true;
    for (std::size_t trace = 0; trace < tower_.traces(); ++trace) always_continues &= copies_.always_continues(trace);
    if (always_continues) return found(query_, copies_, path_to(goals_[0]), length);
    const auto continuation = product_.find(std::exchange(goals_, {}));
    // What a failed continuation met is as hopeless as its start.
    parents_.resize(product_.nodes());
    if (!continuation) return {};
    Path path = path_to(product_.node(continuation->first.states[0], continuation->second));
    path.append(continuation->first);
    return found(query_, copies_, path, length);
  }

  const Query& query_;
  compose::Copies& copies_;
  compose::Tower& tower_;
  compose::Subsets& subsets_;
  compose::FairProduct product_;
  std::vector<NodeId> parents_;
  Interner<compose::StateId> outer_states_;
  std::vector<std::vector<NodeId>> antichains_;
  std::vector<NodeId> next_;
  std::vector<NodeId> goals_;
};

const char* method_of(const compose::Tower& tower) {
  switch (tower.hardest()) {
    case Acceptor::Strength::Safety: return "subset construction with antichains";
    case Acceptor::Strength::Weak: return "breakpoint construction";
    default: return "Safra complementation";
  }
}

}  // namespace

Finding find_outer_traces(const Query& query, spec::NormalForm& form, std::string& method) {
  const Property& property = query.problem.property;
  const spec::Goal goal = spec::goal_of(form, {{property.body.root(), !property.quantifiers.back().universal}});
  const spec::NormalForm::Node& body = form[goal.rest];
  const Acceptor::Strength strength = !body.has_until        ? Acceptor::Strength::Safety
                                      : !body.has_recurrence ? Acceptor::Strength::Weak
                                                             : Acceptor::Strength::General;
  spec::Automaton automaton(query.workshop.context.exprs, form, goal, query.workshop.budget);
  compose::Copies::Mode mode = query.mode;
  mode.labels_only = true;
  compose::Copies copies(query.workshop, query.problem, automaton.atoms(), mode);
  copies.start();
  copies.improve(0);
  return with_restarts([&] {
    compose::Tower tower(copies, property, automaton, strength, query.options.general_method);
    method = method_of(tower);
    if (tower.subsets() == nullptr)
      return search_lassos(query, copies, tower, tower.top().initial(), [&] { return tower.work(); });
    Finding finding = AntichainSearch(query, copies, tower).run();
    query.stats.savings = copies.savings();
    return finding;
  });
}

}  // namespace hypersafe::check
