#include "spec/normal_form.hpp"

#include <unordered_set>

#include "base/collections.hpp"
#include "base/deep_stack.hpp"

namespace hypersafe::spec {
namespace {

using Kind = NormalForm::Kind;

Kind dual_unless(bool positive, Kind kind) {
  if (positive) return kind;
  switch (kind) {
    case Kind::And: return Kind::Or;
    case Kind::Or: return Kind::And;
    case Kind::Until: return Kind::Release;
    case Kind::Release: return Kind::Until;
    case Kind::Yesterday: return Kind::WeakYesterday;
    case Kind::WeakYesterday: return Kind::Yesterday;
    case Kind::Since: return Kind::Triggered;
    case Kind::Triggered: return Kind::Since;
    default: return kind;
  }
}

void collect_atoms(const Formula& formula, std::uint32_t root, std::vector<ExprId>& atoms) {
  std::unordered_set<std::uint32_t> seen{root};
  for (std::vector<std::uint32_t> pending{root}; !pending.empty();) {
    const Formula::Node& node = formula.nodes[pending.back()];
    pending.pop_back();
    if (node.connective == Connective::Atom) atoms.push_back(node.atom);
    for (const std::uint32_t operand : node.operands) {
      if (seen.insert(operand).second) pending.push_back(operand);
    }
  }
}

NnfId formula_of(NormalForm& form, const Signed& conjunct) {
  const NnfId id = form.of(conjunct.node, conjunct.positive);
  return conjunct.is_settled ? form.settled(id) : id;
}

bool is_safety_premise(const NormalForm::Node& node) { return node.has_release && !node.has_until; }

bool has_conclusion(NormalForm& form, const std::vector<Signed>& conjuncts, bool (*test)(const NormalForm::Node&)) {
  return std::any_of(conjuncts.begin(), conjuncts.end(), [&](const Signed& conjunct) {
    const NormalForm::Node& node = form[formula_of(form, conjunct)];
    return !conjunct.positive && !node.constrains_inputs && test(node);
  });
}

bool is_temporal(const NormalForm::Node& node) { return node.kind != Kind::Literal; }

/// The conjuncts deny some temporal conclusion, and a prefix can show that each of those fails. Any assumption, such as
/// `G F p`, is then a premise, which only the continuation of the prefix must keep, as it must keep fairness.
bool fails_finitely(NormalForm& form, const std::vector<Signed>& conjuncts) {
  return has_conclusion(form, conjuncts, is_temporal) &&
         !has_conclusion(form, conjuncts, [](const NormalForm::Node& node) { return node.needs_lasso; });
}

}  // namespace

NormalForm::NormalForm(Exprs& exprs, const Formula& source)
    : exprs_(exprs), source_(source), converted_(source.nodes.size()) {
  literal(kFalse);
  literal(kTrue);
}

NnfId NormalForm::make(Kind kind, std::vector<NnfId> operands, ExprId literal) {
  const auto [entry, is_new] = ids_.try_emplace({kind, literal, operands}, static_cast<NnfId>(nodes_.size()));
  if (!is_new) return entry->second;
  Node node{kind, std::move(operands), literal, kind == Kind::Until, kind == Kind::Release, kind >= Kind::Yesterday};
  for (std::size_t i = 0; i < node.operands.size(); ++i) {
    const Node& operand = nodes_[node.operands[i]];
    node.has_until |= operand.has_until;
    node.has_release |= operand.has_release;
    node.has_past |= operand.has_past;
    node.has_recurrence |= operand.has_recurrence || (operand.has_until && kind >= Kind::Release);
  }
  classify(node);
  nodes_.push_back(std::move(node));
  return entry->second;
}

void NormalForm::classify(Node& node) const {
  const auto any_operand = [&](auto test) {
    return std::any_of(node.operands.begin(), node.operands.end(), [&](NnfId id) { return test(nodes_[id]); });
  };
  if (node.kind == Kind::Release && node.operands[0] == kFalseFormula) {
    const Node& always = nodes_[node.operands[1]];
    node.constrains_inputs = always.kind == Kind::Literal && exprs_[always.literal].reads == Expr::kInput;
  } else if (node.kind == Kind::Next || node.kind == Kind::And) {
    node.constrains_inputs = !any_operand([](const Node& operand) { return !operand.constrains_inputs; });
  }
  node.has_own_premises = node.kind == Kind::And && node.has_until &&
                          any_operand([](const Node& operand) { return operand.constrains_inputs; });
  node.needs_lasso = node.kind == Kind::Release || (node.kind >= Kind::Yesterday && node.has_release) ||
                     any_operand([&](const Node& operand) {
                       return operand.needs_lasso && !(node.has_own_premises && operand.constrains_inputs);
                     });
}

NnfId NormalForm::junction(Kind kind, const std::vector<NnfId>& operands) {
  const bool is_and = kind == Kind::And;
  const NnfId neutral = is_and ? kTrueFormula : kFalseFormula;
  const NnfId decisive = is_and ? kFalseFormula : kTrueFormula;
  // X distributes over both junctions, G over And, and F over Or.
  const Kind distributing = is_and ? Kind::Release : Kind::Until;
  ExprId fused = nodes_[neutral].literal;
  std::vector<NnfId> under_next;
  std::vector<NnfId> under_distributing;
  std::vector<NnfId> others;
  for (const NnfId operand : operands) {
    for (const NnfId id : nodes_[operand].kind == kind ? nodes_[operand].operands : std::vector{operand}) {
      const Node& node = nodes_[id];
      if (node.kind == Kind::Literal) {
        fused = exprs_.make(is_and ? Op::And : Op::Or, fused, node.literal);
      } else if (node.kind == Kind::Next) {
        under_next.push_back(node.operands[0]);
      } else if (node.kind == distributing && node.operands[0] == decisive) {
        under_distributing.push_back(node.operands[1]);
      } else {
        others.push_back(id);
      }
    }
  }
  if (literal(fused) == decisive) return decisive;
  if (literal(fused) != neutral) others.push_back(literal(fused));
  if (!under_next.empty()) {
    others.push_back(make(Kind::Next, {under_next.size() == 1 ? under_next[0] : with_enough_stack([&] {
                            return junction(kind, under_next);
                          })}));
  }
  if (!under_distributing.empty()) {
    const NnfId inner = under_distributing.size() == 1 ? under_distributing[0] : junction(kind, under_distributing);
    others.push_back(make(distributing, {decisive, inner}));
  }
  sort_unique(others);
  return others.empty() ? neutral : others.size() == 1 ? others[0] : make(kind, std::move(others));
}

NnfId NormalForm::of(std::uint32_t source_node, bool positive) {
  std::optional<NnfId>& known = converted_[source_node][positive ? 1 : 0];
  if (!known) known = with_enough_stack([&] { return convert(source_.nodes[source_node], positive); });
  return *known;
}

NnfId NormalForm::convert(const Formula::Node& node, bool positive) {
  const auto operand = [&](std::size_t i) { return of(node.operands[i], positive); };
  const auto opposite = [&](std::size_t i) { return of(node.operands[i], !positive); };
  const auto join = [&](Kind kind, const std::vector<NnfId>& parts) {
    return junction(dual_unless(positive, kind), parts);
  };
  const auto temporal = [&](Kind kind, std::vector<NnfId> parts) {
    return make(dual_unless(positive, kind), std::move(parts));
  };
  const NnfId truth = positive ? kTrueFormula : kFalseFormula;
  const NnfId falsity = positive ? kFalseFormula : kTrueFormula;
  switch (node.connective) {
    case Connective::Atom: return literal(positive ? node.atom : exprs_.negate(node.atom));
    case Connective::Not: return opposite(0);
    case Connective::And:
    case Connective::Or: {
      std::vector<NnfId> parts;
      for (std::size_t i = 0; i < node.operands.size(); ++i) parts.push_back(operand(i));
      return join(node.connective == Connective::And ? Kind::And : Kind::Or, parts);
    }
    case Connective::Implies: return join(Kind::Or, {opposite(0), operand(1)});
    case Connective::Iff: {
      const NnfId both = junction(Kind::And, {of(node.operands[0], true), operand(1)});
      return junction(Kind::Or, {both, junction(Kind::And, {of(node.operands[0], false), opposite(1)})});
    }
    case Connective::Next: return temporal(Kind::Next, {operand(0)});
    case Connective::Eventually: return temporal(Kind::Until, {truth, operand(0)});
    case Connective::Always: return temporal(Kind::Release, {falsity, operand(0)});
    case Connective::Until: return temporal(Kind::Until, {operand(0), operand(1)});
    case Connective::Release: return temporal(Kind::Release, {operand(0), operand(1)});
    case Connective::WeakUntil: return temporal(Kind::Release, {operand(1), join(Kind::Or, {operand(1), operand(0)})});
    case Connective::StrongRelease:
      return temporal(Kind::Until, {operand(1), join(Kind::And, {operand(1), operand(0)})});
    case Connective::Yesterday: return temporal(Kind::Yesterday, {operand(0)});
    case Connective::WeakYesterday: return temporal(Kind::WeakYesterday, {operand(0)});
    case Connective::Once: return temporal(Kind::Since, {truth, operand(0)});
    case Connective::Historically: return temporal(Kind::Triggered, {falsity, operand(0)});
    case Connective::Since: return temporal(Kind::Since, {operand(0), operand(1)});
    default: return temporal(Kind::Triggered, {operand(0), operand(1)});
  }
}

NnfId NormalForm::settled(NnfId id) {
  if (!nodes_[id].needs_lasso) return id;
  if (const auto known = settled_.find(id); known != settled_.end()) return known->second;
  const Node node = nodes_[id];
  std::vector<NnfId> parts;
  for (const NnfId operand : node.operands) {
    const bool is_premise = node.has_own_premises && nodes_[operand].constrains_inputs;
    parts.push_back(is_premise ? operand : with_enough_stack([&] { return settled(operand); }));
  }
  if (node.kind == Kind::And || node.kind == Kind::Or) return settled_[id] = junction(node.kind, parts);
  if (node.kind == Kind::Release) parts = {parts[1], junction(Kind::And, parts)};
  if (parts.back() == kFalseFormula && node.kind != Kind::WeakYesterday) return settled_[id] = kFalseFormula;
  return settled_[id] = make(node.kind == Kind::Release ? Kind::Until : node.kind, std::move(parts));
}

std::vector<NnfId> NormalForm::below(std::vector<NnfId> roots) const {
  sort_unique(roots);
  std::unordered_set<NnfId> seen(roots.begin(), roots.end());
  for (std::size_t i = 0; i < roots.size(); ++i) {
    for (const NnfId operand : nodes_[roots[i]].operands) {
      if (seen.insert(operand).second) roots.push_back(operand);
    }
  }
  std::sort(roots.begin(), roots.end());
  return roots;
}

std::vector<Signed> conjuncts_of(const Formula& formula, Signed whole) {
  std::vector<Signed> found;
  for (std::vector<Signed> pending{whole}; !pending.empty();) {
    const std::uint32_t id = pending.back().node;
    const bool positive = pending.back().positive;
    pending.pop_back();
    const Formula::Node& node = formula.nodes[id];
    if (node.connective == Connective::Not) {
      pending.push_back({node.operands[0], !positive});
    } else if (node.connective == (positive ? Connective::And : Connective::Or)) {
      for (auto operand = node.operands.rbegin(); operand != node.operands.rend(); ++operand) {
        pending.push_back({*operand, positive});
      }
    } else if (node.connective == Connective::Implies && !positive) {
      pending.insert(pending.end(), {{node.operands[1], false}, {node.operands[0], true}});
    } else {
      found.push_back({id, positive});
    }
  }
  return found;
}

Goal goal_of(NormalForm& form, const std::vector<Signed>& conjuncts) {
  std::vector<NnfId> premises;
  std::vector<NnfId> rest;
  Goal goal;
  const bool has_live_premises = fails_finitely(form, conjuncts);
  for (const Signed& conjunct : conjuncts) {
    const NnfId id = formula_of(form, conjunct);
    const NormalForm::Node& node = form[id];
    const bool is_premise = is_safety_premise(node) || (has_live_premises && conjunct.positive && node.needs_lasso);
    (is_premise ? premises : rest).push_back(id);
    (is_premise ? goal.premise_parts : goal.rest_parts).push_back(conjunct);
    if (!is_premise) continue;
    goal.denies_eventuality |= !conjunct.positive && !node.constrains_inputs;
    goal.premises_are_invariants &= node.kind == Kind::Release && node.operands[0] == NormalForm::kFalseFormula &&
                                    form[node.operands[1]].kind == Kind::Literal;
    collect_atoms(form.source(), conjunct.node, goal.premise_atoms);
  }
  goal.premises = form.junction(Kind::And, premises);
  goal.rest = form.junction(Kind::And, rest);
  const auto conjuncts_in = [&](NnfId id) { return form[id].kind == Kind::And ? form[id].operands : std::vector{id}; };
  for (const NnfId premise : conjuncts_in(goal.premises)) {
    if (form[premise].kind != Kind::Release || form[premise].operands[0] != NormalForm::kFalseFormula) continue;
    for (const NnfId part : conjuncts_in(form[premise].operands[1])) {
      if (form[part].kind == Kind::Literal) goal.invariant = form[part].literal;
    }
  }
  goal.is_finite = !form[goal.rest].needs_lasso;
  goal.has_inner_premises = goal.is_finite && form[goal.rest].has_release;
  return goal;
}

std::vector<Signed> witness_conjuncts(const Property& property) {
  return conjuncts_of(property.body, {property.body.root(), !property.quantifiers[0].universal});
}

Goal witness_goal(NormalForm& form, const Property& property) { return goal_of(form, witness_conjuncts(property)); }

std::optional<std::vector<Signed>> settled_conjuncts(NormalForm& form, const Property& property) {
  std::vector<Signed> conjuncts = witness_conjuncts(property);
  const Goal whole = goal_of(form, conjuncts);
  if (whole.is_finite && !whole.denies_eventuality) return {};
  const bool has_live_premises = property.quantifiers[0].universal && has_conclusion(form, conjuncts, is_temporal);
  for (Signed& conjunct : conjuncts) {
    const NormalForm::Node& node = form[form.of(conjunct.node, conjunct.positive)];
    const bool is_assumed = conjunct.positive && (has_live_premises || is_safety_premise(node));
    conjunct.is_settled = !is_assumed && !node.constrains_inputs;
  }
  const Goal goal = goal_of(form, conjuncts);
  const bool is_met_by_prefix = goal.is_finite && !goal.is_all_premises() && goal.rest != NormalForm::kFalseFormula;
  return is_met_by_prefix && !goal.denies_eventuality ? std::optional(conjuncts) : std::nullopt;
}

std::vector<Signed> assumptions_of(NormalForm& form) {
  const Formula& formula = form.source();
  std::vector<Signed> found;
  std::uint32_t conclusion = formula.root();
  for (; formula.nodes[conclusion].connective == Connective::Implies;
       conclusion = formula.nodes[conclusion].operands[1]) {
    append(found, conjuncts_of(formula, {formula.nodes[conclusion].operands[0], true}));
  }
  // `!G p | G q` states its premise without an arrow. In `p -> F q`, `G !q` is what fails, not what is assumed.
  for (const Signed& conjunct : conjuncts_of(formula, {conclusion, false})) {
    const NormalForm::Node& node = form[form.of(conjunct.node, conjunct.positive)];
    if (conjunct.positive && is_safety_premise(node)) found.push_back(conjunct);
  }
  return found;
}

}  // namespace hypersafe::spec
