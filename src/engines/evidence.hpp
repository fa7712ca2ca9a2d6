#pragma once

#include <memory>
#include <variant>

#include "gates/invariant.hpp"
#include "hypersafe/engines/stats.hpp"
#include "hypersafe/witness/witness.hpp"
#include "problem/task.hpp"

namespace hypersafe::engines {

/// What the task asks for exists. For a dead end, the one trace ends in it.
struct Found {
  /// It may be left out if the task wants none.
  std::optional<Witness> witness;
  /// Of a prefix.
  bool is_shortest = true;
};

/// Why a circuit reaches no bad state.
struct Proof {
  /// It has no latches if the target is simply false, and no circuit was built.
  gates::Invariant invariant;
  /// The signals that it shows to be equal in the copies of a model: always, and under some condition.
  std::vector<std::string> equal;
  std::vector<std::string> conditionally_equal;
  /// It holds of the problem's body with each `x` free too.
  bool frees_undefined = false;
};

/// It does not exist.
struct Proved {
  /// It has been rechecked. An exhaustive search has none.
  std::shared_ptr<const Proof> proof;
};

/// It takes more than this many steps, if it exists.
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
  /// In every initial state.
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
  /// In decimal.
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
  /// It saw every reachable state of every model.
  bool covers_models = false;
  std::string method;
  Stats stats;

  template <class Kind>
  const Kind* as() const {
    return std::get_if<Kind>(&outcome);
  }
};

}  // namespace hypersafe::engines
