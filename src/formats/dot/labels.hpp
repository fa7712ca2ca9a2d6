#pragma once

#include "formats/dot/graph.hpp"

namespace hypersafe::automata {

/// What an edge says: one transition per input, and an output if it is written like that of a Mealy machine.
struct EdgeLabel {
  std::vector<std::string> inputs;  ///< none if the edge has no label
  std::optional<std::string> output;
  std::string whole;  ///< the input, where the automaton is no Mealy machine
};

/// The attributes `input` and `output` hold symbols exactly, and outrank the label.
EdgeLabel edge_label(const Attributes& edge);
/// The output of a state, if it is written like that of a Moore machine.
std::optional<std::string> state_output(const Attributes& node);

}  // namespace hypersafe::automata
