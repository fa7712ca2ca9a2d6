#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace hypersafe {

enum class Verdict { Holds, Violated, Unknown };

/// Why a verdict is unknown. docs/cli.md explains each reason.
enum class Reason {
  Timeout,
  Memory,
  Interrupted,
  States,
  Hypothesis,
  Depth,
  Deadlock,
  NoTraces,
  Unsupported,
  TooWide,
  Failed,
  Undefined,
  Vacuous,
  Role,
};

/// What one reduction did in a search.
struct Saving {
  std::string reduction;
  std::string effect;
};

/// What one engine did in a search that none finished.
struct EngineReport {
  std::string engine;
  /// It is what the engine was at when it stopped.
  std::string method;
  /// It is the time on all cores together.
  double seconds = 0;
  std::size_t depth = 0;
  std::uint64_t states = 0;
};

struct UnfinishedSearch {
  /// It is a phrase such as "the search for a counterexample".
  std::string phase;
  std::vector<EngineReport> engines;
};

/// What an unfinished search has found out about the registers of two runs.
struct RegistersSoFar {
  /// These are proved to be equal in both runs.
  std::vector<std::string> equal;
  /// Some pair of runs differs in each of these. The one that was reached last comes last.
  std::vector<std::string> reached;
};

struct Stats {
  std::uint64_t states = 0;  ///< of the product, as stored
  std::uint64_t transitions = 0;
  std::uint64_t model_states = 0;
  /// Every run of up to this many steps was checked.
  std::size_t depth = 0;
  double seconds = 0;
  std::vector<Saving> savings;
  /// The concolic search says here whether it gave a concrete value to a term that the solver could not handle.
  std::optional<bool> made_concrete;
  std::optional<UnfinishedSearch> unfinished;
  RegistersSoFar registers;
};

struct Progress {
  std::size_t depth = 0;
  std::uint64_t states = 0;
};

/// Who picks the values that a model leaves open, apart from the secrets. Only what can matter to the question is
/// listed.
struct LeakRoles {
  /// The runs agree on these at every step.
  std::vector<std::string> public_inputs;
  /// The runs agree on the initial values of these.
  std::vector<std::string> public_starts;
  /// The model picks these by itself, so the runs need not agree on them.
  std::vector<std::string> choices;
  /// The model does not settle the role of these, so a proof must hold whichever they have.
  std::vector<std::string> in_doubt;
};

}  // namespace hypersafe
