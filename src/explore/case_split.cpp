#include "explore/case_split.hpp"

#include <map>

#include "base/collections.hpp"

namespace hypersafe::explore {
namespace {

// Sizes count expression nodes.
constexpr std::size_t kLeastWhole = 2048;
constexpr std::size_t kLeastPart = 512;
constexpr std::size_t kLargestSelector = 64;
constexpr std::size_t kSelectorsTried = 3;
/// Trying a selector rebuilds the clauses, so it must look as if it guarded them all: each comparison, and each use of
/// a test, up to this much.
constexpr std::size_t kGuardedByComparison = 256;
constexpr std::size_t kGuardedByUse = 8;

struct Selector {
  ExprId expr = kNoExpr;
  std::size_t guarded = 0;
  std::vector<Value> compared;
};

class Splitter {
 public:
  Splitter(CaseSplit& split, Exprs& exprs, std::vector<ExprId> known, std::vector<ExprId> inputs)
      : split_(split), exprs_(exprs), known_(std::move(known)), inputs_(std::move(inputs)) {
    sort_unique(known_);
    sort_unique(inputs_);
  }

  std::uint32_t split(Clauses whole) {
    const std::vector<ExprId> nodes = nodes_of(whole);
    return add(std::move(whole), nodes.size() < kLeastWhole ? std::vector<ExprId>() : nodes);
  }

 private:
  std::vector<ExprId> nodes_of(Clauses& clauses) const {
    std::vector<ExprId> roots;
    for (const ExprId* place : clauses.places()) roots.push_back(*place);
    return exprs_.below(roots);
  }

  bool is_input(ExprId id) const { return std::binary_search(inputs_.begin(), inputs_.end(), id); }

  bool is_known(ExprId id) const {
    std::size_t entered = 0;
    const std::vector<ExprId> parts = exprs_.below({&id, 1}, [&](ExprId) { return ++entered > kLargestSelector; });
    return entered <= kLargestSelector && std::all_of(parts.begin(), parts.end(), [&](ExprId part) {
             return !is_variable(exprs_[part].op) || std::binary_search(known_.begin(), known_.end(), part);
           });
  }

  /// The place of the operand that a node compares with a constant.
  std::optional<std::size_t> compared_in(const Expr& node) const {
    if (node.op != Op::Equal && node.op != Op::Less) return {};
    if (exprs_[node.args[1]].op == Op::Constant) return 0;
    return exprs_[node.args[0]].op == Op::Constant ? std::optional(1) : std::nullopt;
  }

  /// The most promising first.
  std::vector<Selector> selectors_among(std::span<const ExprId> nodes) const {
    std::map<ExprId, Selector> found;
    for (const ExprId id : nodes) {
      const Expr node = exprs_[id];
      if (const std::optional<std::size_t> side = compared_in(node)) {
        Selector& selector = found[node.args[*side]];
        selector.guarded += kGuardedByComparison;
        selector.compared.push_back(exprs_[node.args[1 - *side]].range.low);
      }
      for (const ExprId operand : node.operands()) {
        const Expr test = exprs_[operand];
        if (is_variable(test.op) && test.is_boolean()) found[operand].guarded += kGuardedByUse;
        if (const std::optional<std::size_t> side = compared_in(test)) found[test.args[*side]].guarded += kGuardedByUse;
      }
    }
    std::vector<Selector> selectors;
    for (auto& [id, selector] : found) {
      selector.expr = id;
      if (selector.guarded >= std::max(nodes.size(), kLeastWhole) && (is_input(id) || is_known(id)))
        selectors.push_back(std::move(selector));
    }
    std::stable_sort(selectors.begin(), selectors.end(), [](auto& a, auto& b) { return a.guarded > b.guarded; });
    selectors.resize(std::min(selectors.size(), kSelectorsTried));
    return selectors;
  }

  Value pivot_of(Selector& selector) const {
    const Interval range = exprs_[selector.expr].range;
    sort_unique(selector.compared);
    const Value median = selector.compared.empty() ? 0 : selector.compared[(selector.compared.size() - 1) / 2];
    return std::clamp(median, range.low, range.high - 1);
  }

  Clauses narrowed(Clauses clauses, ExprId selector, Interval values) {
    exprs_.substitute_in(clauses.places(), [&](ExprId id) {
      if (id == selector) return values.is_point() ? exprs_.constant(values.low) : id;
      const Expr node = exprs_[id];
      const std::optional<std::size_t> side = compared_in(node);
      if (!side || node.args[*side] != selector) return kNoExpr;
      const Interval constant = exprs_[node.args[1 - *side]].range;
      const Interval truth = *side == 0 ? bound(node.op, values, constant, {}) : bound(node.op, constant, values, {});
      return truth.is_point() ? exprs_.constant(truth.low) : id;
    });
    std::erase_if(clauses.constraints, [](const Total& part) { return part.value == kTrue && part.fault == kFalse; });
    for (std::optional<TotalAssignment>& assignment : clauses.assignments) {
      if (!assignment) continue;
      // A plan needs one choice, even where the assignment can only fault.
      std::vector<Choice>& choices = assignment->choices;
      const Choice first = choices[0];
      std::erase_if(choices, [](const Choice& choice) { return choice.guard == kFalse; });
      if (choices.empty()) choices.push_back(first);
    }
    return clauses;
  }

  /// Gives the number of its node.
  std::uint32_t add(Clauses clauses, std::span<const ExprId> nodes) {
    std::optional<CaseSplit::Node> node;
    for (Selector& selector : nodes.size() < kLeastPart ? std::vector<Selector>() : selectors_among(nodes)) {
      if (!node) node = halve(clauses, nodes.size(), selector.expr, pivot_of(selector));
    }
    if (!node) {
      node = CaseSplit::Node{.halves = {static_cast<std::uint32_t>(split_.cases.size())}};
      split_.cases.push_back(std::move(clauses));
    }
    return split_.add(*node);
  }

  /// Nothing unless both halves are clearly smaller than the whole, and together not much larger.
  std::optional<CaseSplit::Node> halve(const Clauses& whole, std::size_t size, ExprId selector, Value pivot) {
    const Interval range = exprs_[selector].range;
    std::array<Clauses, 2> halves;
    std::array<std::vector<ExprId>, 2> nodes;
    for (const std::size_t half : {0, 1}) {
      halves[half] =
          narrowed(whole, selector, half == 0 ? Interval{range.low, pivot} : Interval{pivot + 1, range.high});
      if (is_input(selector)) {
        const ExprId is_low = exprs_.at_most(selector, exprs_.constant(pivot));
        halves[half].constraints.push_back({half == 0 ? is_low : exprs_.negate(is_low), kFalse});
      }
      nodes[half] = nodes_of(halves[half]);
      if (4 * nodes[half].size() > 3 * size) return {};
    }
    if (4 * (nodes[0].size() + nodes[1].size()) > 5 * size) return {};
    return CaseSplit::Node{selector,
                           pivot,
                           is_input(selector),
                           {add(std::move(halves[0]), nodes[0]), add(std::move(halves[1]), nodes[1])}};
  }

  CaseSplit& split_;
  Exprs& exprs_;
  std::vector<ExprId> known_;
  std::vector<ExprId> inputs_;
};

}  // namespace

std::vector<ExprId*> Clauses::places() {
  std::vector<ExprId*> all;
  for (std::optional<TotalAssignment>& assignment : assignments) {
    if (!assignment) continue;
    all.push_back(&assignment->fault);
    for (Choice& choice : assignment->choices) all.insert(all.end(), {&choice.guard, &choice.low, &choice.high});
  }
  for (Total& constraint : constraints) all.insert(all.end(), {&constraint.value, &constraint.fault});
  for (Packing& output : outputs) {
    for (ExprId& field : output.exprs) all.push_back(&field);
  }
  return all;
}

std::uint32_t add_cases(CaseSplit& split, Exprs& exprs, Clauses whole, std::vector<ExprId> known,
                        std::vector<ExprId> inputs) {
  return Splitter(split, exprs, std::move(known), std::move(inputs)).split(std::move(whole));
}

}  // namespace hypersafe::explore
