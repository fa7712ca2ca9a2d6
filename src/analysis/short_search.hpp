#pragma once

#include "analysis/probe.hpp"
#include "base/interner.hpp"
#include "explore/stepper.hpp"

namespace hypersafe::analysis {

/// A breadth-first search of one model with a bounded effort, for a short path to each of many probes. Where a state
/// has too many steps to list, it takes the first few and goes on.
class ShortSearch {
 public:
  struct Effort {
    /// In steps times the operations of one. Counting makes the outcome the same on every machine.
    double operations;
    /// Bounds what that count misses, the candidates that a constraint refutes, in the units of `Budget::spend`.
    double on_candidates;
    std::size_t positions = SIZE_MAX;
  };
  struct Hit {
    Trace path;
    /// The last step faults, or else the only state does.
    bool faults = false;
  };

  ShortSearch(Context& context, const TotalModel& total, std::vector<Probe> probes);

  /// Ends early once each probe is met. It starts in the initial states, or else at the end of `prefix`. Call it once.
  void run(Effort effort, const Budget& budget, const Trace& prefix = {});

  /// A probe that it has not met is never met.
  bool is_exhaustive() const { return is_exhaustive_; }
  /// A probe that it has not met is not met at the first so many positions.
  std::size_t positions_covered() const { return positions_covered_; }
  /// What ended it, if that was its effort on candidates or the budget, and not its count of operations.
  std::optional<StopCause> stop() const { return stop_; }
  bool has_states() const { return states_.size() != 0; }
  bool has_met(std::size_t probe) const { return meetings_[probe].has_value(); }
  /// The probes that it has met, in that order.
  const std::vector<std::size_t>& met() const { return met_; }
  Hit hit(std::size_t probe) const { return hit_of(meetings_[probe].value()); }
  std::optional<Hit> first_fault() const;

 private:
  using Worker = explore::Stepper::Worker;
  static constexpr std::uint32_t kNoState = UINT32_MAX;

  struct Meeting {
    std::uint32_t source;  ///< kNoState if `row` is an initial state
    std::vector<Word> row;
    bool faults = false;
    bool ends_in_source = false;
  };

  void search(std::size_t positions, const Budget& budget);
  void start(Worker& worker);
  void meet_initial(std::span<const Word> state, bool faults);
  void expand(Worker& worker, std::uint32_t first, std::uint32_t end);
  void note_meetings(const explore::Rows& rows, std::span<const std::uint32_t> sources, bool faults);
  void set_open(std::size_t probe, bool is_open);
  void add_state(std::span<const Word> state, std::uint32_t parent, std::span<const Word> inputs);
  bool may_go_on() const { return operations_left_ > 0 && met_.size() < probes_.size(); }
  Valuation unpack(const Word* state, const Word* inputs) const;
  Hit hit_of(const Meeting& meeting) const;

  const Model& model_;
  std::vector<Probe> probes_;
  Slice slice_;
  std::vector<VarId> stored_;
  std::vector<VarId> inputs_;
  explore::Packing input_packing_;
  explore::Packing probe_packing_;
  explore::Stepper stepper_;
  std::size_t state_words_;
  Evaluator evaluator_;

  Trace prefix_;
  Interner<Word> states_;
  std::vector<std::uint32_t> parents_;
  std::vector<Word> inputs_into_;  ///< by state: those of the step from its parent
  std::vector<std::size_t> initial_probes_;
  std::vector<Word> open_;  ///< a bit per probe that rows may still meet
  std::vector<std::optional<Meeting>> meetings_;
  std::vector<std::size_t> met_;
  std::optional<Meeting> first_fault_;
  double operations_left_ = 0;
  std::size_t positions_covered_ = 0;
  bool has_skipped_steps_ = false;
  bool is_exhaustive_ = false;
  std::optional<StopCause> stop_;
};

}  // namespace hypersafe::analysis
