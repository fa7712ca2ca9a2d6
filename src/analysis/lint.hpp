#pragma once

#include "analysis/signatures.hpp"
#include "spec/read.hpp"
#include "witness/witness.hpp"

namespace hypersafe::analysis {

struct LintFinding {
  enum class Kind { Fault, UnreachableFault, DeadArm, NeverTrue, Constant, Unread, Unbounded, NoInitialState };

  Kind kind = Kind::Fault;
  bool is_certain = true;
  Span span;
  std::string message;
  /// For a certain fault: it happens at the last position. Empty if the fault keeps a state from being initial.
  std::optional<Trace> path;
};

/// Generated models repeat one comparison thousands of times. Keeps the first few such findings, and counts the rest.
void fold_repeats(std::vector<LintFinding>& findings);

struct Lint {
  Profile profile;
  /// In the order of the text; one for all the instances of a module.
  std::vector<LintFinding> findings;
};

/// `problems` are the properties stated about the model, by itself or in a spec. Throws Stopped.
Lint lint(Context& context, const Model& model, std::span<const Problem> problems, const Budget& budget);

}  // namespace hypersafe::analysis
