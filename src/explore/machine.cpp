#include "explore/machine.hpp"

#include "base/vectors.hpp"

namespace hypersafe::explore {

/// A register moves on by a block, and a constant stays.
template <class Lane>
struct Source {
  const Lane* lanes;
  std::size_t step;
};

namespace {

/// Loops run over blocks of this many lanes, which the compiler turns into vector instructions.
constexpr std::size_t kBlock = 16;
constexpr std::size_t kRegisterBytes = std::size_t{512} << 10;

constexpr std::size_t blocks_for(std::size_t rows) { return (rows + kBlock - 1) / kBlock; }

template <class Lane, class Function>
void map_block(Lane* __restrict out, const Lane* __restrict a, const Lane* __restrict b, const Lane* __restrict c,
               Function function) {
#pragma GCC unroll 1
  for (std::size_t i = 0; i < kBlock; ++i) out[i] = static_cast<Lane>(function(a[i], b[i], c[i]));
}

// A quotient of 32-bit integers is exact in a double, and doubles can be divided in vectors.
std::int32_t divide(std::int32_t a, std::int32_t b) {
  const std::int32_t is_special = static_cast<std::uint32_t>(b) + 1 <= 1 ? -1 : 0;
  const auto quotient =
      static_cast<std::int32_t>(static_cast<double>(a) / static_cast<double>((b & ~is_special) | (1 & is_special)));
  return static_cast<std::int32_t>(static_cast<std::uint32_t>(quotient) *
                                   static_cast<std::uint32_t>((b & is_special) | (1 & ~is_special)));
}
Value divide(Value a, Value b) { return apply(Op::Divide, a, b); }

}  // namespace

template <class Lane>
Lane* Machine::column(Slot slot) const {
  if ((slot & kConstantSlot) != 0) return static_cast<Lane*>(constants_.data()) + (slot & ~kConstantSlot) * kBlock;
  return static_cast<Lane*>(registers_.data()) + slot * capacity_;
}

/// Calls `work` with a zero of the lane type.
template <class Work>
void Machine::dispatch(Work work) const {
  const auto typed = [&] { program_.is_wide() ? work(std::int64_t{}) : work(std::int32_t{}); };
  with_best_vectors(typed);
}

Machine::Machine(const Program& program, std::size_t most_rows) : program_(program) {
  const std::size_t lane_bytes = program.is_wide() ? 8 : 4;
  capacity_ = std::clamp(kRegisterBytes / (program.registers() + 1) / lane_bytes / kBlock * kBlock, kBlock, most_rows);
  registers_.grow(clamped_size(Word{program.registers()} * capacity_ * lane_bytes));
  constants_.grow(program.constants().size() * kBlock * lane_bytes);
  for (Slot i = 0; i < program.constants().size(); ++i) fill(kConstantSlot | i, kBlock, program.constants()[i]);
}

// Rows that are no solution may hold anything, so no operation may trap or overflow.
template <class Lane>
void Machine::execute(const Program::Instruction& instruction, std::size_t blocks) const {
  using Bits = std::make_unsigned_t<Lane>;
  constexpr Lane kTopBit = 8 * sizeof(Lane) - 1;
  const auto source = [&](Slot slot) {
    return Source<Lane>{column<Lane>(slot), (slot & kConstantSlot) != 0 ? 0 : kBlock};
  };
  const Source<Lane> x = source(instruction.operands[0]);
  const Source<Lane> y = source(instruction.operands[1]);
  const Source<Lane> z = instruction.op == Op::Ite ? source(instruction.operands[2]) : x;
  Lane* const out = column<Lane>(instruction.result);
  const auto map = [&](auto function) {
    for (std::size_t i = 0; i < blocks; ++i) {
      map_block(out + i * kBlock, x.lanes + i * x.step, y.lanes + i * y.step, z.lanes + i * z.step, function);
    }
  };
  switch (instruction.op) {
    case Op::Not: return map([](Lane a, Lane, Lane) { return a ^ 1; });
    case Op::Ite: return map([](Lane a, Lane b, Lane c) { return a != 0 ? b : c; });
    case Op::And:
    case Op::BitAnd: return map([](Lane a, Lane b, Lane) { return a & b; });
    case Op::Or:
    case Op::BitOr: return map([](Lane a, Lane b, Lane) { return a | b; });
    case Op::BitXor: return map([](Lane a, Lane b, Lane) { return a ^ b; });
    case Op::Equal: return map([](Lane a, Lane b, Lane) { return a == b; });
    case Op::Less: return map([](Lane a, Lane b, Lane) { return a < b; });
    case Op::Add: return map([](Bits a, Bits b, Bits) { return a + b; });
    case Op::Subtract: return map([](Bits a, Bits b, Bits) { return a - b; });
    case Op::Multiply: return map([](Bits a, Bits b, Bits) { return a * b; });
    case Op::Divide: return map([](Lane a, Lane b, Lane) { return divide(a, b); });
    case Op::Modulo:
      return map([](Lane a, Lane b, Lane) {
        return (static_cast<Bits>(a) - static_cast<Bits>(divide(a, b)) * static_cast<Bits>(b)) &
               (b != 0 ? ~Bits{0} : 0);
      });
    case Op::ShiftLeft: return map([](Bits a, Lane b, Lane) { return a << (b & kTopBit); });
    case Op::ShiftRight: return map([](Lane a, Lane b, Lane) { return a >> std::min<Lane>(b & 63, Lane{kTopBit}); });
    case Op::Lookup:
      return map([table = program_.tables()[instruction.operands[2]]](Lane a, Lane, Lane) {
        return Exprs::look_up(table, a);
      });
    default: return map([op = instruction.op](Lane a, Lane b, Lane) { return apply(op, a, b); });
  }
}

void Machine::run(std::size_t section, std::size_t rows) {
  dispatch([&]<class Lane>(Lane) {
    for (const Program::Instruction& instruction : program_.code(section)) execute<Lane>(instruction, blocks_for(rows));
  });
}

void Machine::read(Slot slot, std::size_t rows, Value* values) const {
  dispatch([&]<class Lane>(Lane) {
    const Lane* lanes = column<Lane>(slot);
    (slot & kConstantSlot) != 0 ? std::fill_n(values, rows, lanes[0]) : std::copy_n(lanes, rows, values);
  });
}

void Machine::write(Slot slot, std::size_t rows, const Value* values) {
  dispatch([&]<class Lane>(Lane) {
    std::transform(values, values + rows, column<Lane>(slot), [](Value value) { return static_cast<Lane>(value); });
  });
}

void Machine::fill(Slot slot, std::size_t rows, Value value) {
  dispatch([&]<class Lane>(Lane) { std::fill_n(column<Lane>(slot), rows, static_cast<Lane>(value)); });
}

void Machine::gather(Slot slot, std::size_t rows, const Value* table, std::size_t stride, const std::uint32_t* index) {
  dispatch([&]<class Lane>(Lane) {
    std::transform(index, index + rows, column<Lane>(slot),
                   [table, stride](std::uint32_t i) { return static_cast<Lane>(table[i * stride]); });
  });
}

void Machine::unpack(const Packing& packing, std::span<const Slot> slots, std::size_t rows, const Word* keys,
                     std::size_t stride) {
  dispatch([&, rows, stride]<class Lane>(Lane) {
    for (std::size_t field = 0; field < slots.size(); ++field) {
      Lane* __restrict const out = column<Lane>(slots[field]);
      const Domain& domain = packing.domains[field];
      const Word* __restrict const in = keys + packing.layout[field].word;
      const unsigned shift = packing.layout[field].shift;
      const Word mask = low_mask(packing.layout[field].bits);
      const auto low = static_cast<Word>(domain.range().low);
      if (domain.has_gaps()) {
        for (std::size_t i = 0; i < rows; ++i)
          out[i] = static_cast<Lane>(domain.value((in[i * stride] >> shift) & mask));
      } else if (stride == 1) {
        for (std::size_t i = 0; i < rows; ++i) out[i] = static_cast<Lane>(((in[i] >> shift) & mask) + low);
      } else {
        for (std::size_t i = 0; i < rows; ++i) out[i] = static_cast<Lane>(((in[i * stride] >> shift) & mask) + low);
      }
    }
  });
}

void Machine::pack(const Packing& packing, std::span<const Slot> slots, std::size_t rows, Word* columns) const {
  const std::size_t blocks = blocks_for(rows);
  for (std::size_t word = 0; word < packing.words(); ++word)
    std::fill_n(columns + word * kMostRows, blocks * kBlock, 0);
  dispatch([&, blocks]<class Lane>(Lane) {
    for (std::size_t field = 0; field < slots.size(); ++field) {
      const Domain& domain = packing.domains[field];
      const unsigned shift = packing.layout[field].shift;
      const auto low = static_cast<Word>(domain.range().low);
      const std::size_t step = (slots[field] & kConstantSlot) != 0 ? 0 : kBlock;
      const auto put = [&](auto code_of) {
        for (std::size_t block = 0; block < blocks; ++block) {
          Word* __restrict const out = columns + packing.layout[field].word * kMostRows + block * kBlock;
          const Lane* __restrict const in = column<Lane>(slots[field]) + block * step;
#pragma GCC ivdep
#pragma GCC unroll 1
          for (std::size_t i = 0; i < kBlock; ++i) out[i] |= code_of(in[i]) << shift;
        }
      };
      if (domain.has_gaps()) {
        put([&](Value value) { return domain.code(value); });
      } else {
        put([low](Value value) { return static_cast<Word>(value) - low; });
      }
    }
  });
}

void Machine::save(std::span<const Slot> slots, std::size_t rows, std::vector<Word>& saved) const {
  dispatch([&]<class Lane>(Lane) {
    const std::size_t words = blocks_for(rows) * kBlock * sizeof(Lane) / sizeof(Word);
    saved.resize(slots.size() * words);
    for (std::size_t i = 0; i < slots.size(); ++i)
      std::memcpy(&saved[i * words], column<Lane>(slots[i]), words * sizeof(Word));
  });
}

void Machine::restore(std::span<const Slot> slots, const std::vector<Word>& saved, std::size_t rows,
                      const std::uint32_t* from) {
  if (slots.empty()) return;
  const std::size_t bytes = saved.size() / slots.size() * sizeof(Word);
  dispatch([&, rows, from]<class Lane>(Lane) {
    for (std::size_t i = 0; i < slots.size(); ++i) {
      const auto* const in = reinterpret_cast<const std::byte*>(saved.data()) + i * bytes;
      Lane* const out = column<Lane>(slots[i]);
      if (from == nullptr) {
        std::memcpy(out, in, bytes);
      } else {
        for (std::size_t row = 0; row < rows; ++row)
          std::memcpy(out + row, in + from[row] * sizeof(Lane), sizeof(Lane));
      }
    }
  });
}

std::vector<Slot> slots_of(const Program& program, std::span<const ExprId> exprs) {
  std::vector<Slot> slots;
  for (const ExprId id : exprs) slots.push_back(program.slot(id));
  return slots;
}

}  // namespace hypersafe::explore
