#include "gates/merging.hpp"

#include "base/collections.hpp"

namespace hypersafe::gates {
namespace {

/// Marks the latches that the roots read, in any number of steps. The first leaves are the inputs, then the latches.
std::vector<bool> latches_read_by(std::vector<Literal> pending, const Graph& graph, std::size_t inputs,
                                  std::span<const Literal> next) {
  std::vector<bool> is_seen(graph.signals());
  std::vector<bool> is_read(next.size());
  while (!pending.empty()) {
    const Literal literal = pending.back();
    pending.pop_back();
    if (is_seen[literal / 2] || literal / 2 <= inputs) continue;
    is_seen[literal / 2] = true;
    if (graph.is_gate(literal)) {
      append(pending, graph.operands(literal));
    } else {
      is_read[literal / 2 - inputs - 1] = true;
      pending.push_back(next[literal / 2 - inputs - 1]);
    }
  }
  return is_read;
}

}  // namespace

MergedCircuit merge_latches(const Transition& transition, const Invariant& proven, const Invariant& guessed,
                            std::span<const Register> freed) {
  const Aig& original = transition.aig();
  Graph graph;
  std::vector<std::size_t> freed_latches;
  for (const Register& signal : freed) {
    append(freed_latches, signal.latches);
    append(freed_latches, signal.twins);
  }
  sort_unique(freed_latches);
  const std::vector<Literal> inputs = graph.leaves(original.inputs + freed_latches.size());
  std::vector<Literal> own = graph.leaves(original.latches.size());
  for (std::size_t i = 0; i < freed_latches.size(); ++i) own[freed_latches[i]] = inputs[original.inputs + i];
  // A merge holds only after position 0, where every latch is 0.
  std::vector<Literal> state = own;
  for (std::size_t i = kFirstModelLatch; i < state.size(); ++i) {
    const Literal root = guessed.root_of(i);
    const Literal source = root <= kOne ? kZero : own[root / 2 - 1];
    state[i] = (root & 1) == 0 ? source : graph.both(own[kStartedLatch], source ^ 1);
  }
  Transition::Step step = transition.add_to(graph, std::span(inputs).first(original.inputs), state);
  Image after;
  append(after.by_signal, step.next);
  Literal breaks_guess = kZero;
  for (std::size_t i = kFirstModelLatch; i < state.size(); ++i) {
    if (guessed.merges[i] != proven.merges[i])
      breaks_guess = graph.either(breaks_guess, graph.differ(step.next[i], after(guessed.merges[i])));
  }
  const Literal bad = graph.either(step.bad, graph.both(step.is_move, breaks_guess));
  step.next[kFailedLatch] = step.is_move ^ 1;

  const std::vector<bool> is_kept =
      latches_read_by({bad, own[kStartedLatch], own[kFailedLatch]}, graph, inputs.size(), step.next);
  MergedCircuit merged{.aig = {.inputs = inputs.size()}};
  Image in_merged;
  append(in_merged.by_signal, inputs);
  std::vector<Literal> roots;
  for (std::size_t i = 0; i < own.size(); ++i) {
    in_merged.by_signal.push_back(merged.aig.latch(merged.origins.size()));
    if (!is_kept[i]) continue;
    merged.origins.push_back(i);
    roots.push_back(step.next[i]);
  }
  merged.aig.latches.resize(roots.size());
  roots.push_back(bad);
  graph.export_to(merged.aig, roots, in_merged);
  for (std::size_t i = 0; i < merged.origins.size(); ++i) merged.aig.latches[i] = in_merged(roots[i]);
  merged.aig.bad = in_merged(bad);
  return merged;
}

Invariant with_equal_copies(Invariant proven, const MergedCircuit& merged, std::span<const Register> registers) {
  const auto matters = [&](Literal root) {
    return root <= kOne || std::binary_search(merged.origins.begin(), merged.origins.end(), root / 2 - 1);
  };
  for (const Register& signal : registers) {
    for (std::size_t i = 0; i < signal.latches.size(); ++i) {
      const auto [earlier, later] = std::minmax({proven.root_of(signal.latches[i]), proven.root_of(signal.twins[i])});
      if (earlier / 2 != later / 2 && matters(earlier) && matters(later))
        proven.merges[later / 2 - 1] = earlier ^ (later & 1);
    }
  }
  return proven;
}

}  // namespace hypersafe::gates
