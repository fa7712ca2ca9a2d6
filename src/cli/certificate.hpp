#pragma once

#include "cli/inputs.hpp"

namespace hypersafe::cli {

/// `check --certificate`. Without the option, nothing here does anything.
struct Certificate {
  std::string file;

  void add_to(CLI::App& command);
  /// Throws Error if the model is a black box.
  void plan(Run& run) const;
  /// Throws Error unless there is one property, and it has a circuit.
  void refuse_unfit(Checker& checker, const query::Query& query) const;
  /// Gives false if the verdict needs a certificate and there is none. It then has said why.
  bool write(Run& run, Checker& checker, const query::Query& query, const Decision& result) const;
};

}  // namespace hypersafe::cli
