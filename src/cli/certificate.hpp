#pragma once

#include "cli/inputs.hpp"
#include "hypersafe/check/checker.hpp"

namespace hypersafe::cli {

/// `check --certificate`. Without the option, nothing here does anything.
struct Certificate {
  std::string file;

  void add_to(CLI::App& command);
  /// Removes an old file, which might be taken for this run's. Throws Error if it is an input.
  void clear(std::span<const std::string> inputs) const;
  /// Throws Error unless there is one property, and it has a circuit.
  void refuse_unfit(const Inputs& inputs) const;
  /// False if the verdict needs one and there is none. It then has said why.
  bool write(Run& run, Checker& checker, const Checked& checked) const;
};

}  // namespace hypersafe::cli
