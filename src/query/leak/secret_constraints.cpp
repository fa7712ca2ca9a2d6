#include "query/leak/secret_constraints.hpp"

#include <map>
#include <set>

#include "base/collections.hpp"
#include "model/freedom.hpp"
#include "query/leak/roles.hpp"
#include "query/leak/solutions.hpp"
#include "query/leak/solved_relation.hpp"

namespace hypersafe::query {
namespace {

/// A constraint that sets a secret is made to speak of a new variable, the secret's *proposal*. If nothing else assigns
/// the secret, it is then assigned that proposal, and is freed from that assignment as from any other.
class ConstraintRelease {
 public:
  ConstraintRelease(Exprs& exprs, Model& model, const std::vector<bool>& is_freed, ConstraintReading reading)
      : exprs_(exprs),
        model_(model),
        is_freed_(is_freed),
        reading_(reading),
        is_secret_(secret_variables(model)),
        is_input_(Freedom(exprs, model).is_input),
        start_(exprs, model, model.initial, is_secret_, is_input_),
        steps_(exprs, model, model.next, is_secret_, is_input_) {
    const std::set<ExprId> of_steps(model.next.constraints.begin(), model.next.constraints.end());
    const std::vector<ExprId> shifted = exprs.substitute(model.initial.constraints, [&](ExprId id) {
      return exprs[id].op == Op::State ? model.variables[exprs[id].variable()].next : kNoExpr;
    });
    for (std::size_t i = 0; i < shifted.size(); ++i) {
      if (of_steps.contains(shifted[i])) invariants_.insert({model.initial.constraints[i], shifted[i]});
    }
  }

  bool run() {
    const std::vector<bool> shows_secret = tainted_by(exprs_, is_freed_, start_.flows);
    std::vector<ExprId> initial;
    for (const Rule& rule : start_.rules) {
      if (!only_narrows_start(rule, shows_secret)) initial.push_back(released(rule, Op::State, false));
    }
    model_.initial.constraints = std::move(initial);
    for (std::size_t i = 0; i < steps_.rules.size(); ++i) {
      const Rule& rule = steps_.rules[i];
      // `next(copy) = next(key)` is about the copy, but a disjunction of whole steps also says what the key becomes.
      const bool usually_sets = !invariants_.contains(rule.written) && rule.use != SolvedRelation::Use::Defines &&
                                (rule.unknowns.empty() || exprs_[rule.written].op != Op::Equal);
      model_.next.constraints[i] = released(rule, Op::Next, usually_sets);
    }
    return has_second_reading_;
  }

 private:
  using Rule = SolvedRelation::Rule;

  /// Such an INIT limits a secret, or a copy of it, and gives nothing else its value.
  bool only_narrows_start(const Rule& rule, const std::vector<bool>& shows_secret) const {
    const std::vector<ExprId> leaves = exprs_.leaves({&rule.meaning, 1});
    const auto is_shown = [&](ExprId leaf) -> bool { return shows_secret[exprs_[leaf].variable()]; };
    const auto is_settled = [&](ExprId leaf) {
      const VarId id = exprs_[leaf].variable();
      return is_secret_[id] || start_.is_computed[id];
    };
    return rule.use == SolvedRelation::Use::Restricts && !invariants_.contains(rule.written) &&
           std::any_of(leaves.begin(), leaves.end(), is_shown) && std::all_of(leaves.begin(), leaves.end(), is_settled);
  }

  /// `new_value` is the kind of leaf that the rule's relation supplies.
  ExprId released(const Rule& rule, Op new_value, bool usually_sets) {
    std::vector<ExprId> named = exprs_.leaves({&rule.written, 1});
    std::erase_if(named,
                  [&](ExprId leaf) { return exprs_[leaf].op != new_value || !is_freed_[exprs_[leaf].variable()]; });
    if (named.empty()) return rule.written;
    const auto stands_alone = [&](ExprId leaf) { return other_side(exprs_, rule.written, leaf).has_value(); };
    const bool only_reads =
        rule.use == SolvedRelation::Use::Defines && std::none_of(named.begin(), named.end(), stands_alone);
    const bool is_plain = only_reads || (usually_sets && rule.unknowns.empty());
    has_second_reading_ |= !is_plain;
    if (usually_sets == (!is_plain && reading_ == ConstraintReading::Other)) return rule.written;
    std::map<ExprId, ExprId> proposed;
    for (const ExprId leaf : named) {
      const VarId proposal = proposal_for(exprs_[leaf].variable(), new_value);
      proposed[leaf] = new_value == Op::Next ? model_.variables[proposal].next : model_.variables[proposal].now;
    }
    return exprs_.substitute({&rule.written, 1},
                             [&](ExprId id) { return proposed.contains(id) ? proposed.at(id) : kNoExpr; })[0];
  }

  VarId proposal_for(VarId secret, Op new_value) {
    const Variable own = model_.variables[secret];
    const auto [entry, is_new] = proposals_.try_emplace(secret);
    if (is_new)
      entry->second =
          model_.declare_stand_in(exprs_, own.name, {.type = own.type, .domain = own.domain, .span = own.span});
    std::vector<Assignment>& assignments = model_.next.assignments;
    const auto sets_it = [&](const Assignment& assignment) { return assignment.target == secret; };
    if (new_value == Op::Next && std::none_of(assignments.begin(), assignments.end(), sets_it))
      assignments.insert(assignments.begin(), {secret, {Choice::of(model_.variables[entry->second].next)}, own.span});
    return entry->second;
  }

  Exprs& exprs_;
  Model& model_;
  const std::vector<bool>& is_freed_;
  ConstraintReading reading_;
  std::vector<bool> is_secret_;
  std::vector<bool> is_input_;
  SolvedRelation start_;
  SolvedRelation steps_;
  /// The two halves of each INVAR: one constrains the start, and one each step.
  std::set<ExprId> invariants_;
  std::map<VarId, VarId> proposals_;
  bool has_second_reading_ = false;
};

}  // namespace

bool release_from_constraints(Exprs& exprs, Model& model, const std::vector<bool>& is_freed,
                              ConstraintReading reading) {
  return has_constraints_that_compute(model) && ConstraintRelease(exprs, model, is_freed, reading).run();
}

}  // namespace hypersafe::query
