#include "symbolic/duel.hpp"

#include "base/collections.hpp"
#include "model/freedom.hpp"
#include "spec/split_body.hpp"
#include "witness/lassos.hpp"

namespace hypersafe::symbolic {
namespace {

std::vector<ExprId> leaves_of(const Exprs& exprs, const spec::NormalForm& form, std::vector<spec::NnfId> formulas) {
  std::vector<ExprId> literals;
  for (const spec::NnfId id : form.below(std::move(formulas))) {
    if (form[id].kind == spec::NormalForm::Kind::Literal) literals.push_back(form[id].literal);
  }
  return exprs.leaves(literals);
}

bool relates_sides_always(const Exprs& exprs, const spec::NormalForm& form, spec::NnfId formula, std::size_t outer) {
  const auto is_outer = [&](ExprId leaf) { return exprs[leaf].trace() < outer; };
  const std::vector<spec::NnfId> parts = form.below({formula});
  return std::any_of(parts.begin(), parts.end(), [&](spec::NnfId id) {
    const bool is_release = form[id].kind == spec::NormalForm::Kind::Release;
    if (!is_release && form[id].kind != spec::NormalForm::Kind::Until) return false;
    const std::vector<ExprId> leaves = leaves_of(exprs, form, {form[id].operands[is_release ? 1 : 0]});
    return std::any_of(leaves.begin(), leaves.end(), is_outer) && !std::all_of(leaves.begin(), leaves.end(), is_outer);
  });
}

}  // namespace

Duel::Duel(Exprs& exprs, const Problem& problem, const Facts& facts, unsigned lookahead)
    : problem_(problem), whole_(exprs) {
  spec::NormalForm form(exprs, problem.property.body);
  const spec::SplitBody parts = spec::split_body(exprs, form, problem.property);
  outer_ = add_side(facts, problem.property.outer_block(), form, parts.outer);
  add_prophecies(form, parts.inner, lookahead);
  first_inner_ = static_cast<VarId>(whole_.model.variables.size());
  inner_ = add_side(facts, problem.models.size(), form, parts.inner);
  // The monitor of `F (p & H q)` gives up as soon as q fails, which is before the formula as it is written does.
  ends_with_candidates_ = form[parts.outer].kind == spec::NormalForm::Kind::Literal && !form[parts.inner].has_past;
  ties_steps_ = relates_sides_always(exprs, form, parts.inner, problem.property.outer_block());
}

// A free variable becomes an input, so that no set of states has to speak of it.
ModelCopy& Duel::add_copy(const Facts& facts) {
  const std::size_t trace = copies_.size();
  const TotalModel& total = facts.total(*problem_.models[trace]);
  const std::string& name = problem_.property.quantifiers[trace].trace;
  const Slice slice(whole_.exprs, total, problem_.property.leaves_on(whole_.exprs, trace), {});
  std::map<VarId, VarId> inputs;
  for (const VarId id : slice.with_role(Slice::Role::Input)) {
    const Variable& variable = total.model.variables[id];
    inputs[id] = whole_.declare(name + '.' + variable.name, Variable::Kind::Input, variable.type, variable.domain);
  }
  return copies_.emplace_back(whole_, total, name, inputs);
}

void Duel::add_prophecies(const spec::NormalForm& form, spec::NnfId inner_part, unsigned lookahead) {
  Exprs& exprs = whole_.exprs;
  for (const ExprId leaf : lookahead == 0 ? std::vector<ExprId>() : leaves_of(exprs, form, {inner_part})) {
    if (exprs[leaf].trace() >= copies_.size()) continue;
    const ModelCopy& copy = copies_[exprs[leaf].trace()];
    if (copy.source().variables[exprs[leaf].variable()].kind == Variable::Kind::Frozen) continue;
    const Variable variable = whole_.model.variables[copy.variable(exprs[leaf].variable())];
    // Each link of the chain is now what the one before it is after the step. An input needs a first link for itself.
    ExprId foretold = variable.is_input() ? variable.now : variable.next;
    for (unsigned link = variable.is_input() ? 0 : 1; link <= lookahead; ++link) {
      const VarId id =
          whole_.declare(std::to_string(link) + variable.name, Variable::Kind::State, variable.type, variable.domain);
      outer_.next.constraints.push_back(exprs.equal(whole_.now(id), std::exchange(foretold, whole_.next(id))));
    }
  }
}

Duel::Side Duel::add_side(const Facts& facts, std::size_t end, const spec::NormalForm& form, spec::NnfId formula) {
  Side side;
  while (copies_.size() < end) {
    ModelCopy& copy = add_copy(facts);
    copy.add_start({});
    copy.add_steps({});
    for (const Fairness& condition : copy.total().fairness)
      side.fairness.push_back({copy.translate(condition.request), copy.translate(condition.grant)});
  }
  const spec::Goal goal{.rest = formula};
  const Tableau::Literals literals = translate_literals(whole_.exprs, form, goal, copies_, literals_);
  const Tableau tableau(whole_, form, goal, literals, {});
  whole_.require(tableau.is_consistent());
  append(side.fairness, tableau.fairness());
  side.initial = std::exchange(whole_.model.initial, {});
  side.next = std::exchange(whole_.model.next, {});
  return side;
}

Duel::Looping Duel::looping(bool has_inner_side) const {
  ModelBuilder own(whole_.exprs);
  own.model.variables = model().variables;
  if (!has_inner_side) own.model.variables.resize(first_inner_);
  for (const Side* side : sides(has_inner_side)) {
    append(own.model.initial.assignments, side->initial.assignments);
    append(own.model.initial.constraints, side->initial.constraints);
    append(own.model.next.assignments, side->next.assignments);
    append(own.model.next.constraints, side->next.constraints);
  }
  std::vector<bool> is_frozen(own.model.variables.size());
  for (const Assignment& assignment : own.model.next.assignments)
    is_frozen[assignment.target] = is_single(assignment) && assignment.choices[0].low == own.now(assignment.target);
  std::vector<VarId> compared;
  for (VarId id = has_inner_side ? first_inner_ : 0; id < is_frozen.size(); ++id) {
    if (!is_frozen[id] && !own.model.variables[id].is_input()) compared.push_back(id);
  }
  LoopWatch watch = add_loop_watch(own, compared, (has_inner_side ? inner_ : outer_).fairness);
  return {std::move(own.model), std::move(watch)};
}

Witness Duel::witness_of(const Trace& run, std::size_t loop, std::optional<std::size_t> prefix) const {
  Witness witness{.loop = loop, .prefix = prefix};
  for (std::size_t trace = 0; trace < problem_.property.outer_block(); ++trace) {
    Trace& own = witness.traces.emplace_back();
    for (std::size_t position = 0; position + 1 < run.size(); ++position)
      own.push_back(copies_[trace].values_in(run[position]));
    own.push_back(own[loop]);
  }
  witness::tighten(witness);
  return witness;
}

}  // namespace hypersafe::symbolic
