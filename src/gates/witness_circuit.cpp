#include "gates/witness_circuit.hpp"

#include <fmt/core.h>

#include "base/collections.hpp"
#include "gates/graph.hpp"

namespace hypersafe::gates {
namespace {

void mark_latches_read_by(const ProvedPart& part, std::vector<bool>& is_read) {
  const Invariant& invariant = part.invariant;
  std::vector<Literal> read = invariant.lemmas;
  for (const std::uint32_t gate : invariant.logic.gates_below(invariant.lemmas))
    append(read, invariant.logic.gates[gate - invariant.logic.first_gate()]);
  for (std::size_t i = 0; i < invariant.merges.size(); ++i) {
    if (i < kFirstModelLatch || invariant.merges[i] != Aig::input(i))
      read.insert(read.end(), {Aig::input(i), invariant.merges[i]});
  }
  for (const Literal literal : read) {
    if (literal > kOne && literal / 2 <= invariant.merges.size()) is_read[part.first_latch + literal / 2 - 1] = true;
  }
}

}  // namespace

Aig witness_circuit(Aig circuit, std::span<const ProvedPart> parts) {
  std::vector<bool> is_kept(circuit.latches.size());
  Literal start_at_zero = kOne;
  for (const ProvedPart& part : parts) {
    mark_latches_read_by(part, is_kept);
    circuit.bad = circuit.either(circuit.bad, part.invariant.add_to(circuit, part.first_latch) ^ 1);
    const Literal has_started = circuit.latch(part.first_latch + kStartedLatch);
    for (std::size_t i = part.first_latch; i < part.first_latch + part.invariant.merges.size(); ++i) {
      if (!is_kept[i]) start_at_zero = circuit.both(start_at_zero, circuit.either(has_started, circuit.latch(i) ^ 1));
    }
  }

  // The leaves of the graph are numbered as those of the circuit.
  Graph graph;
  const std::vector<Literal> inputs = graph.leaves(circuit.inputs);
  const Image own = graph.add(circuit, inputs, graph.leaves(circuit.latches.size()));
  std::vector<Literal> leaves = inputs;
  std::vector<Literal> roots;
  for (const bool is_latch : {false, true}) {
    for (std::size_t i = 0; i < is_kept.size(); ++i) {
      if (is_kept[i] == is_latch) leaves.push_back(circuit.latch(i));
      if (is_kept[i] && is_latch) roots.push_back(own(circuit.latches[i]));
    }
  }
  Aig witness{.inputs = leaves.size() - roots.size(), .latches = roots};
  Image in_witness{std::vector<Literal>(circuit.first_gate())};
  for (std::size_t i = 0; i < leaves.size(); ++i) {
    in_witness.by_signal[leaves[i] / 2] = Aig::input(i);
    witness.names.push_back(fmt::format("= {}", leaves[i]));
  }
  roots.insert(roots.end(), {own(circuit.bad), own(start_at_zero)});
  graph.export_to(witness, roots, in_witness);
  for (Literal& next : witness.latches) next = in_witness(next);
  witness.bad = in_witness(own(circuit.bad));
  witness.constraint = in_witness(own(start_at_zero));
  return witness;
}

}  // namespace hypersafe::gates
