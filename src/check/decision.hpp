#pragma once

#include <memory>

#include "engines/stats.hpp"
#include "query/obligations.hpp"
#include "witness/witness.hpp"

namespace hypersafe {

/// A shortest path to a state without a successor.
struct DeadEnd {
  const Model* model = nullptr;
  Trace trace;
};

namespace engines {
struct Proof;
}

/// Why a leak question holds. Each name is a register, and stands in one list at most.
struct LeakProof {
  /// A secret can reach these, and the runs may differ in them.
  std::vector<std::string> reached;
  /// A wire leads here from a secret, but the proof shows that the runs agree: always, or under some condition.
  std::vector<std::string> shown_equal;
  std::vector<std::string> conditionally_equal;
  /// These can influence what is observed, and are computed alike from equal values.
  std::vector<std::string> out_of_reach;
};

/// What a property comes to under one reading of dead ends.
struct UnderReading {
  /// Unknown means that there is no trace.
  Verdict verdict = Verdict::Unknown;
  /// The value of a COMPUTE.
  std::optional<Distance> distance;
};

/// A verdict with all that explains it. It points into the query that it answers.
struct Decision {
  Verdict verdict = Verdict::Unknown;
  std::optional<Reason> reason;  ///< set exactly if the verdict is Unknown
  std::string method;
  /// Sentences on why engines gave up, and on what a verdict leaves open.
  std::vector<std::string> notes;

  /// The witness has been replayed. Where two readings disagree, it belongs to the reading that has one.
  std::optional<Witness> witness;
  bool witness_stutters = false;
  /// The witness is a prefix, and there is no shorter one.
  bool is_shortest = false;
  /// The witness is a prefix whose continuation was not found in time, so the verdict is unknown.
  bool is_open_prefix = false;
  /// The witness was saved earlier, not searched for.
  bool is_saved = false;
  /// Without alternation, the part of the formula that the witness turns on.
  std::optional<Blame> blame;
  /// For CTL, in place of that: what the path shows, in its order.
  std::vector<Claim> claims;
  std::optional<Distance> distance;
  /// For a counterexample over several copies of one model.
  std::optional<Cause> cause;
  /// With alternation, whether independent code confirmed that no inner traces answer the witness.
  bool inner_rechecked = false;

  /// Set if the verdict rests on a symbolic proof.
  std::shared_ptr<const engines::Proof> proof;
  /// That proof has an inductive invariant, which independent code has rechecked.
  bool is_rechecked = false;
  std::optional<LeakProof> leak_proof;
  std::optional<LeakRoles> roles;

  /// The nodes of the formula that are its premises.
  std::vector<std::uint32_t> premises;
  /// Whether the formula holds only because no traces meet its premises. Nothing if that was not determined.
  std::optional<bool> is_vacuous;
  /// The nodes `p -> q` that hold at every step because p is never true.
  std::vector<std::uint32_t> idle_implications;

  std::optional<DeadEnd> dead_end;
  /// Under Reason::Deadlock, what each reading gives.
  UnderReading if_ignored;
  UnderReading if_stuttered;
  /// Under Reason::Hypothesis, the verdict on the learned model.
  Verdict if_exact = Verdict::Unknown;

  Stats stats;
};

/// A decision, and the problem that its witness and its nodes belong to.
struct Checked {
  const Problem* problem = nullptr;
  std::size_t number = 1;  ///< in its file, from 1
  Decision result;
  /// An audit gives each of its questions a name.
  std::string label;

  /// Whether its traces, if it has any, are a counterexample.
  bool refutes() const {
    return problem->property.is_branching() ? result.verdict != Verdict::Holds
                                            : problem->property.quantifiers[0].universal;
  }
  std::string name() const { return label.empty() ? query::name_of(problem->property, number) : label; }
};

/// Which secrets reach which outputs.
struct FlowTable {
  struct Cell {
    std::string secret;
    std::string output;
    /// It is the value of the expression that the table is split by, or empty.
    std::string value;
    Verdict verdict = Verdict::Unknown;
    std::optional<Reason> reason;
    /// A cell with a trace, or with an account of why it is unknown, has its place in `results` here.
    std::optional<std::size_t> result;
  };

  std::string split;
  /// They are ordered by secret, then by value, and then by output.
  std::vector<Cell> cells;
  std::vector<Checked> results;
};

/// What became of a saved witness.
struct Replayed {
  /// Why the traces are no witness any more. If they still are one, `result` has it.
  std::optional<std::string> flaw;
  Decision result;
};

/// The reachable states of a model.
struct Census {
  std::optional<Reason> reason;  ///< set if the count was cut short; the figures are then lower bounds
  std::string states = "0";      ///< in decimal, since free variables can take it past 64 bits
  std::size_t diameter = 0;
  std::optional<DeadEnd> dead_end;
};

}  // namespace hypersafe
