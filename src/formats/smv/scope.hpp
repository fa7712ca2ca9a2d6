#pragma once

#include <memory>

#include "formats/smv/syntax.hpp"
#include "model/model.hpp"

namespace hypersafe::smv {

inline constexpr int kNoTrace = -1;

struct Local;
using Locals = std::shared_ptr<const Local>;

/// Where an expression stands: in a module instance of a model, or under a trace of a spec.
struct Scope {
  std::string_view instance;  ///< the full name; empty for main
  int trace = kNoTrace;
  /// This is the innermost of the indices and parameters around the expression.
  Locals locals;
  /// The expression is in a function of a model, so it knows neither the traces nor the named parts of a spec.
  bool is_in_function = false;

  Scope on(int other) const { return {instance, other, locals, is_in_function}; }
  Scope with(std::string_view name, Term value) const;
  /// Null if no index or parameter of this name is visible.
  const Local* find(std::string_view name) const;
};

/// An expression, together with the scope in which it was written.
struct Closure {
  NodeId id = kNoNode;
  Scope scope;
};

/// The index of a loop or a quantifier, or a parameter of a function or an action. An entry without a name marks a
/// call, and hides the entries of the caller.
struct Local {
  std::string_view name;
  Locals outer;
  /// A function's parameter stands for its argument, and gets a value when that is first lowered.
  mutable std::optional<Term> value;
  Closure argument;
  /// These say under which arms the call was made, and where.
  ExprId path = kTrue;
  Span call;
  /// So many calls lead here.
  std::size_t depth = 0;
};

/// Gives the constant indices and parameters, as in ", where i = 2, j = 0", or nothing.
std::string where_of(const Locals& locals, const Context& context);
/// Adds those values to the error, and a note for each call that leads to it.
Error located_in(Error error, const Locals& locals, const Context& context);

/// Throws Error if one of these has a bad parameter, is recursive, or expands to more calls than the limit allows.
void check_functions(const Tree& tree, std::span<const Function> functions);

}  // namespace hypersafe::smv
