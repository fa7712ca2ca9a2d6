#pragma once

#include <memory>
#include <variant>

#include "engines/stats.hpp"
#include "gates/invariant.hpp"
#include "problem/task.hpp"
#include "witness/witness.hpp"

namespace hypersafe::engines {

/// A witness exists. For a dead end, its one trace ends in that state.
struct Found {
  /// An engine may leave the witness out if the task wants none.
  std::optional<Witness> witness;
  /// No shorter prefix exists.
  bool is_shortest = true;
};

/// Why a circuit reaches no bad state.
struct Proof {
  /// The invariant has no latches if the target is simply false, and no circuit was built.
  gates::Invariant invariant;
  /// The signals that it shows to be equal in the copies of a model: always, and under some condition.
  std::vector<std::string> equal;
  std::vector<std::string> conditionally_equal;
  /// The proof is one of `Task::stronger`.
  bool is_of_stronger = false;
};

/// No witness exists.
struct Proved {
  /// The proof has been rechecked. An exhaustive search gives none.
  std::shared_ptr<const Proof> proof;
};

/// No witness of up to this many steps exists.
struct CheckedUpTo {
  Depth depth = 0;
};

/// A fault is reachable within this many steps. A search for a prefix has found none that is shorter.
struct FaultMet {
  Depth steps = kAnyDepth;
  /// The way there. Where the task asks for a fault, it is a shortest one, and may not be left out for that kind. It
  /// has all the traces for a fault of the spec. For a fault of a model it has one, whose last valuation is the move
  /// that faults.
  std::optional<Witness> path;
  bool is_in_spec = false;
};

struct GaveUp {
  Reason reason = Reason::TooWide;
  /// A sentence for the user, or nothing.
  std::string why;
};

/// The value of a branching property. Only states from which a fair path leads on count.
struct Evaluated {
  bool has_traces = true;
  /// The formula is true in every initial state.
  bool holds = true;
  std::optional<Distance> distance;
  std::optional<Witness> path;
  /// By position of the path and by node of the formula.
  std::vector<std::vector<bool>> truths;
  /// Every state of the path counts.
  bool is_fair = true;
  /// By node, whether it is true in any reachable state.
  std::vector<bool> is_ever_true;
};

struct Counted {
  /// The number is in decimal, since it may need more than 64 bits.
  std::string states;
  std::size_t diameter = 0;
};

using Outcome = std::variant<Found, Proved, CheckedUpTo, FaultMet, GaveUp, Evaluated, Counted>;

enum class Known { NotLookedAt, No, Yes };

/// What an engine found out. It says nothing about verdicts, options or wording.
struct Evidence {
  Outcome outcome;
  /// No fault of a model, and none of the spec, is reachable in fewer steps.
  Depth fault_free = 0;
  Depth spec_fault_free = 0;
  /// Whether the search met a dead end. If it met none, it would have gone the same way had they stuttered.
  Known dead_ends = Known::NotLookedAt;
  /// The search saw every reachable state of every model.
  bool covers_models = false;
  std::string method;
  Stats stats;
  /// An engine that gave up may have found a prefix that completes the goal, but no continuation of it.
  std::optional<Witness> open_prefix;

  /// The paths that a rewrite must translate back.
  std::vector<Witness*> paths() {
    std::vector<Witness*> all;
    const auto add = [&](std::optional<Witness>& path) {
      if (path) all.push_back(&*path);
    };
    if (Found* const found = std::get_if<Found>(&outcome)) add(found->witness);
    if (FaultMet* const fault = std::get_if<FaultMet>(&outcome)) add(fault->path);
    add(open_prefix);
    return all;
  }

  template <class Kind>
  const Kind* as() const {
    return std::get_if<Kind>(&outcome);
  }
};

}  // namespace hypersafe::engines
