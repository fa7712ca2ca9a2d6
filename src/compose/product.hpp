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

  /// How all that joint moves depend on is packed into a word. The widths are fixed, so shortcuts outlive a layout.
  struct ShortcutKeys {
    static constexpr unsigned kStateBits = 12;

    bool fits;
    unsigned first_shape_bit;
    unsigned shape_bits;

    Word shape_unit(std::size_t trace) const {
      return Word{1} << std::min<std::size_t>(first_shape_bit + trace * shape_bits, 63);
    }
  };
  /// All that a step needs of a state.
  struct Outline {
    Word shortcut_bits;
    std::uint32_t first_target;
  };

  const JointMoves& joint_moves(const Tuple& tuple, unsigned worker) override;
  bool precedes_in_monitor(State a, State b) const override { return monitor_.automaton.precedes(a, b); }
  void grow(const search::Level& level) override;
  void pack_observations();
  ShortcutKeys shortcut_keys() const;
  void outline_states();
  Expander& expander(unsigned worker);

  const Monitor& monitor_;
  bool counts_orbits_;
  std::vector<std::unique_ptr<Expander>> expanders_;
  /// Where all that the spec sees of a tuple takes few bits: the bits of each state, in their place among those, by
  /// trace.
  std::vector<PageVector<std::uint16_t>> observations_;
  /// By trace and state, where the graphs are small and complete.
  std::vector<std::vector<Outline>> outlines_;
  unsigned observation_bits_ = 0;
  /// On dense levels, a bit for each unsorted tuple that row steps have offered.
  PageVector<Word> offered_;
  bool steps_rows_ = false;
  bool has_new_layout_ = false;
};

}  // namespace hypersafe::compose
