#include "problem/late_choices.hpp"

#include <unordered_map>

#include "base/collections.hpp"

namespace hypersafe {
namespace {

/// Works out when some expressions depend on a constant, given the constants before it in a fixed order.
///
/// Invariant: where the condition of a constant is false, no root depends on it, whatever the later constants are. So
/// the constants that are not chosen can be replaced by any value, one after another.
class Dependence {
 public:
  Dependence(Exprs& exprs, std::vector<ExprId> roots)
      : exprs_(exprs), roots_(std::move(roots)), nodes_(exprs.below(roots_)) {
    std::sort(nodes_.begin(), nodes_.end());
  }

  /// A constant that steers many choices should come first, since it tells which others are read.
  std::size_t choices_steered_by(ExprId leaf) const {
    const std::vector<bool> reads = readers_of({&leaf, 1}, false);
    return static_cast<std::size_t>(std::count_if(nodes_.begin(), nodes_.end(), [&](ExprId id) {
      return exprs_[id].op == Op::Ite && reads[exprs_[id].args[0]];
    }));
  }

  /// `open` has the constant, and then those after it.
  ExprId condition_of(std::span<const ExprId> open) {
    const std::vector<bool> reads_it = readers_of(open.first(1), false);
    const std::vector<std::array<ExprId, 2>> may_be = possible_truths(readers_of(open, true));
    std::vector<ExprId> matters(may_be.size(), kFalse);
    for (const ExprId root : roots_) matters[root] = kTrue;
    for (auto id = nodes_.rbegin(); id != nodes_.rend(); ++id) {
      const Expr node = exprs_[*id];
      for (std::size_t place = 0; reads_it[*id] && place < node.operands().size(); ++place) {
        const ExprId is_open = node.op == Op::Ite && place != 0 ? may_be[node.args[0]][place == 1 ? 1 : 0]
                               : node.op == Op::And             ? may_be[node.args[1 - place]][1]
                               : node.op == Op::Or              ? may_be[node.args[1 - place]][0]
                                                                : kTrue;
        const ExprId operand = node.args[place];
        if (reads_it[operand]) matters[operand] = exprs_.either(matters[operand], exprs_.both(matters[*id], is_open));
      }
    }
    return open[0] < matters.size() ? matters[open[0]] : kFalse;
  }

 private:
  std::size_t end_of_nodes() const { return nodes_.empty() ? 0 : nodes_.back() + 1; }

  /// The next value of a variable may itself depend on a constant.
  std::vector<bool> readers_of(std::span<const ExprId> leaves, bool counts_next_values) const {
    std::vector<bool> reads(end_of_nodes());
    for (const ExprId leaf : leaves) {
      if (leaf < reads.size()) reads[leaf] = true;
    }
    for (const ExprId id : nodes_) {
      const Expr node = exprs_[id];
      if (counts_next_values && node.op == Op::Next) reads[id] = true;
      for (const ExprId operand : node.operands()) reads[id] = reads[id] || reads[operand];
    }
    return reads;
  }

  /// For each condition, whether it may be false and whether it may be true, in terms of the nodes that are known.
  std::vector<std::array<ExprId, 2>> possible_truths(const std::vector<bool>& is_unknown) {
    std::vector<std::array<ExprId, 2>> may_be(end_of_nodes(), {kTrue, kTrue});
    for (const ExprId id : nodes_) {
      const Expr node = exprs_[id];
      if (!node.is_boolean()) continue;
      if (!is_unknown[id]) {
        may_be[id] = {exprs_.negate(id), id};
      } else if (node.op == Op::Not) {
        may_be[id] = {may_be[node.args[0]][1], may_be[node.args[0]][0]};
      } else if (node.op == Op::And || node.op == Op::Or) {
        const std::size_t by_one = node.op == Op::Or ? 1 : 0;
        may_be[id][by_one] = exprs_.either(may_be[node.args[0]][by_one], may_be[node.args[1]][by_one]);
        may_be[id][1 - by_one] = exprs_.both(may_be[node.args[0]][1 - by_one], may_be[node.args[1]][1 - by_one]);
      }
    }
    return may_be;
  }

  Exprs& exprs_;
  std::vector<ExprId> roots_;
  std::vector<ExprId> nodes_;
};

std::vector<Choice> any_value_if(Exprs& exprs, ExprId guard, const Domain& domain) {
  if (!domain.has_gaps()) return {{guard, exprs.constant(domain.range().low), exprs.constant(domain.range().high)}};
  std::vector<Choice> choices;
  for (std::uint64_t code = 0; code <= domain.last_code(); ++code)
    choices.push_back({guard, exprs.constant(domain.value(code)), exprs.constant(domain.value(code))});
  return choices;
}

}  // namespace

std::vector<VarId> unknown_constants_of(const Exprs& exprs, const Model& model) {
  std::vector<bool> is_limited(model.variables.size());
  for (const Assignment& start : model.initial.assignments) is_limited[start.target] = true;
  for (const ExprId leaf : exprs.leaves(model.initial.exprs())) is_limited[exprs[leaf].variable()] = true;
  std::vector<VarId> constants;
  for (const Assignment& step : model.next.assignments) {
    if (!is_limited[step.target] && step.choices == std::vector{Choice::of(model.variables[step.target].now)})
      constants.push_back(step.target);
  }
  return constants;
}

LateChoices::LateChoices(Exprs& exprs, const Model& source, ExprId target)
    : model_{source.name, source.variables}, target_(target), constants_(unknown_constants_of(exprs, source)) {
  model_.initial = source.initial;
  Relation others = source.next;
  std::erase_if(others.assignments, [&](const Assignment& step) { return contains(constants_, step.target); });
  std::vector<ExprId*> places = others.places();
  places.push_back(&target_);
  const auto replace = [&](ExprId Variable::*old, ExprId Variable::*fresh) {
    std::unordered_map<ExprId, ExprId> leaves;
    for (const VarId id : constants_) leaves[source.variables[id].*old] = source.variables[id].*fresh;
    exprs.substitute_in(places, [&](ExprId id) { return leaves.contains(id) ? leaves[id] : kNoExpr; });
  };
  replace(&Variable::next, &Variable::now);

  std::vector<ExprId> roots = others.exprs();
  roots.push_back(target_);
  Dependence dependence(exprs, std::move(roots));
  std::unordered_map<VarId, std::size_t> steered;
  for (const VarId id : constants_) steered[id] = dependence.choices_steered_by(source.variables[id].now);
  std::stable_sort(constants_.begin(), constants_.end(), [&](VarId a, VarId b) { return steered[a] > steered[b]; });
  std::vector<ExprId> leaves;
  for (const VarId id : constants_) leaves.push_back(source.variables[id].now);
  std::vector<ExprId> are_read(constants_.size());
  for (std::size_t index = 0; index < constants_.size(); ++index) {
    are_read[index] = dependence.condition_of(std::span(leaves).subspan(index));
    places.push_back(&are_read[index]);
  }
  // A step reads the value that it chooses.
  replace(&Variable::now, &Variable::next);

  for (std::size_t index = 0; index < constants_.size(); ++index) {
    const VarId id = constants_[index];
    const Variable& constant = source.variables[id];
    const VarId flag = model_.declare(exprs, {.name = constant.name + "$chosen", .domain = Domain()});
    const ExprId is_chosen = model_.variables[flag].now;
    const ExprId chooses = exprs.both(are_read[index], exprs.negate(is_chosen));
    std::vector<Choice> choices = any_value_if(exprs, chooses, constant.domain);
    choices.push_back({exprs.negate(chooses), constant.now, constant.now});
    model_.variables[id].kind = Variable::Kind::State;
    model_.initial.assignments.push_back({id, {Choice::of(exprs.constant(constant.domain.plainest()))}, {}});
    model_.initial.assignments.push_back({flag, {Choice::of(kFalse)}, {}});
    model_.next.assignments.push_back({id, std::move(choices), {}});
    model_.next.assignments.push_back({flag, {Choice::of(exprs.either(is_chosen, are_read[index]))}, {}});
  }
  append(model_.next.assignments, others.assignments);
  model_.next.constraints = std::move(others.constraints);
}

void LateChoices::lift(Trace& run) const {
  for (Valuation& position : run) {
    for (const VarId id : constants_) position[id] = run.back()[id];
    position.resize(model_.variables.size() - constants_.size());
  }
}

}  // namespace hypersafe
