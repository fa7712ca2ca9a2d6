#pragma once

#include "base/shared_tables.hpp"
#include "compose/alphabet.hpp"
#include "compose/join.hpp"

namespace hypersafe::compose {

/// A Büchi automaton over the labels of the first few traces, built on the fly. A run is accepted if infinitely many
/// of its arcs are. A quantifier prefix becomes a chain of these: the body, then a projection and a complement per
/// block.
///
/// Methods with a `worker`, and the const ones, run on several threads at once. So the numbers of states depend on
/// scheduling, and nothing that decides a result may depend on them.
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
  };

  struct Outlook {
    /// The traces on which acceptance from here may depend, as a bit mask.
    std::uint64_t reads;
    /// If true, every word is accepted from here.
    bool accepts_all;
  };

  /// What one worker has met in the acceptors of a chain. While either is set, no step has arcs or is remembered.
  struct alignas(64) Faults {
    bool in_spec = false;  ///< an atom that matters
    bool in_model = false;

    bool any() const { return in_spec || in_model; }
  };

  explicit Acceptor(std::span<Faults> by_worker) : faults(by_worker) {}
  virtual ~Acceptor() = default;

  std::span<Faults> faults;

  virtual Strength strength() const = 0;
  virtual std::vector<State> initial() = 0;
  virtual Outlook outlook(State state) const = 0;
  /// A hash of what the state stands for.
  virtual Word fingerprint(State state) const = 0;
  /// The state has no arc for labels that break one of these.
  virtual std::span<const Equality> required(State /*state*/) const { return {}; }
  /// Must run between the step that reaches a new state and a step from it.
  virtual void prepare() {}
  /// Frees memory, while no step runs.
  virtual void tidy() { steps_.tidy(); }

  /// Appends the arcs.
  void step(State state, Labels labels, unsigned worker, std::vector<Arc>& arcs) {
    step(begin_step(state, labels), labels, worker, arcs);
  }

  /// For a step with the label of a single trace.
  void prefetch(State state, LabelId label) const { steps_.prefetch(Word{state} << 32 | label); }

  /// A step in two parts, of which the first serves for any last label.
  struct Begun {
    State state;
    Word key;
    LabelId last_mask;
  };
  Begun begin_step(State state, Labels labels);
  void step(const Begun& begun, Labels labels, unsigned worker, std::vector<Arc>& arcs) {
    const Word key = begun.key | (labels.back() & begun.last_mask);
    const std::optional<Word> known = steps_.find(key);
    if (known != kNoArcs) append_arcs(known ? *known : remember(key, begun.state, labels, worker), arcs);
  }

 protected:
  /// Appends the arcs. Those of a complement come in an order that does not depend on the numbers of states.
  virtual void compute(State state, Labels labels, unsigned worker, std::vector<Arc>& arcs) = 0;

 private:
  /// Arcs are coded in a word: none, one in the upper half, or the number of a list there.
  static constexpr Word kNoArcs = 0;
  static constexpr Word kOneArc = 1;
  static constexpr Word kListOfArcs = 2;

  Word remember(Word key, State state, Labels labels, unsigned worker);
  void append_arcs(Word code, std::vector<Arc>& arcs) const;

  /// A trie, with the states at its roots. A key is a node and a label; its value is the next node, or at last the
  /// arcs.
  SharedMap steps_;
  std::atomic<Word> trie_nodes_ = 0;
  SharedInterner arc_lists_;
};

/// The automaton of a part of the formula.
struct BodyPart {
  spec::Automaton& automaton;
  Acceptor::Strength strength;
  /// The part reads only this many traces. One that may read all has the first atoms of the copies.
  std::size_t traces;
  /// The atoms of the automaton start here among those of the copies.
  std::size_t first_atom = 0;
};

std::unique_ptr<Acceptor> make_body(const Copies& copies, const BodyPart& part, std::span<Acceptor::Faults> faults);

/// An acceptor whose states are numbered densely.
class NumberedAcceptor : public Acceptor {
 public:
  using Acceptor::Acceptor;
  virtual std::size_t states() const = 0;
};

/// For any operand.
std::unique_ptr<NumberedAcceptor> make_safra_complement(Acceptor& inner);
/// The second operand is stepped only where the first has an arc.
std::unique_ptr<NumberedAcceptor> make_intersection(Acceptor& first, Acceptor& second);

}  // namespace hypersafe::compose
