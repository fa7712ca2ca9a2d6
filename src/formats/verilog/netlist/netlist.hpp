#pragma once

#include <set>

#include "formats/read.hpp"
#include "formats/verilog/graph/graph.hpp"
#include "formats/verilog/slang/tree.hpp"

namespace hypersafe::verilog {

/// Each is one bit whose rise is an event; a falling edge is the rise of the inverse. kGlobalClock rises in every step.
using Edges = std::vector<Node>;
inline constexpr Node kGlobalClock = kNoNode;

/// A run of the bits of a signal.
struct BitRange {
  Width offset = 0;
  Width width = 0;

  Width end() const { return offset + width; }
  bool contains(Width bit) const { return bit >= offset && bit < end(); }
  bool meets(const BitRange& other) const { return offset < other.end() && other.offset < end(); }
  auto operator<=>(const BitRange&) const = default;
};

/// Gives some bits of a signal their value.
struct Driver {
  enum class Kind {
    Wire,
    Latch,
    Register,
    Unwritten,  ///< nothing assigns these bits of a variable, so they keep their initial value
  };

  Kind kind = Kind::Wire;
  BitRange bits;
  Node value = kNoNode;
  /// Unless it is a wire, the bits store this for the next step.
  Node next = kNoNode;
  Strength strength = Strength::Strong;
  Place place;
};

/// What a clocked block does to some bits of a signal.
struct Update {
  /// An asynchronous reset or load.
  struct Control {
    Node is_active = kNoNode;
    Node value = kNoNode;
  };

  BitRange bits;
  Node data = kNoNode;
  /// With none, it happens in every step.
  Edges edges;
  std::vector<Control> controls;
  /// The block also assigns these bits at these edges, since they stand outside the `if` of that reset.
  Edges reset_edges;
  Place place;
  /// It takes in the values before all waves of edges, as a concurrent assertion samples them.
  bool is_preponed = false;
};

/// One assignment of a clocked block to a word of an unpacked array.
struct WordWrite {
  /// It counts the words from the least significant.
  Node position = kNoNode;
  /// It says which bits of the word are written, and is 0 where the assignment does not run.
  Node mask = kNoNode;
  Node data = kNoNode;
  Edges edges;
  /// Of two writes of one block the later wins; those of two blocks are a race.
  std::size_t block = 0;
  Place place;
};

/// An assignment, for saying which line gave a signal its value.
struct AssignmentSite {
  BitRange bits;
  Node runs = kNoNode;
  Place place;
  bool is_clocked = false;
};

struct Signal {
  /// It is the full name. A signal that hypersafe has added has only a stem, which starts with `$`.
  std::string name;
  Width width = 0;
  /// It is null for a signal that hypersafe has added.
  const Symbol* symbol = nullptr;
  /// It is null if the name is only a stem.
  const DataType* type = nullptr;
  Place place;
  /// A register behind `$past` or a comparison with the past has a text such as `$past(d, 2)`, for explanations.
  std::string past_text;

  /// A bit that nothing drives is an input of the model.
  bool is_input = false;
  /// It is an input or an inout of the top module.
  bool is_top_input = false;
  bool is_top_output = false;
  /// It is an input, but some of its bits are driven by the clock that `--clock` ties them to.
  bool has_tied_bits = false;
  /// It is a register of a monitor that is just its control if a step is an edge, since no pulse lies between those.
  bool only_catches_pulses = false;
  /// Something other than its own drivers reads it.
  bool is_read = false;
  bool is_loop_counter = false;
  /// It is an input that some clock is computed from.
  bool is_clock_source = false;
  bool is_in_secret_instance = false;
  std::vector<BitRange> secret_bits;
  /// A block reads some secret bits after it has assigned them.
  bool is_tapped = false;
  /// It is an output of the black box with this index.
  std::optional<std::size_t> box;

  /// It is kNoNode, or has Read bits, where the signal starts at any value.
  Node initial = kNoNode;
  /// A block that hypersafe cannot run assigns it. This Unsupported node says why.
  Node failure = kNoNode;
  std::vector<Driver> drivers;
  /// These become drivers once the clocks are known.
  std::vector<Update> updates;
  /// These are all that clocked blocks write to an array. They are kept if an address varies or two blocks may write
  /// one word, and then replace the updates' data.
  std::vector<WordWrite> writes;
  /// It is false once an assignment to the array cannot be given as writes of words.
  bool has_only_word_writes = true;
  std::vector<AssignmentSite> sites;

  bool has_overlapping_updates() const;
  /// Whether a driver inside the design would fight with the outside.
  bool is_driven_from_outside() const { return is_input && !is_top_output && !has_tied_bits; }
  bool is_named_secret(Width bit) const {
    return std::any_of(secret_bits.begin(), secret_bits.end(), [&](const BitRange& own) { return own.contains(bit); });
  }
};

/// The inputs by which monitors guess have this stem.
inline constexpr const char* kGuessStem = "$guess";

/// A monitor keeps its eventualities on a run on which it settles again and again.
struct Settling {
  /// It settles where the first holds at a tick, or the second in any step.
  Node at_tick = kNoNode;
  Node owes_nothing = kNoNode;
  /// It does so only while this holds.
  Node counts = kNoNode;
};

/// A claim where it stands in an instance. A cover is checked as the assertion that it is never reached.
struct Check {
  const Claim* claim = nullptr;
  /// It starts the claim's name, as `core.alu.` does.
  std::string path;
  Place place;
  Node fails = kNoNode;
  /// With none, it is checked in every step.
  Edges edges;
  std::optional<Settling> settling;
  /// The monitor follows an attempt that fails, so the claim is violated if it settles for ever.
  bool follows_failure = false;
  /// The antecedent of an implication matches.
  Node is_triggered = kNoNode;
  Place antecedent;
  /// These are what `find_attempt` reads.
  std::vector<Node> truths;
  Assertion::Finder find_attempt;
  /// If set, the claim cannot be read, and has no nodes.
  std::optional<Origin> obstacle;

  std::string name() const { return claim->label.empty() ? "" : path + claim->label; }
  /// The nodes that count only at the clock's edges.
  std::vector<Node*> sampled();
  std::vector<Node> nodes() const;
};

struct BlackBox {
  std::string name;
  std::vector<SignalId> inputs;
  std::vector<SignalId> outputs;
};

struct NamedConstant {
  std::string name;
  const Symbol* symbol = nullptr;
};

/// A design without its hierarchy and its blocks: signals, and the word-level logic that drives them.
struct Netlist {
  explicit Netlist(const Budget& budget) : graph(budget) {}

  Graph graph;
  std::string top;
  std::deque<Signal> signals;
  std::vector<Check> checks;
  std::vector<BlackBox> black_boxes;
  std::vector<NamedConstant> constants;
  /// `$readmemh` names these, and they do not exist.
  std::set<std::string> missing_files;
  /// Each step is one sample of the clocks, since there is no single clock edge.
  bool has_sampled_clocks = false;
  /// Otherwise each step is an edge of this bit of an input, if anything has a clock.
  std::optional<std::pair<SignalId, Width>> sole_clock;
  bool is_clock_rising = true;
  /// It is true in the steps of the reset that the user has asked for, in which no attempt begins.
  Node is_resetting = kNoNode;
  /// These bits of inputs are clocks. The flag says that the edge is a rise.
  std::set<std::tuple<SignalId, Width, bool>> clock_edges;

  Node read(SignalId id) { return graph.leaf(WordOp::Read, id, signals[id].width); }
  Node stored(SignalId id) { return graph.leaf(WordOp::Stored, id, signals[id].width); }
  Node part(Node whole, const BitRange& bits) { return graph.slice(whole, bits.offset, bits.width); }

  /// One of 0, 1 and x, or '-' if it must be computed.
  char initial_digit(SignalId id, Width bit) const;

  SignalId add_signal(Signal signal);
  void drive(SignalId id, Width offset, Node value, const Place& place, Strengths strengths = {});
  /// The value that `value` had one step before. In step 0 it is `initial`, or any value if that is kNoNode.
  Node delayed(const char* stem, Node value, Node initial, const Place& place);
  /// A new value that never changes.
  Node any_constant(Width width, const Place& place);
  /// It is true in step 0 only.
  Node first_step();

 private:
  Node first_step_ = kNoNode;
};

}  // namespace hypersafe::verilog
