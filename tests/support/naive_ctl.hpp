#pragma once

#include "support/reference.hpp"

namespace hypersafe::testing {

/// CTL and COMPUTE on a graph, state by state and from the definitions.
class NaiveCtl {
 public:
  NaiveCtl(const Context& context, const Model& model, const NaiveGraph& graph);

  /// Nothing if no fair path starts in an initial state.
  std::optional<bool> holds(const Formula& formula);
  Distance measure(const Property& property);

 private:
  using States = std::vector<bool>;

  States where(const Formula& formula, std::uint32_t id);
  /// Whether all or some fair paths from the state have `right` within the window, and `left` before.
  bool until_within(std::size_t state, bool on_all, const States& left, const States& right, Interval window) const;
  States until(const States& left, States right) const;
  States always(const States& within);

  const Model& model_;
  const NaiveGraph& graph_;
  Evaluator evaluator_;
  States fair_;
};

}  // namespace hypersafe::testing
