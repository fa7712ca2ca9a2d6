#pragma once

#include "formats/verilog/clocks.hpp"

namespace hypersafe::verilog {

/// Memories, with a variable for each bit. A read out of range gives `x`, and a write out of range does nothing.
class Memories {
 public:
  /// Declares their variables. Throws Error.
  Memories(const Netlist& netlist, Builder& builder, Logic& logic, Clocks& clocks);

  ExprId read(const Cell& port, std::size_t index);
  void name_words();

 private:
  struct Write {
    /// By word, whether the address selects it.
    Word selects;
    Word enables;
    Word data;
  };
  struct Store {
    const Memory* memory = nullptr;
    /// By word: the variables, or the constants that never change.
    std::vector<Word> stored;
    /// As `stored`, with the stand-ins for the bits that are cut and kNoExpr for the others.
    std::vector<Word> cut;
    std::vector<Word> shown;
    std::optional<std::vector<Write>> writes;
  };

  void declare(Store& store);
  std::vector<Signal> initial_words(const Memory& memory) const;
  const std::vector<Write>& writes_of(Store& store);
  ExprId written(Store& store, std::size_t word, std::size_t bit, ExprId before);
  ExprId driven(Store& store, std::size_t word, std::size_t bit);
  const std::vector<Word>& shown(Store& store);

  Builder& builder_;
  Exprs& exprs_;
  Logic& logic_;
  Clocks& clocks_;
  std::deque<Store> stores_;
  std::unordered_map<const Cell*, Store*> store_of_;
  std::unordered_map<const Cell*, Word> read_;
};

}  // namespace hypersafe::verilog
