#include "compose/circuit/product_circuit.hpp"

#include <fmt/core.h>

#include "base/collections.hpp"
#include "compose/concrete.hpp"
#include "hypersafe/compose/aiger.hpp"

namespace hypersafe {
namespace compose {

using Kind = spec::NormalForm::Kind;

bool constrains_only_inputs(const Exprs& exprs, const Model& model) {
  const auto reads_state = [&](ExprId id) { return (exprs[id].reads & (Expr::kState | Expr::kNext)) != 0; };
  return std::none_of(model.next.constraints.begin(), model.next.constraints.end(), reads_state);
}

bool ProductCircuit::prefixes_suffice(const Workshop& workshop, const Problem& problem, const spec::Goal& goal) {
  const auto always_continues = [&](const Model* model) {
    return model->fairness.empty() && constrains_only_inputs(workshop.context.exprs, *model);
  };
  return problem.property.kind == Property::Kind::Invariant ||
         (goal.is_finite && !goal.is_all_premises() && premises_read_only_inputs(workshop, problem, goal) &&
          std::all_of(problem.models.begin(), problem.models.end(), always_continues));
}

ProductCircuit::ProductCircuit(const Workshop& workshop, const Problem& problem, const spec::NormalForm& form,
                               const spec::Goal& goal, Variant variant)
    : workshop_(workshop),
      problem_(problem),
      form_(form),
      exprs_(workshop.context.exprs),
      netlist_(exprs_),
      fault_analysis_(exprs_),
      is_first_(exprs_.negate(netlist_.earlier("$started", kTrue))),
      state_{exprs_.negate(is_first_)},
      has_premises_(goal.has_premises()),
      finds_prefixes_(variant.ignores_continuation || prefixes_suffice(workshop, problem, goal)),
      prefix_(variant.prefix) {
  ExprId are_paths = kTrue;
  for (std::size_t trace = 0; trace < problem.models.size(); ++trace) {
    const Model& model = *problem.models[trace];
    const CopyCircuit& copy =
        copies_.emplace_back(netlist_, workshop.total(model), problem.property.body.leaves_on(exprs_, trace),
                             problem.property.quantifiers[trace].trace, is_first_);
    append(state_, copy.state);
    append(fairness_, copy.fairness);
    are_paths =
        exprs_.both(are_paths, is_invariant_of_states(exprs_, problem.property) ? copy.is_reached : copy.is_path);
    bad_ = exprs_.either(bad_, copy.faults);
  }
  const MonitorPart premises = add_monitor(goal.premises, "$premise");
  const MonitorPart rest = add_monitor(goal.rest, "$goal");
  ExprId is_consistent = exprs_.both(premises.is_consistent, rest.is_consistent);
  if (prefix_) is_consistent = exprs_.both(is_consistent, meets_deadline(*prefix_, rest.claims_nothing));
  const ExprId was_consistent = exprs_.negate(netlist_.earlier("$left_the_formula", exprs_.negate(is_consistent)));
  const ExprId is_run = exprs_.both(are_paths, was_consistent);
  spec_faults_ = exprs_.both(is_run, spec_faults_);
  const ExprId is_met =
      finds_prefixes_ ? exprs_.both(exprs_.both(is_run, is_consistent), rest.claims_nothing) : closes_loop(is_run);
  bad_ = exprs_.either(exprs_.either(bad_, spec_faults_), is_met);
}

ExprId ProductCircuit::literal(ExprId atom) {
  const Total total = fault_analysis_.split(atom);
  const std::vector<ExprId> parts = exprs_.substitute(std::array{total.value, total.fault}, [&](ExprId id) {
    const Expr leaf = exprs_[id];
    if (!is_variable(leaf.op)) return kNoExpr;
    return (leaf.op == Op::Next ? copies_[leaf.trace()].next : copies_[leaf.trace()].now)[leaf.variable()];
  });
  spec_faults_ = exprs_.either(spec_faults_, parts[1]);
  return parts[0];
}

// Each value is a lower bound on the truth of its subformula, which is enough in negation normal form.
ProductCircuit::MonitorPart ProductCircuit::add_monitor(spec::NnfId root, const std::string& name) {
  MonitorPart part;
  const auto require = [&](ExprId condition, ExprId consequence) {
    part.is_consistent = exprs_.both(part.is_consistent, exprs_.either(exprs_.negate(condition), consequence));
  };
  const bool is_invariant =
      form_[root].kind == Kind::Release && form_[root].operands[0] == spec::NormalForm::kFalseFormula;
  if (is_invariant) root = form_[root].operands[1];
  std::unordered_map<spec::NnfId, ExprId> values;
  for (const spec::NnfId id : form_.below({root})) {
    const spec::NormalForm::Node& node = form_[id];
    ExprId& value = values[id];
    if (node.kind <= Kind::Or) {
      value = node.kind == Kind::Literal ? literal(node.literal) : values.at(node.operands[0]);
      for (const spec::NnfId operand : node.operands)
        value = exprs_.make(node.kind == Kind::And ? Op::And : Op::Or, value, values.at(operand));
      continue;
    }
    const bool is_past = node.kind >= Kind::Yesterday;
    const ExprId latch = state_.emplace_back(netlist_.latch(fmt::format("{}{}", name, values.size())));
    ExprId other = is_past ? latch : netlist_.input(fmt::format("{}{}$next", name, values.size()));
    if (node.kind == Kind::WeakYesterday || node.kind == Kind::Triggered) other = exprs_.either(is_first_, other);
    const ExprId left = values.at(node.operands.front());
    const ExprId right = values.at(node.operands.back());
    value = node.operands.size() == 1                              ? other
            : node.kind == Kind::Until || node.kind == Kind::Since ? exprs_.either(right, exprs_.both(left, other))
                                                                   : exprs_.both(right, exprs_.either(left, other));
    const ExprId subject = node.operands.size() == 1 ? right : value;
    netlist_.connect(latch, is_past ? subject : other);
    if (is_past) continue;
    require(latch, subject);
    if (!node.constrains_inputs) part.claims_nothing = exprs_.both(part.claims_nothing, exprs_.negate(other));
    if (node.kind == Kind::Until) fairness_.push_back({kTrue, exprs_.either(right, exprs_.negate(other))});
  }
  require(is_invariant ? kTrue : is_first_, values.at(root));
  return part;
}

// The latches that count are part of the state, so no loop closes before the deadline.
ExprId ProductCircuit::meets_deadline(std::size_t positions, ExprId is_complete) {
  ExprId is_due = kTrue;
  for (std::size_t position = 1; position < positions; ++position) {
    is_due = state_.emplace_back(netlist_.earlier(fmt::format("$step{}", position), is_due));
  }
  return exprs_.either(exprs_.negate(is_due), is_complete);
}

ExprId ProductCircuit::closes_loop(ExprId is_run) {
  const ExprId guess = netlist_.input("$loop_starts");
  const ExprId was_in_loop = netlist_.earlier("$in_loop", guess);
  starts_loop_ = exprs_.both(guess, exprs_.negate(was_in_loop));
  ExprId closes = exprs_.both(is_run, was_in_loop);
  for (std::size_t i = 0; i < state_.size(); ++i) {
    const ExprId saved = netlist_.earlier(fmt::format("$saved{}", i), exprs_.both(starts_loop_, state_[i]));
    closes = exprs_.both(closes, exprs_.equal(saved, state_[i]));
  }
  const ExprId is_in_loop = exprs_.either(was_in_loop, guess);
  for (std::size_t i = 0; i < fairness_.size(); ++i) {
    const ExprId granted = netlist_.earlier(fmt::format("$granted{}", i), exprs_.both(is_in_loop, fairness_[i].grant));
    const ExprId request = fairness_[i].request;
    const ExprId requested =
        request == kTrue ? kTrue : netlist_.earlier(fmt::format("$requested{}", i), exprs_.both(is_in_loop, request));
    closes = exprs_.both(closes, exprs_.either(granted, exprs_.negate(requested)));
  }
  return closes;
}

Witness ProductCircuit::witness_of(std::string_view input_bits, std::size_t positions) const {
  Witness witness{.traces = std::vector<Trace>(copies_.size())};
  Evaluator evaluator(workshop_.context);
  const auto values_of = [&](const std::vector<ExprId>& variables) {
    Valuation valuation;
    for (const ExprId variable : variables) valuation.push_back(evaluator(variable).value);
    return valuation;
  };
  const std::vector<Valuation> run = netlist_.simulate(workshop_.context, input_bits, positions);
  for (std::size_t position = 0; position < positions; ++position) {
    evaluator.look_at(run[position], run[position]);
    for (std::size_t trace = 0; trace < copies_.size(); ++trace)
      witness.traces[trace].push_back(values_of(copies_[trace].now));
    if (evaluator(starts_loop_).is(true)) witness.loop = position;
  }
  const bool spec_faults = evaluator(spec_faults_).is(true);
  for (std::size_t trace = 0; trace < copies_.size(); ++trace) {
    const Model& model = *problem_.models[trace];
    Trace& own = witness.traces[trace];
    Valuation after = values_of(copies_[trace].next);
    // The step after the last position is free to be none, where only its state counts.
    for (VarId id = 0; id < after.size(); ++id) {
      const Domain& domain = model.variables[id].domain;
      for (Value* value : {&own.back()[id], &after[id]}) *value = domain.contains(*value) ? *value : domain.plainest();
    }
    if (evaluator(copies_[trace].faults).is(true)) {
      Evaluator judge(workshop_.context);
      if (const Judgement start = judge_initial(model, own[0], judge); start.fault)
        throw ReachableFault(*start.fault, {{"", &model, {}}});
      throw ReachableFault(judge_step(model, own.back(), after, judge).fault.value(), {{"", &model, own}});
    }
    if (finds_prefixes_ || spec_faults) own.push_back(std::move(after));
  }
  if (spec_faults) throw spec_fault(workshop_.context, problem_, std::move(witness));
  if (finds_prefixes_) {
    witness.prefix = positions;
    witness.repeats_inputs = has_premises_;
  } else {
    for (std::size_t trace = 0; trace < copies_.size(); ++trace) {
      Trace& own = witness.traces[trace];
      for (VarId id = 0; id < own.back().size(); ++id) {
        if (problem_.models[trace]->variables[id].is_input()) own.back()[id] = own[witness.loop.value()][id];
      }
    }
    witness.prefix = prefix_;
    tighten(witness);
  }
  return witness;
}

}  // namespace compose

std::string compose_aiger(Context& context, const Problem& problem, bool is_ascii) {
  const Property& property = problem.property;
  if (property.alternates())
    throw Error(property.span, "a formula with both forall and exists has no self-composition");
  Workers workers(1);
  const Budget budget;
  std::map<const Model*, explore::TotalModel> totals;
  const compose::Workshop workshop{context, workers, budget, {}, totals};
  spec::NormalForm form(context.exprs, property.body);
  return compose::ProductCircuit(workshop, problem, form, spec::witness_goal(form, property), {}).to_aiger(is_ascii);
}

}  // namespace hypersafe
