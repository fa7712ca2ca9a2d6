#include "spec/trajectories.hpp"

#include <fmt/core.h>

#include <map>
#include <set>

#include "base/collections.hpp"
#include "formats/smv/temporal.hpp"
#include "spec/stretching.hpp"

namespace hypersafe::spec {
namespace {

/// An expression of one trace, moved to trace 0.
using TraceValue = std::pair<unsigned, ExprId>;

/// A body `G p`, where p is a conjunction of equalities between traces and of conditions on one trace.
class Equalities {
 public:
  Equalities(Exprs& exprs, const Formula& body) : exprs_(exprs), body_(body) {
    const Formula::Node& root = body.nodes.back();
    if (root.connective != Connective::Always) outside = root.span;
    for (std::vector<std::uint32_t> pending = root.operands; !pending.empty() && !outside;) {
      const Formula::Node& node = body_.nodes[pending.back()];
      pending.pop_back();
      if (node.connective == Connective::And) {
        append(pending, node.operands);
      } else if (node.connective != Connective::Atom || !add(node.atom)) {
        outside = node.span;
      }
    }
  }

  /// The first part that has another form.
  std::optional<Span> outside;
  /// Each holds sides that must all be equal.
  std::vector<std::set<TraceValue>> classes;
  std::vector<TraceValue> conditions;

 private:
  std::optional<TraceValue> value_of(ExprId id) {
    std::set<unsigned> traces;
    for (const ExprId leaf : exprs_.leaves({&id, 1})) traces.insert(exprs_[leaf].trace());
    if (traces.size() > 1 || exprs_[id].may_fault() || (exprs_[id].reads & Expr::kNext) != 0) return {};
    return TraceValue{traces.empty() ? 0 : *traces.begin(), exprs_.on_trace(id, 0)};
  }

  bool add(ExprId atom) {
    for (const ExprId conjunct : exprs_.conjuncts(atom)) {
      if (const std::optional<TraceValue> condition = value_of(conjunct)) {
        conditions.push_back(*condition);
        continue;
      }
      const Expr node = exprs_[conjunct];
      if (node.op != Op::Equal) return false;
      const std::optional<TraceValue> left = value_of(node.args[0]);
      const std::optional<TraceValue> right = value_of(node.args[1]);
      if (!left || !right) return false;
      std::set<TraceValue> joined{*left, *right};
      std::erase_if(classes, [&](const std::set<TraceValue>& other) {
        const bool overlaps = other.contains(*left) || other.contains(*right);
        if (overlaps) joined.insert(other.begin(), other.end());
        return overlaps;
      });
      classes.push_back(std::move(joined));
    }
    return true;
  }

  Exprs& exprs_;
  const Formula& body_;
};

std::set<unsigned> traces_of(const std::set<TraceValue>& sides) {
  std::set<unsigned> traces;
  for (const auto& [trace, value] : sides) traces.insert(trace);
  return traces;
}

/// Some trajectory keeps the values equal exactly if the traces go through the same values in the same order.
void read_at_changes(Exprs& exprs, const Equalities& equalities, Property& property) {
  std::vector<TraceValue> watched = equalities.conditions;
  for (const std::set<TraceValue>& sides : equalities.classes) append(watched, sides);
  for (const auto& [trace, value] : watched) {
    std::optional<Reading>& at = property.quantifiers[trace].at;
    if (!at) at = Reading{Reading::is_first_step(exprs)};
    at->condition =
        exprs.either(at->condition, exprs.negate(exprs.equal(value, exprs.on_trace(value, Reading::kBefore))));
  }
}

/// Some trajectory pairs any two positions, so all keep the values equal exactly if those never change.
void demand_constants(Exprs& exprs, const Equalities& equalities, Formula& body) {
  std::vector<ExprId> values;
  for (const std::set<TraceValue>& sides : equalities.classes) {
    for (const auto& [trace, value] : sides) values.push_back(exprs.on_trace(value, trace));
  }
  const std::uint32_t in_lockstep = body.root();
  const Span span = body.nodes.back().span;
  std::vector<Mention> mentions;
  for (const Formula::Node& node : body.nodes) append(mentions, node.mentions);
  smv::add_changed(exprs, body, values, mentions, span);
  for (const Connective connective : {Connective::Not, Connective::Always, Connective::Next})
    body.add({connective, {body.root()}, kNoExpr, {}, span});
  body.add({Connective::And, {in_lockstep, body.root()}, kNoExpr, {}, span});
}

}  // namespace

void remove_trajectories(Exprs& exprs, std::span<const smv::TrajectorySyntax> trajectories, Problem& problem) {
  Property& property = problem.property;
  const auto give_up = [&](const std::string& part) {
    property.kind = Property::Kind::Other;
    property.why_unchecked = fmt::format(
        "One trajectory is decided, over G of equalities or if all quantifiers are universal, but {}. Say at which "
        "steps each trace is "
        "read, as in: forall A at (changed(x)). forall B at (changed(x)). G (x[A] = x[B])",
        part);
  };
  if (trajectories.size() > 1) return give_up(fmt::format("'{}' is a second one", trajectories[1].name));
  const std::vector<ExprId> atoms = property.body.atoms();
  const auto reads_next = [&](ExprId atom) { return (exprs[atom].reads & Expr::kNext) != 0; };
  const bool is_all_forall =
      trajectories[0].is_universal && property.quantifiers[0].universal && !property.alternates();
  if (is_all_forall && std::none_of(atoms.begin(), atoms.end(), reads_next)) return stretch_traces(exprs, problem);
  const Equalities equalities(exprs, property.body);
  if (equalities.outside) return give_up(fmt::format("'{}' is outside that form", equalities.outside->summary(100)));
  if (trajectories[0].is_universal) return demand_constants(exprs, equalities, property.body);
  for (const std::set<TraceValue>& sides : equalities.classes) {
    if (traces_of(sides) != traces_of(equalities.classes[0])) return give_up("these do not all relate the same traces");
  }
  read_at_changes(exprs, equalities, property);
}

}  // namespace hypersafe::spec
