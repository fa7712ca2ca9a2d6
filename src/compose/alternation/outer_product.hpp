#pragma once

#include "compose/alternation/antichains.hpp"
#include "compose/alternation/inner_quantifiers.hpp"
#include "compose/successor_writer.hpp"

namespace hypersafe::compose {

/// The copies of the outermost block under the inner quantifiers. Few keys share a state of those, so it lays out no
/// moves in advance.
class OuterProduct final : public TupleSystem {
 public:
  OuterProduct(Copies& copies, InnerQuantifiers& inner);

  void restart() override;
  void prepare(const search::Level& level) override;
  void prune(search::Level& level) override;
  void initial(std::size_t part, search::Sink& sink, unsigned worker) override;

  Scope scope() override;
  void expand_along(std::span<const Word> keys, const search::EdgeFilter& filter, Offers offers, search::Sink& sink,
                    unsigned worker) override;
  void forget_offers() override;

  std::vector<State> initial_monitor_states() const override { return inner_.initial(); }
  bool has_met_inner_fault() const override { return inner_.has_met_fault(); }
  double spared_stepwise() const override;

 private:
  struct Worker {
    InnerQuantifiers::Stepper stepper;
    SuccessorWriter writer;
    std::vector<StateId> columns;
    std::vector<StateId> ids;
  };

  const JointMoves& joint_moves(const Tuple& tuple, unsigned worker) override;
  bool precedes_in_monitor(State a, State b) const override;
  void grow(const search::Level& level) override;

  InnerQuantifiers& inner_;
  std::deque<Worker> workers_;
  std::optional<Antichains> antichains_;
};

}  // namespace hypersafe::compose
