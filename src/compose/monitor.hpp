#pragma once

#include "compose/alphabet.hpp"
#include "compose/monitor_stepper.hpp"

namespace hypersafe::compose {

/// An automaton that reads all copies.
struct Monitor {
  Monitor(const Copies& all, spec::Automaton& formula)
      : copies(all), automaton(formula), alphabet(all), equalities(all, formula) {}

  const Copies& copies;
  spec::Automaton& automaton;
  Alphabet alphabet;
  RequiredEqualities equalities;
};

/// One thread's joint moves under a Monitor.
class AutomatonStepper final : public MonitorStepper {
 public:
  /// Without `keeps_acceptance`, moves that differ only in fairness or in what they postpone count as one.
  AutomatonStepper(const Monitor& monitor, bool keeps_acceptance);

  std::size_t traces() const override { return monitor_.copies.size(); }
  std::size_t conditions() const override { return monitor_.automaton.untils(); }
  const JointMoves& joint_moves(std::span<const StateId> ids, State state) override;
  std::span<const Equality> state_equalities(State state) override { return required(state).on_states; }

  Alphabet::Reader& reader() { return reader_; }
  /// They are numbered densely, until `forget`.
  std::uint32_t joint_moves_number(std::span<const StateId> ids, State state, std::span<const Word> summary);
  const JointMoves& joint_moves(std::uint32_t number) const { return joint_moves_[number]; }
  /// Drops the joint moves if they take much memory. True if it did.
  bool forget_if_large(std::size_t extra_words = 0);

  /// Label tuples that joins have left out of the joint moves built so far, and those that they kept.
  std::pair<double, double> joined() const { return {skipped_tuples_, kept_tuples_}; }

 private:
  const Equalities& required(State state);
  JointMoves build(std::span<const StateId> ids, State state, const Word* summary);
  void add_moves(std::span<const StateId> ids, State state, const Word* summary, JointMoves& joint);

  const Monitor& monitor_;
  bool keeps_acceptance_;
  Alphabet::Reader reader_;
  StepCache steps_;
  std::unordered_map<State, Equalities> required_;
  Join join_;
  Interner<Word> keys_;
  std::deque<JointMoves> joint_moves_;
  std::size_t stored_words_ = 0;
  std::uint32_t joint_moves_built_ = 0;
  double skipped_tuples_ = 0;
  double kept_tuples_ = 0;

  std::vector<Word> key_;
  std::vector<StateId> id_columns_;
  std::vector<Word> summary_columns_;
  std::vector<LabelId> labels_;
  std::vector<std::uint32_t> groups_;
  std::vector<spec::Truth> letters_;
  std::vector<std::uint32_t> move_key_;
  Interner<std::uint32_t> distinct_moves_;
};

}  // namespace hypersafe::compose
