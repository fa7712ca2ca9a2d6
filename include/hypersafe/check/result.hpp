#pragma once

#include "hypersafe/compose/reductions.hpp"
#include "hypersafe/witness/witness.hpp"

namespace hypersafe {

enum class Verdict { Holds, Violated, Unknown };

enum class Reason { Timeout, Memory, Interrupted, States, Hypothesis, Depth, Deadlock, NoTraces, Unsupported, TooWide };

struct Stats {
  std::uint64_t states = 0;  ///< of the product, as stored
  std::uint64_t transitions = 0;
  std::uint64_t model_states = 0;
  /// The positions that were fully checked: no witness is this short. Only breadth-first methods count them.
  std::size_t depth = 0;
  double seconds = 0;
  std::vector<Saving> savings;
  /// Set by the concolic search: whether a term that the solver gave up on was given a concrete value.
  std::optional<bool> made_concrete;
};

/// A shortest path to a state without a successor.
struct DeadEnd {
  const Model* model = nullptr;
  Trace trace;
};

struct Result {
  Verdict verdict = Verdict::Unknown;
  std::optional<Reason> reason;  ///< set exactly if the verdict is Unknown
  std::string method;
  /// Sentences about the choice of method.
  std::vector<std::string> notes;

  /// It has been replayed. Under Reason::Deadlock, it is that of the reading that has one.
  std::optional<Witness> witness;
  bool witness_stutters = false;
  /// Without alternation, the part of the formula that the witness turns on.
  std::optional<Blame> blame;
  /// For a counterexample over several copies of one model.
  std::optional<Cause> cause;
  /// With alternation, whether independent code confirmed that no inner traces answer the witness.
  bool inner_rechecked = false;

  /// The nodes of the formula that are its premises.
  std::vector<std::uint32_t> premises;
  /// No tuple of traces meets them.
  bool is_vacuous = false;

  std::optional<DeadEnd> dead_end;
  /// Under Reason::Deadlock, the verdicts. Unknown means that there is no trace.
  Verdict if_ignored = Verdict::Unknown;
  Verdict if_stuttered = Verdict::Unknown;

  Stats stats;

  bool is_shortest() const {
    return witness && witness->prefix && (!stats.made_concrete.has_value() || stats.depth + 1 == *witness->prefix);
  }
};

/// What became of a saved witness.
struct Replayed {
  /// Why it no longer is one. If it still is, `result` has it.
  std::optional<std::string> flaw;
  Result result;
};

/// The reachable states of a model.
struct Census {
  std::optional<Reason> reason;  ///< set if the count was cut short; the figures are then lower bounds
  std::string states = "0";      ///< in decimal, since free variables can take it past 64 bits
  std::size_t diameter = 0;
  std::optional<DeadEnd> dead_end;
};

}  // namespace hypersafe
