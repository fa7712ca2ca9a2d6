#include "symbolic/model_copy.hpp"

#include "base/collections.hpp"
#include "model/freedom.hpp"

namespace hypersafe::symbolic {

ModelCopy::ModelCopy(ModelBuilder& whole, const TotalModel& total, const std::string& name,
                     const std::map<VarId, VarId>& shared)
    : whole_(whole), exprs_(whole.exprs), total_(total), first_own_(static_cast<VarId>(whole.model.variables.size())) {
  for (const Variable& variable : source().variables) {
    const auto known = shared.find(static_cast<VarId>(variables_.size()));
    variables_.push_back(known != shared.end() ? known->second
                                               : whole.declare(name + '.' + variable.name, variable.kind, variable.type,
                                                               variable.domain));
  }
}

ExprId ModelCopy::leaf(const Expr& in_source) const {
  const VarId id = variable(in_source.variable());
  return in_source.op == Op::Next ? whole_.next(id) : whole_.now(id);
}

ExprId ModelCopy::translate(ExprId in_source) {
  return binding_.bind(exprs_, in_source, [&](const Expr& read) { return leaf(read); });
}

Valuation ModelCopy::values_in(const Valuation& whole) const {
  Valuation own;
  own.reserve(variables_.size());
  for (const VarId id : variables_) own.push_back(whole[id]);
  return own;
}

void ModelCopy::add_start(const Controls& controls) {
  initial_ = lower(source().initial, total_.initial, controls);
  add_to(whole_.model.initial, initial_);
}

void ModelCopy::add_steps(const Controls& controls) {
  next_ = lower(source().next, total_.next, controls);
  if (controls.stutters != kFalse) add_stuttering(next_, controls.stutters);
  add_to(whole_.model.next, next_);
  for (const ExprId probe : source().probes) whole_.model.probes.push_back(translate(probe));
}

// Equal expressions have equal ids, so this shows that each shared variable would have had the same values anyway.
void ModelCopy::add_to(Relation& whole, const Relation& own) const {
  std::vector<std::size_t> place_of(first_own_, SIZE_MAX);
  for (std::size_t i = 0; i < whole.assignments.size(); ++i) {
    if (whole.assignments[i].target < first_own_) place_of[whole.assignments[i].target] = i;
  }
  for (const Assignment& assignment : own.assignments) {
    if (assignment.target >= first_own_) {
      whole.assignments.push_back(assignment);
    } else if (!is_single(assignment) ||
               whole.assignments.at(place_of[assignment.target]).choices != assignment.choices) {
      throw std::logic_error("two copies share a variable in which they may differ");
    }
  }
  append(whole.constraints, own.constraints);
}

Relation ModelCopy::lower(const Relation& order, const TotalRelation& relation, const Controls& controls) {
  Relation lowered;
  ExprId faults = kFalse;
  // An assignment that faults rules out no value, so a constraint must have all of them to choose from.
  const bool faulty_value_matters = controls.must_fault != kFalse && !relation.constraints.empty();
  for (const Assignment& assignment : order.assignments) {
    const TotalAssignment& total = relation.assignments[assignment.target].value();
    const Domain& domain = source().variables[assignment.target].domain;
    lowered.assignments.push_back({variable(assignment.target), choices_of(total, domain, faulty_value_matters), {}});
    faults = exprs_.either(faults, translate(total.fault));
  }
  const ExprId is_excused = exprs_.either(controls.is_unconstrained, controls.stutters);
  const auto require = [&](ExprId condition) {
    if (condition != kTrue) lowered.constraints.push_back(condition);
  };
  for (const Total& constraint : relation.constraints) {
    const ExprId fault = translate(constraint.fault);
    require(exprs_.either(is_excused, exprs_.either(translate(constraint.value), fault)));
    faults = exprs_.either(faults, fault);
  }
  const ExprId is_proper = exprs_.either(is_excused, exprs_.negate(faults));
  require(exprs_.ite(controls.must_fault, exprs_.both(faults, exprs_.negate(is_excused)), is_proper));
  return lowered;
}

std::vector<Choice> ModelCopy::choices_of(const TotalAssignment& assignment, const Domain& domain,
                                          bool faulty_value_matters) {
  const ExprId faults = translate(assignment.fault);
  const ExprId any_value = exprs_.constant(domain.plainest());
  const Choice first = assignment.choices[0];
  if (assignment.choices.size() == 1 && first.low == first.high && (faults == kFalse || !faulty_value_matters))
    return {Choice::of(exprs_.ite(faults, any_value, translate(first.low)))};

  std::vector<Choice> choices;
  for (const Choice& choice : assignment.choices) {
    const ExprId is_open = exprs_.both(exprs_.negate(faults), translate(choice.guard));
    choices.push_back({is_open, translate(choice.low), translate(choice.high)});
  }
  if (faults == kFalse) return choices;
  if (!faulty_value_matters) {
    choices.push_back({faults, any_value, any_value});
  } else if (!domain.has_gaps()) {
    choices.push_back({faults, exprs_.constant(domain.range().low), exprs_.constant(domain.range().high)});
  } else {
    for (std::uint64_t code = 0; code <= domain.last_code(); ++code) {
      const ExprId member = exprs_.constant(domain.value(code));
      choices.push_back({faults, member, member});
    }
  }
  return choices;
}

void ModelCopy::add_stuttering(Relation& relation, ExprId stutters) {
  for (Assignment& assignment : relation.assignments) {
    const ExprId kept = whole_.now(assignment.target);
    if (is_single(assignment)) {
      assignment.choices = {Choice::of(exprs_.ite(stutters, kept, assignment.choices[0].low))};
      continue;
    }
    for (Choice& choice : assignment.choices) choice.guard = exprs_.both(exprs_.negate(stutters), choice.guard);
    assignment.choices.push_back({stutters, kept, kept});
  }
  for (VarId id = 0; id < source().variables.size(); ++id) {
    if (source().variables[id].is_input() || total_.next.assignments[id]) continue;
    const ExprId is_kept = exprs_.equal(whole_.next(variable(id)), whole_.now(variable(id)));
    relation.constraints.push_back(whole_.implies(stutters, is_kept));
  }
}

std::vector<VarId> first_twins(const Model& model) {
  std::unordered_map<std::string_view, VarId> firsts;
  std::vector<VarId> twins;
  for (const Variable& variable : model.variables) {
    std::string_view name = variable.name;
    if (name.starts_with("$saved.")) name.remove_prefix(name.find('.') + 1);
    twins.push_back(firsts.try_emplace(name.substr(name.find('.') + 1), twins.size()).first->second);
  }
  return twins;
}

}  // namespace hypersafe::symbolic
