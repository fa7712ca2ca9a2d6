#include "formats/verilog/slang/signs.hpp"

#include <unordered_set>

#include "base/deep_stack.hpp"

namespace hypersafe::verilog {
namespace {

using Operands = std::span<const Expression* const>;

bool is_comparison(const Expression& expression) {
  return expression.kind == Expression::Kind::Inside ||
         (expression.kind == Expression::Kind::Binary && expression.op >= Operator::Equal &&
          expression.op <= Operator::AtLeast);
}

/// The operands that have the sign and the width of the expression itself (IEEE 1800, table 11-21).
Operands context_of(const Expression& expression) {
  const Operands all(expression.operands);
  switch (expression.kind) {
    case Expression::Kind::Unary: return expression.op <= Operator::Invert ? all : Operands();
    case Expression::Kind::Binary:
      if (expression.op >= Operator::Equal) return {};
      return expression.op == Operator::Power || expression.op >= Operator::ShiftLeft ? all.first(1) : all;
    case Expression::Kind::Conditional: return all.subspan(1);
    case Expression::Kind::Between: return all;
    case Expression::Kind::Conversion: return expression.cause == Expression::Cause::Context ? all : Operands();
    default: return {};
  }
}

bool needs_unclear_sign(const Expression& expression) {
  const auto is_unclear = [&](std::size_t index) { return expression.operands[index]->type->has_unclear_sign; };
  switch (expression.kind) {
    case Expression::Kind::Conversion:
      return is_unclear(0) && expression.cause != Expression::Cause::Context &&
             expression.type->width > expression.operands[0]->type->width;
    case Expression::Kind::Binary:
      if (expression.op == Operator::Power) return is_unclear(0) || is_unclear(1);
      return is_unclear(0) && (expression.op == Operator::Divide || expression.op == Operator::Modulo ||
                               expression.op == Operator::ShiftRightArithmetic ||
                               (expression.op >= Operator::Less && expression.op <= Operator::AtLeast));
    case Expression::Kind::Inside: return is_unclear(0);
    case Expression::Kind::Element:
    case Expression::Kind::SliceUp:
    case Expression::Kind::SliceDown: return is_unclear(1);
    default: return false;
  }
}

class SignMender {
 public:
  explicit SignMender(Tree& tree) : tree_(tree) {}

  // An expression stands before its operands, so this goes from the leaves up.
  void run() {
    for (auto expression = tree_.expressions.rbegin(); expression != tree_.expressions.rend(); ++expression)
      mend(*expression);
    for (const Statement& statement : tree_.statements) {
      if (statement.kind != Statement::Kind::Choice || statement.expression == nullptr) continue;
      std::vector<const Expression*> compared{statement.expression};
      for (const Statement::Arm& arm : statement.arms)
        compared.insert(compared.end(), arm.labels.begin(), arm.labels.end());
      make_unsigned_together(compared);
    }
  }

 private:
  bool has_mended(Operands operands) const {
    return std::any_of(operands.begin(), operands.end(), [&](const Expression* own) { return mended_.contains(own); });
  }

  void mend(Expression& expression) {
    const bool has_sign_of_operand =
        (expression.kind == Expression::Kind::Conversion && expression.cause == Expression::Cause::SizeCast) ||
        (expression.kind == Expression::Kind::SystemCall &&
         (expression.text == "$past" || expression.text == "$sampled"));
    if (expression.is_wrongly_signed ||
        (expression.is_misfolded &&
         has_mended(has_sign_of_operand ? Operands(expression.operands) : context_of(expression))))
      make_unsigned(expression);
    if (expression.is_misfolded && is_comparison(expression)) make_unsigned_together(expression.operands);
    if (!needs_unclear_sign(expression) || !expression.digits.empty()) return;
    expression.kind = Expression::Kind::Unsupported;
    expression.text = "the sign of a whole packed array with several dimensions; write $signed or $unsigned around it";
  }

  void make_unsigned_together(Operands operands) {
    for (const Expression* operand : has_mended(operands) ? operands : Operands()) make_unsigned(*operand);
  }

  bool make_unsigned(const Expression& expression) {
    // The tree owns the expression, and nothing has used it yet.
    auto& own = const_cast<Expression&>(expression);
    if (!mended_.insert(&own).second) return true;
    if (own.type->is_signed) {
      const DataType*& type = unsigned_types_[own.type];
      if (type == nullptr) {
        DataType& copy = tree_.types.emplace_back(*own.type);
        copy.is_signed = copy.has_unclear_sign = false;
        type = &copy;
      }
      own.type = type;
    }
    for (const Expression* operand : context_of(own)) {
      own.digits.clear();
      with_enough_stack([&] { return make_unsigned(*operand); });
    }
    return true;
  }

  Tree& tree_;
  std::unordered_set<const Expression*> mended_;
  std::map<const DataType*, const DataType*> unsigned_types_;
};

}  // namespace

void mend_signs(Tree& tree) { SignMender(tree).run(); }

}  // namespace hypersafe::verilog
