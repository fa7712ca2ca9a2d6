#include "query/leak/formulation.hpp"

#include <fmt/format.h>

#include <deque>
#include <set>

#include "base/collections.hpp"
#include "model/actions.hpp"
#include "query/leak/groups.hpp"
#include "query/leak/secrets.hpp"
#include "spec/agreement.hpp"
#include "spec/binding.hpp"

namespace hypersafe::query {
namespace {

constexpr unsigned kPositive = 1;
constexpr unsigned kNegative = 2;

/// For each node, whether its truth helps the formula, harms it, or both.
std::vector<unsigned> polarities_of(const Formula& body) {
  std::vector<unsigned> signs(body.nodes.size());
  signs.back() = kPositive;
  for (std::size_t id = body.nodes.size(); id-- > 0;) {
    const Formula::Node& node = body.nodes[id];
    const unsigned flipped = (signs[id] & kPositive) << 1 | (signs[id] & kNegative) >> 1;
    for (std::size_t i = 0; i < node.operands.size(); ++i) {
      const bool flips = node.connective == Connective::Not || (node.connective == Connective::Implies && i == 0);
      signs[node.operands[i]] |= node.connective == Connective::Iff ? signs[id] | flipped : flips ? flipped : signs[id];
    }
  }
  return signs;
}

/// Marks the atoms that compare traces, and that can only help the formula by being true.
std::vector<bool> observations_in(const Formula& body) {
  const std::vector<unsigned> signs = polarities_of(body);
  std::vector<bool> is_observation;
  for (const Formula::Node& node : body.nodes) {
    const auto is_on_other_trace = [&](const Mention& mention) {
      return mention.trace != node.mentions[0].trace && mention.name != kRefused;
    };
    is_observation.push_back(signs[is_observation.size()] == kPositive &&
                             std::any_of(node.mentions.begin(), node.mentions.end(), is_on_other_trace));
  }
  return is_observation;
}

/// Gives `problem` with "the secrets have never differed" in place of each observation.
std::optional<Problem> blinded(Exprs& exprs, Problem problem) {
  const Formula body = std::exchange(problem.property.body, {});
  const std::vector<bool> is_observation = observations_in(body);
  // Under `at`, a secret may differ in a step that is not read.
  if (!contains(is_observation, true) || !problem.property.quantifiers[0].universal || problem.property.skips_steps())
    return {};
  ExprId agree = kTrue;
  for (const Secret& secret : problem.models[0]->secrets) {
    const ExprId same = spec::traces_agree(exprs, secret.values, 0, 1);
    agree = exprs.both(agree, exprs.either(exprs.negate(secret.condition), same));
  }
  Formula& blind = problem.property.body;
  const Span& span = body.nodes.back().span;
  blind.add({Connective::Atom, {}, agree, {}, span});
  const std::uint32_t have_agreed = blind.add({Connective::Historically, {blind.root()}, kNoExpr, {}, span});
  for (std::size_t id = 0; id < body.nodes.size(); ++id) {
    Formula::Node node = body.nodes[id];
    for (std::uint32_t& operand : node.operands) operand += have_agreed + 1;
    blind.add(is_observation[id] ? Formula::Node{Connective::And, {have_agreed}, kNoExpr, {}, node.span}
                                 : std::move(node));
  }
  return problem;
}

/// One formula on one model, under the ways to fill the groups that it names.
class GroupedFormula {
 public:
  GroupedFormula(Context& context, std::shared_ptr<const Model> model, Roles roles, const smv::Tree& tree,
                 const smv::PropertySyntax& syntax)
      : context_(context),
        model_(std::move(model)),
        roles_(std::move(roles)),
        tree_(tree),
        syntax_(syntax),
        in_cone_(model_->variables.size()) {
    // The groups hold only what can influence the formula, since a premise about more would pull that into the search.
    const Problem bare = bound(Doubts::AsCast);
    const Formula& body = bare.property.body;
    std::vector<ExprId> seeds = model_->fairness_exprs();
    for (std::size_t trace = 0; trace < bare.models.size(); ++trace)
      append(seeds, bare.property.leaves_on(context.exprs, trace));
    in_cone_ = model_->cone_of_influence(context.exprs, std::move(seeds));

    const std::vector<bool> is_observation = observations_in(body);
    std::set<ExprId> observed;
    for (std::size_t id = 0; id < body.nodes.size(); ++id) {
      for (const Mention& mention : body.nodes[id].mentions) {
        if (is_observation[id]) observed.insert(mention.expr);
      }
    }
    for (const VarId id : roles_.inputs_limited_by_secrets) {
      Casting& casting = roles_.at_steps[id];
      if (casting.role == Role::Public && observed.contains(model_->variables[id].now)) casting = {Role::Choice, true};
    }
  }

  /// Where the values whose role is in doubt belong.
  enum class Doubts { AsCast, NonePublic, AllPublic };

  Problem bound(Doubts doubts, bool equates_undefined = true) const {
    const auto members = [&](const std::vector<Casting>& castings, Role role) {
      std::vector<ExprId> leaves;
      for (VarId id = 0; id < castings.size(); ++id) {
        const bool is_recast = castings[id].is_in_doubt && doubts != Doubts::AsCast;
        const Role own = !is_recast ? castings[id].role : doubts == Doubts::AllPublic ? Role::Public : Role::Choice;
        if (in_cone_[id] && own == role) leaves.push_back(model_->variables[id].now);
      }
      return leaves;
    };
    Problem problem = spec::bind(
        context_, tree_, syntax_, std::array{model_.get()},
        {{kPublicStart, members(roles_.at_start, Role::Public)},
         {kPublicInputs, members(roles_.at_steps, Role::Public)},
         {kSecretStart, members(roles_.at_start, Role::Secret)},
         {kSecretInputs, members(roles_.at_steps, Role::Secret)},
         {kUndefinedValues, equates_undefined ? members(roles_.at_steps, Role::Undefined) : std::vector<ExprId>()}});
    problem.own_models.push_back(model_);
    return problem;
  }

  /// This problem implies the formula whichever of the values in doubt are public: a premise equates none of them, and
  /// a conclusion demands that all are equal.
  Problem strictest() const {
    Problem problem = bound(Doubts::NonePublic);
    const Formula demanding = bound(Doubts::AllPublic).property.body;
    Formula& body = problem.property.body;
    const std::vector<unsigned> signs = polarities_of(body);
    for (std::size_t id = 0; id < body.nodes.size(); ++id) {
      if (signs[id] == kPositive) body.nodes[id].atom = demanding.nodes.at(id).atom;
    }
    return problem;
  }

  bool has(Role role) const {
    return !names_where([&](const Casting& casting) { return casting.role == role; }).empty();
  }

  LeakRoles role_names() const {
    const auto is_public = [](const Casting& casting) { return casting.role == Role::Public; };
    LeakRoles names{.choices = names_where([](const Casting& casting) { return casting.role == Role::Choice; }),
                    .in_doubt = names_where([](const Casting& casting) { return casting.is_in_doubt; })};
    add_names(roles_.at_steps, is_public, false, names.public_inputs);
    add_names(roles_.at_start, is_public, false, names.public_starts);
    return names;
  }

 private:
  using Test = std::function<bool(const Casting&)>;

  std::vector<std::string> names_where(const Test& test) const {
    std::vector<std::string> names;
    for (const std::vector<Casting>* castings : {&roles_.at_start, &roles_.at_steps})
      add_names(*castings, test, true, names);
    return names;
  }

  /// A variable is hidden if a reader or a rewrite has made it up.
  void add_names(const std::vector<Casting>& castings, const Test& test, bool with_hidden,
                 std::vector<std::string>& names) const {
    std::set<std::string> seen(names.begin(), names.end());
    for (VarId id = 0; id < castings.size(); ++id) {
      if (!in_cone_[id] || !test(castings[id])) continue;
      const std::string& own = model_->variables[id].name;
      if (!with_hidden &&
          (own.starts_with('$') || own.find("$secret") != std::string::npos || own.find("$given") != std::string::npos))
        continue;
      if (std::string name = model_->signal_of(id); seen.insert(name).second) names.push_back(std::move(name));
    }
  }

  Context& context_;
  std::shared_ptr<const Model> model_;
  Roles roles_;
  const smv::Tree& tree_;
  const smv::PropertySyntax& syntax_;
  std::vector<bool> in_cone_;
};

bool has_same_atoms(const Problem& a, const Problem& b) { return a.property.body.atoms() == b.property.body.atoms(); }

/// The formula as it is cast, with its test of vacuity and its reading with each `x` free.
Formulation formulation_of(Exprs& exprs, const GroupedFormula& formula) {
  Formulation formulation{.problem = formula.bound(GroupedFormula::Doubts::AsCast), .roles = formula.role_names()};
  formulation.blind = blinded(exprs, formulation.problem);
  if (!formula.has(Role::Undefined)) return formulation;
  Problem independent = formula.bound(GroupedFormula::Doubts::AsCast, false);
  if (!has_same_atoms(independent, formulation.problem))
    formulation.guards.push_back({Reason::Undefined, {std::move(independent)}});
  return formulation;
}

std::string quoted_list(std::span<const std::string> names) {
  constexpr std::size_t kMostNames = 8;
  const std::string list = fmt::format("'{}'", fmt::join(names.first(std::min(names.size(), kMostNames)), "', '"));
  return names.size() <= kMostNames ? list : fmt::format("{} and {} more", list, names.size() - kMostNames);
}

/// The strictest reading may be the formula itself, which then needs no guard.
void guard_roles(Formulation& formulation, std::vector<Problem> strictest) {
  const auto is_formula = [&](const Problem& problem) { return has_same_atoms(problem, formulation.problem); };
  if (std::any_of(strictest.begin(), strictest.end(), is_formula)) return;
  formulation.guards.push_back(
      {Reason::Role, std::move(strictest),
       fmt::format("The verdict depends on the role of {}, which only constraints limit. Declare a public input as an "
                   "IVAR and limit it by --assume; set a choice of the model, or a computed value, in ASSIGN.",
                   quoted_list(formulation.roles.value().in_doubt))});
}

void guard_constraints(Formulation& formulation, std::vector<Problem> under_other_reading) {
  std::vector<std::string> secrets;
  for (const Secret& secret : formulation.problem.models[0]->secrets) secrets.push_back(secret.name);
  formulation.guards.push_back(
      {Reason::Role, std::move(under_other_reading),
       fmt::format(
           "The verdict depends on whether a constraint that names {} sets that secret, or only reads it. Set a "
           "secret in ASSIGN, and limit it by --assume.",
           quoted_list(secrets))});
}

/// A constraint that computes a declassified signal would compute the value that is given in its place.
void refuse_constrained_given_values(const Model& model, const Roles& roles) {
  for (const VarId id : model.given) {
    if (roles.at_steps[id].role == Role::Public) continue;
    throw Error(
        model.variables[id].span,
        fmt::format("a constraint limits '{}', so it cannot be declassified; set it in ASSIGN", model.signal_of(id)));
  }
}

/// A question sees whether a step is refused, and so does a spec that says so.
void restore_action_rules(Exprs& exprs, Model& model, const Roles& roles, const smv::SpecSyntax& spec) {
  const auto has_guard = [](const Action& action) { return action.guard != kTrue; };
  const auto names_refusal = [](const smv::Node& node) { return node.text == kRefused; };
  const bool sees_refusals = spec.properties.empty()
                                 ? std::any_of(model.actions.begin(), model.actions.end(), has_guard)
                                 : std::any_of(spec.tree.begin(), spec.tree.end(), names_refusal);
  if (model.actions.empty()) return;
  if (!sees_refusals) return add_action_rules(exprs, model);
  std::vector<bool> is_hidden;
  for (const Casting& casting : roles.at_steps) is_hidden.push_back(casting.role != Role::Public);
  add_action_rules_with_refusals(exprs, model, is_hidden);
}

}  // namespace

LeakFormulator::LeakFormulator(Context& context, Model& model, const smv::SpecSyntax& spec) : context_(context) {
  // The rules of actions compute nothing, so roles are found without them.
  remove_action_rules(context.exprs, model);
  const auto other = has_constraints_that_compute(model) ? std::make_shared<Model>(model) : nullptr;
  const bool has_other_reading = declare_secrets(context, spec, model, ConstraintReading::Usual);
  // The caller owns this model, so the pointer shares nothing.
  variants_.push_back({{std::shared_ptr<void>(), &model}, Roles(context.exprs, model)});
  refuse_constrained_given_values(model, variants_[0].roles);
  restore_action_rules(context.exprs, model, variants_[0].roles, spec);
  if (!has_other_reading) return;
  declare_secrets(context, spec, *other, ConstraintReading::Other);
  variants_.push_back({other, Roles(context.exprs, *other)});
  restore_action_rules(context.exprs, *other, variants_[1].roles, spec);
}

Formulation LeakFormulator::formulate(const smv::Tree& tree, const smv::PropertySyntax& property) const {
  const auto on = [&](const Variant& variant) {
    return GroupedFormula(context_, variant.model, variant.roles, tree, property);
  };
  const GroupedFormula usual = on(variants_[0]);
  Formulation formulation = formulation_of(context_.exprs, usual);
  if (!formulation.roles.value().in_doubt.empty()) guard_roles(formulation, {usual.strictest()});
  if (variants_.size() > 1) guard_constraints(formulation, {on(variants_[1]).strictest()});
  return formulation;
}

Obligations LeakFormulator::obligations_of(LeakSyntax& question) const {
  std::deque<smv::PropertySyntax> properties;
  const auto on = [&](const Variant& variant, LeakForm form) {
    return GroupedFormula(context_, variant.model, variant.roles, question.spec().tree,
                          properties.emplace_back(question.add_formula(form, variant.roles)));
  };
  // Noninterference implies its generalized form, and is far cheaper to prove.
  const auto strictest_on = [&](const Variant& variant) {
    return std::vector{on(variant, LeakForm::Noninterference).strictest(),
                       on(variant, LeakForm::Generalized).strictest()};
  };
  const auto formulated = [&](const GroupedFormula& formula) {
    Formulation formulation = formulation_of(context_.exprs, formula);
    formulation.spec = formulation.problem.property.span.file->text();
    formulation.reset_steps = question.reset_steps();
    if (!formulation.roles.value().in_doubt.empty()) guard_roles(formulation, strictest_on(variants_[0]));
    if (variants_.size() > 1) guard_constraints(formulation, strictest_on(variants_[1]));
    return formulation;
  };

  question.read_for(*variants_[0].model, variants_[0].roles);
  const GroupedFormula usual = on(variants_[0], LeakForm::Noninterference);
  Obligations obligations{formulated(usual)};
  if (usual.has(Role::Choice)) {
    obligations.fallback = {on(variants_[0], LeakForm::Determinism).bound(GroupedFormula::Doubts::AsCast),
                            formulated(on(variants_[0], LeakForm::Generalized))};
  }
  return obligations;
}

}  // namespace hypersafe::query
