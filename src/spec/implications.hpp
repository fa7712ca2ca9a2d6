#pragma once

#include "model/model.hpp"

namespace hypersafe::spec {

/// The parts `p -> q` that a formula demands of every step, as in `G (p -> q)` or `AG (p -> q)`.
struct Implications {
  std::vector<std::uint32_t> nodes;
  bool demands_more = false;

  /// Whether nothing is left of the formula without these.
  bool are_all(std::span<const std::uint32_t> idle) const { return !demands_more && idle.size() == nodes.size(); }
};

Implications implications_of(const Formula& formula);

/// A warning for a formula such as `G p -> q`, whose last part reads only step 0, probably for want of brackets.
std::optional<std::string> warn_of_missing_brackets(const Exprs& exprs, const Formula& formula,
                                                    std::span<const Model* const> models);

}  // namespace hypersafe::spec
