#include "concolic/monitor.hpp"

#include <numeric>

namespace hypersafe::concolic {
namespace {

using Kind = spec::NormalForm::Kind;

std::vector<std::size_t> first_positions(std::size_t count) {
  std::vector<std::size_t> word(count);
  std::iota(word.begin(), word.end(), 0);
  return word;
}

}  // namespace

Monitor::Literals Monitor::literals_of(Exprs& exprs, const spec::NormalForm& form, const spec::Goal& goal) {
  FaultAnalysis faults(exprs);
  Literals literals;
  for (const spec::NnfId id : form.below({goal.premises, goal.rest})) {
    if (form[id].kind == Kind::Literal) literals[id] = faults.is(form[id].literal, true);
  }
  return literals;
}

Monitor::Monitor(Exprs& exprs, const spec::NormalForm& form, const spec::Goal& goal, Literals literals,
                 const std::deque<Unrolling>& copies)
    : exprs_(exprs), form_(form), goal_(goal), literals_(std::move(literals)), copies_(copies) {
  std::unordered_map<spec::NnfId, std::size_t> nesting;
  for (const spec::NnfId id : form.below({goal.premises})) {
    std::size_t inner = 0;
    for (const spec::NnfId operand : form[id].operands) inner = std::max(inner, nesting[operand]);
    nesting[id] = inner + (form[id].kind >= Kind::Next ? 1 : 0);
  }
  rounds_ = nesting[goal.premises] + 1;
}

ExprId Monitor::literal_at(spec::NnfId literal, std::size_t position) {
  bindings_.resize(std::max(bindings_.size(), position + 1));
  return bindings_[position].bind(exprs_, literals_.at(literal),
                                  [&](const Expr& leaf) { return copies_[leaf.trace()].term_of(leaf, position); });
}

ExprId Monitor::truth_of(spec::NnfId root, std::span<const std::size_t> word, ExprId beyond) {
  std::unordered_map<spec::NnfId, std::vector<ExprId>> rows;
  for (const spec::NnfId id : form_.below({root})) {
    const spec::NormalForm::Node& node = form_[id];
    std::vector<ExprId> row(word.size() + 1, beyond);
    const auto left = [&](std::size_t i) { return rows[node.operands.front()][i]; };
    const auto right = [&](std::size_t i) { return rows[node.operands.back()][i]; };
    const auto junction = [&](Op op, std::size_t i) {
      ExprId all = left(i);
      for (const spec::NnfId operand : std::span(node.operands).subspan(1))
        all = exprs_.make(op, all, rows[operand][i]);
      return all;
    };
    const auto cell = [&](std::size_t i) {
      switch (node.kind) {
        case Kind::Literal: return literal_at(id, word[i]);
        case Kind::And: return junction(Op::And, i);
        case Kind::Or: return junction(Op::Or, i);
        case Kind::Next: return right(i + 1);
        case Kind::Until: return exprs_.either(right(i), exprs_.both(left(i), row[i + 1]));
        case Kind::Release: return exprs_.both(right(i), exprs_.either(left(i), row[i + 1]));
        case Kind::Yesterday: return i == 0 ? kFalse : right(i - 1);
        case Kind::WeakYesterday: return i == 0 ? kTrue : right(i - 1);
        case Kind::Since: return exprs_.either(right(i), exprs_.both(left(i), i == 0 ? kFalse : row[i - 1]));
        default: return exprs_.both(right(i), exprs_.either(left(i), i == 0 ? kTrue : row[i - 1]));
      }
    };
    for (std::size_t done = 0; done < word.size(); ++done) {
      const std::size_t i = node.kind >= Kind::Yesterday ? done : word.size() - 1 - done;
      row[i] = cell(i);
    }
    rows[id] = std::move(row);
  }
  return rows[root][0];
}

ExprId Monitor::is_completed(std::size_t steps) { return truth_of(goal_.rest, first_positions(steps), kFalse); }

ExprId Monitor::keeps_premises(std::size_t steps) { return truth_of(goal_.premises, first_positions(steps), kTrue); }

ExprId Monitor::keeps_premises_in_loop(std::size_t steps, std::size_t loop) {
  if (goal_.invariant_premise_atoms) return kTrue;
  std::vector<std::size_t> word = first_positions(steps);
  for (std::size_t i = 0; i < rounds_ * (steps - loop); ++i) word.push_back(loop + i % (steps - loop));
  return truth_of(goal_.premises, word, kTrue);
}

}  // namespace hypersafe::concolic
