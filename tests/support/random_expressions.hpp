#pragma once

#include <deque>

#include "support/dice.hpp"

namespace hypersafe::testing {

/// Random types of SystemVerilog, and expressions that are never `x`. Operands are drawn one by one, since the order in
/// which arguments are evaluated is up to the compiler.
class RandomExpressions : protected Dice {
 protected:
  struct Shape {
    enum class Kind { Vector, Enum, Struct, Union, PackedArray, UnpackedArray };

    Kind kind = Kind::Vector;
    /// Every shape has a typedef.
    std::string name;
    unsigned width = 1;
    /// These give the indices of a vector or an array, or the number of an enum's values.
    int low = 0;
    unsigned count = 1;
    bool is_ascending = false;
    /// An array has one, and the members are named `m0`, `m1` and so on.
    std::vector<const Shape*> parts;

    bool is_packed() const { return kind != Kind::UnpackedArray; }
    std::string range() const;
    std::string label(unsigned index) const { return name + "_v" + std::to_string(index); }
  };
  struct Value {
    std::string text;
    const Shape* shape = nullptr;
  };

  using Dice::Dice;

  /// Gives its declaration. It may be built on the shapes before it.
  std::string add_shape();
  const Shape& any_shape(bool must_be_packed);
  /// A packed member, element or slice of the value, or all of it. The shape of a slice is null.
  Value part_of(Value value, bool has_constant_indices = false);
  static std::string cast_to(const Shape& shape, const std::string& value);
  std::string constant(unsigned width);
  std::string expression(unsigned depth);
  /// An expression of that very shape, which is often a pattern.
  std::string value_for(const Shape& shape, unsigned depth, bool is_constant = false);

  std::deque<Shape> shapes;
  std::vector<Value> readable;
  /// Each takes two integral arguments.
  std::vector<std::string> functions;
  /// It starts the names of the macros `MIX`, `CAST` and `WIDEN`.
  std::string macro_stem;

 private:
  std::string index_in(const Shape& shape, unsigned span, bool is_constant);
  std::string operand();
  std::string pattern_for(const Shape& shape, unsigned depth, bool is_constant);
  std::string set_test(const std::string& value);
};

}  // namespace hypersafe::testing
