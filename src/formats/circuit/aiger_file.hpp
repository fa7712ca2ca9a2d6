#pragma once

#include <map>
#include <vector>

#include "source/error.hpp"

namespace hypersafe::circuit {

/// An AIGER 1.9 file, ASCII or binary, with its literals in range but not yet resolved.
struct AigerFile {
  struct Literal {
    std::uint32_t code = 0;  ///< twice the variable, plus one if it is negated
    Span span;
  };
  struct Latch {
    Literal own;
    Literal next;
    std::uint32_t reset = 0;  ///< 0, 1, or its own code for any value
  };
  struct Gate {
    Literal own;
    Literal left;
    Literal right;
  };

  /// Throws Error.
  explicit AigerFile(const SourceFile& file);

  std::vector<Literal> inputs;
  std::vector<Latch> latches;
  std::vector<Literal> outputs;
  std::vector<Literal> bad;
  std::vector<Literal> constraints;
  std::vector<std::vector<Literal>> justice;
  std::vector<Literal> fairness;
  std::vector<Gate> gates;
  /// By the letter of the section and the position in it.
  std::map<std::pair<char, std::size_t>, std::string> symbols;
};

}  // namespace hypersafe::circuit
