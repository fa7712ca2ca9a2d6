#include "spec/black_boxes.hpp"

#include <unordered_map>
#include <unordered_set>

#include "base/collections.hpp"
#include "base/components.hpp"
#include "spec/agreement.hpp"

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

/// Each box by itself, and all boxes together whose outputs lead to each other's inputs within one step.
std::vector<BlackBoxInstance> units_of(const Exprs& exprs, std::span<const BlackBoxInstance* const> boxes) {
  std::unordered_map<ExprId, std::uint32_t> box_of;
  for (std::uint32_t box = 0; box < boxes.size(); ++box) {
    for (const ExprId output : boxes[box]->outputs) box_of[output] = box;
  }
  std::vector<BlackBoxInstance> units;
  std::vector<std::vector<std::uint32_t>> feeders;
  for (const BlackBoxInstance* box : boxes) {
    units.push_back(*box);
    feeders.emplace_back();
    for (const ExprId leaf : exprs.leaves(box->inputs)) {
      if (const auto feeder = box_of.find(leaf); feeder != box_of.end()) feeders.back().push_back(feeder->second);
    }
  }
  const auto join = [&](std::span<const std::uint32_t> members) {
    if (members.size() == 1) return;
    BlackBoxInstance& ring = units.emplace_back();
    for (const std::uint32_t member : members) {
      append(ring.inputs, boxes[member]->inputs);
      append(ring.outputs, boxes[member]->outputs);
    }
  };
  ComponentFinder components(boxes.size());
  for (std::uint32_t box = 0; box < boxes.size(); ++box) {
    components.walk_from(
        box, [&](std::uint32_t own) { return feeders[own].size(); },
        [&](std::uint32_t own, std::size_t index) { return feeders[own][index]; }, join);
  }
  return units;
}

/// A difference in the outputs cannot be its own cause. So the outputs also agree where the inputs would, were the
/// outputs equal. That is sound for any box that closes no combinational loop with the design around it.
std::uint32_t add_rule(Exprs& exprs, const BlackBoxInstance& box, unsigned outer, unsigned inner, const Span& span,
                       Formula& body) {
  const ExprId inputs_agree = traces_agree(exprs, box.inputs, outer, inner);
  const std::vector<ExprId> moved = exprs.on_trace(box.outputs, inner);
  const std::unordered_set<ExprId> inner_outputs(moved.begin(), moved.end());
  const ExprId would_agree = exprs.substitute({&inputs_agree, 1}, [&](ExprId id) {
    const Expr leaf = exprs[id];
    return inner_outputs.contains(id) ? exprs.variable(leaf.op, leaf.variable(), leaf.range, outer) : kNoExpr;
  })[0];
  return add_equal_answers(body, inputs_agree, exprs.either(inputs_agree, would_agree),
                           traces_agree(exprs, box.outputs, outer, inner), span);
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
    const Connective joint = problem.property.quantifiers[inner].universal ? Connective::Implies : Connective::And;
    for (const BlackBoxInstance& box :
         units_of(context.exprs, boxes_that_matter(context.exprs, model, body, problem))) {
      for (unsigned outer = 0; outer < inner; ++outer) {
        if (problem.models[outer] != &model) continue;
        const std::uint32_t rest = body.root();
        const std::uint32_t rule = add_rule(context.exprs, box, outer, inner, span, body);
        body.add({joint, {rule, rest}, kNoExpr, {}, body.nodes[rest].span});
      }
    }
  }
}

}  // namespace hypersafe::spec
