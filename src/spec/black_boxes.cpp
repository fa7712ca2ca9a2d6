#include "spec/black_boxes.hpp"

#include "base/collections.hpp"

namespace hypersafe::spec {
namespace {

/// Those whose outputs can influence the formula, perhaps through other boxes.
std::vector<const BlackBoxInstance*> boxes_that_matter(const Exprs& exprs, const Model& model, const Formula& body,
                                                       const Problem& problem) {
  std::vector<ExprId> seeds = model.fairness_exprs();
  for (std::size_t trace = 0; trace < problem.models.size(); ++trace) {
    if (problem.models[trace] == &model) append(seeds, body.leaves_on(exprs, trace));
  }
  std::vector<const BlackBoxInstance*> boxes;
  for (bool has_grown = true; std::exchange(has_grown, false);) {
    const std::vector<bool> in_cone = model.cone_of_influence(exprs, seeds);
    const auto matters = [&](ExprId output) -> bool { return in_cone[exprs[output].variable()]; };
    for (const BlackBoxInstance& box : model.black_boxes) {
      if (contains(boxes, &box) || std::none_of(box.outputs.begin(), box.outputs.end(), matters)) continue;
      boxes.push_back(&box);
      append(seeds, box.inputs);
      append(seeds, box.outputs);
      has_grown = true;
    }
  }
  return boxes;
}

ExprId agreement(Exprs& exprs, const std::vector<ExprId>& signals, unsigned first, unsigned second) {
  ExprId all = kTrue;
  for (const ExprId signal : signals) {
    const ExprId left = exprs.on_trace(signal, first);
    all = exprs.both(all, exprs.equal(left, exprs.on_trace(signal, second)));
  }
  return all;
}

}  // namespace

// Each pair of traces is related at the inner one's quantifier.
void relate_black_boxes(Context& context, const Problem& problem, Formula& body) {
  Span span;
  for (auto inner = static_cast<unsigned>(problem.models.size()); inner-- > 1;) {
    const Model& model = *problem.models[inner];
    if (model.black_boxes.empty()) continue;
    if (span.file == nullptr) {
      const SourceFile& text = context.keep({model.name, "a black box answers equal inputs alike"});
      span = {&text, 0, static_cast<std::uint32_t>(text.text().size())};
    }
    const auto add = [&](Connective connective, std::vector<std::uint32_t> operands, ExprId atom = kNoExpr) {
      return body.add({connective, std::move(operands), atom, {}, span});
    };
    const Connective joint = problem.property.quantifiers[inner].universal ? Connective::Implies : Connective::And;
    for (const BlackBoxInstance* box : boxes_that_matter(context.exprs, model, body, problem)) {
      for (unsigned outer = 0; outer < inner; ++outer) {
        if (problem.models[outer] != &model) continue;
        const std::uint32_t rest = body.root();
        const std::uint32_t inputs = add(Connective::Atom, {}, agreement(context.exprs, box->inputs, outer, inner));
        const std::uint32_t history = add(Connective::Historically, {inputs});
        const std::uint32_t outputs = add(Connective::Atom, {}, agreement(context.exprs, box->outputs, outer, inner));
        const std::uint32_t rule = add(Connective::Always, {add(Connective::Implies, {history, outputs})});
        body.add({joint, {rule, rest}, kNoExpr, {}, body.nodes[rest].span});
      }
    }
  }
}

}  // namespace hypersafe::spec
