#include "spec/agreement.hpp"

namespace hypersafe::spec {

ExprId traces_agree(Exprs& exprs, std::span<const ExprId> signals, std::size_t first, std::size_t second) {
  const std::vector<ExprId> left = exprs.on_trace(signals, static_cast<unsigned>(first));
  const std::vector<ExprId> right = exprs.on_trace(signals, static_cast<unsigned>(second));
  ExprId all = kTrue;
  for (std::size_t i = 0; i < signals.size(); ++i) all = exprs.both(all, exprs.equal(left[i], right[i]));
  return all;
}

std::uint32_t add_equal_answers(Formula& formula, ExprId inputs_agree, ExprId inputs_agree_now, ExprId answers_agree,
                                const Span& span) {
  const auto add = [&](Connective connective, std::vector<std::uint32_t> operands) {
    return formula.add({connective, std::move(operands), kNoExpr, {}, span});
  };
  const auto atom = [&](ExprId truth) { return formula.add({Connective::Atom, {}, truth, {}, span}); };
  std::uint32_t history = add(Connective::Historically, {atom(inputs_agree)});
  if (inputs_agree_now != inputs_agree)
    history = add(Connective::And, {add(Connective::WeakYesterday, {history}), atom(inputs_agree_now)});
  return add(Connective::Always, {add(Connective::Implies, {history, atom(answers_agree)})});
}

}  // namespace hypersafe::spec
