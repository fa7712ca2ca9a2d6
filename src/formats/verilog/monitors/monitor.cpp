#include "formats/verilog/monitors/monitor.hpp"

namespace hypersafe::verilog {

SignalId MonitorBuilder::add_register() {
  return netlist_.add_signal({.name = kMonitorStem, .width = 1, .place = place_, .initial = graph_.truth(false)});
}

void MonitorBuilder::connect(SignalId id, Node next) {
  updates_.emplace_back(id, Update{.bits = {0, 1},
                                   .data = graph_.select(ticks_, next, netlist_.read(id)),
                                   .edges = edges_,
                                   .place = place_,
                                   .is_preponed = true});
}

Node MonitorBuilder::has_held(Node bit) {
  const SignalId id = add_register();
  connect(id, graph_.either(netlist_.read(id), bit));
  return netlist_.read(id);
}

// It is a register that the bit sets at once, and that a tick clears.
Node MonitorBuilder::has_pulsed(Node bit) {
  if (graph_.constant_value(bit)) return bit;
  const SignalId id = add_register();
  connect(id, graph_.truth(false));
  updates_.back().second.controls.push_back({bit, graph_.truth(true)});
  netlist_.signals[id].only_catches_pulses = graph_.is_all(ticks_, true);
  return netlist_.read(id);
}

Node MonitorBuilder::guess() {
  return netlist_.read(netlist_.add_signal({.name = kGuessStem, .width = 1, .place = place_, .is_input = true}));
}

std::vector<Node> MonitorBuilder::step(const Automaton& automaton, std::span<const Node> choices,
                                       std::span<const Node> active, Node starts) {
  using Kind = Automaton::Move::Kind;
  Flow flow(automaton.moves.size(), graph_.truth(false));
  const auto lead_to = [&](std::size_t move, Node condition) { flow[move] = graph_.either(flow[move], condition); };
  lead_to(automaton.start, starts);
  for (std::size_t state = 0; state < active.size(); ++state) lead_to(automaton.states[state].move, active[state]);
  std::vector<Node> next(active.size() + 1, graph_.truth(false));
  for (std::size_t index = flow.size(); index-- > 0;) {
    const auto& [kind, subject, parts] = automaton.moves[index];
    if (kind == Kind::Enter || kind == Kind::Fail) next[kind == Kind::Enter ? subject : active.size()] = flow[index];
    for (std::size_t i = 0; i < parts.size(); ++i) {
      lead_to(parts[i], kind == Kind::All
                            ? flow[index]
                            : graph_.both(flow[index], i == 0 ? choices[index] : graph_.invert(choices[index])));
    }
  }
  return next;
}

MonitorBuilder::Monitor MonitorBuilder::add(const Automaton& automaton, std::span<const Node> conditions, Node starts) {
  std::vector<Node> choices;
  choices.reserve(automaton.moves.size());
  for (const auto& [kind, subject, parts] : automaton.moves) {
    choices.push_back(kind == Automaton::Move::Kind::Branch  ? conditions[subject]
                      : kind == Automaton::Move::Kind::Guess ? guess()
                                                             : kNoNode);
  }
  std::vector<SignalId> registers;
  std::vector<Node> active;
  while (active.size() < automaton.states.size())
    active.push_back(netlist_.read(registers.emplace_back(add_register())));
  const std::vector<Node> next = step(automaton, choices, active, starts);
  Monitor monitor{graph_.both(ticks_, next.back()), ticks_};
  for (std::size_t state = 0; state < registers.size(); ++state) {
    connect(registers[state], next[state]);
    monitor.is_done = graph_.both(monitor.is_done, graph_.invert(next[state]));
  }
  if (std::any_of(automaton.states.begin(), automaton.states.end(), std::mem_fn(&Automaton::State::is_rejecting)))
    monitor.settling = add_breakpoints(automaton, choices, active, next);
  return monitor;
}

// This is Miyano and Hayashi's construction. The rejecting states that are active at a breakpoint are watched until all
// their successors have left the rejecting ones, which is the next breakpoint.
Settling MonitorBuilder::add_breakpoints(const Automaton& automaton, std::span<const Node> choices,
                                         std::span<const Node> active, std::span<const Node> next) {
  std::map<std::size_t, SignalId> registers;
  std::vector<Node> watched(active.size(), graph_.truth(false));
  for (std::size_t state = 0; state < active.size(); ++state) {
    if (automaton.states[state].is_rejecting) watched[state] = netlist_.read(registers[state] = add_register());
  }
  const std::vector<Node> still_watched = step(automaton, choices, watched, graph_.truth(false));
  Settling settling{ticks_, graph_.truth(true), graph_.truth(true)};
  for (const auto& [state, id] : registers) {
    settling.at_tick = graph_.both(settling.at_tick, graph_.invert(still_watched[state]));
    settling.owes_nothing = graph_.both(settling.owes_nothing, graph_.invert(active[state]));
  }
  for (const auto& [state, id] : registers)
    connect(id, graph_.select(settling.at_tick, next[state], still_watched[state]));
  return settling;
}

}  // namespace hypersafe::verilog
