#pragma once

#include "formats/verilog/blocks/effects.hpp"
#include "formats/verilog/blocks/interpreter.hpp"

namespace hypersafe::verilog {

/// Runs the processes of a design, and gives their results to its signals. If a process cannot be run, all that it
/// might assign fails, which is an error once the question needs it. All methods throw Error, NeedsOwnBodies and
/// Stopped.
class Processes {
 public:
  explicit Processes(const Interpreter::Surroundings& surroundings)
      : surroundings_(surroundings), netlist_(surroundings.netlist), graph_(netlist_.graph), start_(surroundings) {}

  void run(const Instance& instance, const Process& process);
  /// A variable's initialiser runs once, and must do so before any initial block. That of a net is continuous.
  void run_initializer(const Instance& instance, SignalId id, const Expression& value);
  /// Runs `work` as a continuous assignment. If that fails, so does `target`, and all that `code` assigns.
  void run_continuously(const Instance& instance, std::span<const Expression* const> code,
                        std::optional<SignalId> target, Strengths strengths, const Place& place,
                        const std::function<void(Interpreter&)>& work);
  /// Gives the signals the values that the initialisers and initial blocks have left.
  void set_initial_values();

 private:
  void run_initial(const std::function<void()>& work);
  void add_unreached_assertions(const Instance& instance, const Process& process, std::size_t earlier_checks);
  void run_always(const Instance& instance, const Process& process);
  void fail(const Refusal& refusal, const Effects& effects);
  void add_drivers(Interpreter& interpreter, Strengths strengths, const Place& place);
  Node latch_value(SignalId id, const BitRange& bits, Node value, const Place& place);

  const Interpreter::Surroundings& surroundings_;
  Netlist& netlist_;
  Graph& graph_;
  /// All initial blocks run on this, one after another.
  Interpreter start_;
  std::size_t clocked_blocks_ = 0;
};

}  // namespace hypersafe::verilog
