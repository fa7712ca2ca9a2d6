#include "explore/bit_machine.hpp"

#include "base/vectors.hpp"

namespace hypersafe::explore {
namespace {

constexpr std::size_t kSquares = Columns::kMostRows / 64;
using BitVector [[gnu::vector_size(kSquares * sizeof(Word)), gnu::may_alias]] = Word;
/// Four squares of 64 by 64 bits, side by side.
struct alignas(64) Squares : std::array<std::array<Word, kSquares>, 64> {};

/// So few rows are moved bit by bit, which is faster than to transpose. A long counter has such levels.
constexpr std::size_t kFewRows = 4;

void transpose(Squares& squares) {
  with_best_vectors([&] {
    auto* const lines = reinterpret_cast<BitVector*>(squares.data());
    Word mask = low_mask(32);
    for (unsigned half = 32; half != 0; half /= 2, mask ^= mask << half) {
      for (unsigned line = 0; line < 64; line = (line + half + 1) & ~half) {
        const BitVector moved = ((lines[line] >> half) ^ lines[line + half]) & mask;
        lines[line] ^= moved << half;
        lines[line + half] ^= moved;
      }
    }
  });
}

}  // namespace

BitMachine::BitMachine(const Program& program) : program_(program), cells_((program.registers() + 2) * kWords) {
  std::fill_n(&cells_[kWords], kWords, ~Word{0});
  for (std::size_t section = 0; section < program.sections(); ++section) {
    std::vector<Gate>& gates = sections_.emplace_back();
    for (const Program::Instruction& instruction : program.code(section)) gates.push_back(gate_of(instruction));
  }
}

std::uint32_t BitMachine::offset_of(Slot slot) const {
  return static_cast<std::uint32_t>(kWords * ((slot & kConstantSlot) != 0
                                                  ? static_cast<Slot>(program_.constants()[slot & ~kConstantSlot])
                                                  : slot + 2));
}

BitMachine::Gate BitMachine::gate_of(const Program::Instruction& instruction) const {
  const auto all = [](bool ones) { return static_cast<std::uint32_t>(ones ? kWords : 0); };
  const std::uint32_t result = offset_of(instruction.result);
  const std::uint32_t a = offset_of(instruction.operands[0]);
  const std::uint32_t b = offset_of(instruction.operands[1]);
  const std::uint32_t c = offset_of(instruction.operands[2]);
  const auto [not_a, not_b] = instruction.negates;
  switch (instruction.op) {
    case Op::And: return {result, {a, all(not_a), b, all(not_b), all(false)}};
    case Op::Or: return {result, {a, all(!not_a), b, all(!not_b), all(true)}};
    case Op::Equal: return {result, {a, b, all(true), all(false), all(not_a == not_b)}};
    case Op::Ite: return {result, {a, all(not_a), b, c, c}};
    default: return {result, {a, all(!not_a), all(true), all(false), all(false)}};
  }
}

void BitMachine::run(std::size_t section, std::size_t /*rows*/) {
  with_best_vectors([gates = std::span(sections_[section]), cells = cells_.data()] {
    const auto at = [cells](std::uint32_t offset) -> BitVector& {
      return *reinterpret_cast<BitVector*>(cells + offset);
    };
    for (const auto& [result, in] : gates) at(result) = ((at(in[0]) ^ at(in[1])) & (at(in[2]) ^ at(in[3]))) ^ at(in[4]);
  });
}

void BitMachine::read(Slot slot, std::size_t rows, Value* values) const {
  const Word* const bits = column(slot);
  for (std::size_t row = 0; row < rows; ++row) values[row] = static_cast<Value>(bits[row / 64] >> (row % 64) & 1);
}

void BitMachine::write(Slot slot, std::size_t rows, const Value* values) {
  std::array<Word, kWords> bits{};
  for (std::size_t row = 0; row < rows; ++row) bits[row / 64] |= static_cast<Word>(values[row]) << (row % 64);
  std::copy(bits.begin(), bits.end(), column(slot));
}

void BitMachine::fill(Slot slot, std::size_t /*rows*/, Value value) {
  std::fill_n(column(slot), kWords, value != 0 ? ~Word{0} : 0);
}

void BitMachine::unpack(const Packing& packing, std::span<const Slot> slots, std::size_t rows, const Word* keys,
                        std::size_t stride) {
  if (rows <= kFewRows) {
    for (std::size_t field = 0; field < slots.size(); ++field) {
      Word bits = 0;
      for (std::size_t row = 0; row < rows; ++row) bits |= packing.layout[field].get(keys + row * stride) << row;
      *column(slots[field]) = bits;
    }
    return;
  }
  for (std::size_t word = 0, field = 0; word < packing.words(); ++word) {
    Squares squares{};
    for (std::size_t row = 0; row < rows; ++row) squares[row % 64][row / 64] = keys[row * stride + word];
    transpose(squares);
    for (; field < slots.size() && packing.layout[field].word == word; ++field) {
      std::copy_n(squares[packing.layout[field].shift].begin(), kWords, column(slots[field]));
    }
  }
}

void BitMachine::pack(const Packing& packing, std::span<const Slot> slots, std::size_t rows, Word* columns) const {
  for (std::size_t word = 0, field = 0; word < packing.words(); ++word) {
    if (rows <= kFewRows) {
      std::array<Word, kFewRows> keys{};
      for (; field < slots.size() && packing.layout[field].word == word; ++field) {
        const Word bits = *column(slots[field]);
        for (std::size_t row = 0; row < kFewRows; ++row) keys[row] |= (bits >> row & 1) << packing.layout[field].shift;
      }
      std::copy_n(keys.begin(), rows, &columns[word * kMostRows]);
      continue;
    }
    Squares squares{};
    for (; field < slots.size() && packing.layout[field].word == word; ++field) {
      std::copy_n(column(slots[field]), kWords, squares[packing.layout[field].shift].begin());
    }
    transpose(squares);
    for (std::size_t row = 0; row < rows; ++row) columns[word * kMostRows + row] = squares[row % 64][row / 64];
  }
}

void BitMachine::save(std::span<const Slot> slots, std::size_t /*rows*/, std::vector<Word>& saved) const {
  saved.resize(slots.size() * kWords);
  for (std::size_t i = 0; i < slots.size(); ++i) std::copy_n(column(slots[i]), kWords, &saved[i * kWords]);
}

// Many rows are moved 64 columns at a time, as words.
void BitMachine::restore(std::span<const Slot> slots, const std::vector<Word>& saved, std::size_t rows,
                         const std::uint32_t* from) {
  if (from != nullptr && rows <= kFewRows) {
    for (std::size_t i = 0; i < slots.size(); ++i) {
      Word bits = 0;
      for (std::size_t row = 0; row < rows; ++row)
        bits |= (saved[i * kWords + from[row] / 64] >> (from[row] % 64) & 1) << row;
      *column(slots[i]) = bits;
    }
    return;
  }
  for (std::size_t first = 0; first < slots.size(); first += 64) {
    const std::size_t count = std::min<std::size_t>(64, slots.size() - first);
    Squares squares{};
    for (std::size_t i = 0; i < count; ++i) std::copy_n(&saved[(first + i) * kWords], kWords, squares[i].begin());
    if (from != nullptr) {
      transpose(squares);
      const Squares by_row = squares;
      for (std::size_t row = 0; row < rows; ++row) squares[row % 64][row / 64] = by_row[from[row] % 64][from[row] / 64];
      transpose(squares);
    }
    for (std::size_t i = 0; i < count; ++i) std::copy_n(squares[i].begin(), kWords, column(slots[first + i]));
  }
}

}  // namespace hypersafe::explore
