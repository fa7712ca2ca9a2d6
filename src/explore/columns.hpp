#pragma once

#include "explore/packing.hpp"
#include "explore/program.hpp"

namespace hypersafe::explore {

/// One thread's registers for a Program. Every instruction works on a whole column of rows.
class Columns {
 public:
  static constexpr std::size_t kMostRows = 256;

  virtual ~Columns() = default;

  /// The rows that a column holds.
  virtual std::size_t capacity() const = 0;
  virtual void run(std::size_t section, std::size_t rows) = 0;

  virtual void read(Slot slot, std::size_t rows, Value* values) const = 0;
  virtual void write(Slot slot, std::size_t rows, const Value* values) = 0;
  virtual void fill(Slot slot, std::size_t rows, Value value) = 0;

  /// `slots` has a slot per field. Row i comes from `keys + i * stride`.
  virtual void unpack(const Packing& packing, std::span<const Slot> slots, std::size_t rows, const Word* keys,
                      std::size_t stride) = 0;
  /// Word w of row i goes to `columns[w * kMostRows + i]`.
  virtual void pack(const Packing& packing, std::span<const Slot> slots, std::size_t rows, Word* columns) const = 0;

  virtual void save(std::span<const Slot> slots, std::size_t rows, std::vector<Word>& saved) const = 0;
  /// Row i becomes saved row `from[i]`, or row i without `from`.
  virtual void restore(std::span<const Slot> slots, const std::vector<Word>& saved, std::size_t rows,
                       const std::uint32_t* from) = 0;
};

}  // namespace hypersafe::explore
