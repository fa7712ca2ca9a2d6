#pragma once

#include "compose/copies.hpp"
#include "hypersafe/check/options.hpp"
#include "hypersafe/check/result.hpp"

namespace hypersafe::check {

/// Searches of one model alone, for its faults and dead ends. A search that is cut short is continued by no other,
/// but what it found is remembered.
class Surveys {
 public:
  static constexpr std::size_t kUnbounded = SIZE_MAX;

  Surveys(const compose::Workshop& workshop, const Options& options) : workshop_(workshop), options_(options) {}

  /// Throws ReachableFault for the shallowest fault of any of the models in a step from the first `positions`.
  void rule_out_faults(std::span<const Model* const> models, std::size_t positions);
  /// The nearest dead end, if the search meets one within about `states` states.
  std::optional<DeadEnd> dead_end(const Model& model, std::size_t states);
  /// Keeps `census` up to date as it goes. Throws ReachableFault.
  void count(const Model& model, Census& census) const;

 private:
  struct Known {
    std::size_t faultless_positions = 0;
    std::size_t live_states = 0;
    std::optional<DeadEnd> dead_end;
  };

  compose::Workshop workshop_;
  const Options& options_;
  std::map<const Model*, Known> known_;
};

}  // namespace hypersafe::check
