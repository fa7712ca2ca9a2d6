#include "spec/split_body.hpp"

namespace hypersafe::spec {
namespace {

/// The result has an entry for each node of the body.
std::vector<bool> reads_inner_traces(const Exprs& exprs, const Property& property) {
  const auto is_inner = [&, outer = property.outer_block()](ExprId leaf) { return exprs[leaf].trace() >= outer; };
  std::vector<bool> reads;
  for (const Formula::Node& node : property.body.nodes) {
    const std::vector<ExprId> leaves =
        node.connective == Connective::Atom ? exprs.leaves({&node.atom, 1}) : std::vector<ExprId>();
    reads.push_back(
        std::any_of(leaves.begin(), leaves.end(), is_inner) ||
        std::any_of(node.operands.begin(), node.operands.end(), [&](std::uint32_t id) { return reads[id]; }));
  }
  return reads;
}

}  // namespace

SplitBody whole_body(NormalForm& form, const Property& property) {
  return {.inner = form.of(property.body.root(), !property.quantifiers.back().universal)};
}

SplitBody split_body(const Exprs& exprs, NormalForm& form, const Property& property) {
  const bool seeks_witness = property.quantifiers.front().universal == property.quantifiers.back().universal;
  const std::vector<bool> reads_inner = reads_inner_traces(exprs, property);
  std::vector<NnfId> outer;
  std::vector<NnfId> inner;
  for (const Signed& conjunct : witness_conjuncts(property)) {
    if (reads_inner[conjunct.node]) {
      inner.push_back(form.of(conjunct.node, conjunct.positive == seeks_witness));
    } else {
      outer.push_back(form.of(conjunct.node, conjunct.positive));
    }
  }
  return {form.junction(NormalForm::Kind::And, outer),
          form.junction(seeks_witness ? NormalForm::Kind::And : NormalForm::Kind::Or, inner)};
}

}  // namespace hypersafe::spec
