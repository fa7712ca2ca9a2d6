#include "gates/transition.hpp"

#include <unordered_set>

#include "base/collections.hpp"

namespace hypersafe::gates {
namespace {

/// The literals that `root` implies through gates that are not negated, itself among them.
template <class OperandsOf>
std::unordered_set<Literal> implied_by(Literal root, OperandsOf operands_of) {
  std::unordered_set<Literal> found;
  for (std::vector<Literal> pending{root}; !pending.empty();) {
    const Literal literal = pending.back();
    pending.pop_back();
    if (found.insert(literal).second && (literal & 1) == 0) append(pending, operands_of(literal));
  }
  return found;
}

}  // namespace

Transition::Transition(const Aig& aig) : aig_(aig), gates_of_move_(aig.gates_below(std::array{is_move()})) {
  const auto operands_of = [&](Literal literal) {
    return literal / 2 < aig.first_gate() ? std::span<const Literal>() : aig.gates[literal / 2 - aig.first_gate()];
  };
  const std::unordered_set<Literal> of_bad = implied_by(aig.bad, operands_of);
  const std::unordered_set<Literal> of_move = implied_by(is_move(), operands_of);
  bad_needs_move_ = std::all_of(of_move.begin(), of_move.end(), [&](Literal literal) {
    return of_bad.contains(literal) || ((literal & 1) == 0 && !operands_of(literal).empty());
  });
}

Literal Transition::force(Graph& graph, std::vector<Literal>& inputs, std::span<const Literal> state) const {
  Image image;
  append(image.by_signal, inputs);
  append(image.by_signal, state);
  image.by_signal.resize(aig_.signals());
  for (const std::uint32_t signal : gates_of_move_) {
    const auto [a, b] = aig_.gates[signal - aig_.first_gate()];
    image.by_signal[signal] = graph.both(image(a), image(b));
  }
  const std::unordered_set<Literal> implied =
      implied_by(image(is_move()), [&](Literal literal) { return graph.operands(literal); });
  Literal are_forced = kOne;
  for (Literal& input : inputs) {
    for (const Literal value : {kOne, kZero}) {
      if (!implied.contains(input ^ value ^ 1)) continue;
      are_forced = graph.both(are_forced, input ^ value ^ 1);
      input = value;
      break;
    }
  }
  return are_forced;
}

Transition::Step Transition::add_to(Graph& graph, std::span<const Literal> inputs,
                                    std::span<const Literal> state) const {
  std::vector<Literal> values = to_vector(inputs);
  const Literal are_forced = bad_needs_move_ ? force(graph, values, state) : kOne;
  Step step{.image = graph.add(aig_, values, state)};
  step.is_move = graph.both(are_forced, step.image(is_move()));
  step.bad = graph.both(are_forced, step.image(aig_.bad));
  for (const Literal next : aig_.latches) step.next.push_back(step.image(next));
  step.next[kFailedLatch] = kZero;
  return step;
}

}  // namespace hypersafe::gates
