#pragma once

#include "support/reference.hpp"

namespace hypersafe::testing {

/// Whether a step is read. The step before is null at the start.
using IsRead = std::function<bool(const Valuation& now, const Valuation* before)>;

/// SMV text for a model whose traces are the graph's, cut down to the steps that are read. It has the same names as
/// DEFINEs, and its own dead ends are no traces. Nothing if it would have more than `most_states`.
std::optional<std::string> cut_naively(const Context& context, const Model& model, const NaiveGraph& graph,
                                       const IsRead& is_read, std::size_t most_states);

}  // namespace hypersafe::testing
