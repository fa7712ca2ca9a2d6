#pragma once

#include "report/report.hpp"
#include "witness/saved.hpp"

namespace hypersafe {

/// The witnesses in what `check --json` printed, each with the one of `properties` that it belongs to. Throws Error.
std::vector<std::pair<Checked, SavedWitness>> read_saved(const SourceFile& file, std::span<const Checked> properties);

/// The runs of one model in a file of tests, or in what `check --json` printed. Throws Error.
std::vector<std::vector<PartialValuation>> read_runs(const SourceFile& file, const Model& model);

}  // namespace hypersafe
