#pragma once

#include "spec/read.hpp"
#include "witness/witness.hpp"

namespace hypersafe::witness {

/// Kleene's logic: And is the minimum and Or the maximum.
enum class Kleene : std::uint8_t { False, Unknown, True };

constexpr Kleene kleene(bool truth) { return truth ? Kleene::True : Kleene::False; }
constexpr Kleene operator!(Kleene value) { return static_cast<Kleene>(2 - static_cast<int>(value)); }
inline Kleene kleene(const Outcome& outcome) {
  return outcome.faulted() ? Kleene::Unknown : kleene(outcome.value != 0);
}

/// The value of a Boolean connective.
template <class OperandValue>
Kleene combine(const Formula::Node& node, OperandValue value_of) {
  const Kleene first = value_of(node.operands.front());
  const Kleene last = value_of(node.operands.back());
  if (node.connective == Connective::Not) return !first;
  if (node.connective == Connective::Implies) return std::max(!first, last);
  if (node.connective == Connective::Iff) return std::max(std::min(first, last), std::min(!first, !last));
  Kleene all = first;
  for (const std::uint32_t operand : node.operands) {
    all = node.connective == Connective::And ? std::min(all, value_of(operand)) : std::max(all, value_of(operand));
  }
  return all;
}

/// How deeply the past operators nest. On a lasso, their values repeat after as many rounds.
std::size_t past_depth(const Formula& formula);

/// The truth of every subformula at every position of a witness, straight from the definitions. It shares nothing with
/// the automata. Past the end of a witness without a loop, and where it faults, an atom is Unknown.
class TruthTable {
 public:
  /// The witness has a trace for every quantifier.
  TruthTable(const Context& context, const Problem& problem, const Witness& witness, bool lacks_last_inputs = false);

  /// The loop is unrolled until the past operators repeat too.
  std::size_t positions() const { return positions_; }
  std::size_t after(std::size_t position) const {
    return position + 1 == positions_ ? positions_ - period_ : position + 1;
  }
  /// The position of the witness that an unrolled one shows.
  std::size_t folded(std::size_t position) const {
    return position < loop_ ? position : loop_ + (position - loop_) % period_;
  }
  Kleene at(std::uint32_t node, std::size_t position) const { return rows_[node][position]; }

 private:
  void fill_atoms(const Context& context, const Problem& problem, const Witness& witness, bool lacks_last_inputs);
  /// Past the end of a prefix, the atoms on inputs are known if the witness says how the inputs go on.
  void fill_input_atoms(const Context& context, const Problem& problem, const Witness& witness);
  void fill_temporal(const Formula::Node& node, std::vector<Kleene>& row) const;

  std::size_t loop_;
  std::size_t period_;
  std::size_t positions_;
  std::vector<std::vector<Kleene>> rows_;
};

/// How far a prefix has got towards refuting a `forall` formula, or meeting an `exists` formula.
enum class Standing {
  Open,
  GoalMet,  ///< all is done but to keep the premises
  GoalMissed,
};

/// Looks at the first `steps` positions only, and with `sees_next_state` also at the state that they lead to.
Standing standing_of(Context& context, const Problem& problem, Witness witness, std::size_t steps,
                     bool sees_next_state = false);

}  // namespace hypersafe::witness
