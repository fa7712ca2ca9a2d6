#pragma once

#include "base/pages.hpp"
#include "explore/packing.hpp"
#include "explore/program.hpp"

namespace hypersafe::explore {

/// One thread's registers for a Program. Every instruction works on a whole column of rows, in 32-bit lanes where the
/// values fit, with AVX2 where the processor has it.
class Machine {
 public:
  static constexpr std::size_t kMostRows = 256;

  explicit Machine(const Program& program);

  /// The rows that a column holds.
  std::size_t capacity() const { return capacity_; }

  void run(std::size_t section, std::size_t rows);

  void read(Slot slot, std::size_t rows, Value* values) const;
  void write(Slot slot, std::size_t rows, const Value* values);
  void fill(Slot slot, std::size_t rows, Value value);
  /// Row i gets `table[index[i] * stride]`.
  void gather(Slot slot, std::size_t rows, const Value* table, std::size_t stride, const std::uint32_t* index);

  /// `slots` has a slot per field. Row i comes from `keys + i * stride`.
  void unpack(const Packing& packing, std::span<const Slot> slots, std::size_t rows, const Word* keys,
              std::size_t stride);
  /// Word w of row i goes to `columns[w * kMostRows + i]`.
  void pack(const Packing& packing, std::span<const Slot> slots, std::size_t rows, Word* columns) const;

  void save(std::span<const Slot> slots, std::size_t rows, std::vector<Word>& saved) const;
  /// Row i becomes saved row `from[i]`, or row i without `from`.
  void restore(std::span<const Slot> slots, const std::vector<Word>& saved, std::size_t rows,
               const std::uint32_t* from);

 private:
  template <class Lane>
  Lane* column(Slot slot) const;
  template <class Work>
  void dispatch(Work work) const;
  template <class Lane>
  void execute(const Program::Instruction& instruction, std::size_t blocks) const;

  const Program& program_;
  std::size_t capacity_;
  bool has_avx2_;
  Pages registers_;
  Pages constants_;
};

std::vector<Slot> slots_of(const Program& program, std::span<const ExprId> exprs);

}  // namespace hypersafe::explore
