#include "formats/verilog/monitors/monitor.hpp"

#include <bit>

#include "base/deep_stack.hpp"

namespace hypersafe::verilog {

namespace {

/// Up to so many states, each gets a register.
constexpr std::size_t kFewStates = 64;

/// Gives the number of the state that one obligation moves to, with a bit above it for a failure. Where it splits, a
/// guess picks the part to follow. A successor is given by its distance if it has few predecessors, so all states of a
/// long delay get the same node.
class NextNumbers {
 public:
  NextNumbers(Graph& graph, const Automaton& automaton, std::span<const Node> conditions, Node number,
              std::function<Node()> guess)
      : graph_(graph),
        automaton_(automaton),
        conditions_(conditions),
        number_(number),
        guess_(std::move(guess)),
        uses_(automaton.moves.size()) {
    for (const Automaton::State& state : automaton.states) ++uses_[state.move];
    for (const Automaton::Move& move : automaton.moves) {
      for (const std::size_t part : move.parts) ++uses_[part];
    }
  }

  Node after(std::size_t move, std::size_t own_number) {
    known_.clear();
    guesses_taken_ = 0;
    return follow(move, own_number, false);
  }

 private:
  static constexpr std::size_t kFewPredecessors = 8;

  Node follow(std::size_t index, std::size_t own_number, bool is_shared) {
    if (const auto known = known_.find(index); known != known_.end()) return known->second;
    using Kind = Automaton::Move::Kind;
    const auto& [kind, subject, parts] = automaton_.moves[index];
    const Width width = graph_.width(number_);
    is_shared |= uses_[index] > kFewPredecessors;
    if (kind == Kind::Pass || kind == Kind::Fail)
      return graph_.constant(kind == Kind::Fail ? std::uint64_t{1} << width : 0, width + 1);
    if (kind == Kind::Enter && is_shared) return graph_.constant(subject + 1, width + 1);
    if (kind == Kind::Enter) {
      const Node distance = graph_.constant((subject + 1 - own_number) % (std::uint64_t{1} << width), width);
      return graph_.resize(graph_.arithmetic(WordOp::Add, number_, distance), width + 1, false);
    }
    Node chosen = kNoNode;
    for (const std::size_t part : parts) {
      const Node own = with_enough_stack([&] { return follow(part, own_number, is_shared); });
      chosen = chosen == kNoNode
                   ? own
                   : graph_.select(kind == Kind::Branch ? conditions_[subject] : next_guess(), chosen, own);
    }
    return known_[index] = chosen;
  }

  Node next_guess() {
    if (guesses_taken_ == guesses_.size()) guesses_.push_back(guess_());
    return guesses_[guesses_taken_++];
  }

  Graph& graph_;
  const Automaton& automaton_;
  std::span<const Node> conditions_;
  Node number_;
  std::function<Node()> guess_;
  std::vector<std::size_t> uses_;
  std::map<std::size_t, Node> known_;
  std::vector<Node> guesses_;
  std::size_t guesses_taken_ = 0;
};

}  // namespace

SignalId MonitorBuilder::add_register(Width width) {
  return netlist_.add_signal({.name = kMonitorStem, .width = width, .place = place_, .initial = graph_.zeros(width)});
}

void MonitorBuilder::connect(SignalId id, Node next) {
  updates_.emplace_back(id, Update{.bits = {0, graph_.width(next)},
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

// A register for each state mirrors a pipeline of the design, which makes its proof easy. But a design with fewer bits
// than that has no such pipeline, and a counter then keeps a long delay small.
MonitorBuilder::Monitor MonitorBuilder::add_for_failures(const Automaton& automaton, std::span<const Node> conditions,
                                                         Node starts) {
  const std::size_t states = automaton.states.size();
  Width bits_of_design = 0;
  for (auto signal = netlist_.signals.begin();
       states > kFewStates && bits_of_design < states && signal != netlist_.signals.end(); ++signal)
    bits_of_design += signal->symbol != nullptr && signal->symbol->kind == Symbol::Kind::Variable ? signal->width : 0;
  if (states <= std::max<std::size_t>(kFewStates, bits_of_design + 1) ||
      std::any_of(automaton.states.begin(), automaton.states.end(), std::mem_fn(&Automaton::State::is_rejecting)))
    return add(automaton, conditions, starts);
  return {follow_one_attempt(automaton, conditions, starts)};
}

// The register has the number of a state from 1, or 0 while no attempt is followed.
Node MonitorBuilder::follow_one_attempt(const Automaton& automaton, std::span<const Node> conditions, Node starts) {
  const Width width = std::bit_width(automaton.states.size());
  const SignalId id = add_register(width);
  const Node number = netlist_.read(id);
  NextNumbers numbers(graph_, automaton, conditions, number, [this] { return guess(); });
  std::vector<Node> next{
      graph_.select(graph_.both(starts, guess()), numbers.after(automaton.start, 0), graph_.zeros(width + 1))};
  for (const Automaton::State& state : automaton.states) next.push_back(numbers.after(state.move, next.size()));
  for (Width bit = 0; bit < width; ++bit) {
    for (std::size_t even = 0; even < next.size(); even += 2)
      next[even / 2] =
          graph_.select(graph_.slice(number, bit, 1), next[std::min(even + 1, next.size() - 1)], next[even]);
    next.resize((next.size() + 1) / 2);
  }
  connect(id, graph_.slice(next[0], 0, width));
  return graph_.both(ticks_, graph_.slice(next[0], width, 1));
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
