#pragma once

#include <map>
#include <optional>

#include "model/formula.hpp"

namespace hypersafe::spec {

using NnfId = std::uint32_t;

/// Formulas in negation normal form. Each maximal part without temporal operators is fused into one literal.
///
/// Invariant: a rewrite here also keeps the meaning on finite prefixes (so `X TRUE` stays), because the length of a
/// counterexample is defined on the formula as it was written.
class NormalForm {
 public:
  enum class Kind { Literal, And, Or, Next, Until, Release, Yesterday, WeakYesterday, Since, Triggered };

  struct Node {
    Kind kind = Kind::Literal;
    std::vector<NnfId> operands;
    ExprId literal = kNoExpr;
    bool has_until = false;
    bool has_release = false;
    bool has_past = false;
    /// Some Until may be demanded anew for ever.
    bool has_recurrence = false;
    /// It is `G p` under any `X`s, or a conjunction of such, where each p reads only inputs.
    bool constrains_inputs = false;
    /// An And whose operands that constrain inputs are premises to its others, as in `F (G same_inputs & F leak)`.
    bool has_own_premises = false;
    /// It has a Release that is no such premise.
    bool needs_lasso = false;
  };

  static constexpr NnfId kFalseFormula = 0;
  static constexpr NnfId kTrueFormula = 1;

  NormalForm(Exprs& exprs, const Formula& source);

  const Node& operator[](NnfId id) const { return nodes_[id]; }
  const Formula& source() const { return source_; }

  NnfId of(std::uint32_t source_node, bool positive);
  NnfId junction(Kind kind, const std::vector<NnfId>& operands);
  /// Holds where a finite prefix shows that `id` does, but for premises on inputs inside it.
  NnfId settled(NnfId id);
  /// The roots and all their subformulas, operands first.
  std::vector<NnfId> below(std::vector<NnfId> roots) const;

 private:
  NnfId convert(const Formula::Node& node, bool positive);
  void classify(Node& node) const;
  NnfId literal(ExprId expr) { return make(Kind::Literal, {}, expr); }
  NnfId make(Kind kind, std::vector<NnfId> operands, ExprId literal = kNoExpr);

  Exprs& exprs_;
  const Formula& source_;
  std::vector<Node> nodes_;
  std::map<std::tuple<Kind, ExprId, std::vector<NnfId>>, NnfId> ids_;
  std::vector<std::array<std::optional<NnfId>, 2>> converted_;
  std::map<NnfId, NnfId> settled_;
};

/// A subformula of the source, or its negation.
struct Signed {
  std::uint32_t node;
  bool positive;
  /// It counts only where a finite prefix settles it.
  bool is_settled = false;
  bool operator==(const Signed&) const = default;
};

/// What the search looks for: a tuple of traces that satisfies both parts.
struct Goal {
  NnfId premises = NormalForm::kTrueFormula;  ///< assumptions that no prefix can show to hold
  NnfId rest = NormalForm::kTrueFormula;
  /// `rest` is co-safety: a finite prefix completes it.
  bool is_finite = false;
  std::vector<ExprId> premise_atoms;
  /// Every premise is `G p` without temporal operators in p.
  bool premises_are_invariants = true;
  /// What the premises demand of every position, without temporal operators.
  ExprId invariant = kTrue;
  /// The conjuncts of the source that make up the premises and the rest.
  std::vector<Signed> premise_parts;
  std::vector<Signed> rest_parts;

  bool has_inner_premises = false;
  /// Some premise is no assumption of the formula, but says that a conclusion such as `F p` never comes true; and p
  /// is not just up to the inputs.
  bool denies_eventuality = false;
  /// A literal that must hold in every step up to the one that completes the rest.
  NnfId assumed = NormalForm::kTrueFormula;
  /// A prefix is complete only once it owes no premise either, so that a search meets every atom that can matter.
  bool never_completes = false;

  bool has_premises() const { return premises != NormalForm::kTrueFormula || has_inner_premises; }
  /// No prefix is then more telling than another.
  bool is_all_premises() const { return has_premises() && rest == NormalForm::kTrueFormula; }
};

Goal goal_of(NormalForm& form, const std::vector<Signed>& conjuncts);
std::vector<Signed> conjuncts_of(const Formula& formula, Signed whole);

/// The conjuncts that refute a formula of `forall`s, or that satisfy one of `exists`s.
std::vector<Signed> witness_conjuncts(const Property& property);
Goal witness_goal(NormalForm& form, const Property& property);

/// If the witness goal asks for a lasso, or denies an eventuality: conjuncts for those of its witnesses that a finite
/// prefix settles. Nothing if there can be none.
std::optional<std::vector<Signed>> settled_conjuncts(NormalForm& form, const Property& property);

/// The conjuncts of a negated body that are assumptions: its premises, and what stands left of a top-level `->`.
std::vector<Signed> assumptions_of(NormalForm& form);

}  // namespace hypersafe::spec
