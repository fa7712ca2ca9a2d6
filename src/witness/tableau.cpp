#include "witness/tableau.hpp"

#include "base/collections.hpp"
#include "witness/unfolding.hpp"

namespace hypersafe::witness {

Tableau::Tableau(const Formula& formula, const Budget& budget)
    : formula_(formula), budget_(budget), is_temporal_(temporal_nodes(formula)) {
  if (!is_temporal_.back()) largest_plain_.push_back(formula.root());
  for (std::uint32_t id = 0; id < formula.nodes.size(); ++id) {
    const Formula::Node& node = formula.nodes[id];
    for (const std::uint32_t operand : node.operands) {
      if (is_temporal_[id] && !is_temporal_[operand]) largest_plain_.push_back(operand);
    }
    if (!is_temporal(node.connective) || !unfolding_of(node.connective).is_past) continue;
    remembered_.push_back(unfolding_of(node.connective).form == Unfolding::Shift ? node.operands[0] : id);
  }
  sort_unique(largest_plain_);
  sort_unique(remembered_);
}

std::vector<Kleene> Tableau::letter(Evaluator& evaluator) const {
  std::vector<Kleene> values(formula_.nodes.size());
  for (std::uint32_t id = 0; id < values.size(); ++id) {
    const Formula::Node& node = formula_.nodes[id];
    if (is_temporal_[id]) continue;
    values[id] = node.connective == Connective::Atom
                     ? kleene(evaluator(node.atom))
                     : combine(node, [&](std::uint32_t operand) { return values[operand]; });
  }
  for (std::size_t i = 0; i < largest_plain_.size(); ++i) values[i] = values[largest_plain_[i]];
  values.resize(largest_plain_.size());
  return values;
}

std::set<Tableau::Move> Tableau::moves(const State& state, const std::vector<Kleene>& letter) const {
  const auto is_refuted = [&](Demand demand) {
    const auto place = std::lower_bound(largest_plain_.begin(), largest_plain_.end(), demand.first);
    return !is_temporal_[demand.first] && letter[place - largest_plain_.begin()] == kleene(!demand.second);
  };
  std::set<Move> found;
  for (std::vector<Branch> branches{{to_vector(state.demands), {}, {}}}; !branches.empty();) {
    budget_.check();
    Branch branch = std::move(branches.back());
    branches.pop_back();
    if (std::any_of(branch.open.begin(), branch.open.end(), is_refuted)) continue;
    std::erase_if(branch.open,
                  [&](Demand demand) { return !is_temporal_[demand.first] || branch.met.contains(demand); });
    if (!branch.open.empty()) {
      const Demand demand = branch.open.back();
      branch.met.insert(demand);
      split(std::move(branch), demand, state, branches);
    } else if (const std::size_t known = branch.move.target.memory.size(); known < remembered_.size()) {
      for (const bool truth : {false, true}) {
        branches.push_back(branch);
        branches.back().open.emplace_back(remembered_[known], truth);
        branches.back().move.target.memory.emplace(remembered_[known], truth);
      }
    } else {
      found.insert(std::move(branch.move));
    }
  }
  return found;
}

void Tableau::split(Branch branch, Demand demand, const State& state, std::vector<Branch>& branches) const {
  const auto [id, truth] = demand;
  const Formula::Node& node = formula_.nodes[id];
  if (is_temporal(node.connective)) return split_temporal(std::move(branch), demand, state, branches);
  if (node.connective == Connective::Iff) {
    for (const bool left : {false, true}) {
      branches.push_back(branch);
      append(branches.back().open, std::array{Demand{node.operands[0], left}, Demand{node.operands[1], left == truth}});
    }
    return;
  }
  const bool needs_all = (node.connective == Connective::And) == truth;
  for (std::size_t i = 0; i < node.operands.size(); ++i) {
    const bool is_negated = node.connective == Connective::Not || (node.connective == Connective::Implies && i == 0);
    if (i == 0 || !needs_all) branches.push_back(branch);
    branches.back().open.emplace_back(node.operands[i], truth != is_negated);
  }
}

void Tableau::split_temporal(Branch branch, Demand demand, const State& state, std::vector<Branch>& branches) const {
  const auto [id, truth] = demand;
  const Formula::Node& node = formula_.nodes[id];
  const Unfolding unfolding = unfolding_of(node.connective);
  const bool is_shift = unfolding.form == Unfolding::Shift;
  const bool right_suffices = (unfolding.form == Unfolding::Disjunctive) == truth;
  const bool has_left = node.operands.size() == 2;
  if (!is_shift) {
    // Settled now: by the right operand, or by both.
    if (!right_suffices) branch.open.emplace_back(node.operands.back(), truth);
    if (right_suffices || has_left) {
      branches.push_back(branch);
      branches.back().open.emplace_back(node.operands[right_suffices && has_left ? 1 : 0], truth);
    }
    if (right_suffices && has_left) branch.open.emplace_back(node.operands[0], truth);
  }
  const Demand elsewhere{is_shift ? node.operands[0] : id, truth};
  if (!unfolding.is_past) {
    branch.move.target.demands.insert(elsewhere);
    if (!is_shift && unfolding.by_default != truth) branch.move.postponed.insert(demand);
  } else if (state.memory.empty() ? unfolding.by_default != truth : !state.memory.contains(elsewhere)) {
    return;
  }
  branches.push_back(std::move(branch));
}

}  // namespace hypersafe::witness
