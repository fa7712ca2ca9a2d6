#include "model/model.hpp"

#include "base/collections.hpp"

namespace hypersafe {

std::vector<ExprId> Assignment::exprs() const {
  std::vector<ExprId> all;
  for (const Choice& choice : choices) all.insert(all.end(), {choice.guard, choice.low, choice.high});
  return all;
}

std::vector<ExprId> Relation::exprs() const {
  std::vector<ExprId> all = constraints;
  for (const Assignment& assignment : assignments) append(all, assignment.exprs());
  return all;
}

std::vector<ExprId*> Relation::places() {
  std::vector<ExprId*> all;
  all.reserve(constraints.size() + 3 * assignments.size());
  for (ExprId& constraint : constraints) all.push_back(&constraint);
  for (Assignment& assignment : assignments) {
    for (Choice& choice : assignment.choices) all.insert(all.end(), {&choice.guard, &choice.low, &choice.high});
  }
  return all;
}

std::vector<bool> Model::free_variables(const Exprs& exprs) const {
  std::vector<bool> is_free(variables.size(), true);
  for (const Relation* relation : {&initial, &next}) {
    for (const Assignment& assignment : relation->assignments) is_free[assignment.target] = false;
  }
  std::vector<ExprId> restricting = next.constraints;
  // What decides a new value that a constraint reads also decides which states are dead ends.
  std::vector<const Assignment*> assignment_of(variables.size());
  for (const Assignment& assignment : next.assignments) assignment_of[assignment.target] = &assignment;
  std::vector<bool> seen(exprs.size());
  for (std::size_t i = 0; i < restricting.size(); ++i) {
    const Expr node = exprs[restricting[i]];
    if (seen[restricting[i]]) continue;
    seen[restricting[i]] = true;
    append(restricting, node.operands());
    if (node.op == Op::Next && assignment_of[node.variable()] != nullptr)
      append(restricting, assignment_of[node.variable()]->exprs());
  }
  append(restricting, initial.exprs());
  for (const ExprId leaf : exprs.leaves(restricting)) is_free[exprs[leaf].variable()] = false;
  for (const ExprId leaf : exprs.leaves(next.exprs())) {
    if (exprs[leaf].op == Op::Next) is_free[exprs[leaf].variable()] = false;
  }
  for (VarId id = 0; id < variables.size(); ++id) is_free[id] = is_free[id] || variables[id].is_input();
  return is_free;
}

std::vector<bool> Model::cone_of_influence(const Exprs& exprs, std::vector<ExprId> seeds) const {
  std::vector<std::vector<const Assignment*>> assignments_of(variables.size());
  for (const Relation* relation : {&initial, &next}) {
    append(seeds, relation->constraints);
    for (const Assignment& assignment : relation->assignments) assignments_of[assignment.target].push_back(&assignment);
  }
  std::vector<bool> in_cone(variables.size());
  std::vector<bool> seen(exprs.size());
  while (!seeds.empty()) {
    const ExprId id = seeds.back();
    seeds.pop_back();
    if (seen[id]) continue;
    seen[id] = true;
    const Expr node = exprs[id];
    append(seeds, node.operands());
    if (!is_variable(node.op) || in_cone[node.variable()]) continue;
    in_cone[node.variable()] = true;
    for (const Assignment* assignment : assignments_of[node.variable()]) append(seeds, assignment->exprs());
  }
  return in_cone;
}

std::vector<ExprId> Model::fairness_exprs() const {
  std::vector<ExprId> all;
  for (const Fairness& condition : fairness) all.insert(all.end(), {condition.request, condition.grant});
  return all;
}

VarId Model::declare(Exprs& exprs, Variable variable) {
  const auto id = static_cast<VarId>(variables.size());
  const Interval range = variable.domain.range();
  variable.now = exprs.variable(variable.is_input() ? Op::Input : Op::State, id, range);
  if (!variable.is_input()) variable.next = exprs.variable(Op::Next, id, range);
  names[variable.name].term = {variable.type, variable.now, {}};
  variables.push_back(std::move(variable));
  return id;
}

VarId Model::declare_stand_in(Exprs& exprs, const std::string& secret, Variable variable) {
  variable.stands_for = secret;
  for (variable.name = secret + "$secret"; names.contains(variable.name);) variable.name += '\'';
  return declare(exprs, std::move(variable));
}

std::optional<Interval> positions_of(Interval wanted, Interval declared, bool is_ascending, std::uint64_t width,
                                     bool is_packed) {
  const auto stride = static_cast<Value>(width / (declared.width() + 1));
  if (wanted.within(declared)) {
    const Value first = is_ascending ? declared.high - wanted.high : wanted.low - declared.low;
    return Interval{first * stride, (first + wanted.high - wanted.low + 1) * stride - 1};
  }
  return is_packed && stride > 1 && wanted.within({0, static_cast<Value>(width) - 1}) ? std::optional(wanted)
                                                                                      : std::nullopt;
}

std::vector<std::string> Named::suffixes() const {
  if (parts != nullptr) return parts->suffixes;
  std::vector<std::string> all;
  for (Value i = indices.low; kind == Kind::Array && i <= indices.high; ++i)
    all.push_back('[' + std::to_string(i) + ']');
  return all;
}

bool Named::has_parts_of(const Named& other) const {
  if (kind != other.kind || (parts == nullptr) != (other.parts == nullptr)) return false;
  return parts == nullptr ? indices == other.indices : parts->suffixes == other.parts->suffixes;
}

std::optional<Interval> Named::positions_at(Interval wanted) const {
  return positions_of(wanted, indices, is_ascending, bits.size(), true);
}

std::string Model::whole_signal(const std::string& own) const {
  if (!own.ends_with(']')) return own;
  const auto named = names.find(own);
  return named != names.end() && !named->second.bits.empty() ? own : outermost_vector(own);
}

std::string Model::outermost_vector(std::string own) const {
  while (own.ends_with(']')) {
    const auto whole = names.find(own.substr(0, own.rfind('[')));
    if (whole == names.end() || whole->first == own || whole->second.bits.empty() ||
        contains(whole->second.members, own))
      break;
    own = whole->first;
  }
  return own;
}

std::vector<std::string> Model::leaves_of(const std::string& own) const {
  const auto named = names.find(own);
  if (named == names.end() || named->second.members.empty()) return {own};
  std::vector<std::string> leaves;
  for (const std::string& member : named->second.members) append(leaves, leaves_of(member));
  return leaves;
}

std::string Model::signal_of(VarId id) const {
  const Variable& variable = variables[id];
  return whole_signal(variable.stands_for.empty() ? variable.name : variable.stands_for);
}

}  // namespace hypersafe
