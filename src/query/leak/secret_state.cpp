#include "query/leak/secret_state.hpp"

#include "model/freedom.hpp"

namespace hypersafe::query {

void free_changes(Exprs& exprs, Model& model, std::map<VarId, SecretState>& states) {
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

}  // namespace hypersafe::query
