#pragma once

#include "compose/monitor_stepper.hpp"
#include "search/cycle_source.hpp"

namespace hypersafe::compose {

/// The acceptance conditions of a product over the first copies: its monitor's, and then each copy's fairness.
class Conditions {
 public:
  struct Mark {
    bool is_requested;
    bool is_missed;
  };

  Conditions(const Copies& copies, std::size_t traces, std::size_t of_monitor);

  std::uint32_t size() const { return static_cast<std::uint32_t>(of_monitor_ + fairness_.size()); }
  bool is_compassion(std::uint32_t condition) const;
  /// For a step of the states `ids` along one group each.
  Mark mark(std::uint32_t condition, std::span<const StateId> ids, const std::uint32_t* groups,
            const JointMoves::Move& move) const;
  bool allows(const search::EdgeFilter& filter, std::span<const StateId> ids, const std::uint32_t* groups,
              const JointMoves::Move& move) const;

 private:
  struct Place {
    std::size_t trace;
    std::size_t index;
  };

  const Copies& copies_;
  std::size_t of_monitor_;
  std::vector<Place> fairness_;
};

}  // namespace hypersafe::compose
