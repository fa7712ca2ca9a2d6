#include "compose/circuit/netlist.hpp"

#include <fmt/core.h>

namespace hypersafe::compose {
namespace {

/// Numbers gates in the order in which they are made, which the binary format needs.
class GateWriter {
 public:
  GateWriter(std::size_t leaves, bool is_ascii) : variables_(static_cast<std::uint32_t>(leaves)), is_ascii_(is_ascii) {}

  std::string bytes;
  std::uint32_t variables() const { return variables_; }

  std::uint32_t both(std::uint32_t a, std::uint32_t b) {
    const std::uint32_t own = 2 * ++variables_;
    if (is_ascii_) {
      bytes += fmt::format("{} {} {}\n", own, std::max(a, b), std::min(a, b));
      return own;
    }
    for (std::uint32_t difference : {own - std::max(a, b), std::max(a, b) - std::min(a, b)}) {
      for (; difference >= 0x80; difference >>= 7) bytes += static_cast<char>(difference | 0x80);
      bytes += static_cast<char>(difference);
    }
    return own;
  }
  std::uint32_t either(std::uint32_t a, std::uint32_t b) { return both(a ^ 1, b ^ 1) ^ 1; }
  std::uint32_t select(std::uint32_t condition, std::uint32_t then, std::uint32_t otherwise) {
    const std::uint32_t first = both(condition, then);
    return either(first, both(condition ^ 1, otherwise));
  }

 private:
  std::uint32_t variables_;
  bool is_ascii_;
};

}  // namespace

ExprId Netlist::add(std::vector<VarId>& kind, Op op, std::string name) {
  kind.push_back(static_cast<VarId>(signals_.size()));
  std::replace_if(
      name.begin(), name.end(), [](unsigned char c) { return c < ' '; }, '?');
  return signals_.emplace_back(Signal{std::move(name), exprs.variable(op, kind.back(), {0, 1})}).leaf;
}

ExprId Netlist::input(std::string name) { return add(inputs_, Op::Input, std::move(name)); }
ExprId Netlist::latch(std::string name) { return add(latches_, Op::State, std::move(name)); }

void Netlist::connect(ExprId latch, ExprId next, unsigned index) {
  signals_[exprs[latch].variable()].next = blaster_.bit(next, index);
}

ExprId Netlist::earlier(std::string name, ExprId event) {
  const ExprId seen = latch(std::move(name));
  connect(seen, exprs.either(seen, event));
  return seen;
}

std::string Netlist::to_aiger(ExprId bad, bool is_ascii) {
  std::unordered_map<ExprId, std::uint32_t> literals{{kFalse, 0}, {kTrue, 1}};
  std::string symbols;
  std::vector<ExprId> roots;
  for (const std::vector<VarId>* kind : {&inputs_, &latches_}) {
    for (std::size_t i = 0; i < kind->size(); ++i) {
      const Signal& signal = signals_[(*kind)[i]];
      literals.emplace(signal.leaf, 2 * (literals.size() - 1));
      symbols += fmt::format("{}{} {}\n", kind == &inputs_ ? 'i' : 'l', i, signal.name);
      if (kind == &latches_) roots.push_back(signal.next);
    }
  }
  roots.push_back(blaster_.bit(bad));
  GateWriter gates(signals_.size(), is_ascii);
  for (const ExprId id : exprs.below(roots)) {
    const Expr node = exprs[id];
    if (arity(node.op) == 0) continue;
    const std::uint32_t a = literals.at(node.args[0]);
    const std::uint32_t b = literals.at(node.args[1]);
    literals[id] = node.op == Op::Not   ? a ^ 1
                   : node.op == Op::And ? gates.both(a, b)
                   : node.op == Op::Or  ? gates.either(a, b)
                                        : gates.select(a, b, node.op == Op::Ite ? literals.at(node.args[2]) : b ^ 1);
  }
  std::string text = fmt::format("{} {} {} {} 0 {} 1\n", is_ascii ? "aag" : "aig", gates.variables(), inputs_.size(),
                                 latches_.size(), gates.variables() - signals_.size());
  for (std::size_t i = 0; is_ascii && i < inputs_.size(); ++i) text += fmt::format("{}\n", 2 * (i + 1));
  for (std::size_t i = 0; i < roots.size(); ++i) {
    if (is_ascii && i < latches_.size()) text += fmt::format("{} ", 2 * (inputs_.size() + i + 1));
    text += fmt::format("{}\n", literals.at(roots[i]));
  }
  return text + gates.bytes + symbols + "b0 bad\n";
}

std::vector<Valuation> Netlist::simulate(const Context& context, std::string_view bits, std::size_t positions) const {
  std::vector<Valuation> run(positions + 1, Valuation(signals_.size()));
  Evaluator evaluator(context);
  for (std::size_t position = 0; position < positions; ++position) {
    for (std::size_t i = 0; i < inputs_.size(); ++i)
      run[position][inputs_[i]] = bits.at(position * inputs_.size() + i) == '1' ? 1 : 0;
    evaluator.look_at(run[position], run[position]);
    for (const VarId id : latches_) run[position + 1][id] = evaluator(signals_[id].next).value;
  }
  run.pop_back();
  return run;
}

}  // namespace hypersafe::compose
