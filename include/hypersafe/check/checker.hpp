#pragma once

#include <memory>

#include "hypersafe/base/budget.hpp"
#include "hypersafe/check/options.hpp"
#include "hypersafe/check/result.hpp"
#include "hypersafe/spec/read.hpp"
#include "hypersafe/witness/saved.hpp"

namespace hypersafe {

/// Decides problems. What it learns about a model serves all later problems, so the models must outlive it.
class Checker {
 public:
  Checker(Context& context, Options options, const Budget& budget);
  ~Checker();

  /// Throws ReachableFault, or Error.
  Result check(const Problem& problem);
  /// For a result without a witness: a circuit in AIGER that shows that the one of `compose_aiger` reaches no bad
  /// state, as Certifaiger checks it. Throws Error if there is none, or Stopped.
  std::string certificate(const Problem& problem, const Result& result, bool is_ascii);
  /// Throws Error or Stopped.
  Replayed replay(const Problem& problem, const SavedWitness& saved);
  /// Throws ReachableFault.
  Census count_states(const Model& model);

 private:
  struct Shared;
  std::unique_ptr<Shared> shared_;
};

}  // namespace hypersafe
