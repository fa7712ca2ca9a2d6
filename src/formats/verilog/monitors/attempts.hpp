#pragma once

#include "formats/verilog/monitors/terms.hpp"
#include "formats/verilog/slang/place.hpp"
#include "model/formula.hpp"

namespace hypersafe::verilog {

/// Finds the attempt that fails on a run, by following each attempt on its own. A step of the run has the truth of the
/// tick, of the start of an attempt, and then of each condition.
class AttemptFinder {
 public:
  AttemptFinder(Terms terms, Terms::Id property, std::span<const Place> parts);

  std::optional<Attempt> operator()(const std::vector<std::vector<bool>>& steps, std::optional<std::size_t> loop) const;

 private:
  Terms terms_;
  Terms::Id property_;
  std::vector<Place> parts_;
};

}  // namespace hypersafe::verilog
