#pragma once

#include "witness/witness.hpp"

namespace hypersafe::witness {

/// A temporal operator of CTL as a claim about one path: it has the value `truth` exactly if some path meets
/// `left U right`, or else `left R right`, where each operand must have that value too.
struct PathForm {
  bool truth = true;
  bool is_until = true;
  /// Without one, Until may wait anywhere, and nothing releases.
  std::optional<std::uint32_t> left;
  std::uint32_t right = 0;
  /// The steps at which `right` counts.
  std::optional<Interval> window;
};

PathForm path_form_of(const Formula::Node& node);

/// Marks the nodes that have a temporal operator of CTL at or below them.
std::vector<bool> branching_nodes(const Formula& formula);

/// The values of its operands that can be a reason for a Boolean connective's value, the last operand first.
std::vector<std::pair<std::uint32_t, bool>> reasons_for(const Formula::Node& node, bool truth);

/// What a path shows of a CTL formula that has the value `truth` at its start. `truths` has the engine's value of each
/// node, by position; all that speaks of this path alone is worked out anew. Nothing if the path goes further than the
/// formula explains, or if the two disagree.
std::optional<std::vector<Claim>> claims_along(const Context& context, const Formula& formula, bool truth,
                                               const Witness& path, std::vector<std::vector<bool>> truths);

}  // namespace hypersafe::witness
