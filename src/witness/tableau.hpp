#pragma once

#include <set>

#include "base/budget.hpp"
#include "witness/truth.hpp"

namespace hypersafe::witness {

/// The textbook tableau of a formula as it was written. It is slow, and shares nothing with the engine's automata.
class Tableau {
 public:
  /// A node of the formula and the value that it must have.
  using Demand = std::pair<std::uint32_t, bool>;

  struct State {
    std::set<Demand> demands;
    /// The values at the previous position of what the past operators look at. Empty at the first position.
    std::set<Demand> memory;
    bool operator==(const State&) const = default;
    bool operator<(const State& other) const {
      return std::tie(demands, memory) < std::tie(other.demands, other.memory);
    }
  };

  struct Move {
    State target;
    /// A run must not postpone one of these for ever.
    std::set<Demand> postponed;
    bool operator==(const Move&) const = default;
    bool operator<(const Move& other) const {
      return std::tie(target, postponed) < std::tie(other.target, other.postponed);
    }
  };

  Tableau(const Formula& formula, const Budget& budget);

  /// The largest subformulas without temporal operators, and their values.
  const std::vector<std::uint32_t>& conditions() const { return largest_plain_; }
  std::vector<Kleene> letter(Evaluator& evaluator) const;
  std::set<Move> moves(const State& state, const std::vector<Kleene>& letter) const;

 private:
  struct Branch {
    std::vector<Demand> open;
    std::set<Demand> met;
    Move move;
  };

  void split(Branch branch, Demand demand, const State& state, std::vector<Branch>& branches) const;
  void split_temporal(Branch branch, Demand demand, const State& state, std::vector<Branch>& branches) const;

  const Formula& formula_;
  const Budget& budget_;
  std::vector<bool> is_temporal_;
  std::vector<std::uint32_t> remembered_;
  std::vector<std::uint32_t> largest_plain_;
};

}  // namespace hypersafe::witness
