#include "engines/bounded/alternation/looping_circuit.hpp"

#include "base/collections.hpp"
#include "symbolic/translation_check.hpp"

namespace hypersafe::engines {

using gates::Literal;
using Wiring = symbolic::ModelCircuit::Wiring;

LoopingCircuit::LoopingCircuit(const symbolic::Duel& duel, bool has_inner_side, const Workspace& workspace)
    : looping_(duel.looping(has_inner_side)),
      netlist_(workspace.context.exprs),
      circuit_(netlist_, looping_.model, {.in_step = looping_.watch.closes}),
      aig_(netlist_.to_aig(circuit_.bad(), circuit_.probes())) {
  symbolic::check_translation(workspace.context, circuit_, aig_, workspace.budget);
}

LoopingCircuit::Step LoopingCircuit::step(gates::Graph& graph, std::vector<Literal> inputs,
                                          std::span<const Literal> state, Literal may_start, Literal may_end) const {
  Literal& starts = inputs[circuit_.wiring(looping_.watch.starts).chosen.value()];
  starts = graph.both(starts, may_start);
  const gates::Image image = graph.add(aig_, inputs, state);
  Step step{aig_.latches, graph.both(image(aig_.bad), may_end)};
  for (Literal& latch : step.next) latch = image(latch);
  return step;
}

LoopingCircuit::Step LoopingCircuit::step(gates::Graph& graph, std::vector<Literal> inputs,
                                          std::span<const Literal> state, LassoShape shape,
                                          std::size_t position) const {
  const auto is_at = [&](std::size_t place) { return shape.place_of(position) == place ? gates::kOne : gates::kZero; };
  return step(graph, std::move(inputs), state, is_at(shape.stem), is_at(shape.size() - 1));
}

std::vector<Literal> LoopingCircuit::move_in(std::span<const Literal> inputs, std::span<const Literal> state) const {
  std::vector<Literal> move;
  for (VarId id = 0; id < looping_.watch.first; ++id) {
    const Variable& variable = looping_.model.variables[id];
    const Wiring& wiring = circuit_.wiring(id);
    if (wiring.chosen) append(move, inputs.subspan(*wiring.chosen, variable.domain.bits()));
    if (!variable.is_input()) append(move, state.subspan(wiring.latch, variable.domain.bits()));
  }
  return move;
}

InputLinks::InputLinks(const symbolic::Duel& duel, const LoopingCircuit& outer, const LoopingCircuit& both)
    : outer_input(both.aig().inputs) {
  const std::vector<Variable>& variables = duel.model().variables;
  const std::vector<VarId> first_twin = symbolic::first_twins(duel.model());
  std::multimap<VarId, VarId> outer_twins;
  for (VarId id = 0; id < variables.size(); ++id) {
    if (!duel.is_inner(id)) outer_twins.emplace(first_twin[id], id);
    const unsigned bits = variables[id].domain.bits();
    const auto [first, end] = outer_twins.equal_range(first_twin[id]);
    for (const auto use : {&Wiring::start, &Wiring::chosen}) {
      const std::optional<std::size_t> own = both.circuit().wiring(id).*use;
      for (unsigned bit = 0; own && !duel.is_inner(id) && bit < bits; ++bit)
        outer_input[*own + bit] = (outer.circuit().wiring(id).*use).value() + bit;
      for (auto twin = first; own && duel.is_inner(id) && twin != end; ++twin) {
        const std::optional<std::size_t> other = outer.circuit().wiring(twin->second).*use;
        if (other && variables[twin->second].domain.bits() == bits)
          twins.push_back({*own, *other, bits, use == &Wiring::start});
      }
    }
  }
}

}  // namespace hypersafe::engines
