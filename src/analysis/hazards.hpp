#pragma once

#include "analysis/probe.hpp"

namespace hypersafe::analysis {

/// A place where a fault may happen, and when it does.
struct Hazard {
  Probe probe;
  Span span;
  std::string message;
  const Assignment* assignment = nullptr;  ///< set if its value may be out of range
  /// False if only a spec or an unused DEFINE would meet it.
  bool stops_the_model = true;
  /// In a loop, it goes on with the values of the indices. All rounds have one finding.
  std::string where;
};

/// `observed` are expressions on trace 0 that are read besides the model's own.
std::vector<Hazard> hazards_of(Context& context, const Model& model, std::span<const ExprId> observed,
                               FaultAnalysis& faults);

}  // namespace hypersafe::analysis
