#include "symbolic/tableau.hpp"

#include <fmt/core.h>

namespace hypersafe::symbolic {

using Kind = spec::NormalForm::Kind;

Tableau::Tableau(ModelBuilder& whole, const spec::NormalForm& form, const spec::Goal& goal, const Literals& literals,
                 Options options)
    : whole_(whole), exprs_(whole.exprs), form_(form), goal_(goal), literals_(literals), options_(options) {
  const std::size_t first_assignment = whole.model.next.assignments.size();
  const VarId claims_goal = bits_.emplace_back(whole.state("$first", 1));
  if (!options.is_tight) whole.connect(claims_goal, kFalse);
  is_first_ = whole.now(claims_goal);
  looks_ahead_.resize(std::max(goal.premises, goal.rest) + 1);
  for (const spec::NnfId id : form.below({goal.premises, goal.rest})) {
    const spec::NormalForm::Node& node = form[id];
    looks_ahead_[id] = node.kind == Kind::Next || node.kind == Kind::Until || node.kind == Kind::Release ||
                       std::any_of(node.operands.begin(), node.operands.end(),
                                   [&](spec::NnfId operand) -> bool { return looks_ahead_[operand]; });
  }
  is_premise_ = true;
  add_part(goal.premises);
  is_premise_ = false;
  add_part(goal.rest);
  if (options.is_position != kTrue) stand_still_between_positions(first_assignment);
}

void Tableau::stand_still_between_positions(std::size_t first_assignment) {
  const ExprId is_position = options_.is_position;
  is_consistent_ = whole_.implies(is_position, is_consistent_);
  std::vector<VarId> guessed = bits_;
  for (Assignment& assignment : std::span(whole_.model.next.assignments).subspan(first_assignment)) {
    assignment.choices = {
        Choice::of(exprs_.ite(is_position, assignment.choices[0].low, whole_.now(assignment.target)))};
    std::erase(guessed, assignment.target);
  }
  for (const VarId bit : guessed)
    is_consistent_ =
        exprs_.both(is_consistent_, exprs_.either(is_position, exprs_.equal(whole_.next(bit), whole_.now(bit))));
  completes_ = exprs_.both(is_position, completes_);
  for (Fairness& condition : fairness_) condition.grant = exprs_.both(is_position, condition.grant);
}

// `G p` at the top needs no bit, and p stays a plain constraint, which solvers make the most of.
void Tableau::add_part(spec::NnfId root) {
  values_.clear();
  for (const spec::NnfId id : form_[root].kind == Kind::And ? form_[root].operands : std::vector{root}) {
    const bool is_always = form_[id].kind == Kind::Release && form_[id].operands[0] == spec::NormalForm::kFalseFormula;
    add_demand(is_always ? form_[id].operands[1] : id, {is_always ? kTrue : is_first_, !is_always});
  }
  // A formula comes after its operands, so the last one has all its demands.
  while (!demands_.empty()) {
    const auto [id, demand] = *demands_.rbegin();
    demands_.erase(id);
    if (options_.is_tight || !looks_ahead_[id] || !pass_on(id, demand)) enforce(demand.when, id);
  }
}

void Tableau::add_demand(spec::NnfId id, Demand demand) {
  Demand& all = demands_[id];
  all = {exprs_.either(all.when, demand.when), all.is_certain || demand.is_certain};
}

void Tableau::enforce(ExprId when, spec::NnfId id) {
  const ExprId value = value_of(id);
  is_consistent_ = exprs_.both(is_consistent_, whole_.implies(when, value));
}

VarId Tableau::add_bit(std::optional<Value> start) {
  return bits_.emplace_back(whole_.state(fmt::format("${}{}", is_premise_ ? "premise" : "goal", bits_.size()), start));
}

void Tableau::owe(spec::NnfId id, ExprId is_owed) {
  if (!is_premise_ && !form_[id].constrains_inputs) completes_ = exprs_.both(completes_, exprs_.negate(is_owed));
}

bool Tableau::pass_on(spec::NnfId id, Demand demand) {
  const spec::NormalForm::Node& node = form_[id];
  const auto looks_ahead = [&](spec::NnfId operand) -> bool { return looks_ahead_[operand]; };
  const auto futures = std::count_if(node.operands.begin(), node.operands.end(), looks_ahead);
  if (node.kind == Kind::And) {
    for (const spec::NnfId operand : node.operands) add_demand(operand, demand);
  } else if (node.kind == Kind::Or && futures == 1) {
    for (const spec::NnfId operand : node.operands) {
      if (!looks_ahead(operand)) demand.when = exprs_.both(demand.when, exprs_.negate(value_of(operand)));
    }
    add_demand(*std::find_if(node.operands.begin(), node.operands.end(), looks_ahead), {demand.when});
  } else if (node.kind == Kind::Next) {
    const VarId bit = add_bit(0);
    whole_.connect(bit, demand.when);
    owe(id, demand.when);
    add_demand(node.operands[0], {whole_.now(bit), demand.is_certain});
  } else if (node.kind == Kind::Release && !looks_ahead(node.operands[0])) {
    const VarId bit = add_bit(0);
    const ExprId is_due = exprs_.either(demand.when, whole_.now(bit));
    const ExprId is_owed = exprs_.both(is_due, exprs_.negate(value_of(node.operands[0])));
    whole_.connect(bit, is_owed);
    owe(id, is_owed);
    add_demand(node.operands[1], {is_due});
  } else if (node.kind == Kind::Until && futures == 0) {
    pass_on_until(id, demand);
  } else {
    return false;
  }
  return true;
}

void Tableau::pass_on_until(spec::NnfId id, Demand demand) {
  const spec::NnfId awaited = form_[id].operands[1];
  const VarId bit = add_bit(0);
  const ExprId is_due = exprs_.either(demand.when, whole_.now(bit));
  const ExprId is_met = exprs_.both(is_due, value_of(awaited));
  const ExprId is_owed = exprs_.both(is_due, exprs_.negate(value_of(awaited)));
  whole_.connect(bit, is_owed);
  enforce(is_owed, form_[id].operands[0]);
  owe(id, is_owed);
  fairness_.push_back({kTrue, exprs_.negate(is_owed)});
  // A run to a fault need not meet the goal.
  if (!demand.is_certain || options_.trusts_faults) return;

  // The rest follows from the above, but a solver would need an invariant to see it.
  const VarId was_met = add_bit(0);
  const ExprId has_been_met = is_met == kFalse ? kFalse : exprs_.either(whole_.now(was_met), is_met);
  whole_.connect(was_met, has_been_met);
  completes_ = exprs_.both(completes_, has_been_met);
  for (const spec::NnfId part : form_[awaited].kind == Kind::And ? form_[awaited].operands : std::vector{awaited}) {
    const bool is_history =
        form_[part].kind == Kind::Triggered && form_[part].operands[0] == spec::NormalForm::kFalseFormula;
    if (is_history) enforce(exprs_.negate(whole_.now(was_met)), form_[part].operands[1]);
  }
}

ExprId Tableau::value_of(spec::NnfId root) {
  if (const auto known = values_.find(root); known != values_.end()) return known->second;
  for (const spec::NnfId id : form_.below({root})) {
    if (!values_.contains(id)) values_.emplace(id, guess_value(id));
  }
  return values_.at(root);
}

ExprId Tableau::guess_value(spec::NnfId id) {
  const spec::NormalForm::Node& node = form_[id];
  if (node.kind == Kind::Literal)
    return options_.trusts_faults ? exprs_.negate(is_surely(id, false)) : is_surely(id, true);
  const ExprId left = values_.at(node.operands.front());
  const ExprId right = values_.at(node.operands.back());
  if (node.kind == Kind::And || node.kind == Kind::Or) {
    ExprId all = left;
    for (const spec::NnfId operand : std::span(node.operands).subspan(1))
      all = exprs_.make(node.kind == Kind::And ? Op::And : Op::Or, all, values_.at(operand));
    return all;
  }

  const bool is_past = node.kind >= Kind::Yesterday;
  std::optional<Value> start = node.kind == Kind::WeakYesterday || node.kind == Kind::Triggered ? 1 : 0;
  if (options_.is_tight && !is_past) start.reset();
  const VarId bit = add_bit(start);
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
  owe(id, other);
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
