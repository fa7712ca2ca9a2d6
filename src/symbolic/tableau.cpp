#include "symbolic/tableau.hpp"

#include <fmt/core.h>

namespace hypersafe::symbolic {

using Kind = spec::NormalForm::Kind;

Tableau::Tableau(ModelBuilder& whole, const spec::NormalForm& form, const spec::Goal& goal, const Literals& literals,
                 Options options)
    : whole_(whole), exprs_(whole.exprs), form_(form), goal_(goal), literals_(literals), options_(options) {
  const VarId claims_goal = bits_.emplace_back(whole.state("$first", 1));
  if (!options.is_tight) whole.connect(claims_goal, kFalse);
  is_first_ = whole.now(claims_goal);
  add_part(goal.premises, true);
  add_part(goal.rest, false);
}

// `G p` at the top needs no bit, and p stays a plain constraint, which solvers make the most of.
void Tableau::add_part(spec::NnfId root, bool is_premise) {
  std::vector<spec::NnfId> roots;
  std::vector<ExprId> is_demanded;
  for (const spec::NnfId id : form_[root].kind == Kind::And ? form_[root].operands : std::vector{root}) {
    const bool is_always = form_[id].kind == Kind::Release && form_[id].operands[0] == spec::NormalForm::kFalseFormula;
    roots.push_back(is_always ? form_[id].operands[1] : id);
    is_demanded.push_back(is_always ? kTrue : is_first_);
  }
  std::unordered_map<spec::NnfId, ExprId> values;
  for (const spec::NnfId id : form_.below(roots)) {
    const ExprId value = value_of(id, values, is_premise);
    values[id] = value;
  }
  for (std::size_t i = 0; i < roots.size(); ++i)
    is_consistent_ = exprs_.both(is_consistent_, whole_.implies(is_demanded[i], values.at(roots[i])));
}

ExprId Tableau::value_of(spec::NnfId id, const std::unordered_map<spec::NnfId, ExprId>& values, bool is_premise) {
  const spec::NormalForm::Node& node = form_[id];
  if (node.kind == Kind::Literal)
    return options_.trusts_faults ? exprs_.negate(is_surely(id, false)) : is_surely(id, true);
  const ExprId left = values.at(node.operands.front());
  const ExprId right = values.at(node.operands.back());
  if (node.kind == Kind::And || node.kind == Kind::Or) {
    ExprId all = left;
    for (const spec::NnfId operand : std::span(node.operands).subspan(1))
      all = exprs_.make(node.kind == Kind::And ? Op::And : Op::Or, all, values.at(operand));
    return all;
  }

  const bool is_past = node.kind >= Kind::Yesterday;
  std::optional<Value> start = node.kind == Kind::WeakYesterday || node.kind == Kind::Triggered ? 1 : 0;
  if (options_.is_tight && !is_past) start.reset();
  const VarId bit = whole_.state(fmt::format("${}{}", is_premise ? "premise" : "goal", bits_.size()), start);
  bits_.push_back(bit);
  const ExprId other = is_past ? whole_.now(bit) : whole_.next(bit);
  const bool is_shift = node.operands.size() == 1;
  const bool is_disjunctive = node.kind == Kind::Until || node.kind == Kind::Since;
  const ExprId value = is_shift         ? other
                       : is_disjunctive ? exprs_.either(right, exprs_.both(left, other))
                                        : exprs_.both(right, exprs_.either(left, other));
  const ExprId subject = is_shift ? right : value;
  if (is_past) {
    whole_.connect(bit, subject);
    return value;
  }
  is_consistent_ = exprs_.both(is_consistent_, whole_.implies(whole_.now(bit), subject));
  if (!is_premise && !node.constrains_inputs) completes_ = exprs_.both(completes_, exprs_.negate(other));
  if (node.kind == Kind::Until) fairness_.push_back({kTrue, whole_.implies(other, right)});
  return value;
}

/// False unless it is a literal.
ExprId Tableau::is_surely(spec::NnfId id, bool truth) {
  if (form_[id].kind != Kind::Literal) return kFalse;
  const Total literal = literals_.at(id);
  return exprs_.both(exprs_.negate(literal.fault), truth ? literal.value : exprs_.negate(literal.value));
}

// Demands flow from the roots down, and stop only at a literal that settles its parent.
ExprId Tableau::add_fault_watch() {
  std::unordered_map<spec::NnfId, ExprId> demands{{goal_.premises, is_first_}, {goal_.rest, is_first_}};
  const auto demand = [&](spec::NnfId id, ExprId when) {
    ExprId& known = demands.try_emplace(id, kFalse).first->second;
    known = exprs_.either(known, when);
  };
  const auto unless = [&](ExprId when, ExprId is_settled) { return exprs_.both(when, exprs_.negate(is_settled)); };
  ExprId faults = kFalse;
  const std::vector<spec::NnfId> ids = form_.below({goal_.premises, goal_.rest});
  for (auto id = ids.rbegin(); id != ids.rend(); ++id) {
    const spec::NormalForm::Node& node = form_[*id];
    ExprId when = demands.at(*id);
    if (node.kind == Kind::Literal) {
      faults = exprs_.either(faults, exprs_.both(when, literals_.at(*id).fault));
    } else if (node.kind >= Kind::Yesterday) {
      for (const spec::NnfId operand : node.operands) demand(operand, kTrue);
    } else if (node.kind == Kind::And || node.kind == Kind::Or) {
      for (const spec::NnfId operand : node.operands) when = unless(when, is_surely(operand, node.kind == Kind::Or));
      for (const spec::NnfId operand : node.operands) demand(operand, when);
    } else if (const VarId deferred = whole_.state(fmt::format("$demanded{}", *id), 0); node.kind == Kind::Next) {
      demand(node.operands[0], whole_.now(deferred));
      whole_.connect(deferred, when);
    } else {
      const bool is_until = node.kind == Kind::Until;
      when = unless(exprs_.either(when, whole_.now(deferred)), is_surely(node.operands[1], is_until));
      for (const spec::NnfId operand : node.operands) demand(operand, when);
      whole_.connect(deferred, unless(when, is_surely(node.operands[0], !is_until)));
    }
  }
  return faults;
}

}  // namespace hypersafe::symbolic
