#include "model/actions.hpp"

#include <fmt/format.h>

#include <unordered_set>

#include "base/collections.hpp"
#include "source/limits.hpp"

namespace hypersafe {
namespace {

/// Each rule reads as few inputs as it can, so that a search which picks them in order fails early.
std::vector<ExprId> rules_of_inputs(Exprs& exprs, const Model& model) {
  std::vector<ExprId> rules;
  ExprId takes_earlier = kFalse;
  for (const Action& action : model.actions) {
    const ExprId taken = model.variables[action.taken].now;
    rules.push_back(exprs.negate(exprs.both(takes_earlier, taken)));
    takes_earlier = exprs.either(takes_earlier, taken);
    for (const VarId id : action.arguments) {
      const Variable& argument = model.variables[id];
      rules.push_back(exprs.either(taken, exprs.equal(argument.now, exprs.constant(argument.domain.plainest()))));
    }
  }
  if (!model.actions.empty()) rules.push_back(takes_earlier);
  return rules;
}

ExprId rule_of_guard(Exprs& exprs, const Model& model, const Action& action) {
  return exprs.either(exprs.negate(model.variables[action.taken].now), action.guard);
}

std::vector<ExprId> rules_of(Exprs& exprs, const Model& model) {
  std::vector<ExprId> rules = rules_of_inputs(exprs, model);
  for (const Action& action : model.actions)
    append(rules, std::array{rule_of_guard(exprs, model, action), action.check});
  std::erase(rules, kTrue);
  return rules;
}

/// Where `stays` holds, the step keeps the state, whatever the assignments and the constraints say.
void keep_state_while(Exprs& exprs, Model& model, ExprId stays) {
  std::vector<bool> is_settled = model.free_variables(exprs);
  for (ExprId& constraint : model.next.constraints) constraint = exprs.either(stays, constraint);
  for (Assignment& assignment : model.next.assignments) {
    is_settled[assignment.target] = true;
    const ExprId now = model.variables[assignment.target].now;
    for (Choice& choice : assignment.choices)
      choice = {exprs.either(stays, choice.guard), exprs.ite(stays, now, choice.low),
                exprs.ite(stays, now, choice.high)};
  }
  for (VarId id = 0; id < is_settled.size(); ++id) {
    const Variable& variable = model.variables[id];
    if (!is_settled[id])
      model.next.constraints.push_back(exprs.either(exprs.negate(stays), exprs.equal(variable.next, variable.now)));
  }
}

}  // namespace

void add_action_rules(Exprs& exprs, Model& model) {
  const auto has_no_guard = [](const Action& action) { return action.guard == kTrue; };
  model.can_always_act =
      model.next.constraints.empty() && std::any_of(model.actions.begin(), model.actions.end(), has_no_guard);
  append(model.next.constraints, rules_of(exprs, model));
}

// A constraint of the user's may be the same as a rule, so each rule removes only one.
void remove_action_rules(Exprs& exprs, Model& model) {
  const std::vector<ExprId> rules = rules_of(exprs, model);
  std::unordered_multiset<ExprId> left(rules.begin(), rules.end());
  std::erase_if(model.next.constraints, [&](ExprId constraint) { return !left.extract(constraint).empty(); });
}

// One argument is put in at a time, since the guard of each value is then much smaller for the next.
ExprId for_some_values(Exprs& exprs, const Model& model, ExprId guard, std::span<const VarId> arguments) {
  const std::vector<ExprId> read = exprs.leaves({&guard, 1});
  std::vector<ExprId> cases{guard};
  for (const VarId id : arguments) {
    const Variable& argument = model.variables[id];
    if (!std::binary_search(read.begin(), read.end(), argument.now)) continue;
    if (argument.domain.last_code() >= limits::kArgumentTuples / cases.size()) {
      throw Error(argument.span, fmt::format("to see whether this action is enabled takes more than the limit of {} "
                                             "tuples of arguments",
                                             limits::kArgumentTuples));
    }
    std::vector<ExprId> refined;
    for (const ExprId known : cases) {
      for (std::uint64_t code = 0; code <= argument.domain.last_code(); ++code) {
        const ExprId value = exprs.constant(argument.domain.value(code));
        append(refined,
               exprs.substitute({&known, 1}, [&](ExprId own) { return own == argument.now ? value : kNoExpr; }));
      }
    }
    cases = std::move(refined);
  }
  ExprId any = kFalse;
  for (const ExprId own : cases) any = exprs.either(any, own);
  return any;
}

void add_action_rules_with_refusals(Exprs& exprs, Model& model, const std::vector<bool>& is_hidden) {
  model.can_always_act = model.next.constraints.empty();
  ExprId refused = kFalse;
  ExprId takes_hidden = kFalse;
  ExprId can_take_hidden = kFalse;
  std::vector<ExprId> rules = rules_of_inputs(exprs, model);
  for (const Action& action : model.actions) {
    const ExprId taken = model.variables[action.taken].now;
    std::vector<VarId> open = action.arguments;
    if (!is_hidden[action.taken]) std::erase_if(open, [&](VarId id) { return !is_hidden[id]; });
    const ExprId is_possible = for_some_values(exprs, model, action.guard, open);
    if (is_hidden[action.taken]) {
      takes_hidden = exprs.either(takes_hidden, taken);
      can_take_hidden = exprs.either(can_take_hidden, is_possible);
    } else {
      refused = exprs.either(refused, exprs.both(taken, exprs.negate(is_possible)));
    }
    if (is_hidden[action.taken] || is_possible != action.guard)
      model.next.constraints.push_back(rule_of_guard(exprs, model, action));
    rules.push_back(action.check);
  }
  refused = exprs.either(refused, exprs.both(takes_hidden, exprs.negate(can_take_hidden)));
  keep_state_while(exprs, model, refused);
  append(model.next.constraints, rules);
  std::erase(model.next.constraints, kTrue);
  model.names[kRefused].term = {kBoolean, refused, {}};
}

// A dead end that stutters has any inputs, and so has the last state of a path that needs no step from there.
std::string action_text(Evaluator& evaluator, const Model& model, const Valuation& step) {
  const auto is_taken = [&](const Action& action) { return step[action.taken] != 0; };
  evaluator.look_at(step, step);
  if (std::count_if(model.actions.begin(), model.actions.end(), is_taken) != 1) return "-";
  const Action& action = *std::find_if(model.actions.begin(), model.actions.end(), is_taken);
  const Named& named = model.names.at(model.variables[action.taken].name);
  std::vector<std::string> arguments;
  for (const std::string& suffix : named.suffixes()) {
    const Term& argument = model.names.at(model.variables[action.taken].name + suffix).term;
    arguments.push_back(fmt::format("{} = {}", suffix.substr(1),
                                    argument.type.format(evaluator(argument.value).value, evaluator.context())));
  }
  return fmt::format("{}{}{}", model.variables[action.taken].name,
                     arguments.empty() ? "" : fmt::format("({})", fmt::join(arguments, ", ")),
                     evaluator(action.guard).is(false) ? " refused" : "");
}

std::vector<bool> action_inputs(const Model& model) {
  std::vector<bool> belongs(model.variables.size());
  for (const Action& action : model.actions) {
    belongs[action.taken] = true;
    for (const VarId id : action.arguments) belongs[id] = true;
  }
  return belongs;
}

}  // namespace hypersafe
