#pragma once

#include <map>

#include "model/evaluator.hpp"

namespace hypersafe::testing {

/// The negation normal form of a goal as a tree. At each position it tries every set of claims about the next one.
class NaiveMonitor {
 public:
  using Bits = std::uint64_t;

  /// A bit per node: claims about this position for future operators, and facts about the last one for past operators.
  struct State {
    Bits bits = 0;
    bool is_first = true;
    auto operator<=>(const State&) const = default;
  };
  struct Move {
    State target;
    Bits postponed;
  };

  /// The goal is the formula if `positive`, and else its negation.
  NaiveMonitor(const Formula& formula, bool positive);

  const std::vector<Move>& moves(State state, Evaluator& evaluator);
  bool is_finite() const { return is_finite_; }
  std::size_t premises() const { return premises_; }
  /// Nothing but premises is claimed.
  bool is_complete(State state) const { return (state.bits & rest_claims_) == 0; }
  /// Nothing but assumptions is claimed, so the prefix alone shows that the conclusions fail.
  bool is_settled(State state) const { return (state.bits & conclusion_claims_) == 0; }

 private:
  enum Kind { Literal, And, Or, Next, Until, Release, Yesterday, WeakYesterday, Since, Triggered };
  struct Node {
    Kind kind;
    std::size_t left = 0;
    std::size_t right = 0;
    ExprId atom = kTrue;
    bool positive = true;
    Bits bit = 0;
  };

  void add_conjuncts(std::uint32_t source, bool positive);
  std::size_t convert(std::uint32_t source, bool positive);
  std::size_t add(Kind kind, std::size_t left, std::size_t right);
  std::optional<Move> try_claims(State state, std::vector<bool> values, Bits claims) const;

  const Formula& formula_;
  std::vector<Node> nodes_;
  std::vector<std::size_t> conjuncts_;
  Bits next_bit_ = 1;
  Bits claims_ = 0;
  Bits rest_claims_ = 0;
  Bits conclusion_claims_ = 0;
  /// These are assumptions only of a `forall` formula with a temporal conclusion.
  Bits live_premise_claims_ = 0;
  bool denies_temporal_ = false;
  bool is_finite_ = true;
  std::size_t premises_ = 0;
  std::map<std::pair<State, std::vector<bool>>, std::vector<Move>> moves_;
};

}  // namespace hypersafe::testing
