#pragma once

#include <set>

#include "formats/verilog/bits/variables.hpp"
#include "formats/verilog/words.hpp"

namespace hypersafe::verilog {

class Nets;

/// Throws Error if the signal has more bits than a model may have.
void refuse_if_too_large(const Signal& signal);

/// The large memories of a design. The model is told of their ports, so that a solver need not look at each word, and
/// in a very large one each word is one variable. All methods throw Error and Stopped.
class Memories {
 public:
  Memories(const Netlist& netlist, Exprs& exprs, Model& model, Nets& nets);

  /// The value of a Pick, if that reads a word of a large memory.
  std::optional<Word> read(const Operation& pick, const Word& position);
  /// Says that logic reads this bit at a constant address.
  void note_read(SignalId id, Width bit);
  /// The bit, if its word is one variable.
  std::optional<ExprId> bit_of_word(SignalId id, Width bit);
  /// What the bit stores for the next step, if it belongs to a large memory.
  std::optional<ExprId> next_bit(SignalId id, Width bit);
  bool has_whole_words(SignalId id) const { return stores_[id] != nullptr && stores_[id]->has_whole_words; }
  /// Once all is lowered: adds them to `Model::memories`.
  void describe();

 private:
  struct Port : MemoryPorts::Write {
    /// For whole words, these are numbers.
    ExprId kept_bits = kNoExpr;
    ExprId set_bits = kNoExpr;
    /// By word, whether the address selects it.
    Word selects;
  };
  struct Store {
    SignalId id = 0;
    Width word_width = 0;
    bool has_whole_words = false;
    /// By position: its bits, or the one number that it is. It is empty until the memory is needed.
    std::vector<Word> words;
    std::optional<std::vector<Port>> ports;
    std::vector<MemoryPorts::Read> reads;
    std::set<Width> words_read;
  };

  std::unique_ptr<Store> store_for(SignalId id) const;
  const std::vector<Word>& words_of(Store& store);
  void declare_words(Store& store);
  const std::vector<Port>& ports_of(Store& store);
  Word bits_of(const Store& store, const Word& word);

  const Netlist& netlist_;
  Exprs& exprs_;
  Model& model_;
  Nets& nets_;
  Words words_;
  /// By signal; it is null for one that is no large memory.
  std::vector<std::unique_ptr<Store>> stores_;
};

}  // namespace hypersafe::verilog
