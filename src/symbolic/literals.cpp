#include "symbolic/literals.hpp"

namespace hypersafe::symbolic {

Tableau::Literals translate_literals(Exprs& exprs, const spec::NormalForm& form, const spec::Goal& goal,
                                     const std::deque<ModelCopy>& copies, TranslatedLiterals& record) {
  FaultAnalysis faults(exprs);
  Binding binding;
  const auto translate = [&](ExprId id) {
    return binding.bind(exprs, id, [&](const Expr& leaf) { return copies[leaf.trace()].leaf(leaf); });
  };
  Tableau::Literals literals;
  for (const spec::NnfId id : form.below({goal.premises, goal.rest})) {
    if (form[id].kind != spec::NormalForm::Kind::Literal) continue;
    const Total total = faults.split(form[id].literal);
    literals[id] = {translate(total.value), translate(total.fault)};
    record.emplace_back(form[id].literal, literals[id]);
  }
  return literals;
}

}  // namespace hypersafe::symbolic
