#pragma once

#include "check/checker.hpp"
#include "cli/command.hpp"

namespace hypersafe::cli {

/// By the file's ending.
bool is_named_like_model(const std::string& file);

/// The files of a command line, and the options that say how to read them.
struct InputOptions {
  std::vector<std::string> files;
  std::string property;
  bool with_covers = false;
  LoadOptions verilog;
  LeakQuestion leak;
  /// The command looks only at what can influence the properties.
  bool needs_only_cone = false;
  bool takes_spec = false;

  /// With `with_spec`, a spec may follow the models.
  void add_to(CLI::App& command, bool with_spec);
  /// Adds one model, and the options of a leak question.
  void add_for_flows(CLI::App& command);
};

/// The files of a command line, read and sorted into models and a question.
struct Inputs {
  /// Throws Error.
  Inputs(Run& run, const InputOptions& options);

  query::Sources sources;
  query::Request request;
};

/// Reads the files and poses the question. Throws Error or Stopped.
const query::Query& query_of(Run& run, const InputOptions& options);

/// Gives the formulation that is to be decided, and shows its spec if the user has not written that. The spec goes to
/// standard error if it `is_aside`. Throws ReachableFault, Error or Stopped.
const query::Formulation& announce(Run& run, Checker& checker, const query::Obligations& property,
                                   bool is_aside = false);

}  // namespace hypersafe::cli
