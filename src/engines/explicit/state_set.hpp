#pragma once

#include "engines/engine.hpp"
#include "gates/invariant.hpp"
#include "symbolic/model_circuit.hpp"

namespace hypersafe::engines {

/// The reachable states of a model as an invariant of its circuit; nothing if there are too many. With a `focus`, it
/// speaks only of what can influence that variable. Throws Stopped.
std::optional<gates::Invariant> reachable_states_of(const symbolic::ModelCircuit& circuit, std::size_t latches,
                                                    std::size_t most_states, Workspace& workspace,
                                                    std::optional<VarId> focus = {});

}  // namespace hypersafe::engines
