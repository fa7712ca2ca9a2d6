#pragma once

#include "compose/alternation/projection.hpp"

namespace hypersafe::compose {

/// The subset construction, with Miyano and Hayashi's breakpoints for a Weak operand.
///
/// A state is all states that the operand can be in, and those of them that are reached by runs with only accepting
/// arcs since the last breakpoint. The operand rejects exactly if the second set empties again and again. Without
/// breakpoints there is only the first set, and it accepts the words on which the operand has no run.
///
/// A set is a sorted list of the operand's blocks, each with a bit per member, so union and inclusion go by words.
class Subsets final : public NumberedAcceptor {
 public:
  Subsets(Projection& inner, bool has_breakpoints);

  Strength strength() const override { return has_breakpoints_ ? Strength::General : Strength::Weak; }
  std::vector<State> initial() override;
  Outlook outlook(State state) const override;
  Word fingerprint(State state) const override;
  void tidy() override;
  std::size_t states() const override { return states_.size(); }

  /// Of the first sets. The smaller accepts more.
  bool includes(State larger, State smaller) const;
  /// A set has all bits of the signature of each of its subsets.
  std::uint32_t signature(State state) const { return states_[state][kSignature]; }

 private:
  using Set = std::span<const std::uint32_t>;
  /// A state's record has these fields, then the first set, and then the second.
  enum Field : std::size_t { kLowReads, kHighReads, kSignature, kLengthOfAll, kFields };

  struct alignas(64) Scratch {
    std::vector<Arc> arcs;
    std::vector<std::uint32_t> members_by_block;
    std::vector<std::uint32_t> blocks;
    std::vector<std::uint32_t> record;

    void add(State state);
    /// Appends the set to the record, and starts an empty one.
    void finish_set();
  };

  Set all_of(State state) const { return states_[state].subspan(kFields, states_[state][kLengthOfAll]); }
  Set watched_of(State state) const { return states_[state].subspan(kFields + states_[state][kLengthOfAll]); }
  void compute(State state, Labels labels, unsigned worker, std::vector<Arc>& arcs) override;
  void append_image(Set sources, Labels labels, bool accepting_only, unsigned worker);
  /// Nothing if the operand accepts all from some member.
  std::optional<State> intern(std::vector<std::uint32_t>& record, std::size_t end_of_all);

  Projection& inner_;
  bool has_breakpoints_;
  SharedInterner states_;
  std::vector<Scratch> scratches_;
};

}  // namespace hypersafe::compose
