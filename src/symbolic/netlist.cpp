#include "symbolic/netlist.hpp"

#include <algorithm>
#include <unordered_set>

namespace hypersafe::symbolic {

ExprId Netlist::add(std::vector<VarId>& kind, Op op, std::string name) {
  kind.push_back(static_cast<VarId>(signals_.size()));
  return signals_.emplace_back(Signal{std::move(name), exprs.variable(op, kind.back(), {0, 1})}).leaf;
}

ExprId Netlist::input(std::string name) { return add(inputs_, Op::Input, std::move(name)); }
ExprId Netlist::latch(std::string name) { return add(latches_, Op::State, std::move(name)); }

void Netlist::connect(ExprId latch, ExprId next, unsigned index) {
  signals_[exprs[latch].variable()].next = blaster_.bit(next, index);
}

gates::Aig Netlist::to_aig(ExprId bad, std::span<const ExprId> probes) {
  std::vector<ExprId> roots;
  for (const VarId id : latches_) roots.push_back(signals_[id].next);
  roots.push_back(blaster_.bit(bad));
  for (const ExprId probe : probes) roots.push_back(blaster_.bit(probe));

  std::vector<gates::Literal> literals(exprs.size());
  literals[kTrue] = 1;
  gates::Literal last_leaf = 0;
  for (const std::vector<VarId>* kind : {&inputs_, &latches_}) {
    for (const VarId id : *kind) {
      last_leaf += 2;
      literals[signals_[id].leaf] = last_leaf;
    }
  }
  gates::Aig aig{.inputs = inputs_.size(), .latches = std::vector<gates::Literal>(latches_.size())};
  for (const ExprId id : exprs.below(roots)) {
    const Expr node = exprs[id];
    if (arity(node.op) == 0) continue;
    const gates::Literal a = literals[node.args[0]];
    const gates::Literal b = literals[node.args[1]];
    literals[id] = node.op == Op::Not   ? a ^ 1
                   : node.op == Op::And ? aig.both(a, b)
                   : node.op == Op::Or  ? aig.either(a, b)
                                        : aig.select(a, b, node.op == Op::Ite ? literals[node.args[2]] : b ^ 1);
  }
  for (std::size_t i = 0; i < latches_.size(); ++i) aig.latches[i] = literals[roots[i]];
  aig.bad = literals[roots[latches_.size()]];
  for (const ExprId probe : std::span(roots).last(probes.size())) aig.probes.push_back(literals[probe]);
  return aig;
}

std::vector<std::string> Netlist::distinct_names() const {
  const auto is_control = [](unsigned char c) { return c < ' '; };
  std::unordered_set<std::string> taken{"bad"};
  std::vector<std::string> names;
  for (const std::vector<VarId>* kind : {&inputs_, &latches_}) {
    for (const VarId id : *kind) {
      std::string name = signals_[id].name;
      std::replace_if(name.begin(), name.end(), is_control, '?');
      // ABC names what a latch stores by adding `_in`.
      while (taken.contains(name) || (kind == &latches_ && taken.contains(name + "_in"))) name += '\'';
      if (kind == &latches_) taken.insert(name + "_in");
      taken.insert(name);
      names.push_back(std::move(name));
    }
  }
  return names;
}

}  // namespace hypersafe::symbolic
