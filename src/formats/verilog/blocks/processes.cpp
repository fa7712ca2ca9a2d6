#include "formats/verilog/blocks/processes.hpp"

#include "formats/verilog/blocks/clocked_block.hpp"
#include "formats/verilog/graph/substitution.hpp"

namespace hypersafe::verilog {
namespace {

const Statement& without_blocks(const Statement& statement) {
  const Statement* inner = &statement;
  while (inner->kind == Statement::Kind::Block && inner->parts.size() == 1 && !inner->has_jumps)
    inner = inner->parts[0];
  return *inner;
}

}  // namespace

void Processes::run(const Instance& instance, const Process& process) {
  const std::size_t earlier_checks = netlist_.checks.size();
  try {
    if (process.kind == Process::Kind::Initial) {
      start_.enter(instance, &process);
      run_initial([&] { start_.run(*process.code); });
    } else {
      run_always(instance, process);
    }
  } catch (const Refusal& refusal) {
    Effects effects(surroundings_.hierarchy);
    effects.add(*process.code, instance);
    fail(refusal, effects);
  }
  if (surroundings_.reads_assertions) add_unreached_assertions(instance, process, earlier_checks);
}

// An assertion that constants keep from running is still one of the design's properties, and holds. Such a
// cover is never reached.
void Processes::add_unreached_assertions(const Instance& instance, const Process& process, std::size_t earlier_checks) {
  std::set<const Claim*> reached;
  for (const Check& check : std::span(netlist_.checks).subspan(earlier_checks)) reached.insert(check.claim);
  for (std::vector pending{process.code}; !pending.empty();) {
    const Statement& statement = *pending.back();
    pending.pop_back();
    append(pending, statement.parts);
    for (const Statement::Arm& arm : statement.arms) pending.push_back(arm.body);
    if (statement.otherwise != nullptr) pending.push_back(statement.otherwise);
    const Claim* const claim = statement.claim ? &*statement.claim : nullptr;
    if (claim == nullptr || claim->is_assumption() || reached.contains(claim)) continue;
    netlist_.checks.push_back({claim, instance.path, statement.place, graph_.truth(false)});
  }
}

void Processes::run_initializer(const Instance& instance, SignalId id, const Expression& value) {
  const Symbol& symbol = *netlist_.signals[id].symbol;
  const std::array code{&value};
  if (symbol.kind == Symbol::Kind::Net)
    return run_continuously(instance, code, id, symbol.strengths, value.place,
                            [&](Interpreter& own) { own.initialize(id, value); });
  static const Process kInitializer{Process::Kind::Initial};
  try {
    start_.enter(instance, &kInitializer);
    run_initial([&] { start_.initialize(id, value); });
  } catch (const Refusal& refusal) {
    Effects effects(surroundings_.hierarchy);
    effects.add(value, instance);
    effects.targets.insert(id);
    fail(refusal, effects);
  }
}

// It runs on trial, so that a failure leaves nothing behind.
void Processes::run_initial(const std::function<void()>& work) {
  start_.checks.clear();
  start_.pasts.clear();
  for (const auto& [cell, offset, value] : start_.state().on_trial(work)) start_.state().write(cell, offset, value);
  start_.hand_over_checks();
}

void Processes::set_initial_values() {
  for (const auto& [id, written] : start_.written()) {
    const Interpreter::Cell cell = start_.final_cell(id);
    netlist_.signals[id].initial = start_.state().read(cell, 0, netlist_.signals[id].width);
  }
}

void Processes::run_continuously(const Instance& instance, std::span<const Expression* const> code,
                                 std::optional<SignalId> target, Strengths strengths, const Place& place,
                                 const std::function<void(Interpreter&)>& work) {
  static const Process kAssignment;
  try {
    Interpreter interpreter(surroundings_);
    interpreter.enter(instance, &kAssignment);
    work(interpreter);
    add_drivers(interpreter, strengths, place);
  } catch (const Refusal& refusal) {
    Effects effects(surroundings_.hierarchy);
    for (const Expression* part : code) effects.add(*part, instance);
    if (target) effects.targets.insert(*target);
    fail(refusal, effects);
  }
}

// As in synthesis, a block without an edge is combinational, whatever its list of events holds.
void Processes::run_always(const Instance& instance, const Process& process) {
  Interpreter interpreter(surroundings_);
  interpreter.enter(instance, &process);
  const Statement& head = without_blocks(*process.code);
  const bool waits = process.kind == Process::Kind::Always && head.kind == Statement::Kind::Wait;
  const auto is_edge = [](const Event& event) { return event.edge != Event::Edge::Change; };
  if (waits && std::any_of(head.events.begin(), head.events.end(), is_edge)) {
    if (!std::all_of(head.events.begin(), head.events.end(), is_edge))
      throw Refusal{{head.place, "hypersafe cannot read a block that waits both for edges and for levels"}};
    const auto [edges, is_enabled] = interpreter.edges_of(head.events, head.place);
    interpreter.enter(instance, &process, edges);
    interpreter.run_if(is_enabled, *head.parts[0]);
    return add_updates(netlist_, interpreter, edges, ++clocked_blocks_, head.place);
  }
  const auto has_condition = [](const Event& event) { return event.condition != nullptr; };
  if (std::any_of(head.events.begin(), head.events.end(), has_condition))
    throw Refusal{{head.place, "hypersafe can read 'iff' only on an edge"}};
  // A property that stands by itself is an `always` block in slang's tree.
  const bool is_property = head.kind == Statement::Kind::Check;
  if (process.kind == Process::Kind::Always && !waits && !is_property)
    throw Refusal{{head.place, "hypersafe cannot read an always block that does not start with '@'"}};
  interpreter.run(waits ? *head.parts[0] : *process.code);
  add_drivers(interpreter, process.strengths, head.place);
}

void Processes::fail(const Refusal& refusal, const Effects& effects) {
  if (effects.has_unknown_target) throw Error(refusal.origin.place.span(), refusal.origin.message);
  for (const auto& [statement, instance] : effects.claims) {
    const Claim& claim = statement->claim.value();
    if (claim.is_assumption()) throw Error(refusal.origin.place.span(), refusal.origin.message);
    if (surroundings_.reads_assertions)
      netlist_.checks.push_back(
          {.claim = &claim, .path = instance->path, .place = statement->place, .obstacle = refusal.origin});
  }
  const Node failure = graph_.unsupported(1, refusal.origin);
  for (const SignalId id : effects.targets) netlist_.signals[id].failure = failure;
}

void Processes::add_drivers(Interpreter& interpreter, Strengths strengths, const Place& place) {
  for (const auto& [id, written] : interpreter.written()) {
    const Node shown = netlist_.read(id);
    for (const auto& [offset, value] : interpreter.state().assigned(interpreter.final_cell(id))) {
      const BitRange bits{offset, graph_.width(value)};
      const Node kept = with_kept_bits_from(graph_, value, offset, shown, netlist_.stored(id));
      if (kept == value) {
        netlist_.drive(id, offset, value, place, strengths);
      } else {
        netlist_.signals[id].drivers.push_back({Driver::Kind::Latch, bits, latch_value(id, bits, kept, place),
                                                netlist_.part(shown, bits), Strength::Strong, place});
      }
    }
  }
  interpreter.hand_over_checks();
}

// A latch that reads itself, as a sticky flag does, reads what it has stored. If the block would then change the value
// again, a simulator stops and a chip goes on, so those bits are x.
Node Processes::latch_value(SignalId id, const BitRange& bits, Node value, const Place& place) {
  const Node shown = netlist_.read(id);
  const auto reading = [&](Node own) {
    return Substitution(graph_, shown, graph_.splice(shown, bits.offset, own))(value);
  };
  const Node once = reading(netlist_.part(netlist_.stored(id), bits));
  if (once == value) return value;
  const Node twice = reading(once);
  return graph_.select(graph_.bitwise(WordOp::Xor, once, twice), graph_.undefined(bits.width, place), once);
}

}  // namespace hypersafe::verilog
