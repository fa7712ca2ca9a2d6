#include "gates/invariant.hpp"

#include "gates/graph.hpp"

namespace hypersafe::gates {

Invariant Invariant::of_all_states(std::size_t latches) {
  Invariant invariant{.logic = {.inputs = latches}};
  for (std::size_t i = 0; i < latches; ++i) invariant.merges.push_back(Aig::input(i));
  return invariant;
}

Literal Invariant::root_of(std::size_t latch) const {
  Literal root = Aig::input(latch);
  while (root > kOne && merges[root / 2 - 1] / 2 != root / 2) root = merges[root / 2 - 1] ^ (root & 1);
  return root;
}

bool Invariant::equates(const Register& signal) const {
  return std::equal(signal.latches.begin(), signal.latches.end(), signal.twins.begin(),
                    [&](std::size_t latch, std::size_t twin) { return root_of(latch) == root_of(twin); });
}

Literal Invariant::add_to(Aig& circuit, std::size_t first_latch) const {
  Graph graph;
  const std::vector<Literal> state = graph.leaves(merges.size());
  const Image own = graph.add(logic, state);
  Literal is_start = kOne;
  Literal meets_all = state[kStartedLatch];
  Image in_circuit;
  for (std::size_t i = 0; i < state.size(); ++i) {
    is_start = graph.both(is_start, state[i] ^ 1);
    meets_all = graph.both(meets_all, graph.differ(state[i], own(merges[i])) ^ 1);
    in_circuit.by_signal.push_back(circuit.latch(first_latch + i));
  }
  for (const Literal lemma : lemmas) meets_all = graph.both(meets_all, own(lemma));
  const Literal is_member = graph.either(graph.either(is_start, state[kFailedLatch]), meets_all);
  graph.export_to(circuit, std::array{is_member}, in_circuit);
  return in_circuit(is_member);
}

}  // namespace hypersafe::gates
