#include "support/naive_monitor.hpp"

namespace hypersafe::testing {

NaiveMonitor::NaiveMonitor(const Formula& formula, bool positive) : formula_(formula) {
  add_conjuncts(formula.root(), positive);
  if (positive || !denies_temporal_) conclusion_claims_ |= live_premise_claims_;
}

void NaiveMonitor::add_conjuncts(std::uint32_t source, bool positive) {
  const Formula::Node& node = formula_.nodes[source];
  if (node.connective == Connective::Not) return add_conjuncts(node.operands[0], !positive);
  if (node.connective == (positive ? Connective::And : Connective::Or) ||
      (node.connective == Connective::Implies && !positive)) {
    for (std::size_t i = 0; i < node.operands.size(); ++i) {
      add_conjuncts(node.operands[i], positive || (node.connective == Connective::Implies && i == 0));
    }
    return;
  }
  const auto first = static_cast<std::ptrdiff_t>(nodes_.size());
  const Bits earlier_claims = claims_;
  conjuncts_.push_back(convert(source, positive));
  const auto has = [&](Kind kind) {
    return std::any_of(nodes_.begin() + first, nodes_.end(), [&](const Node& n) { return n.kind == kind; });
  };
  if (!has(Release)) rest_claims_ |= claims_ & ~earlier_claims;
  if (!positive || !has(Release)) conclusion_claims_ |= claims_ & ~earlier_claims;
  if (positive && has(Release) && has(Until)) live_premise_claims_ |= claims_ & ~earlier_claims;
  denies_temporal_ |= !positive && nodes_.back().kind != Literal;
  if (has(Release)) ++premises_;
  if (has(Release) && has(Until)) is_finite_ = false;
}

std::size_t NaiveMonitor::add(Kind kind, std::size_t left, std::size_t right) {
  nodes_.push_back({kind, left, right});
  if (kind >= Next) nodes_.back().bit = std::exchange(next_bit_, next_bit_ * 2);
  if (kind < Yesterday) claims_ |= nodes_.back().bit;
  return nodes_.size() - 1;
}

std::size_t NaiveMonitor::convert(std::uint32_t source, bool positive) {
  const Formula::Node& node = formula_.nodes[source];
  const auto literal = [&](ExprId atom) {
    nodes_.push_back({Literal, 0, 0, atom, positive});
    return nodes_.size() - 1;
  };
  const auto make = [&](Kind kind, Kind dual, std::size_t left, std::size_t right) {
    return add(positive ? kind : dual, left, right);
  };
  if (node.connective == Connective::Atom) return literal(node.atom);
  if (node.connective == Connective::Not) return convert(node.operands[0], !positive);
  if (node.connective == Connective::Iff) {
    const std::size_t both = add(And, convert(node.operands[0], true), convert(node.operands[1], positive));
    return add(Or, both, add(And, convert(node.operands[0], false), convert(node.operands[1], !positive)));
  }
  std::size_t left = convert(node.operands[0], positive != (node.connective == Connective::Implies));
  const std::size_t right = node.operands.size() == 1 ? left : convert(node.operands[1], positive);
  switch (node.connective) {
    case Connective::Next: return make(Next, Next, left, right);
    case Connective::Eventually: return make(Until, Release, literal(kTrue), right);
    case Connective::Always: return make(Release, Until, literal(kFalse), right);
    case Connective::Until: return make(Until, Release, left, right);
    case Connective::Release: return make(Release, Until, left, right);
    case Connective::WeakUntil: return make(Release, Until, right, make(Or, And, left, right));
    case Connective::StrongRelease: return make(Until, Release, right, make(And, Or, left, right));
    case Connective::Yesterday: return make(Yesterday, WeakYesterday, left, right);
    case Connective::WeakYesterday: return make(WeakYesterday, Yesterday, left, right);
    case Connective::Once: return make(Since, Triggered, literal(kTrue), right);
    case Connective::Historically: return make(Triggered, Since, literal(kFalse), right);
    case Connective::Since: return make(Since, Triggered, left, right);
    case Connective::Triggered: return make(Triggered, Since, left, right);
    default: break;
  }
  for (std::size_t i = 1; i < node.operands.size(); ++i) {
    const std::size_t operand = i == 1 ? right : convert(node.operands[i], positive);
    left = node.connective == Connective::And ? make(And, Or, left, operand) : make(Or, And, left, operand);
  }
  return left;
}

std::optional<NaiveMonitor::Move> NaiveMonitor::try_claims(State state, std::vector<bool> values, Bits claims) const {
  Move move{{claims, false}, 0};
  for (std::size_t id = 0; id < nodes_.size(); ++id) {
    const Node& node = nodes_[id];
    if (node.kind == Literal) continue;
    const bool left = values[node.left];
    const bool right = values[node.right];
    const bool is_past = node.kind >= Yesterday;
    const bool stored = (state.bits & node.bit) != 0;
    const bool other = !is_past         ? (claims & node.bit) != 0
                       : state.is_first ? node.kind == WeakYesterday || node.kind == Triggered
                                        : stored;
    const bool is_shift = node.kind == Next || node.kind == Yesterday || node.kind == WeakYesterday;
    values[id] = is_shift                                   ? other
                 : node.kind == And                         ? left && right
                 : node.kind == Or                          ? left || right
                 : node.kind == Until || node.kind == Since ? right || (left && other)
                                                            : right && (left || other);
    const bool subject = is_shift ? right : values[id];
    if (!is_past && stored && !subject) return {};
    if (is_past && subject) move.target.bits |= node.bit;
    if (node.kind == Until && other && !right) move.postponed |= node.bit;
  }
  const bool meets_goal =
      std::all_of(conjuncts_.begin(), conjuncts_.end(), [&](std::size_t id) -> bool { return values[id]; });
  return !state.is_first || meets_goal ? std::optional(move) : std::nullopt;
}

const std::vector<NaiveMonitor::Move>& NaiveMonitor::moves(State state, Evaluator& evaluator) {
  std::vector<bool> literals;
  literals.reserve(nodes_.size());
  for (const Node& node : nodes_) literals.push_back(evaluator(node.atom).is(node.positive));
  const auto [entry, is_new] = moves_.try_emplace({state, literals});
  for (Bits claims = claims_; is_new; claims = (claims - 1) & claims_) {
    if (const std::optional<Move> move = try_claims(state, literals, claims)) entry->second.push_back(*move);
    if (claims == 0) break;
  }
  return entry->second;
}

}  // namespace hypersafe::testing
