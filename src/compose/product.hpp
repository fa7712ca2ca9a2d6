#pragma once

#include "compose/monitor.hpp"
#include "compose/tuple_system.hpp"

namespace hypersafe::compose {

class Expander;

/// All copies under the automaton of a formula without alternation.
class Product final : public TupleSystem {
 public:
  Product(Copies& copies, const Monitor& monitor, Aim aim, bool counts_orbits);
  ~Product() override;

  void restart() override;
  void prepare(const search::Level& level) override;
  void initial(std::size_t part, search::Sink& sink, unsigned worker) override;
  std::vector<Saving> savings(const search::Bfs& search) const override;

  Scope scope() override;
  void expand_along(std::span<const Word> keys, const search::EdgeFilter& filter, Offers offers, search::Sink& sink,
                    unsigned worker) override;
  void forget_offers() override;

  std::vector<State> initial_monitor_states() const override { return {spec::Automaton::kInitial}; }
  bool has_met_inner_fault() const override { return false; }
  double spared_stepwise() const override;

 private:
  friend class Expander;

  const JointMoves& joint_moves(const Tuple& tuple, unsigned worker) override;
  bool precedes_in_monitor(State a, State b) const override { return monitor_.automaton.precedes(a, b); }
  bool fit_keys();
  void pack_observations();
  Expander& expander(unsigned worker);

  const Monitor& monitor_;
  bool counts_orbits_;
  std::vector<std::unique_ptr<Expander>> expanders_;
  /// Where all that the spec sees of a tuple takes few bits: the bits of each state, in their place among those, by
  /// trace.
  std::vector<PageVector<std::uint16_t>> observations_;
  unsigned observation_bits_ = 0;
  /// On dense levels, a bit for each unsorted tuple that row steps have offered.
  PageVector<Word> offered_;
  bool steps_rows_ = false;
};

}  // namespace hypersafe::compose
