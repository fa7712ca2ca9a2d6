#pragma once

#include "model/taint.hpp"

namespace hypersafe::query {

/// Says what the constraints of a relation do: which variables they compute, as an assignment would, and which they
/// only restrict. So `TRANS next(out) = (guess = key)` computes `out`, and leaves `guess` as free as it was.
///
/// An *unknown* is a value that the relation has to supply and that no assignment does: a start, a next value, or an
/// input of the step. A secret is never an unknown, because nothing may compute it.
class SolvedRelation {
 public:
  enum class Use {
    Defines,     ///< it gives its target exactly one value in every case, and so restricts nothing else
    Determines,  ///< it leaves its target at most one value
    Restricts,
  };

  struct Rule {
    ExprId written = kTrue;
    /// The constraint without its faults, and with the values of assigned variables put in.
    ExprId meaning = kTrue;
    /// The leaves of the unknowns that the meaning reads, other than inputs.
    std::vector<ExprId> unknowns;
    Use use = Use::Restricts;
    /// The variable that it defines or determines.
    VarId target = 0;
    /// The same equation could as well define one of these variables.
    std::vector<VarId> rivals;

    bool reads_any(const Exprs& exprs, const std::vector<bool>& is_marked) const;
  };

  /// `relation` is `model.initial` or `model.next`. `is_input` marks the variables that nothing carries over a step.
  SolvedRelation(Exprs& exprs, const Model& model, const Relation& relation, const std::vector<bool>& is_secret,
                 const std::vector<bool>& is_input);

  /// There is one rule for each constraint, in their order. A circuit's assumptions compute nothing, and have none.
  std::vector<Rule> rules;
  /// For each variable, whether rules define or determine it.
  std::vector<bool> is_computed;
  /// The flows of the assignments and the rules. A rule that restricts can influence each of its open unknowns.
  std::vector<Flow> flows;

  /// The unknowns of the rule that no rule computes.
  std::vector<VarId> open_in(const Exprs& exprs, const Rule& rule) const;
};

}  // namespace hypersafe::query
