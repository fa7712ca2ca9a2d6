#include "query/leak/roles.hpp"

#include "base/collections.hpp"
#include "model/freedom.hpp"
#include "query/leak/solved_relation.hpp"

namespace hypersafe::query {
namespace {

class RoleFinder {
 public:
  RoleFinder(Exprs& exprs, const Model& model, Roles& roles)
      : exprs_(exprs),
        model_(model),
        roles_(roles),
        is_secret_(secret_variables(model)),
        is_input_(Freedom(exprs, model).is_input),
        start_(exprs, model, model.initial, is_secret_, is_input_),
        steps_(exprs, model, model.next, is_secret_, is_input_),
        is_start_tainted_(tainted_by(exprs, is_secret_, start_.flows)),
        flows_(start_.flows) {
    append(flows_, steps_.flows);
    roles.is_tainted = tainted_by(exprs, is_secret_, flows_);
  }

  void find() {
    cast_steps();
    cast_starts();
    doubt_what_secrets_restrict(start_, is_start_tainted_, roles_.at_start);
    doubt_what_secrets_restrict(steps_, roles_.is_tainted, roles_.at_steps);
    for (VarId id = 0; id < is_secret_.size(); ++id) {
      if (model_.variables[id].is_guess) roles_.at_steps[id] = {Role::Guess};
    }
    for (const BlackBoxInstance& box : model_.black_boxes) {
      for (const ExprId output : box.outputs) roles_.at_steps[exprs_[output].variable()] = {Role::BlackBox};
    }
  }

 private:
  using Use = SolvedRelation::Use;

  void cast_steps() {
    std::vector<Casting>& at_steps = roles_.at_steps;
    for (VarId id = 0; id < is_secret_.size(); ++id) {
      at_steps.push_back({is_secret_[id]                      ? Role::Secret
                          : steps_.is_computed[id]            ? Role::Computed
                          : model_.variables[id].is_undefined ? Role::Undefined
                          : model_.variables[id].is_choice    ? Role::Choice
                                                              : Role::Public});
    }
    for (const Assignment& assignment : model_.next.assignments)
      at_steps[assignment.target] = {is_single(assignment) ? Role::Computed : Role::Choice};
    // `INVAR x < 3` may limit an input, or may stand for `x := {0, 1, 2}`.
    for (const VarId id : model_.trivially_constrained) take_for_choice(at_steps[id]);
    for (const SolvedRelation::Rule& rule : steps_.rules) {
      if (rule.use != Use::Restricts) continue;
      for (const VarId id : steps_.open_in(exprs_, rule)) take_for_choice(at_steps[id]);
      if (!rule.unknowns.empty() || !rule.reads_any(exprs_, roles_.is_tainted)) continue;
      for (const ExprId leaf : exprs_.leaves({&rule.meaning, 1})) {
        const Expr node = exprs_[leaf];
        if (node.op == Op::Input) roles_.inputs_limited_by_secrets.push_back(node.variable());
        if (node.op == Op::State) take_for_choice(at_steps[node.variable()]);
      }
    }
    // To equate this variable at every step would equate its start too.
    for (VarId id = 0; id < at_steps.size(); ++id) {
      if (is_start_tainted_[id]) take_for_choice(at_steps[id]);
    }
  }

  static void take_for_choice(Casting& casting) {
    if (casting.role == Role::Public) casting = {Role::Choice, true};
  }

  void cast_starts() {
    std::vector<Casting>& at_start = roles_.at_start;
    at_start.resize(is_secret_.size());
    for (VarId id = 0; id < at_start.size(); ++id) {
      const Role later = roles_.at_steps[id].role;
      if (is_input_[id] || later == Role::Public || later == Role::Secret || start_.is_computed[id]) continue;
      at_start[id] = is_secret_[id]          ? Casting{Role::Secret}
                     : is_start_tainted_[id] ? Casting{Role::Choice, true}
                                             : Casting{Role::Public};
    }
    for (const Assignment& assignment : model_.initial.assignments) {
      Casting& casting = at_start[assignment.target];
      casting = {is_single(assignment) ? Role::Computed : casting.role};
    }
  }

  /// A rule that reads a secret and rules out runs ties the secret to all that can influence that rule. To equate such
  /// a value in both runs may hide a leak.
  void doubt_what_secrets_restrict(const SolvedRelation& relation, const std::vector<bool>& is_marked,
                                   std::vector<Casting>& castings) {
    std::vector<ExprId> restricting;
    for (const SolvedRelation::Rule& rule : relation.rules) {
      if ((rule.use == Use::Defines && rule.rivals.empty()) || !rule.reads_any(exprs_, is_marked)) continue;
      if (rule.use != Use::Defines) restricting.push_back(rule.meaning);
      for (const VarId rival : rule.rivals) {
        if (castings[rival].role == Role::Computed) continue;
        castings[rival].is_in_doubt = castings[rule.target].is_in_doubt = true;
      }
    }
    if (restricting.empty()) return;
    const bool is_start = &relation == &start_;
    const std::vector<bool> matters = sources_of(restricting, is_start ? start_.flows : flows_);
    for (VarId id = 0; id < matters.size(); ++id) {
      for (Casting* const casting : {&roles_.at_start[id], &roles_.at_steps[id]})
        casting->is_in_doubt |= matters[id] && casting->role == Role::Public;
    }
  }

  /// Marks the variables from which the flows lead to the roots.
  std::vector<bool> sources_of(std::vector<ExprId> roots, std::span<const Flow> flows) const {
    // The cone of influence of a model with one assignment for each flow is just that.
    Model shadow{.variables = model_.variables};
    for (const auto& [from, to] : flows) shadow.next.assignments.push_back({to, {Choice::of(from)}, {}});
    return shadow.cone_of_influence(exprs_, std::move(roots));
  }

  Exprs& exprs_;
  const Model& model_;
  Roles& roles_;
  std::vector<bool> is_secret_;
  std::vector<bool> is_input_;
  SolvedRelation start_;
  SolvedRelation steps_;
  std::vector<bool> is_start_tainted_;
  std::vector<Flow> flows_;
};

}  // namespace

Roles::Roles(Exprs& exprs, const Model& model) { RoleFinder(exprs, model, *this).find(); }

std::vector<bool> secret_variables(const Model& model) {
  std::vector<bool> is_secret(model.variables.size());
  for (const Secret& secret : model.secrets) {
    for (const VarId id : secret.variables) is_secret[id] = true;
  }
  return is_secret;
}

}  // namespace hypersafe::query
