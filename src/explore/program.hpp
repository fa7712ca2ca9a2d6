#pragma once

#include <unordered_map>

#include "model/expr.hpp"

namespace hypersafe::explore {

/// A register, which holds a column with one value per row, or a constant.
using Slot = std::uint32_t;
inline constexpr Slot kConstantSlot = Slot{1} << 31;

/// Expressions without faults, compiled to straight-line code over columns. It runs in sections: before each, the
/// caller writes the section's `given` nodes, and after it reads the `needed` ones.
class Program {
 public:
  struct Section {
    std::vector<ExprId> given;
    std::vector<ExprId> needed;
  };
  struct Instruction {
    Op op;
    Slot result;
    std::array<Slot, 3> operands;
    std::array<bool, 2> negates{};  ///< the first two operands, in a bitwise program
  };
  using Aliases = std::unordered_map<ExprId, ExprId>;

  /// A node in `aliases` stands for another. With `may_be_bitwise`, a program of nothing but gates is for a BitMachine.
  Program(const Exprs& exprs, const std::vector<Section>& sections, const Aliases& aliases = {},
          bool may_be_bitwise = false);

  /// For a given or needed node.
  Slot slot(ExprId id) const { return slots_.at(id); }
  std::span<const Instruction> code(std::size_t section) const;
  /// Appends the registers whose values later sections read.
  void live_after(std::size_t section, std::vector<Slot>& live) const;

  std::size_t sections() const { return section_ends_.size(); }
  bool is_bitwise() const { return is_bitwise_; }
  std::size_t registers() const { return registers_; }
  const std::vector<Value>& constants() const { return constants_; }
  /// The third operand of a Lookup indexes these.
  const std::vector<std::span<const Value>>& tables() const { return tables_; }
  /// Some value does not fit in 32 bits.
  bool is_wide() const { return is_wide_; }

 private:
  class Compiler;
  struct Carried {
    Slot slot;
    std::uint32_t first_section;
    std::uint32_t last_section;
  };

  std::vector<Instruction> code_;
  std::vector<std::size_t> section_ends_;
  std::vector<Carried> carried_;
  std::unordered_map<ExprId, Slot> slots_;
  std::vector<Value> constants_;
  std::vector<std::span<const Value>> tables_;
  std::size_t registers_ = 0;
  bool is_wide_ = false;
  bool is_bitwise_;
};

}  // namespace hypersafe::explore
