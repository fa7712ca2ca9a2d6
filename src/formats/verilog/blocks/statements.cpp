// The part of Interpreter that runs blocks, loops and jumps.
#include <fmt/core.h>

#include "base/deep_stack.hpp"
#include "formats/verilog/blocks/interpreter.hpp"
#include "source/limits.hpp"

namespace hypersafe::verilog {

void Interpreter::enter(const Instance& instance, const Process* process, Edges edges) {
  frames_.assign(1, {&instance});
  process_ = process;
  edges_ = std::move(edges);
  path_ = graph_.truth(true);
  facts_.clear();
  rounds_ = open_rounds_ = 0;
}

std::pair<Edges, Node> Interpreter::edges_of(std::span<const Event> events, const Place& place) {
  Edges edges;
  Node is_enabled = graph_.truth(true);
  std::size_t conditions = 0;
  for (const auto& [edge, signal, condition] : events) {
    const Node level = signal != nullptr ? graph_.resize(evaluate(*signal), 1, false) : kGlobalClock;
    const bool is_global =
        signal == nullptr || (signal->symbol != nullptr && contains(signal->symbol->attributes, "gclk"));
    if (edge != Event::Edge::Falling || is_global) edges.push_back(is_global ? kGlobalClock : level);
    if (edge != Event::Edge::Rising && !is_global) edges.push_back(graph_.invert(level));
    if (condition != nullptr) is_enabled = truth_of(*condition);
    conditions += condition != nullptr ? 1 : 0;
  }
  if (conditions != 0 && events.size() > 1) throw Refusal{{place, "hypersafe can read 'iff' only on a single event"}};
  return {std::move(edges), is_enabled};
}

void Interpreter::run(const Statement& statement) {
  with_enough_stack([&] {
    execute(statement);
    return true;
  });
}

void Interpreter::run_if(Node condition, const Statement& statement) {
  branch(condition, [&] { run(statement); });
}

void Interpreter::execute(const Statement& statement) {
  using Kind = Statement::Kind;
  switch (statement.kind) {
    case Kind::Block: return run_block(statement);
    case Kind::Evaluate: {
      const Expression& expression = *statement.expression;
      if (expression.kind == Expression::Kind::Unsupported)
        throw Refusal{{statement.place, "hypersafe cannot read " + expression.text}};
      evaluate(expression);
      return;
    }
    case Kind::Declare: return declare(*statement.symbol);
    case Kind::Choice: return run_choice(statement);
    case Kind::Loop:
    case Kind::Repeat:
    case Kind::Foreach: return run_loop(statement);
    case Kind::Return:
    case Kind::Break:
    case Kind::Continue:
    case Kind::Disable: return jump(statement);
    case Kind::Check: return check(statement);
    case Kind::Delay:
    case Kind::Wait:
      if (process_ == nullptr || process_->kind == Process::Kind::Initial)
        throw Refusal{{statement.place, "hypersafe cannot read an initial block that waits"}};
      if (statement.kind == Kind::Delay) return run(*statement.parts[0]);
      throw Refusal{
          {statement.place, "hypersafe cannot read a block that waits for an event anywhere but at its start"}};
    case Kind::Unsupported: throw Refusal{{statement.place, "hypersafe cannot read " + statement.text}};
  }
}

void Interpreter::run_block(const Statement& block) {
  if (!block.has_jumps) {
    for (const Statement* part : block.parts) run(*part);
    return;
  }
  const auto run_parts = [&] {
    run_steps(
        0, [&](std::size_t index) { return graph_.truth(index < block.parts.size()); },
        [&](std::size_t index) { run(*block.parts[index]); }, block.place);
  };
  block.symbol != nullptr ? with_exit(Statement::Kind::Disable, block.symbol, run_parts) : run_parts();
}

// A simulator keeps a static variable of a subroutine from call to call, and synthesis does not. So it starts as x.
void Interpreter::declare(const Symbol& local) {
  const Width width = local.type->width;
  if (width == 0) return;
  if (local.value == nullptr) {
    const bool is_zero = !local.is_static && !local.type->is_four_state;
    add_local(local, is_zero ? graph_.zeros(width) : graph_.undefined(width, local.place));
  } else if (!local.is_static || !local.is_assigned) {
    add_local(local, evaluate(*local.value));
  } else {
    add_local(local, graph_.unsupported(width, {local.place,
                                                "a simulator initialises this static variable once, and "
                                                "synthesis in each call; declare it 'automatic'"}));
  }
}

void Interpreter::with_exit(Statement::Kind kind, const Symbol* symbol, const std::function<void()>& work) {
  frames_.back().exits.push_back({kind, symbol, state_.add(graph_.truth(false), true)});
  work();
  frames_.back().exits.pop_back();
}

Node Interpreter::is_leaving() {
  Node any = graph_.truth(false);
  for (const Exit& exit : frames_.back().exits) any = graph_.either(any, state_.read(exit.flag, 0, 1));
  return any;
}

void Interpreter::jump(const Statement& statement) {
  const Frame& frame = frames_.back();
  if (statement.expression != nullptr) {
    const Node value = evaluate(*statement.expression);
    if (frame.subroutine != nullptr && frame.subroutine->result != nullptr &&
        graph_.width(value) == frame.subroutine->result->type->width)
      state_.write(frame.returned, 0, value);
  }
  // `disable` of the task that is running returns from it.
  const bool returns = statement.symbol != nullptr && statement.symbol == frame.subroutine;
  const auto exit = std::find_if(frame.exits.rbegin(), frame.exits.rend(), [&](const Exit& own) {
    return returns ? own.kind == Statement::Kind::Return : own.kind == statement.kind && own.symbol == statement.symbol;
  });
  if (exit == frame.exits.rend())
    throw Refusal{{statement.place, "hypersafe can read 'disable' only within the block that it names"}};
  state_.write(exit->flag, 0, graph_.truth(true));
}

// Where it depends on the data whether a step runs, that step and all later ones are one branch. Within it, the flags
// of the exits are 0 again, and a loop's counter is still a constant.
void Interpreter::run_steps(std::size_t first, const std::function<Node(std::size_t)>& goes_on,
                            const std::function<void(std::size_t)>& step, const Place& place) {
  const auto run_rest = [&](Node condition, const std::function<void()>& rest) {
    if (++open_rounds_ > limits::kRoundsThatDependOnData && !graph_.is_all(condition, false))
      throw Refusal{{place, fmt::format("hypersafe cannot tell that this loop ends within the limit of {} rounds",
                                        limits::kRoundsThatDependOnData)}};
    with_enough_stack([&] {
      branch(condition, rest);
      return true;
    });
    --open_rounds_;
  };
  for (std::size_t index = first;; ++index) {
    if (const Node leaves = is_leaving(); !graph_.is_all(leaves, false)) {
      return run_rest(graph_.invert(leaves), [&] {
        for (const Exit& exit : frames_.back().exits) state_.write(exit.flag, 0, graph_.truth(false));
        run_steps(index, goes_on, step, place);
      });
    }
    const Node condition = goes_on(index);
    if (graph_.is_all(condition, false)) return;
    if (!graph_.is_all(condition, true)) {
      return run_rest(condition, [&] {
        step(index);
        run_steps(index + 1, goes_on, step, place);
      });
    }
    step(index);
  }
}

// Each round is two steps, its body and what follows that, so that `break` skips the second.
void Interpreter::run_loop(const Statement& loop) {
  using Kind = Statement::Kind;
  for (const Expression* start : loop.starts) {
    const Expression* const target = start->operands.empty() ? nullptr : start->operands[0];
    if (target != nullptr && target->kind == Expression::Kind::Name) {
      if (const std::optional<SignalId> counter = select(*target).signal)
        netlist_.signals[*counter].is_loop_counter = true;
    }
    evaluate(*start);
  }
  Node count = loop.kind == Kind::Repeat ? evaluate(*loop.expression) : kNoNode;
  if (count != kNoNode)
    count = graph_.resize(count, std::max<Width>(graph_.width(count), 64), loop.expression->type->is_signed);
  const auto goes_on = [&](std::size_t index) {
    if (index % 2 == 1) return graph_.truth(true);
    if (++rounds_ > limits::kRoundsOfOneBlock)
      throw Refusal{{loop.place, fmt::format("the loops of this block take more than the limit of {} rounds",
                                             limits::kRoundsOfOneBlock)}};
    Width round = index / 2;
    if (count != kNoNode)
      return graph_.less(graph_.constant(round, graph_.width(count)), count, loop.expression->type->is_signed);
    for (auto dimension = loop.dimensions.rbegin(); dimension != loop.dimensions.rend(); ++dimension) {
      const Range& range = dimension->range;
      const Value own = range.index_at(range.size() - 1 - round % range.size());
      add_local(*dimension->index, graph_.constant(static_cast<std::uint64_t>(own), dimension->index->type->width));
      round /= range.size();
    }
    if (loop.kind == Kind::Foreach) return graph_.truth(round == 0 && !loop.dimensions.empty());
    return loop.expression == nullptr || (index == 0 && loop.tests_after_body) ? graph_.truth(true)
                                                                               : truth_of(*loop.expression);
  };
  const auto step = [&](std::size_t index) {
    if (index % 2 == 1) {
      for (const Expression* own : loop.steps) evaluate(*own);
    } else if (loop.has_jumps) {
      with_exit(Kind::Continue, nullptr, [&] { run(*loop.parts[0]); });
    } else {
      run(*loop.parts[0]);
    }
  };
  const auto run_rounds = [&] { run_steps(0, goes_on, step, loop.place); };
  loop.has_jumps ? with_exit(Kind::Break, nullptr, run_rounds) : run_rounds();
}

}  // namespace hypersafe::verilog
