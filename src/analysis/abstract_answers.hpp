#pragma once

#include "analysis/probe.hpp"
#include "model/inference.hpp"

namespace hypersafe::analysis {

/// What a probe may take for granted.
enum class Granted {
  Everything,
  State,  ///< that its state is reachable, but not that the step is allowed
  Types,
};

struct Question {
  Probe probe;
  Granted granted = Granted::Everything;
};

/// Marks the probes that the inferred values rule out.
std::vector<bool> rule_out(Exprs& exprs, const Model& model, const InferredValues& inferred,
                           std::span<const Question> questions, const Budget& budget);

/// Values of the declared types that meet a condition, reachable or not.
struct Example {
  enum class Status { Found, None, GaveUp };

  Status status = Status::GaveUp;
  Valuation now;
  Valuation next;
};

/// `condition` is free of faults.
Example find_example(const Context& context, const Model& model, ExprId condition);

}  // namespace hypersafe::analysis
