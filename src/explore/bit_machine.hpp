#pragma once

#include "base/pages.hpp"
#include "explore/columns.hpp"

namespace hypersafe::explore {

/// Columns with one bit per row, for a bitwise Program: a gate of a circuit takes one vector instruction for all rows.
/// Every field of a Packing is at most one bit, and is its own code.
class BitMachine final : public Columns {
 public:
  explicit BitMachine(const Program& program);

  std::size_t capacity() const override { return kMostRows; }
  void run(std::size_t section, std::size_t rows) override;
  void read(Slot slot, std::size_t rows, Value* values) const override;
  void write(Slot slot, std::size_t rows, const Value* values) override;
  void fill(Slot slot, std::size_t rows, Value value) override;
  void unpack(const Packing& packing, std::span<const Slot> slots, std::size_t rows, const Word* keys,
              std::size_t stride) override;
  void pack(const Packing& packing, std::span<const Slot> slots, std::size_t rows, Word* columns) const override;
  void save(std::span<const Slot> slots, std::size_t rows, std::vector<Word>& saved) const override;
  void restore(std::span<const Slot> slots, const std::vector<Word>& saved, std::size_t rows,
               const std::uint32_t* from) override;

 private:
  static constexpr std::size_t kWords = kMostRows / 64;

  /// `((a ^ b) & (c ^ d)) ^ e`, which is any gate with any negations, so the loop over gates has no branch.
  struct Gate {
    std::uint32_t result;
    std::array<std::uint32_t, 5> operands;
  };

  std::uint32_t offset_of(Slot slot) const;
  Gate gate_of(const Program::Instruction& instruction) const;
  Word* column(Slot slot) { return &cells_[offset_of(slot)]; }
  const Word* column(Slot slot) const { return &cells_[offset_of(slot)]; }

  const Program& program_;
  PageVector<Word> cells_;  ///< all zeros, all ones, then the registers
  std::vector<std::vector<Gate>> sections_;
};

}  // namespace hypersafe::explore
