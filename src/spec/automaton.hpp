#pragma once

#include <mutex>
#include <set>
#include <unordered_map>

#include "base/cluster.hpp"
#include "spec/normal_form.hpp"
#include "system/archive.hpp"

namespace hypersafe::spec {

enum class Truth : std::uint8_t { False, True, Unknown };

/// A truth value per atom of an automaton.
using Letter = std::span<const Truth>;

/// A nondeterministic automaton for a Goal, built state by state for the letters that actually occur, so the number of
/// atoms does not matter. A state is a set of formulas owed from the next position on, and what it remembers of the
/// past.
///
/// On a finite prefix it is a monitor: the prefix completes the goal's rest when it reaches a `complete` state.
/// On infinite words it is a generalized Büchi automaton: a run is accepted unless it postpones one Until for ever.
///
/// Safe to share between threads. State numbers may then depend on scheduling; `precedes` does not.
class Automaton {
 public:
  using State = std::uint32_t;

  struct Transition {
    State target;
    std::vector<std::uint32_t> postponed;  ///< sorted, each below `untils()`
    bool operator==(const Transition&) const = default;
  };

  struct Step {
    std::vector<Transition> transitions;
    /// It matters how an atom is read that is Unknown, because it faults. The transitions are those that need no such
    /// atom.
    bool faults = false;
  };

  Automaton(const Exprs& exprs, const NormalForm& form, const Goal& goal, const Budget& budget);

  const std::vector<ExprId>& atoms() const { return atoms_; }
  std::size_t untils() const { return until_numbers_.size(); }
  static constexpr State kInitial = 0;

  Step step(State state, Letter letter);
  /// Whether some way to fill in the Unknown atoms might have a transition.
  bool may_step(State state, Letter letter);

  static constexpr State kComplete = State{1} << 31;
  /// Only premises are owed.
  static bool is_complete(State state) { return (state & kComplete) != 0; }
  /// States that are not complete are numbered densely from 0.
  std::size_t incomplete_states() const;
  bool precedes(State a, State b) const;
  /// A hash of what the state stands for.
  std::uint64_t fingerprint(State state) const;

  /// From now on, a new incomplete state gets its number only when the ranks agree on it. Until then it is kUnnumbered.
  void share(Cluster& cluster) { cluster_ = &cluster; }
  static constexpr State kUnnumbered = (State{1} << 31) - 1;
  /// All ranks call it together. True if states got numbers, which makes every remembered step stale.
  bool agree_on_states();
  void transfer(Archive& archive) { archive.list(incomplete_); }

  bool owes_nothing(State state) const;
  bool owes_until(State state) const;
  /// The atoms on which the future of `state` may depend.
  std::vector<ExprId> atoms_ahead(State state) const;

 private:
  class Expansion;
  using Item = std::uint32_t;

  std::span<const Item> items_of(State state) const;
  std::vector<NnfId> owed_by(State state) const;
  State intern(std::span<const Item> items);
  std::vector<Transition> expand(State state, Letter letter, bool unknown_is);
  const std::vector<NnfId>& remembered_below(NnfId id);

  const NormalForm& form_;
  const Budget& budget_;
  NnfId assumed_;
  bool never_completes_;
  std::vector<ExprId> atoms_;
  std::unordered_map<NnfId, std::pair<std::uint32_t, bool>> literals_;  ///< the atom, and whether it is positive
  std::unordered_map<NnfId, std::uint32_t> until_numbers_;
  std::unordered_map<NnfId, std::vector<NnfId>> remembered_;
  mutable std::mutex mutex_;
  Interner<Item> incomplete_;
  Interner<Item> complete_;
  Cluster* cluster_ = nullptr;
  std::set<std::vector<Item>> unnumbered_;
};

}  // namespace hypersafe::spec
