#pragma once

#include <vector>

#include "model/expr.hpp"

namespace hypersafe {

/// Each signal is a bit, and the least significant comes first. Addresses count from the first word.
struct MemoryPorts {
  /// It sees the words as they are before the writes of the step. Past the last word, its data are not used.
  struct Read {
    std::vector<ExprId> address;
    std::vector<ExprId> data;
  };
  struct Write {
    std::vector<ExprId> address;
    std::vector<ExprId> enables;
    std::vector<ExprId> data;
  };

  std::vector<Read> reads;
  /// A later one wins.
  std::vector<Write> writes;

  std::vector<ExprId*> signals() {
    std::vector<ExprId*> all;
    const auto add = [&](std::vector<ExprId>& bits) {
      for (ExprId& bit : bits) all.push_back(&bit);
    };
    for (Read& read : reads) {
      add(read.address);
      add(read.data);
    }
    for (Write& write : writes) {
      add(write.address);
      add(write.enables);
      add(write.data);
    }
    return all;
  }
};

/// Says that some variables of a model act as a large memory. It adds nothing to the model's meaning, but spares a
/// bounded search from looking at each word.
struct MemoryArray {
  /// By word, the variables that hold its bits, the least significant first.
  std::vector<std::vector<VarId>> words;
  MemoryPorts ports;
};

}  // namespace hypersafe
