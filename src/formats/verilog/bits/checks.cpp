#include "formats/verilog/bits/checks.hpp"

#include <fmt/format.h>

#include "base/collections.hpp"
#include "formats/circuit/signals.hpp"

namespace hypersafe::verilog {
namespace {

/// Whether a step leaves nothing owed: each request up to it has been met.
ExprId is_settled(Exprs& exprs, Variables& variables, ExprId is_requested, ExprId is_met) {
  if (is_requested == kTrue) return is_met;
  const auto is_owed = std::make_shared<ExprId>();
  const VarId was_owed = variables.state("$due", {}, [is_owed] { return *is_owed; });
  variables.start_at(was_owed, 0);
  *is_owed = exprs.both(exprs.either(variables.now(was_owed), is_requested), exprs.negate(is_met));
  return exprs.negate(*is_owed);
}

Property always_eventually(const Check& check, ExprId atom) {
  const Span span = check.place.span();
  Property property{.name = check.name, .kind = Property::Kind::Ltl, .quantifiers = {{true, "A"}}, .span = span};
  Formula& body = property.body;
  body.add({Connective::Atom, {}, atom, {}, span});
  body.add({Connective::Eventually, {body.root()}, kNoExpr, {}, span});
  body.add({Connective::Always, {body.root()}, kNoExpr, {}, span});
  return property;
}

}  // namespace

void add_checks(const Netlist& netlist, Nets& nets, Context& context, Model& model) {
  Exprs& exprs = context.exprs;
  std::vector<Check> checks = netlist.checks;
  const auto position = [](const Check& check) {
    return std::tuple(check.place.file != nullptr ? check.place.file->name() : "", check.place.line,
                      check.place.column);
  };
  std::stable_sort(checks.begin(), checks.end(),
                   [&](const Check& a, const Check& b) { return position(a) < position(b); });
  const auto fails = [&](const Check& check) { return nets.gates().bit(check.is_enabled, 0); };
  const auto settles = [&](const Check& check) {
    const ExprId is_requested = nets.gates().bit(check.is_enabled, 0);
    return is_settled(exprs, nets.variables(), is_requested, nets.gates().bit(check.is_met, 0));
  };

  std::vector<std::string> assumed_at;
  for (const Check& check : checks) {
    if (!check.claim->is_assumption) continue;
    if (check.claim->is_eventual) model.fairness.push_back({kTrue, settles(check)});
    if (!check.claim->is_eventual) model.next.constraints.push_back(exprs.negate(fails(check)));
    const std::string place = fmt::format("{}:{}", std::get<0>(position(check)), check.place.line);
    if (!contains(assumed_at, place)) assumed_at.push_back(place);
  }
  model.has_assumptions = !model.next.constraints.empty();
  if (!assumed_at.empty())
    model.notes.push_back(fmt::format("This rests on the design's assumptions at {}.", fmt::join(assumed_at, ", ")));

  // A label in a loop names all rounds of its assertion.
  std::map<std::string, ExprId> labelled;
  for (const Check& check : checks) {
    if (check.claim->is_assumption || check.claim->is_eventual || check.name.empty()) continue;
    ExprId& any = labelled.try_emplace(check.name, kFalse).first->second;
    any = exprs.either(any, fails(check));
  }
  for (const Check& check : checks) {
    if (check.claim->is_assumption) continue;
    if (check.claim->is_eventual) {
      model.properties.push_back(always_eventually(check, settles(check)));
    } else if (const ExprId bad = check.name.empty() ? fails(check) : std::exchange(labelled[check.name], kNoExpr);
               bad != kNoExpr) {
      model.properties.push_back(circuit::never(context, model, check.name, bad, check.place.span()));
    }
  }
}

}  // namespace hypersafe::verilog
