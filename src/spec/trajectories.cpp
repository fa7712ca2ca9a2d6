#include "spec/trajectories.hpp"

#include <fmt/core.h>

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
    has_form = root.connective == Connective::Always;
    for (std::vector<std::uint32_t> pending = root.operands; !pending.empty() && has_form;) {
      const Formula::Node& node = body_.nodes[pending.back()];
      pending.pop_back();
      if (node.connective == Connective::And) {
        append(pending, node.operands);
      } else if (node.connective != Connective::Atom || !add(node.atom)) {
        has_form = false;
      }
    }
  }

  bool has_form = false;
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

/// The problem has one trajectory. The result reads the traces themselves in its place.
Problem in_lockstep(Exprs& exprs, Problem problem) {
  Property& property = problem.property;
  std::vector<ExprId*> atoms;
  for (Formula::Node& node : property.body.nodes) {
    if (node.connective == Connective::Atom) atoms.push_back(&node.atom);
  }
  for (Comparison& comparison : property.body.comparisons) atoms.push_back(&comparison.holds);
  exprs.substitute_in(atoms, [&](ExprId id) {
    return is_variable(exprs[id].op) ? exprs.on_trace(id, property.run_of(exprs[id].trace())) : kNoExpr;
  });
  property.quantifiers.resize(property.runs());
  problem.models.resize(property.runs());
  return problem;
}

/// Makes a formula in lockstep mean what it did under a trajectory. It gives false if no rule here does that.
bool rewrite_for_trajectory(Exprs& exprs, bool is_universal, Problem& problem) {
  Property& property = problem.property;
  const std::vector<ExprId> atoms = property.body.atoms();
  const auto reads_next = [&](ExprId atom) { return (exprs[atom].reads & Expr::kNext) != 0; };
  if (property.quantifiers[0].universal == is_universal && !property.alternates() &&
      std::none_of(atoms.begin(), atoms.end(), reads_next)) {
    stretch_traces(exprs, problem);
    return true;
  }
  const Equalities equalities(exprs, property.body);
  if (!equalities.has_form) return false;
  if (is_universal) {
    demand_constants(exprs, equalities, property.body);
    return true;
  }
  for (const std::set<TraceValue>& sides : equalities.classes) {
    if (traces_of(sides) != traces_of(equalities.classes[0])) return false;
  }
  read_at_changes(exprs, equalities, property);
  return true;
}

}  // namespace

std::optional<smv::Tree> add_paced_traces(const smv::Tree& tree, std::span<const smv::TrajectorySyntax> trajectories,
                                          Problem& problem) {
  if (trajectories.empty()) return {};
  std::vector<Quantifier>& quantifiers = problem.property.quantifiers;
  const std::size_t runs = quantifiers.size();
  for (const smv::TrajectorySyntax& trajectory : trajectories) {
    for (unsigned run = 0; run < runs; ++run) {
      quantifiers.push_back(
          {trajectory.is_universal, fmt::format("{}][{}", quantifiers[run].trace, trajectory.name), {}, run});
      problem.models.push_back(problem.models[run]);
    }
  }
  smv::Tree renamed = tree;
  for (std::size_t index = 0; index < trajectories.size(); ++index) {
    for (const smv::NodeId name : trajectories[index].traces) {
      for (std::size_t run = 0; run < runs; ++run) {
        if (quantifiers[run].trace == tree[name].text) renamed[name].text = quantifiers[(index + 1) * runs + run].trace;
      }
    }
  }
  return renamed;
}

void settle_trajectories(Exprs& exprs, std::span<const smv::TrajectorySyntax> trajectories, Problem& problem) {
  Property& property = problem.property;
  const std::size_t runs = property.runs();
  for (std::size_t trace = runs; trace < property.quantifiers.size(); ++trace)
    property.quantifiers[trace].trace = trajectories[trace / runs - 1].name;
  for (Formula::Node& node : property.body.nodes) {
    for (Mention& mention : node.mentions) mention.trace = property.run_of(mention.trace);
  }
  if (trajectories.size() > 1) return;
  if (Problem plain = in_lockstep(exprs, problem); rewrite_for_trajectory(exprs, trajectories[0].is_universal, plain))
    problem = std::move(plain);
}

}  // namespace hypersafe::spec
