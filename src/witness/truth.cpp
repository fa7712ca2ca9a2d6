#include "witness/truth.hpp"

#include "spec/normal_form.hpp"
#include "witness/unfolding.hpp"

namespace hypersafe::witness {

std::size_t past_depth(const Formula& formula) {
  std::vector<std::size_t> depths;
  for (const Formula::Node& node : formula.nodes) {
    std::size_t depth = 0;
    for (const std::uint32_t operand : node.operands) depth = std::max(depth, depths[operand]);
    depths.push_back(depth + (is_temporal(node.connective) && unfolding_of(node.connective).is_past ? 1 : 0));
  }
  return depths.back();
}

TruthTable::TruthTable(const Context& context, const Problem& problem, const Witness& witness, bool lacks_last_inputs)
    : loop_(witness.loop.value_or(witness.length() + (witness.input_tail ? witness.input_tail->loop : 0))),
      period_(witness.loop         ? witness.length() - loop_
              : witness.input_tail ? witness.input_tail->traces[0].size() - witness.input_tail->loop
                                   : 1),
      positions_(loop_ + period_ * (past_depth(problem.property.body) + 1)),
      rows_(problem.property.body.nodes.size(), std::vector(positions_, Kleene::Unknown)) {
  fill_atoms(context, problem, witness, lacks_last_inputs);
  for (std::size_t id = 0; id < rows_.size(); ++id) {
    const Formula::Node& node = problem.property.body.nodes[id];
    if (is_temporal(node.connective)) {
      fill_temporal(node, rows_[id]);
    } else if (node.connective != Connective::Atom) {
      for (std::size_t position = 0; position < positions_; ++position) {
        rows_[id][position] = combine(node, [&](std::uint32_t operand) { return at(operand, position); });
      }
    }
  }
}

void TruthTable::fill_atoms(const Context& context, const Problem& problem, const Witness& witness,
                            bool lacks_last_inputs) {
  const std::vector<Formula::Node>& nodes = problem.property.body.nodes;
  Evaluator evaluator(context);
  for (std::size_t position = 0; position < positions_ && folded(position) < witness.length(); ++position) {
    evaluator.look_at(witness.frames(folded(position)));
    for (std::size_t id = 0; id < nodes.size(); ++id) {
      if (nodes[id].connective != Connective::Atom) continue;
      const bool reads_step = (context.exprs[nodes[id].atom].reads & (Expr::kInput | Expr::kNext)) != 0;
      if (!reads_step || !lacks_last_inputs || position + 1 != loop_)
        rows_[id][position] = kleene(evaluator(nodes[id].atom));
    }
  }
  if (!witness.loop && (witness.repeats_inputs || witness.input_tail)) fill_input_atoms(context, problem, witness);
}

void TruthTable::fill_input_atoms(const Context& context, const Problem& problem, const Witness& witness) {
  const std::vector<Formula::Node>& nodes = problem.property.body.nodes;
  std::vector<std::vector<bool>> is_free;
  for (const Model* model : problem.models) is_free.push_back(model->free_variables(context.exprs));
  const auto repeats = [&](ExprId leaf) {
    const Expr read = context.exprs[leaf];
    const bool is_frozen = problem.models[read.trace()]->variables[read.variable()].kind == Variable::Kind::Frozen;
    return is_frozen || (read.op != Op::Next && is_free[read.trace()][read.variable()]);
  };
  std::vector<std::size_t> known;
  for (std::size_t id = 0; id < nodes.size(); ++id) {
    if (nodes[id].connective != Connective::Atom) continue;
    const std::vector<ExprId> leaves = context.exprs.leaves({&nodes[id].atom, 1});
    if (std::all_of(leaves.begin(), leaves.end(), repeats)) known.push_back(id);
  }
  Evaluator evaluator(context);
  for (std::size_t position = witness.length(); position < positions_; ++position) {
    std::vector<Valuation> valuations;
    for (std::size_t trace = 0; trace < witness.traces.size(); ++trace) {
      Valuation& values = valuations.emplace_back(witness.traces[trace][witness.length() - 1]);
      for (VarId id = 0; witness.input_tail && id < values.size(); ++id) {
        if (is_free[trace][id]) values[id] = witness.input_tail->traces[trace][folded(position) - witness.length()][id];
      }
    }
    std::vector<Frame> frames;
    frames.reserve(valuations.size());
    for (const Valuation& values : valuations) frames.push_back({&values, &values});
    evaluator.look_at(frames);
    for (const std::size_t id : known) rows_[id][position] = kleene(evaluator(nodes[id].atom));
  }
}

void TruthTable::fill_temporal(const Formula::Node& node, std::vector<Kleene>& row) const {
  const Unfolding unfolding = unfolding_of(node.connective);
  const bool is_disjunctive = unfolding.form == Unfolding::Disjunctive;
  const std::vector<Kleene>& right = rows_[node.operands.back()];
  Kleene other = kleene(unfolding.by_default);
  const auto settle = [&](std::size_t position) {
    const Kleene left = node.operands.size() == 2 ? at(node.operands[0], position) : kleene(is_disjunctive);
    row[position] = other = is_disjunctive ? std::max(right[position], std::min(left, other))
                                           : std::min(right[position], std::max(left, other));
  };
  if (unfolding.form == Unfolding::Shift) {
    for (std::size_t position = 0; position < positions_; ++position) {
      row[position] = !unfolding.is_past ? right[after(position)] : position == 0 ? other : right[position - 1];
    }
  } else if (unfolding.is_past) {
    for (std::size_t position = 0; position < positions_; ++position) settle(position);
  } else {
    // One round from the default makes the first position of the loop exact.
    for (std::size_t position = positions_; position-- > positions_ - period_;) settle(position);
    for (std::size_t position = positions_; position-- > 0;) settle(position);
  }
}

Standing standing_of(Context& context, const Problem& problem, Witness witness, std::size_t steps,
                     bool sees_next_state) {
  for (Trace& trace : witness.traces) {
    trace.resize(steps + 1);
    if (sees_next_state) trace.push_back(trace.back());
  }
  witness.loop.reset();
  witness.repeats_inputs = false;
  witness.input_tail.reset();
  const TruthTable table(context, problem, witness, sees_next_state);
  const Property& property = problem.property;
  if (table.at(property.body.root(), 0) == kleene(property.quantifiers[0].universal)) return Standing::GoalMissed;
  spec::NormalForm form(context.exprs, property.body);
  const auto is_met = [&](spec::Signed part) { return table.at(part.node, 0) == kleene(part.positive); };
  const auto is_reached = [&](const spec::Goal& goal) {
    return !goal.is_all_premises() && std::all_of(goal.rest_parts.begin(), goal.rest_parts.end(), is_met);
  };
  const std::optional<std::vector<spec::Signed>> settled = spec::settled_conjuncts(form, property);
  return is_reached(spec::witness_goal(form, property)) || (settled && is_reached(spec::goal_of(form, *settled)))
             ? Standing::GoalMet
             : Standing::Open;
}

}  // namespace hypersafe::witness
