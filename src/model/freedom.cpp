#include "model/freedom.hpp"

namespace hypersafe {

bool is_single(const Assignment& assignment) {
  return assignment.choices.size() == 1 && assignment.choices[0].low == assignment.choices[0].high;
}

Freedom::Freedom(const Exprs& exprs, const Model& model)
    : is_input(model.variables.size(), true), has_open_start(is_input) {
  for (const Assignment& assignment : model.next.assignments) is_input[assignment.target] = false;
  for (const ExprId leaf : exprs.leaves(model.next.constraints)) {
    if (exprs[leaf].op == Op::Next) is_input[exprs[leaf].variable()] = false;
  }
  for (const Assignment& assignment : model.initial.assignments) {
    has_open_start[assignment.target] = !is_single(assignment);
  }
  for (VarId id = 0; id < is_input.size(); ++id) has_open_start[id] = has_open_start[id] && !is_input[id];
}

}  // namespace hypersafe
