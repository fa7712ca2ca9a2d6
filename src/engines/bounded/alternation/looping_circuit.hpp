#pragma once

#include "engines/engine.hpp"
#include "gates/graph.hpp"
#include "symbolic/duel.hpp"
#include "symbolic/model_circuit.hpp"

namespace hypersafe::engines {

/// The lengths of a lasso. Its stem has at least one position.
struct LassoShape {
  std::size_t stem;
  std::size_t period;

  std::size_t size() const { return stem + period; }
  /// Positions count on through the rounds of the loop.
  std::size_t place_of(std::size_t position) const {
    return position < stem ? position : stem + (position - stem) % period;
  }
};

/// The outer side of a duel, or both sides, as gates that watch for a fair loop of the last side.
class LoopingCircuit {
 public:
  struct Step {
    std::vector<gates::Literal> next;
    /// The run so far is a run of the model, and this step ends its loop.
    gates::Literal closes = gates::kZero;
  };

  LoopingCircuit(const symbolic::Duel& duel, bool has_inner_side, const Workspace& workspace);

  const gates::Aig& aig() const { return aig_; }
  const symbolic::ModelCircuit& circuit() const { return circuit_; }
  std::vector<gates::Literal> start() const { return std::vector(aig_.latches.size(), gates::kZero); }

  /// Picks out what the duel's variables are and do in a step after the first.
  std::vector<gates::Literal> move_in(std::span<const gates::Literal> inputs,
                                      std::span<const gates::Literal> state) const;
  /// The loop can only start and end where the last two are true.
  Step step(gates::Graph& graph, std::vector<gates::Literal> inputs, std::span<const gates::Literal> state,
            gates::Literal may_start, gates::Literal may_end) const;
  /// The loop is then made of whole rounds of the shape's loop.
  Step step(gates::Graph& graph, std::vector<gates::Literal> inputs, std::span<const gates::Literal> state,
            LassoShape shape, std::size_t position) const;

 private:
  symbolic::Duel::Looping looping_;
  symbolic::Netlist netlist_;
  symbolic::ModelCircuit circuit_;
  gates::Aig aig_;
};

/// How the inputs of the circuit of both sides relate to those of the outer side's circuit.
struct InputLinks {
  /// These inputs hold one choice of an inner trace, and that of the outer variable with its name.
  struct Twin {
    std::size_t inner;
    std::size_t outer;
    unsigned bits;
    bool is_start;
  };

  InputLinks(const symbolic::Duel& duel, const LoopingCircuit& outer, const LoopingCircuit& both);

  /// An input that the inner side chooses has no entry.
  std::vector<std::optional<std::size_t>> outer_input;
  std::vector<Twin> twins;
};

/// The bits of a run at one position.
inline std::string_view bits_at(const gates::Run& run, std::size_t position) {
  const std::size_t inputs = run.bits.size() / run.positions;
  return std::string_view(run.bits).substr(position * inputs, inputs);
}
inline gates::Literal constant_of(char bit) { return bit == '1' ? gates::kOne : gates::kZero; }

}  // namespace hypersafe::engines
