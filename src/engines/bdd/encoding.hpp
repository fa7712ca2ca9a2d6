#pragma once

#include "engines/bdd/manager.hpp"
#include "engines/bdd/order.hpp"
#include "model/evaluator.hpp"

namespace hypersafe::engines {

/// Some variables of a model as variables of BuDDy. Each bit of a state variable has one for its value now, and the one
/// after it for its next value.
class BddEncoding {
 public:
  enum class Role : std::uint8_t { Unused, Now, Next, Input };

  /// Restarts BuDDy.
  BddEncoding(const Model& model, const VariableOrder& order);

  /// The expressions cannot fault. Where a variable has a code outside its domain, their values mean nothing.
  Bdd translate(Exprs& exprs, ExprId condition) const;
  std::vector<Bdd> conjuncts_of(Exprs& exprs, std::span<const ExprId> conditions) const;
  /// For each variable, that its code is in its domain.
  std::vector<Bdd> domains(Role role) const;

  const std::vector<Role>& roles() const { return roles_; }
  /// The bit must be in use.
  VarId variable_of(int bit) const { return owners_[bit].variable; }
  Bdd to_next(const Bdd& set) const { return bdd_replace(set, to_next_); }
  Bdd to_now(const Bdd& set) const { return bdd_replace(set, to_now_); }

  /// The one state, or next state, of a valuation.
  Bdd cube_of(const Valuation& values, Role role) const;
  /// The least member of a set that is not empty. What is not encoded has its plainest value.
  Valuation pick(const Bdd& set) const;
  /// In decimal.
  std::string count_states(const Bdd& set) const;

 private:
  struct Bit {
    VarId variable;
    unsigned index;
  };

  std::vector<Bdd> translate(Exprs& exprs, std::span<const ExprId> conditions, bool splits) const;
  ExprId value_of(Exprs& exprs, const Expr& leaf) const;

  const Model& model_;
  /// By variable of the model, from the lowest bit.
  std::vector<std::vector<int>> bits_;
  /// By variable of BuDDy.
  std::vector<Role> roles_;
  std::vector<Bit> owners_;
  /// BuDDy frees these when it ends.
  bddPair* to_next_;
  bddPair* to_now_;
};

}  // namespace hypersafe::engines
