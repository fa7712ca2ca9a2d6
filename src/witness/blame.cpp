#include "witness/blame.hpp"

#include <map>
#include <set>

#include "base/deep_stack.hpp"
#include "witness/unfolding.hpp"

namespace hypersafe::witness {
namespace {

struct Finding {
  std::uint32_t node;
  std::size_t position;
  bool truth;
  auto operator<=>(const Finding&) const = default;
};

class Descent {
 public:
  Descent(const Formula& formula, const TruthTable& table)
      : formula_(formula), table_(table), is_temporal_(temporal_nodes(formula)) {}

  Finding from(Finding claim) {
    const auto known = reached_.find(claim);
    if (known != reached_.end()) return known->second;
    const Finding reached = with_enough_stack([&] { return descend(claim); });
    return reached_[claim] = reached;
  }

 private:
  bool is_true(Finding claim) const { return table_.at(claim.node, claim.position) == kleene(claim.truth); }

  bool is_never_met(Finding claim) const {
    const Connective connective = formula_.nodes[claim.node].connective;
    return !claim.truth && (connective == Connective::Eventually || connective == Connective::Until);
  }

  Finding descend(Finding claim) {
    const Formula::Node& node = formula_.nodes[claim.node];
    if (is_temporal(node.connective)) return unfolding_of(node.connective).is_past ? claim : into_future(claim);
    const bool is_junction = node.connective == Connective::And || node.connective == Connective::Or;
    const bool one_suffices = (node.connective == Connective::And) != claim.truth;
    if (!is_temporal_[claim.node] && !(is_junction && one_suffices)) return claim;
    if (node.connective == Connective::Iff) return claim;

    // Where one operand suffices, the one settled first is the reason; where all are needed, the one settled last.
    std::optional<Finding> best;
    std::size_t settled_later = 0;
    for (std::size_t i = 0; i < node.operands.size(); ++i) {
      const bool is_negated = node.connective == Connective::Not || (node.connective == Connective::Implies && i == 0);
      const Finding part{node.operands[i], claim.position, claim.truth != is_negated};
      // The two halves of `xor` have one span, and only the outer has its meaning.
      if (node.connective == Connective::Not && formula_.nodes[part.node].span.text() == node.span.text()) return claim;
      if (!is_true(part)) continue;
      const Finding reached = from(part);
      // That something never happens is settled only by the whole loop.
      if (!one_suffices && is_never_met(reached)) return reached;
      settled_later += reached.position > claim.position ? 1 : 0;
      if (!best || (one_suffices ? reached.position < best->position : reached.position >= best->position))
        best = reached;
    }
    if (is_junction && !one_suffices && settled_later > 1) return {claim.node, best->position, claim.truth};
    return best.value_or(claim);
  }

  Finding into_future(Finding claim) {
    const Formula::Node& node = formula_.nodes[claim.node];
    const Unfolding::Form form = unfolding_of(node.connective).form;
    if (form == Unfolding::Shift) return from({node.operands[0], table_.after(claim.position), claim.truth});
    const bool right_settles = (form == Unfolding::Disjunctive) == claim.truth;
    if (!right_settles && node.operands.size() == 1) return claim;
    Finding part{right_settles ? node.operands.back() : node.operands.front(), claim.position, claim.truth};
    for (std::size_t tried = 0; tried < table_.positions(); ++tried, part.position = table_.after(part.position)) {
      if (is_true(part)) return from(part);
    }
    return claim;
  }

  const Formula& formula_;
  const TruthTable& table_;
  std::vector<bool> is_temporal_;
  std::map<Finding, Finding> reached_;
};

}  // namespace

std::vector<Mention> mentions_below(const Formula& formula, std::uint32_t root) {
  std::vector<bool> is_below(root + 1);
  is_below[root] = true;
  for (std::uint32_t id = root + 1; id-- > 0;) {
    for (const std::uint32_t operand : formula.nodes[id].operands)
      is_below[operand] = is_below[operand] || is_below[id];
  }
  std::vector<Mention> mentions;
  std::set<std::pair<std::string_view, unsigned>> seen;
  for (std::uint32_t id = 0; id <= root; ++id) {
    for (const Mention& mention : formula.nodes[id].mentions) {
      if (is_below[id] && seen.emplace(mention.name, mention.trace).second) mentions.push_back(mention);
    }
  }
  return mentions;
}

Blame find_blame(const Context& context, const Problem& problem, const Witness& witness) {
  const Formula& formula = problem.property.body;
  const TruthTable table(context, problem, witness);
  const Finding reached = Descent(formula, table).from({formula.root(), 0, !problem.property.quantifiers[0].universal});
  return {reached.node, std::min(table.folded(reached.position), witness.length() - 1), reached.truth,
          mentions_below(formula, reached.node)};
}

}  // namespace hypersafe::witness
