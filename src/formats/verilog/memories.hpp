#pragma once

#include "formats/verilog/clocks.hpp"
#include "formats/verilog/relevance.hpp"

namespace hypersafe::verilog {

/// Memories, with a variable for each bit or, if they are very large, for each word. A read out of range gives `x`, and
/// a write out of range does nothing.
class Memories {
 public:
  /// Declares their variables. Throws Error.
  Memories(const Netlist& netlist, const Relevance& relevance, Builder& builder, Logic& logic, Clocks& clocks);

  ExprId read(const Cell& port, std::size_t index);
  void name_words();
  /// For the bounded search. All reads must have been made.
  void describe_large_ones();

 private:
  struct Write {
    /// By word, whether the address selects it.
    Word selects;
    Word enables;
    Word data;
    Word address;
    /// For whole words, as numbers.
    ExprId kept_bits = kNoExpr;
    ExprId set_bits = kNoExpr;
  };
  struct Store {
    const Memory* memory = nullptr;
    /// Each word below is then one number, in place of its bits.
    bool has_whole_words = false;
    bool has_cut = false;
    /// By word: the variables, or the constants that never change.
    std::vector<Word> stored;
    /// As `stored`, with the stand-ins for the bits that are cut and kNoExpr for the others.
    std::vector<Word> cut;
    std::vector<Word> shown;
    std::optional<std::vector<Write>> writes;
    std::vector<MemoryPorts::Read> reads;
  };

  bool has_secret_part(const Memory& memory) const;
  void declare(Store& store);
  void declare_bits(Store& store, const std::vector<Signal>& initial);
  void declare_words(Store& store, const std::vector<Signal>& initial);
  Word bits_of(const Store& store, const Word& word);
  /// From the first word, and whether it is past the last.
  std::pair<Word, ExprId> offset_of(const Memory& memory, const Word& address);
  std::vector<Signal> initial_words(const Memory& memory) const;
  const std::vector<Write>& writes_of(Store& store);
  ExprId written(Store& store, std::size_t word, std::size_t bit, ExprId before);
  ExprId driven(Store& store, std::size_t word, std::size_t bit);
  const std::vector<Word>& shown(Store& store);

  const Relevance& relevance_;
  Builder& builder_;
  Exprs& exprs_;
  Logic& logic_;
  Clocks& clocks_;
  std::deque<Store> stores_;
  std::unordered_map<const Cell*, Store*> store_of_;
  std::unordered_map<const Cell*, Word> read_;
};

}  // namespace hypersafe::verilog
