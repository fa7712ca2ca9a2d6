#include "support/reference.hpp"

#include <set>

#include "support/naive_monitor.hpp"

namespace hypersafe::testing {
namespace {

using Bits = NaiveMonitor::Bits;

class NaiveProduct {
 public:
  NaiveProduct(const Context& context, const Problem& problem, const std::vector<const NaiveGraph*>& graphs)
      : problem_(problem),
        graphs_(graphs),
        evaluator_(context),
        monitor_(problem.property.body, !problem.property.quantifiers[0].universal) {
    std::vector<std::size_t> sizes;
    sizes.reserve(graphs.size());
    for (const NaiveGraph* graph : graphs) sizes.push_back(graph->initial.size());
    for (std::vector<std::size_t> states : tuples(sizes)) {
      for (std::size_t trace = 0; trace < graphs.size(); ++trace) states[trace] = graphs[trace]->initial[states[trace]];
      reach({states, {}}, 0);
    }
    for (std::size_t id = 0; id < nodes_.size(); ++id) expand(id);
  }

  NaiveAnswer answer() const {
    const std::vector<bool> goes_on = fair_nodes();
    NaiveAnswer answer;
    for (std::size_t id = 0; id < nodes_.size(); ++id) {
      const bool is_complete = monitor_.is_finite() && depths_[id] != 0 && monitor_.is_complete(nodes_[id].second);
      if (is_complete && !answer.length_of_any_prefix) answer.length_of_any_prefix = depths_[id];
      if (!goes_on[id]) continue;
      answer.has_witness = true;
      if (is_complete && !answer.length) answer.length = depths_[id];
      if (depths_[id] != 0 && monitor_.is_settled(nodes_[id].second) && !answer.settled_length)
        answer.settled_length = depths_[id];
    }
    return answer;
  }

 private:
  using Node = std::pair<std::vector<std::size_t>, NaiveMonitor::State>;
  /// The monitor's conditions have the low half of the bits, and the models' the high half.
  struct Edge {
    std::size_t source;
    std::size_t target;
    Bits requested;
    Bits missed;
    auto operator<=>(const Edge&) const = default;
  };

  static std::vector<std::vector<std::size_t>> tuples(const std::vector<std::size_t>& sizes) {
    std::vector<std::vector<std::size_t>> all(1);
    for (const std::size_t size : sizes) {
      for (const std::vector<std::size_t>& shorter : std::exchange(all, {})) {
        for (std::size_t i = 0; i < size; ++i) all.emplace_back(shorter).push_back(i);
      }
    }
    return all;
  }

  std::size_t reach(const Node& node, std::size_t depth) {
    const auto [entry, is_new] = numbers_.try_emplace(node, nodes_.size());
    if (is_new) {
      nodes_.push_back(node);
      depths_.push_back(depth);
    }
    return entry->second;
  }

  void expand(std::size_t id) {
    const Node from = nodes_[id];
    std::vector<std::size_t> sizes;
    for (std::size_t trace = 0; trace < graphs_.size(); ++trace) {
      if (graphs_[trace]->faults[from.first[trace]]) return edges_.push_back({id, id, 0, 0});
      sizes.push_back(graphs_[trace]->steps[from.first[trace]].size());
    }
    std::set<Edge> distinct;
    for (const std::vector<std::size_t>& choice : tuples(sizes)) {
      Node to;
      std::vector<Frame> frames;
      Bits requested = 0;
      Bits missed = 0;
      Bits condition = Bits{1} << 32;
      for (std::size_t trace = 0; trace < graphs_.size(); ++trace) {
        const NaiveGraph::Step& step = graphs_[trace]->steps[from.first[trace]][choice[trace]];
        to.first.push_back(step.target);
        frames.push_back({&step.now, &graphs_[trace]->states[step.target]});
        evaluator_.look_at(step.now, step.now);
        for (const Fairness& fairness : problem_.models[trace]->fairness) {
          requested |= evaluator_(fairness.request).is(true) ? condition : 0;
          missed |= evaluator_(fairness.grant).is(true) ? 0 : condition;
          condition *= 2;
        }
      }
      evaluator_.look_at(frames);
      for (const NaiveMonitor::Move& move : monitor_.moves(from.second, evaluator_)) {
        to.second = move.target;
        distinct.insert({id, reach(to, depths_[id] + 1), requested | move.postponed, missed | move.postponed});
      }
    }
    edges_.insert(edges_.end(), distinct.begin(), distinct.end());
  }

  /// The nodes that reach one of `marked`.
  static std::vector<bool> reaching(std::vector<bool> marked, const std::vector<Edge>& edges) {
    for (bool grew = true; std::exchange(grew, false);) {
      for (auto edge = edges.rbegin(); edge != edges.rend(); ++edge) {
        if (marked[edge->target] && !marked[edge->source]) marked[edge->source] = grew = true;
      }
    }
    return marked;
  }

  /// Drops edges that cannot recur on a fair path until none is left to drop.
  std::vector<bool> fair_nodes() const {
    std::vector<Edge> recurring = edges_;
    const auto sources_granting = [&](Bits condition) {
      std::vector<bool> marked(nodes_.size());
      for (const Edge& edge : recurring) marked[edge.source] = marked[edge.source] || (edge.missed & condition) == 0;
      return marked;
    };
    Bits conditions = 0;
    for (const Edge& edge : edges_) conditions |= edge.requested;
    for (std::size_t before = 0; std::exchange(before, recurring.size()) != recurring.size();) {
      const std::vector<bool> has_edge = sources_granting(0);
      std::erase_if(recurring, [&](const Edge& edge) { return !has_edge[edge.target]; });
      for (Bits condition = 1; condition != 0; condition *= 2) {
        if ((conditions & condition) == 0) continue;
        const std::vector<bool> can_grant = reaching(sources_granting(condition), recurring);
        std::erase_if(recurring,
                      [&](const Edge& edge) { return (edge.requested & condition) != 0 && !can_grant[edge.target]; });
      }
    }
    return reaching(sources_granting(0), edges_);
  }

  const Problem& problem_;
  const std::vector<const NaiveGraph*>& graphs_;
  Evaluator evaluator_;
  NaiveMonitor monitor_;
  std::map<Node, std::size_t> numbers_;
  std::vector<Node> nodes_;
  std::vector<std::size_t> depths_;
  std::vector<Edge> edges_;
};

}  // namespace

NaiveAnswer check_naively(const Context& context, const Problem& problem,
                          const std::vector<const NaiveGraph*>& graphs) {
  NaiveAnswer answer = NaiveProduct(context, problem, graphs).answer();
  answer.has_traces = true;
  for (std::size_t trace = 0; trace < graphs.size(); ++trace) {
    Problem any{{}, {problem.models[trace]}};
    any.property.quantifiers = {{false, "A"}};
    any.property.body.add({Connective::Atom, {}, kTrue, {}, {}});
    answer.has_traces &= NaiveProduct(context, any, {graphs[trace]}).answer().has_witness;
  }
  return answer;
}

}  // namespace hypersafe::testing
