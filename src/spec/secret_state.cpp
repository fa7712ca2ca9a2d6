#include "spec/secret_state.hpp"

#include <set>

#include "base/collections.hpp"
#include "model/freedom.hpp"

namespace hypersafe::spec {
namespace {

std::vector<VarId> variables_read_by(const Exprs& exprs, ExprId root, Op kind) {
  std::vector<VarId> read;
  for (const ExprId leaf : exprs.leaves({&root, 1})) {
    if (exprs[leaf].op == kind) read.push_back(exprs[leaf].variable());
  }
  return read;
}

/// The initial constraints that come from an INVAR, each with its twin among those of a step.
std::map<ExprId, ExprId> invariants_of(Exprs& exprs, const Model& model) {
  std::map<ExprId, ExprId> twins;
  const std::set<ExprId> of_steps(model.next.constraints.begin(), model.next.constraints.end());
  const std::vector<ExprId> shifted = exprs.substitute(model.initial.constraints, [&](ExprId id) {
    return exprs[id].op == Op::State ? model.variables[exprs[id].variable()].next : kNoExpr;
  });
  for (std::size_t i = 0; i < shifted.size(); ++i) {
    if (of_steps.contains(shifted[i])) twins[model.initial.constraints[i]] = shifted[i];
  }
  return twins;
}

/// Marks the variables whose start is settled without regard to any secret.
std::vector<bool> settled_starts(const Exprs& exprs, const Model& model) {
  std::vector<bool> is_settled(model.variables.size());
  for (const Assignment& assignment : model.initial.assignments) is_settled[assignment.target] = is_single(assignment);
  for (const ExprId constraint : model.initial.constraints) {
    const Expr node = exprs[constraint];
    const bool is_pin =
        node.op == Op::State || (node.op == Op::Not && exprs[node.args[0]].op == Op::State) || node.op == Op::Equal;
    const std::vector<VarId> read = variables_read_by(exprs, constraint, Op::State);
    if (is_pin && read.size() == 1) is_settled[read[0]] = true;
  }
  return is_settled;
}

/// Where only TRANS says what a secret becomes, it says so of a new variable, which the secret is then assigned.
void assign_constrained(Exprs& exprs, Model& model, const std::map<VarId, SecretState>& states) {
  if (model.has_assumptions) return;
  std::set<ExprId> invariants;
  for (const auto& [initially, at_steps] : invariants_of(exprs, model)) invariants.insert(at_steps);
  std::set<VarId> assigned;
  for (const Assignment& assignment : model.next.assignments) assigned.insert(assignment.target);
  std::map<VarId, ExprId> proposals;
  const auto proposal_for = [&](VarId id) {
    if (!proposals.contains(id)) {
      const Variable own = model.variables[id];
      const VarId proposal =
          model.declare_stand_in(exprs, own.name, {.type = own.type, .domain = own.domain, .span = own.span});
      proposals[id] = model.variables[proposal].next;
      model.next.assignments.insert(model.next.assignments.begin(), {id, {Choice::of(proposals[id])}, own.span});
    }
    return proposals[id];
  };
  const auto is_open_secret = [&](VarId id) { return states.contains(id) && !assigned.contains(id); };
  for (ExprId& constraint : model.next.constraints) {
    const std::vector<VarId> decided = variables_read_by(exprs, constraint, Op::Next);
    if (invariants.contains(constraint) || std::none_of(decided.begin(), decided.end(), is_open_secret)) continue;
    // `next(copy) = next(key)` is about the copy.
    if (exprs[constraint].op == Op::Equal && !std::all_of(decided.begin(), decided.end(), is_open_secret)) continue;
    for (const VarId id : decided) {
      if (is_open_secret(id)) proposal_for(id);
    }
    constraint = exprs.substitute({&constraint, 1}, [&](ExprId id) {
      return exprs[id].op == Op::Next && is_open_secret(exprs[id].variable()) ? proposals.at(exprs[id].variable())
                                                                              : kNoExpr;
    })[0];
  }
}

}  // namespace

// A constraint that also reads a variable with an open start may be what gives that its value, so it stays.
void free_starts(Exprs& exprs, Model& model, const std::vector<bool>& is_secret) {
  const std::map<ExprId, ExprId> invariants = invariants_of(exprs, model);
  const std::vector<bool> is_settled = settled_starts(exprs, model);
  // A constraint on a copy of a secret narrows the secret.
  std::vector<bool> shows_secret = is_secret;
  const auto reads_secret = [&](ExprId root) {
    const std::vector<VarId> read = variables_read_by(exprs, root, Op::State);
    return std::any_of(read.begin(), read.end(), [&](VarId id) -> bool { return shows_secret[id]; });
  };
  for (const Assignment& assignment : model.initial.assignments) {
    if (is_single(assignment) && reads_secret(assignment.choices[0].low)) shows_secret[assignment.target] = true;
  }
  std::erase_if(model.initial.assignments,
                [&](const Assignment& assignment) -> bool { return is_secret[assignment.target]; });
  std::erase_if(model.initial.constraints, [&](ExprId constraint) {
    const std::vector<VarId> read = variables_read_by(exprs, constraint, Op::State);
    return !invariants.contains(constraint) && reads_secret(constraint) &&
           std::all_of(read.begin(), read.end(), [&](VarId id) { return is_secret[id] || is_settled[id]; });
  });
}

void free_changes(Exprs& exprs, Model& model, std::map<VarId, SecretState>& states) {
  assign_constrained(exprs, model, states);
  const auto changes = [&](const Choice& choice, ExprId shown) {
    return exprs.negate(exprs.both(exprs.equal(choice.low, shown), exprs.equal(choice.high, shown)));
  };
  std::map<std::string, ExprId> word_changes;
  for (const Assignment& assignment : model.next.assignments) {
    const auto state = states.find(assignment.target);
    if (state == states.end() || !is_single(assignment)) continue;
    ExprId& any = word_changes.try_emplace(model.signal_of(assignment.target), kFalse).first->second;
    any = exprs.either(any, changes(assignment.choices[0], state->second.shown));
  }
  for (Assignment& assignment : model.next.assignments) {
    const auto found = states.find(assignment.target);
    if (found == states.end()) continue;
    SecretState& state = found->second;
    const bool is_alone = is_single(assignment);
    for (Choice& choice : assignment.choices) {
      const ExprId is_new =
          is_alone ? word_changes.at(model.signal_of(assignment.target)) : changes(choice, state.shown);
      if (is_new != kFalse && !state.free) {
        const Variable own = model.variables[assignment.target];
        state.free = model.declare_stand_in(
            exprs, own.name, {.kind = Variable::Kind::Input, .type = own.type, .domain = own.domain, .span = own.span});
      }
      choice.low = choice.high =
          state.free ? exprs.ite(is_new, model.variables[*state.free].now, state.shown) : state.shown;
    }
  }
}

}  // namespace hypersafe::spec
