#pragma once

#include <map>

#include "gates/graph.hpp"
#include "model/memory.hpp"

namespace hypersafe::gates {

/// A memory of which a circuit has only the ports. The data that it reads are inputs.
struct Memory {
  /// With literals, one for each bit.
  MemoryPorts ports;
  /// Memories with the same number start with the same contents.
  std::size_t contents = 0;
  /// By word and bit: '0', '1', or 'x' for any value. Empty if all are 'x'.
  std::vector<std::string> initial;
};

/// Gives the reads of an unrolling their meaning, without a gate for any word: a read yields the last write to its
/// address or else the initial word, on which all reads of one address agree (Ganai, Gupta and Ashar's efficient memory
/// modelling).
class MemoryLog {
 public:
  MemoryLog(Graph& graph, std::span<const Memory> memories)
      : graph_(graph), memories_(memories), writes_(memories.size()) {}

  /// Returns that the reads of this step are right.
  Literal add_step(const Image& step);

 private:
  std::vector<Literal> initial_word(const Memory& memory, const std::vector<Literal>& address, std::size_t width);
  /// Whether the initial word at the address has this digit in this bit.
  Literal starts_with(const Memory& memory, const std::vector<Literal>& address, std::size_t bit, char digit);

  Graph& graph_;
  std::span<const Memory> memories_;
  /// By memory, the earliest first.
  std::vector<std::vector<MemoryPorts::Write>> writes_;
  /// By contents, the initial words that were asked for.
  std::map<std::size_t, std::vector<MemoryPorts::Read>> initial_reads_;
};

}  // namespace hypersafe::gates
