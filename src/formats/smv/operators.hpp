#pragma once

#include <span>

#include "formats/smv/scope.hpp"

namespace hypersafe::smv {

/// SMV's typing rules and the meaning of its operators, on operands that are already lowered.
/// Each function throws Error at `node` for operands of the wrong type.
class Operators {
 public:
  explicit Operators(Context& context) : context_(context), exprs_(context.exprs) {}

  /// These are the indices and parameters around what is being lowered. A fault names their values.
  Locals locals;

  ExprId fault(const Span& span, std::string_view message) {
    return context_.fault(span, std::string(message), where_of(locals, context_));
  }

  Term unary(const Node& node, const Term& operand);
  Term binary(const Node& node, const Term& left, const Term& right);
  /// The least significant bit comes first.
  Term word_of(const Span& span, std::span<const ExprId> bits);
  Term slice(const Node& node, const Term& word, const Term& high, const Term& low);
  /// The built-in functions other than `next`.
  Term call(const Node& node, std::string_view function, std::span<const Term> arguments);
  Term set(const Node& node, std::span<const Term> members);

  struct Arm {
    ExprId guard;
    Term value;
  };
  /// The value of the first arm whose guard holds; with none, the fault `uncovered`.
  Term select(const Span& span, std::span<const Arm> arms, std::string_view uncovered);

  /// Throws Error unless `term` is an integer that is known before the model runs.
  Value constant(const Span& span, const Term& term) const;
  /// A type that holds the values of both, or nothing.
  std::optional<Type> common_type(const Span& span, const Term& a, const Term& b) const;

  static unsigned word_width(const Span& span, Value width);
  std::string text_of(const Type& type, Value value) const { return type.format(value, context_); }
  static std::string describe(const Term& term) { return term.type.name() + (term.is_set() ? " set" : ""); }

 private:
  Term logic(const Node& node, const Term& left, const Term& right);
  Term arithmetic(const Node& node, const Term& left, const Term& right);
  Term comparison(const Node& node, const Term& left, const Term& right);
  Term shift(const Node& node, const Term& left, const Term& right);
  Term membership(const Node& node, const Term& left, const Term& right);
  Term concatenation(const Node& node, const Term& left, const Term& right);
  std::optional<Term> cast(std::string_view function, const Node& node, const Term& argument);
  std::optional<Term> sized(std::string_view function, const Node& node, const Term& first, const Term& second);
  Term resize(const Term& word, unsigned width);

  Type joint_type(const Span& span, const Term& so_far, const Term& term) const;

  ExprId less(const Type& type, ExprId a, ExprId b);
  ExprId checked(const Node& node, Op op, ExprId a, ExprId b);
  ExprId unless(ExprId forbidden, const Span& span, std::string_view message, ExprId value);
  Term word(Type type, ExprId bits);

  Context& context_;
  Exprs& exprs_;
};

}  // namespace hypersafe::smv
