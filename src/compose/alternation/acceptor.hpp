#pragma once

#include <memory>

#include "compose/alphabet.hpp"

namespace hypersafe::compose {

/// A Büchi automaton over the labels of the first few traces, built on the fly. A run is accepted if infinitely many
/// of its arcs are. A quantifier prefix becomes a chain of these: the body, then a projection and a complement per
/// block.
class Acceptor {
 public:
  using State = std::uint32_t;
  using Labels = std::span<const LabelId>;

  enum class Strength {
    Safety,  ///< every arc is accepting
    Weak,    ///< an accepted run has only accepting arcs from some point on
    General,
  };

  struct Arc {
    State target;
    bool accepting;
    auto operator<=>(const Arc&) const = default;
  };

  /// What the acceptors of one chain have met. While either is set, no step has arcs or is remembered.
  struct Faults {
    bool in_spec = false;  ///< an atom that matters
    bool in_model = false;

    bool any() const { return in_spec || in_model; }
  };

  explicit Acceptor(Faults& shared) : faults(shared) {}
  virtual ~Acceptor() = default;

  Faults& faults;

  virtual Strength strength() const = 0;
  virtual std::vector<State> initial() = 0;
  /// If true, every word is accepted from here.
  virtual bool accepts_all(State state) = 0;
  /// The traces on which acceptance from here may depend, as a bit mask.
  virtual std::uint64_t reads(State state) = 0;

  /// The view dies at the next call.
  std::span<const Arc> step(State state, Labels labels);
  /// The arcs computed so far.
  std::size_t work() const { return work_; }

 protected:
  virtual void compute(State state, Labels labels, std::vector<Arc>& arcs) = 0;

 private:
  Interner<std::uint32_t> keys_;
  std::vector<std::uint32_t> key_;
  PageVector<Arc> arcs_;
  PageVector<std::size_t> ends_;
  std::vector<Arc> fresh_;
  std::size_t work_ = 0;
};

/// A complement that knows which states of its operand each of its own stands for.
class Subsets : public Acceptor {
 public:
  using Acceptor::Acceptor;
  /// Sorted. The view dies at the next step. The fewer members, the more is accepted.
  virtual std::span<const State> members(State state) const = 0;
};

std::unique_ptr<Acceptor> make_body(const Copies& copies, spec::Automaton& automaton, Acceptor::Strength strength,
                                    Acceptor::Faults& faults);
/// Accepts where some fair traces `first..end` make `inner` accept. `goes_on` marks the traces of which every path
/// does.
std::unique_ptr<Acceptor> make_projection(const Copies& copies, Acceptor& inner, unsigned first, unsigned end,
                                          const std::vector<bool>& goes_on);
/// For a Safety operand.
std::unique_ptr<Subsets> make_subset_complement(Acceptor& inner);
/// For a Weak or Safety operand.
std::unique_ptr<Acceptor> make_breakpoint_complement(Acceptor& inner);
/// For any operand.
std::unique_ptr<Acceptor> make_safra_complement(Acceptor& inner);

}  // namespace hypersafe::compose
