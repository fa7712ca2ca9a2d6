#pragma once

#include "formats/verilog/monitors/automaton.hpp"
#include "formats/verilog/netlist/netlist.hpp"

namespace hypersafe::verilog {

/// Builds automata as logic and registers of a netlist.
class MonitorBuilder {
 public:
  struct Monitor {
    /// Some attempt fails at this tick.
    Node fails = kNoNode;
    /// No obligation is left after this tick.
    Node is_done = kNoNode;
    /// An automaton without rejecting states has none.
    std::optional<Settling> settling;
  };

  /// The registers move at those of the `edges` at which `ticks` holds. Their updates are added to `updates`.
  MonitorBuilder(Netlist& netlist, std::vector<std::pair<SignalId, Update>>& updates, Edges edges, Node ticks,
                 const Place& place)
      : netlist_(netlist),
        graph_(netlist.graph),
        updates_(updates),
        edges_(std::move(edges)),
        ticks_(ticks),
        place_(place) {}

  /// It has a register for each state. An attempt begins at each tick at which `starts` holds.
  Monitor add(const Automaton& automaton, std::span<const Node> conditions, Node starts);
  /// For an automaton without guesses: a bit that some guesses can set exactly where an attempt fails. It may follow
  /// only one attempt, so it is of no use for an assumption.
  Monitor add_for_failures(const Automaton& automaton, std::span<const Node> conditions, Node starts);
  /// Whether the bit has held at some earlier tick.
  Node has_held(Node bit);
  /// Whether the bit holds, or has held at any time since the tick before.
  Node has_pulsed(Node bit);
  Node guess();

 private:
  /// By move, the condition under which some obligation takes it.
  using Flow = std::vector<Node>;

  SignalId add_register(Width width = 1);
  Node follow_one_attempt(const Automaton& automaton, std::span<const Node> conditions, Node starts);
  void connect(SignalId id, Node next);
  /// Gives the states that are active after the tick, and then whether an attempt fails.
  std::vector<Node> step(const Automaton& automaton, std::span<const Node> choices, std::span<const Node> active,
                         Node starts);
  Settling add_breakpoints(const Automaton& automaton, std::span<const Node> choices, std::span<const Node> active,
                           std::span<const Node> next);

  Netlist& netlist_;
  Graph& graph_;
  std::vector<std::pair<SignalId, Update>>& updates_;
  Edges edges_;
  Node ticks_;
  Place place_;
};

}  // namespace hypersafe::verilog
