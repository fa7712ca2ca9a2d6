#pragma once

#include "model/formula.hpp"

namespace hypersafe::witness {

/// A temporal operator in terms of its operands `a` and `b` now, and of one `other` position: the next or the previous.
/// A unary operator has only `b`.
struct Unfolding {
  enum Form { Shift, Disjunctive, Conjunctive };  ///< `other b`; `b | (a & other)`; `b & (a | other)`

  Form form;
  bool is_past;
  /// What it is where the other position never settles it: before the start, or for ever.
  bool by_default;
};

constexpr bool is_temporal(Connective connective) { return connective >= Connective::Next; }

constexpr Unfolding unfolding_of(Connective connective) {
  switch (connective) {
    case Connective::Next: return {Unfolding::Shift, false, false};
    case Connective::Eventually:
    case Connective::Until: return {Unfolding::Disjunctive, false, false};
    case Connective::WeakUntil: return {Unfolding::Disjunctive, false, true};
    case Connective::Always:
    case Connective::Release: return {Unfolding::Conjunctive, false, true};
    case Connective::StrongRelease: return {Unfolding::Conjunctive, false, false};
    case Connective::Yesterday: return {Unfolding::Shift, true, false};
    case Connective::WeakYesterday: return {Unfolding::Shift, true, true};
    case Connective::Once:
    case Connective::Since: return {Unfolding::Disjunctive, true, false};
    default: return {Unfolding::Conjunctive, true, true};
  }
}

/// Marks the nodes that have a temporal operator at or below them.
inline std::vector<bool> temporal_nodes(const Formula& formula) {
  std::vector<bool> marked;
  for (const Formula::Node& node : formula.nodes) {
    const auto is_marked = [&](std::uint32_t operand) -> bool { return marked[operand]; };
    marked.push_back(is_temporal(node.connective) ||
                     std::any_of(node.operands.begin(), node.operands.end(), is_marked));
  }
  return marked;
}

}  // namespace hypersafe::witness
