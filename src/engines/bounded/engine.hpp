#pragma once

#include "engines/gate_solver.hpp"
#include "gates/memory_log.hpp"

namespace hypersafe::engines {

/// Bounded model checking on CaDiCaL. It finds shortest runs, and proves nothing.
const Engine& bounded_engine();

/// Looks at runs of up to `depth` positions, as far as a graph of a reasonable size holds them.
GateAnswer search_up_to(Depth depth, const GateQuestion& question, const Budget& budget,
                        std::span<const gates::Memory> memories = {});

}  // namespace hypersafe::engines
