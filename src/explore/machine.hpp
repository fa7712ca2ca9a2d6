#pragma once

#include "base/pages.hpp"
#include "explore/columns.hpp"

namespace hypersafe::explore {

/// Columns in 32-bit lanes where the values fit, and else in 64-bit lanes.
class Machine final : public Columns {
 public:
  explicit Machine(const Program& program, std::size_t most_rows = kMostRows);

  std::size_t capacity() const override { return capacity_; }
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

  /// Row i gets `table[index[i] * stride]`.
  void gather(Slot slot, std::size_t rows, const Value* table, std::size_t stride, const std::uint32_t* index);

 private:
  template <class Lane>
  Lane* column(Slot slot) const;
  template <class Work>
  void dispatch(Work work) const;
  template <class Lane>
  void execute(const Program::Instruction& instruction, std::size_t blocks) const;

  const Program& program_;
  std::size_t capacity_;
  Pages registers_;
  Pages constants_;
};

std::vector<Slot> slots_of(const Program& program, std::span<const ExprId> exprs);

}  // namespace hypersafe::explore
