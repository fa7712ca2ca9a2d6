#pragma once

#include "engines/bdd/walk.hpp"
#include "engines/engine.hpp"

namespace hypersafe::engines {

/// A slice of a model as diagrams, with its reachable states as far as they are known. It serves one task after
/// another. A step that faults counts as a step here, so all else holds only as far as there is no fault.
class ExploredModel final : public BddManager::Kept {
 public:
  ExploredModel(Exprs& exprs, Slice own_slice);

  const Slice slice;
  const std::unique_ptr<BddMachine> machine;
  BddLevels search;

  /// Goes on until a level meets the target, or there are `depth` of them, or there is none left. False if it has met a
  /// fault.
  bool explore(const Bdd& target, Depth depth, Workspace& workspace);
  /// These need a complete search. The first also makes dead ends stutter or not.
  const Bdd& fair_states(bool stutters);
  const Bdd& dead_ends();

  /// Adds the values of the variables that the slice drops.
  Witness witness_of(const Context& context, const BddWalk& walk) const;

 private:
  bool is_fault_free();

  Bdd start_faults_;
  std::vector<Bdd> step_faults_;
  std::size_t levels_without_fault_ = 0;
  std::optional<Bdd> dead_ends_;
  std::array<std::optional<Bdd>, 2> fair_states_;
};

/// The space of a CtlEvaluation.
class SymbolicSpace {
 public:
  using Set = Bdd;
  using State = Bdd;

  class Walk : public BddWalk {
   public:
    Walk(SymbolicSpace& space, const Bdd& starts) : BddWalk(space.machine_, starts), space_(space) {}

    void go_to(const Bdd& through, const Bdd& target);
    void loop_within(const Bdd& states);
    Witness finish() const { return space_.model_.witness_of(space_.context_, *this); }

   private:
    SymbolicSpace& space_;
  };

  /// The model's search is complete.
  SymbolicSpace(ExploredModel& model, bool stutters, Context& context)
      : model_(model), machine_(*model.machine), context_(context), fair_(model.fair_states(stutters)) {}

  const Bdd& initial() const { return machine_.initial; }
  const Bdd& fair() const { return fair_; }
  static bool is_empty(const Bdd& set) { return is_false(set); }
  Bdd state_of(const Valuation& values) const { return machine_.encoding.cube_of(values, BddEncoding::Role::Now); }
  static bool contains(const Bdd& set, const Bdd& state) { return !is_false(set & state); }

  Bdd where(ExprId condition) const {
    return machine_.encoding.translate(context_.exprs, condition) & model_.search.reached;
  }
  Bdd before(const Bdd& targets) const { return machine_.before(targets); }
  Bdd until(const Bdd& through, const Bdd& targets) const { return machine_.until(through, targets); }
  Bdd always(const Bdd& states) const { return until(states, machine_.fair_core(states).states); }
  std::optional<std::size_t> least_steps(const Bdd& from, const Bdd& to) const;
  std::optional<std::size_t> most_steps(const Bdd& from, const Bdd& within) const;

 private:
  const ExploredModel& model_;
  const BddMachine& machine_;
  Context& context_;
  Bdd fair_;
};

}  // namespace hypersafe::engines
