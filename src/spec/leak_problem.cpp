#include "spec/leak_problem.hpp"

#include "base/collections.hpp"
#include "spec/roles.hpp"

namespace hypersafe::spec {
namespace {

/// Marks the atoms that compare traces, and that can only help the formula by being true.
std::vector<bool> observations_in(const Formula& body) {
  constexpr unsigned kPositive = 1;
  constexpr unsigned kNegative = 2;
  std::vector<unsigned> signs(body.nodes.size());
  signs.back() = kPositive;
  std::vector<bool> is_observation(body.nodes.size());
  for (std::size_t id = body.nodes.size(); id-- > 0;) {
    const Formula::Node& node = body.nodes[id];
    const unsigned flipped = (signs[id] & kPositive) << 1 | (signs[id] & kNegative) >> 1;
    for (std::size_t i = 0; i < node.operands.size(); ++i) {
      const bool flips = node.connective == Connective::Not || (node.connective == Connective::Implies && i == 0);
      signs[node.operands[i]] |= node.connective == Connective::Iff ? signs[id] | flipped : flips ? flipped : signs[id];
    }
    const auto is_on_other_trace = [&](const Mention& mention) { return mention.trace != node.mentions[0].trace; };
    is_observation[id] =
        signs[id] == kPositive && std::any_of(node.mentions.begin(), node.mentions.end(), is_on_other_trace);
  }
  return is_observation;
}

/// What cannot influence the formula is left out, since a premise about it would pull it into the search.
Groups groups_for(const Exprs& exprs, const Model& model, const Property& property) {
  const Formula& body = property.body;
  std::vector<ExprId> observed;
  const std::vector<bool> is_observation = observations_in(body);
  for (std::size_t id = 0; id < body.nodes.size(); ++id) {
    for (const Mention& mention : body.nodes[id].mentions) {
      if (is_observation[id]) observed.push_back(mention.expr);
    }
  }
  const Roles roles(exprs, model, observed);
  std::vector<ExprId> seeds;
  for (std::size_t trace = 0; trace < property.quantifiers.size(); ++trace)
    append(seeds, property.leaves_on(exprs, trace));
  append(seeds, model.fairness_exprs());
  const std::vector<bool> in_cone = model.cone_of_influence(exprs, std::move(seeds));
  const auto members = [&](const std::vector<Role>& of, Role role) {
    std::vector<ExprId> leaves;
    for (VarId id = 0; id < of.size(); ++id) {
      if (in_cone[id] && of[id] == role) leaves.push_back(model.variables[id].now);
    }
    return leaves;
  };
  return {{kPublicStart, members(roles.at_start, Role::Public)},
          {kPublicInputs, members(roles.at_steps, Role::Public)},
          {kSecretStart, members(roles.at_start, Role::Secret)},
          {kSecretInputs, members(roles.at_steps, Role::Secret)},
          {kUndefinedValues, members(roles.at_steps, Role::Undefined)}};
}

/// `body` with "the secrets have never differed" in place of each observation.
std::optional<Formula> blinded(Exprs& exprs, const Model& model, const Formula& body) {
  const std::vector<bool> is_observation = observations_in(body);
  if (!contains(is_observation, true)) return {};
  ExprId agree = kTrue;
  for (const Secret& secret : model.secrets) {
    ExprId same = kTrue;
    for (const ExprId value : secret.values) same = exprs.both(same, exprs.equal(value, exprs.on_trace(value, 1)));
    agree = exprs.both(agree, exprs.either(exprs.negate(secret.condition), same));
  }
  Formula blind;
  const Span& span = body.nodes.back().span;
  blind.add({Connective::Atom, {}, agree, {}, span});
  const std::uint32_t have_agreed = blind.add({Connective::Historically, {blind.root()}, kNoExpr, {}, span});
  for (std::size_t id = 0; id < body.nodes.size(); ++id) {
    Formula::Node node = body.nodes[id];
    for (std::uint32_t& operand : node.operands) operand += have_agreed + 1;
    blind.add(is_observation[id] ? Formula::Node{Connective::And, {have_agreed}, kNoExpr, {}, node.span}
                                 : std::move(node));
  }
  return blind;
}

}  // namespace

void pose_leak_question(Exprs& exprs, Problem& problem, const std::function<Formula(Groups)>& lower_with) {
  const Model& model = *problem.models[0];
  Groups groups{
      {kPublicStart, {}}, {kPublicInputs, {}}, {kSecretStart, {}}, {kSecretInputs, {}}, {kUndefinedValues, {}}};
  problem.property.body = lower_with(groups);
  groups = groups_for(exprs, model, problem.property);
  const Formula& body = problem.property.body = lower_with(groups);
  // A secret may differ in a step that is not read.
  if (problem.property.quantifiers[0].universal && !problem.property.skips_steps())
    problem.if_vacuous = blinded(exprs, model, body);
  if (std::exchange(groups[kUndefinedValues], {}).empty()) return;
  Formula independent = lower_with(groups);
  if (independent.atoms() != body.atoms()) problem.if_undefined_differs = std::move(independent);
}

}  // namespace hypersafe::spec
