#pragma once

#include "gates/invariant.hpp"

namespace hypersafe::gates {

/// A proof for the part of a circuit that has the latches from `first_latch` on.
struct ProvedPart {
  Invariant invariant;
  std::size_t first_latch = 0;
};

/// A witness circuit as Yu, Biere and Heljanko define it: it simulates `circuit`, and its own property is inductive.
///
/// It is also bad outside the invariants. The latches that those do not read are inputs, which spares a checker from
/// comparing two copies of a data path. Each name is `= LITERAL`, for what the signal stands for in `circuit`.
Aig witness_circuit(Aig circuit, std::span<const ProvedPart> parts);

}  // namespace hypersafe::gates
