#include "query/leak/solved_relation.hpp"

#include <map>
#include <set>

#include "base/collections.hpp"
#include "model/binding.hpp"
#include "model/faults.hpp"
#include "model/freedom.hpp"
#include "query/leak/solutions.hpp"

// Definitions are taken away from the outside in, as in blocked-clause elimination. What is left is then solved
// forwards from what is known, as in unit propagation.
namespace hypersafe::query {
namespace {

using Rule = SolvedRelation::Rule;
using Use = SolvedRelation::Use;

class RelationSolver {
 public:
  RelationSolver(Exprs& exprs, const Model& model, const Relation& relation, const std::vector<bool>& is_secret,
                 SolvedRelation& solved)
      : exprs_(exprs),
        model_(model),
        new_value_(&relation == &model.initial ? Op::State : Op::Next),
        is_secret_(is_secret),
        is_assigned_(is_secret.size()),
        rules_(solved.rules),
        is_computed_(solved.is_computed),
        counter_(exprs) {
    for (const Assignment& assignment : relation.assignments) {
      is_assigned_[assignment.target] = true;
      if (is_single(assignment)) values_[assignment.target] = inlined(assignment.choices[0].low);
    }
    FaultAnalysis faults(exprs);
    for (const ExprId constraint : relation.constraints) {
      // A fault that can be reached is an error, so the value there does not matter.
      Rule rule{constraint, faults.split(inlined(constraint)).value};
      rule.unknowns = leaves_in(rule, [&](const Expr& leaf) { return leaf.op == new_value_; });
      for (const ExprId leaf : rule.unknowns) rules_of_[leaf].push_back(rules_.size());
      rules_.push_back(std::move(rule));
    }
  }

  void take_away_definitions() {
    std::set<ExprId> pending;
    for (const auto& [leaf, rules] : rules_of_) pending.insert(leaf);
    while (!pending.empty()) {
      // A helper is mostly declared after what it reads.
      const ExprId leaf = pending.extract(std::prev(pending.end())).value();
      const std::vector<std::size_t> own = rules_left_for(leaf);
      if (own.empty() || !solutions_of(own, leaf).exactly_one()) continue;
      std::set<ExprId> others;
      for (const std::size_t index : own) others.insert(rules_[index].unknowns.begin(), rules_[index].unknowns.end());
      others.erase(leaf);
      std::vector<VarId> rivals;
      for (const ExprId other : others) {
        if (solutions_of(own, other).exactly_one()) rivals.push_back(exprs_[other].variable());
      }
      // An equation that can be solved either way is read as it is written.
      if (!rivals.empty() && !is_equation_for(rules_[own[0]], leaf)) continue;
      assign(own, leaf, Use::Defines);
      rules_[own[0]].rivals = std::move(rivals);
      pending.merge(others);
    }
  }

  void solve_forwards() {
    for (const auto& [leaf, rules] : rules_of_) determine_from(leaf);
    // Only equations between open unknowns are left. One that reads no unknown with an equation of its own goes first.
    for (const bool waits_for_others : {true, false}) {
      for (std::size_t index = 0; index < rules_.size(); ++index) take_as_written(index, waits_for_others);
    }
  }

  /// A rule that holds no open next value may still leave an input only one value.
  void determine_inputs(const std::vector<bool>& is_input) {
    std::map<ExprId, std::vector<std::size_t>> rules_of_input;
    for (std::size_t index = 0; index < rules_.size(); ++index) {
      if (rules_[index].use != Use::Restricts || !open_leaves(rules_[index]).empty()) continue;
      const std::vector<ExprId> inputs =
          leaves_in(rules_[index], [&](const Expr& leaf) { return leaf.op != Op::Next && is_input[leaf.variable()]; });
      if (inputs.size() == 1) rules_of_input[inputs[0]].push_back(index);
    }
    for (const auto& [leaf, own] : rules_of_input) {
      if (solutions_of(own, leaf).at_most_one) assign(own, leaf, Use::Determines);
    }
  }

 private:
  ExprId inlined(ExprId root) {
    if ((exprs_[root].reads & (new_value_ == Op::Next ? Expr::kNext : Expr::kState)) == 0) return root;
    return binding_.bind(exprs_, root, [&](const Expr& leaf) {
      const auto value = leaf.op == new_value_ ? values_.find(leaf.variable()) : values_.end();
      return value != values_.end() ? value->second : exprs_.variable(leaf.op, leaf.variable(), leaf.range);
    });
  }

  std::vector<ExprId> leaves_in(const Rule& rule, const std::function<bool(const Expr&)>& test) const {
    std::vector<ExprId> leaves = exprs_.leaves({&rule.meaning, 1});
    std::erase_if(leaves, [&](ExprId id) {
      const Expr leaf = exprs_[id];
      return is_secret_[leaf.variable()] || is_assigned_[leaf.variable()] || !test(leaf);
    });
    return leaves;
  }

  bool is_open(ExprId leaf) const { return !is_computed_[exprs_[leaf].variable()] && !sources_.contains(leaf); }

  std::vector<ExprId> open_leaves(const Rule& rule) const {
    std::vector<ExprId> leaves = rule.unknowns;
    std::erase_if(leaves, [&](ExprId leaf) { return !is_open(leaf); });
    return leaves;
  }

  std::vector<std::size_t> rules_left_for(ExprId leaf) const {
    std::vector<std::size_t> own = rules_of_.at(leaf);
    std::erase_if(own, [&](std::size_t index) { return rules_[index].use != Use::Restricts; });
    return own;
  }

  bool is_equation_for(const Rule& rule, ExprId leaf) const {
    return other_side(exprs_, rule.meaning, leaf).has_value();
  }

  Solutions solutions_of(std::span<const std::size_t> indices, ExprId leaf) {
    ExprId all = kTrue;
    for (const std::size_t index : indices) all = exprs_.both(all, rules_[index].meaning);
    return counter_.count(all, leaf, model_.variables[exprs_[leaf].variable()].domain);
  }

  void assign(std::span<const std::size_t> indices, ExprId leaf, Use use) {
    is_computed_[exprs_[leaf].variable()] = true;
    for (const std::size_t index : indices) {
      rules_[index].use = use;
      rules_[index].target = exprs_[leaf].variable();
    }
  }

  bool determine(ExprId leaf) {
    std::vector<std::size_t> own = rules_left_for(leaf);
    std::erase_if(own, [&](std::size_t index) { return open_leaves(rules_[index]).size() != 1; });
    // With `copy = key` and `copy = 1`, the first makes the copy, and the second only narrows it.
    std::stable_partition(own.begin(), own.end(),
                          [&](std::size_t index) { return rules_[index].reads_any(exprs_, is_secret_); });
    const auto equation =
        std::find_if(own.begin(), own.end(), [&](std::size_t index) { return is_equation_for(rules_[index], leaf); });
    if (equation != own.end()) own = {*equation};
    if (own.empty() || !solutions_of(own, leaf).at_most_one) return false;
    assign(own, leaf, Use::Determines);
    return true;
  }

  void determine_from(ExprId first) {
    for (std::set<ExprId> pending{first}; !pending.empty();) {
      const ExprId leaf = pending.extract(pending.begin()).value();
      if (is_open(leaf) ? !determine(leaf) : leaf != first) continue;
      for (const std::size_t index : rules_left_for(leaf)) {
        if (const std::vector<ExprId> open = open_leaves(rules_[index]); open.size() == 1) pending.insert(open[0]);
      }
    }
  }

  bool has_other_equation(ExprId leaf, std::size_t except) const {
    const std::vector<std::size_t> own = rules_left_for(leaf);
    return std::any_of(own.begin(), own.end(),
                       [&](std::size_t index) { return index != except && is_equation_for(rules_[index], leaf); });
  }

  void take_as_written(std::size_t index, bool waits_for_others) {
    if (rules_[index].use != Use::Restricts) return;
    std::vector<ExprId> others = open_leaves(rules_[index]);
    const auto alone =
        std::find_if(others.rbegin(), others.rend(), [&](ExprId leaf) { return is_equation_for(rules_[index], leaf); });
    if (alone == others.rend()) return;
    const ExprId target = *alone;
    std::erase(others, target);
    const auto is_awaited = [&](ExprId other) { return has_other_equation(other, index); };
    if (waits_for_others && std::any_of(others.begin(), others.end(), is_awaited)) return;
    assign({&index, 1}, target, Use::Determines);
    sources_.insert(others.begin(), others.end());
    others.push_back(target);
    for (const ExprId leaf : others) determine_from(leaf);
  }

  Exprs& exprs_;
  const Model& model_;
  Op new_value_;
  const std::vector<bool>& is_secret_;
  std::vector<bool> is_assigned_;
  std::vector<Rule>& rules_;
  std::vector<bool>& is_computed_;
  SolutionCounter counter_;
  Binding binding_;
  std::map<VarId, ExprId> values_;
  std::map<ExprId, std::vector<std::size_t>> rules_of_;
  /// An equation was read as computing something from these unknowns, so no rule may compute them in turn.
  std::set<ExprId> sources_;
};

}  // namespace

SolvedRelation::SolvedRelation(Exprs& exprs, const Model& model, const Relation& relation,
                               const std::vector<bool>& is_secret, const std::vector<bool>& is_input)
    : is_computed(model.variables.size()), flows(flows_of_assignments(relation)) {
  const bool is_step = &relation == &model.next;
  if (relation.constraints.empty() || (is_step && model.has_assumptions)) return;
  RelationSolver solver(exprs, model, relation, is_secret, *this);
  solver.take_away_definitions();
  solver.solve_forwards();
  if (is_step) solver.determine_inputs(is_input);
  for (const Rule& rule : rules) {
    for (const VarId id : rule.use == Use::Restricts ? open_in(exprs, rule) : std::vector{rule.target})
      flows.push_back({rule.meaning, id});
  }
}

bool SolvedRelation::Rule::reads_any(const Exprs& exprs, const std::vector<bool>& is_marked) const {
  const std::vector<ExprId> leaves = exprs.leaves({&meaning, 1});
  return std::any_of(leaves.begin(), leaves.end(), [&](ExprId leaf) { return is_marked[exprs[leaf].variable()]; });
}

std::vector<VarId> SolvedRelation::open_in(const Exprs& exprs, const Rule& rule) const {
  std::vector<VarId> open;
  for (const ExprId leaf : rule.unknowns) {
    if (!is_computed[exprs[leaf].variable()]) open.push_back(exprs[leaf].variable());
  }
  return open;
}

}  // namespace hypersafe::query
