#include "engines/bdd/encoding.hpp"

#include <boost/multiprecision/cpp_int.hpp>

#include "base/collections.hpp"
#include "explore/bit_blaster.hpp"
#include "model/binding.hpp"

namespace hypersafe::engines {
namespace {

/// A gate's diagram is dropped once all its readers have theirs.
std::vector<Bdd> diagrams_of(const Exprs& exprs, std::span<const ExprId> roots) {
  struct Gate {
    Bdd diagram;
    std::size_t readers = 0;
  };
  const std::vector<ExprId> ids = exprs.below(roots);
  std::unordered_map<ExprId, Gate> gates(ids.size());
  for (const ExprId root : roots) ++gates[root].readers;
  for (const ExprId id : ids) {
    const Expr node = exprs[id];
    for (const ExprId operand : node.operands()) ++gates[operand].readers;
  }
  const auto take = [&](ExprId id) {
    Gate& gate = gates[id];
    return --gate.readers == 0 ? std::exchange(gate.diagram, bddfalse) : gate.diagram;
  };
  for (const ExprId id : ids) {
    const Expr node = exprs[id];
    std::array<Bdd, 3> in;
    std::transform(node.operands().begin(), node.operands().end(), in.begin(), take);
    Bdd& out = gates[id].diagram;
    switch (node.op) {
      case Op::Constant: out = id == kFalse ? bddfalse : bddtrue; break;
      case Op::Input: out = bdd_ithvar(static_cast<int>(node.variable())); break;
      case Op::Not: out = !in[0]; break;
      case Op::And: out = in[0] & in[1]; break;
      case Op::Or: out = in[0] | in[1]; break;
      case Op::Equal: out = bdd_biimp(in[0], in[1]); break;
      case Op::Ite: out = bdd_ite(in[0], in[1], in[2]); break;
      default: throw std::logic_error("an operator is left that is no gate");
    }
  }
  std::vector<Bdd> diagrams(roots.size());
  std::transform(roots.begin(), roots.end(), diagrams.begin(), take);
  return diagrams;
}

}  // namespace

BddEncoding::BddEncoding(const Model& model, const VariableOrder& order)
    : model_(model), bits_(model.variables.size()) {
  std::vector<int> blocks;
  for (const std::vector<VarId>& group : order) {
    unsigned widest = 0;
    for (const VarId id : group) {
      bits_[id].resize(model.variables[id].domain.bits());
      widest = std::max(widest, model.variables[id].domain.bits());
    }
    for (unsigned index = widest; index-- > 0;) {
      if (group.size() == 1 && index + 1 == widest) blocks.push_back(0);
      for (const VarId id : group) {
        if (index >= bits_[id].size()) continue;
        if (group.size() > 1) blocks.push_back(0);
        bits_[id][index] = static_cast<int>(roles_.size());
        append(roles_, model.variables[id].is_input() ? std::vector{Role::Input} : std::vector{Role::Now, Role::Next});
        blocks.back() += static_cast<int>(roles_.size() - owners_.size());
        owners_.resize(roles_.size(), {id, index});
      }
    }
  }
  BddManager::restart(blocks);
  roles_.resize(static_cast<std::size_t>(bdd_varnum()), Role::Unused);
  to_next_ = bdd_newpair();
  to_now_ = bdd_newpair();
  for (int bit = 0; bit < bdd_varnum(); ++bit) {
    if (roles_[bit] != Role::Now) continue;
    bdd_setpair(to_next_, bit, bit + 1);
    bdd_setpair(to_now_, bit + 1, bit);
  }
}

ExprId BddEncoding::value_of(Exprs& exprs, const Expr& leaf) const {
  std::vector<ExprId> bits;
  for (const int bit : bits_[leaf.variable()])
    bits.push_back(exprs.variable(Op::Input, static_cast<VarId>(bit + (leaf.op == Op::Next ? 1 : 0)), {0, 1}));
  return model_.variables[leaf.variable()].domain.value_of(exprs, exprs.number_of(bits));
}

std::vector<Bdd> BddEncoding::translate(Exprs& exprs, std::span<const ExprId> conditions, bool splits) const {
  Binding binding;
  explore::BitBlaster blaster(exprs);
  std::vector<ExprId> gates;
  for (const ExprId condition : conditions) {
    const ExprId gate =
        blaster.bit(binding.bind(exprs, condition, [&](const Expr& leaf) { return value_of(exprs, leaf); }));
    append(gates, splits ? exprs.conjuncts(gate) : std::vector{gate});
  }
  return diagrams_of(exprs, gates);
}

Bdd BddEncoding::translate(Exprs& exprs, ExprId condition) const { return translate(exprs, {&condition, 1}, false)[0]; }

std::vector<Bdd> BddEncoding::conjuncts_of(Exprs& exprs, std::span<const ExprId> conditions) const {
  return translate(exprs, conditions, true);
}

std::vector<Bdd> BddEncoding::domains(Role role) const {
  std::vector<Bdd> all;
  for (VarId id = 0; id < bits_.size(); ++id) {
    if (model_.variables[id].is_input() != (role == Role::Input)) continue;
    Bdd is_within = bddtrue;
    for (std::size_t index = 0; index < bits_[id].size(); ++index) {
      const Bdd is_zero = bdd_nithvar(bits_[id][index] + (role == Role::Next ? 1 : 0));
      is_within =
          (model_.variables[id].domain.last_code() >> index & 1) != 0 ? is_zero | is_within : is_zero & is_within;
    }
    if (is_within != bddtrue) all.push_back(is_within);
  }
  return all;
}

Bdd BddEncoding::cube_of(const Valuation& values, Role role) const {
  Bdd cube = bddtrue;
  for (int level = bdd_varnum(); level-- > 0;) {
    const int bit = bdd_level2var(level);
    if (roles_[bit] != role) continue;
    const auto [id, index] = owners_[bit];
    cube &= (model_.variables[id].domain.code(values[id]) >> index & 1) != 0 ? bdd_ithvar(bit) : bdd_nithvar(bit);
  }
  return cube;
}

Valuation BddEncoding::pick(const Bdd& set) const {
  if (is_false(set)) throw std::logic_error("a path has run into an empty set");
  std::vector<std::uint64_t> codes(bits_.size());
  for (BDD node = set.id(); node > 1;) {
    const int bit = bdd_var(node);
    const bool is_set = bdd_low(node) == 0;
    if (is_set && roles_[bit] != Role::Next) codes[owners_[bit].variable] |= std::uint64_t{1} << owners_[bit].index;
    node = is_set ? bdd_high(node) : bdd_low(node);
  }
  Valuation values = plainest_valuation(model_);
  for (VarId id = 0; id < bits_.size(); ++id) {
    if (!bits_[id].empty()) values[id] = model_.variables[id].domain.value(codes[id]);
  }
  return values;
}

std::string BddEncoding::count_states(const Bdd& set) const {
  using Count = boost::multiprecision::cpp_int;
  // Each count is of all valuations of the state's bits, so a node has half of each child's.
  std::unordered_map<BDD, Count> counts{{0, 0}, {1, Count(1) << std::count(roles_.begin(), roles_.end(), Role::Now)}};
  const std::function<const Count&(BDD)> count_of = [&](BDD node) -> const Count& {
    if (const auto known = counts.find(node); known != counts.end()) return known->second;
    if (counts.size() % 4096 == 0) BddManager::check_budget();
    Count sum = count_of(bdd_low(node));
    sum += count_of(bdd_high(node));
    sum >>= 1;
    return counts[node] = std::move(sum);
  };
  return count_of(set.id()).str();
}

}  // namespace hypersafe::engines
