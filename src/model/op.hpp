#pragma once

#include <cstdint>
#include <limits>

namespace hypersafe {

/// Every value is a 64-bit integer: a Boolean is 0 or 1, a symbol has a reserved number, a word is its bits
/// (sign-extended if it is signed). Types exist only where text is read or printed.
using Value = std::int64_t;

inline constexpr Value kLeastValue = std::numeric_limits<Value>::min();
inline constexpr Value kGreatestValue = std::numeric_limits<Value>::max();

/// Every operator is total. What a language forbids, such as dividing by zero, is an `Ite` that leads to a `Fault`.
/// A fault spreads to whatever reads it; `Ite`, `And` and `Or` read their operands from the left and only as needed.
enum class Op : std::uint8_t {
  Constant,
  Fault,
  State,  ///< a state variable now
  Input,  ///< an input of the step that leaves this state
  Next,   ///< a state variable after the step
  Not,
  Ite,
  And,
  Or,
  Equal,
  Less,
  Add,  ///< arithmetic wraps at 64 bits
  Subtract,
  Multiply,
  Divide,  ///< truncates; by zero it gives 0
  Modulo,  ///< has the dividend's sign; by zero it gives 0
  DivideUnsigned,
  ModuloUnsigned,
  BitAnd,
  BitOr,
  BitXor,
  ShiftLeft,  ///< shifts use the low 6 bits of the amount
  ShiftRight,
  ShiftRightUnsigned,
  AddOverflows,
  SubtractOverflows,
  MultiplyOverflows,
  Lookup,  ///< an index, clamped, into the table that a constant names
};

constexpr int arity(Op op) { return op < Op::Not ? 0 : op == Op::Not ? 1 : op == Op::Ite ? 3 : 2; }
constexpr bool is_variable(Op op) { return op == Op::State || op == Op::Input || op == Op::Next; }

constexpr bool is_commutative(Op op) {
  return op == Op::Equal || op == Op::Add || op == Op::Multiply || op == Op::BitAnd || op == Op::BitOr ||
         op == Op::BitXor || op == Op::AddOverflows || op == Op::MultiplyOverflows;
}

/// The meaning of a binary operator other than Lookup.
[[gnu::always_inline]] inline Value apply(Op op, Value a, Value b) {
  const auto ua = static_cast<std::uint64_t>(a);
  const auto ub = static_cast<std::uint64_t>(b);
  Value unused = 0;
  switch (op) {
    case Op::And:
    case Op::BitAnd: return a & b;
    case Op::Or:
    case Op::BitOr: return a | b;
    case Op::BitXor: return a ^ b;
    case Op::Equal: return a == b ? 1 : 0;
    case Op::Less: return a < b ? 1 : 0;
    case Op::Add: return static_cast<Value>(ua + ub);
    case Op::Subtract: return static_cast<Value>(ua - ub);
    case Op::Multiply: return static_cast<Value>(ua * ub);
    case Op::Divide: return b == 0 ? 0 : b == -1 ? static_cast<Value>(0 - ua) : a / b;
    case Op::Modulo: return b == 0 || b == -1 ? 0 : a % b;
    case Op::DivideUnsigned: return b == 0 ? 0 : static_cast<Value>(ua / ub);
    case Op::ModuloUnsigned: return b == 0 ? 0 : static_cast<Value>(ua % ub);
    case Op::ShiftLeft: return static_cast<Value>(ua << (ub & 63));
    case Op::ShiftRight: return a >> (ub & 63);
    case Op::ShiftRightUnsigned: return static_cast<Value>(ua >> (ub & 63));
    case Op::AddOverflows: return __builtin_add_overflow(a, b, &unused) ? 1 : 0;
    case Op::SubtractOverflows: return __builtin_sub_overflow(a, b, &unused) ? 1 : 0;
    case Op::MultiplyOverflows: return __builtin_mul_overflow(a, b, &unused) ? 1 : 0;
    default: return 0;
  }
}

}  // namespace hypersafe
