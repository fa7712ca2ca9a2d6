#pragma once

#include "spec/read.hpp"
#include "witness/witness.hpp"

namespace hypersafe {

/// A problem with one more trace in its outermost block, of a small model that counts steps. With it, a premise can say
/// different things at different steps, so the ordinary search can be held to given traces or to a bound.
class SideTrace {
 public:
  /// The count runs from 0 to `last`, and then goes to `after_last`.
  SideTrace(Exprs& exprs, const Problem& source, Value last, Value after_last);
  SideTrace(const SideTrace&) = delete;

  /// On the side trace.
  ExprId step() const { return step_; }
  /// A variable of an outermost trace.
  ExprId read(std::size_t trace, VarId id) const;
  /// Says that this variable has the value that `given` has at the step that is counted.
  ExprId follows(std::size_t trace, VarId id, const Trace& given) const;
  /// Adds a counter that starts at 0. Gives an input by which it grows, which never takes it past `most`.
  ExprId add_spending(Value most);

  /// The problem in which only traces count that always meet `condition`.
  Problem under(ExprId condition) const;

 private:
  ExprId declare(const char* name, Variable::Kind kind, Value last);
  unsigned index() const { return static_cast<unsigned>(source_.property.outer_block()); }

  Exprs& exprs_;
  const Problem& source_;
  Model model_;
  ExprId step_;
};

}  // namespace hypersafe
