#pragma once

#include "compose/alternation/subsets.hpp"
#include "compose/monitor_stepper.hpp"

namespace hypersafe::compose {

/// The inner quantifiers and the body, as an automaton over the outermost block. It accepts the tuples that refute an
/// outermost `forall`, or that satisfy an outermost `exists`.
class InnerQuantifiers {
 public:
  struct Options {
    /// These are the parts of a `spec::SplitBody`.
    BodyPart inner;
    std::optional<BodyPart> outer;
    /// It marks the traces of which every path goes on.
    std::vector<bool> goes_on;
    /// It accepts only where a prefix leaves the next block no candidate, fair or not.
    bool wants_prefix;
  };

  InnerQuantifiers(const Copies& copies, const Property& property, const Options& options);

  std::size_t traces() const { return traces_; }
  const std::vector<State>& initial() const { return initial_; }
  NumberedAcceptor& top() const { return *complements_.back(); }
  /// The top accepts what this does, if there is one, and the candidates do not.
  Acceptor* outer_part() const { return outer_part_.get(); }
  Projection& candidates() const { return *projections_.back(); }
  /// The top, if it is a plain subset construction: it then accepts exactly by reaching the empty set.
  const Subsets* subsets() const { return subsets_; }
  /// The strength of the hardest automaton that is complemented.
  Acceptor::Strength hardest() const { return hardest_; }
  std::size_t work() const;
  /// An inner trace has reached a fault of its model, so the moves mean nothing any more.
  bool has_met_fault() const;

  /// As for an Acceptor.
  void prepare();
  void tidy();

  /// One thread's moves. A target that accepts all is marked as a complete state of an automaton is.
  class alignas(64) Stepper final : public MonitorStepper {
   public:
    /// One that is `alone` prepares each step by itself.
    Stepper(InnerQuantifiers& inner, unsigned worker, bool is_alone)
        : inner_(inner), worker_(worker), is_alone_(is_alone) {}

    std::size_t traces() const override { return inner_.traces_; }
    std::size_t conditions() const override { return 1; }
    const JointMoves& joint_moves(std::span<const StateId> ids, State state) override;
    std::span<const Equality> state_equalities(State /*state*/) override { return {}; }

   private:
    InnerQuantifiers& inner_;
    unsigned worker_;
    bool is_alone_;
    JointMoves joint_;
    std::vector<std::uint32_t> groups_;
    std::vector<LabelId> labels_;
    std::vector<Acceptor::Arc> arcs_;
    std::size_t ticks_ = 0;
  };

 private:
  const Copies& copies_;
  std::size_t traces_;
  std::vector<Acceptor::Faults> faults_;
  std::unique_ptr<Acceptor> body_;
  std::unique_ptr<Acceptor> outer_part_;
  std::vector<std::unique_ptr<Projection>> projections_;
  std::vector<std::unique_ptr<NumberedAcceptor>> complements_;
  const Subsets* subsets_ = nullptr;
  Acceptor::Strength hardest_ = Acceptor::Strength::Safety;
  std::vector<State> initial_;
};

}  // namespace hypersafe::compose
