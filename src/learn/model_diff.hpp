#pragma once

#include "check/checker.hpp"

namespace hypersafe::learn {

/// The names by which two models are compared.
struct Ports {
  /// Held equal. To those given here come the models' inputs and the variables that nothing restricts.
  std::vector<std::string> inputs;
  std::vector<std::string> outputs;
};

struct ModelDiff {
  Ports ports;
  Problem problem;
  Decision result;
  /// A model that can answer one sequence of inputs in two ways, no later than the two differ.
  const Model* nondeterministic = nullptr;
  /// Whether a model can refuse an input. Runs that only one of them allows are not compared.
  bool may_refuse_inputs = false;
};

/// Throws Error unless the models have the same inputs, and all of the outputs. Throws ReachableFault.
ModelDiff diff_models(Context& context, const Model& left, const Model& right, const Ports& ports,
                      const Options& options, const Budget& budget);

}  // namespace hypersafe::learn
