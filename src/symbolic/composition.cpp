#include "symbolic/composition.hpp"

#include "base/collections.hpp"
#include "witness/lassos.hpp"

namespace hypersafe::symbolic {

Composition::Composition(Exprs& exprs, const Task& task, const Facts& facts, const Aim& aim,
                         const KnownSteps& known_steps)
    : exprs_(exprs), task_(task), facts_(facts), aim_(aim), whole_(exprs) {
  if (aim.kind == Aim::ContinuedPrefix) was_completed_ = whole_.state("$completed", 0);
  if (task.property().skips_steps()) {
    if (aim.kind == Aim::SpecFault)
      throw Error(task.property().span, "a formula with 'at' whose atoms can fault has no self-composition");
    pacing_.emplace(whole_, task.property().quantifiers);
  } else {
    add_fault_selector();
  }
  // The premises bind every step of these runs, but not the steps that lead to a fault.
  const bool keeps_premises = !faulty_copy_ && (aim.kind == Aim::Prefix || aim.is_lasting());
  const std::size_t traces = task.problem->models.size();
  const Sharing nothing(traces);
  const Sharing& sharing = keeps_premises && task.sharing != nullptr ? *task.sharing : nothing;
  for (std::size_t trace = 0; trace < traces; ++trace) add_copy(trace, known_steps, sharing);
  if (pacing_) pacing_->connect(copies_);
  if (aim.kind == Aim::Step) {
    target_.in_step = whole_.input("$step");
  } else if (aim.kind != Aim::ModelFault && aim.kind != Aim::DeadEnd) {
    add_monitor();
  }
  if (!faulty_copy_ || aim.kind == Aim::Step) return;
  if (aim.kind == Aim::ModelFault) target_.in_state = exprs.less(kFalse, whole_.now(*faulty_copy_));
  const ExprId faults = exprs.less(kFalse, whole_.next(*faulty_copy_));
  target_.in_step = exprs.either(target_.in_step, faults);
  if (loop_) loop_->shortcut = faults;
}

// After a fault nothing is constrained, so such a run can go on for as long as a solver unrolls it.
void Composition::add_fault_selector() {
  const std::vector<const Model*>& models = task_.problem->models;
  const auto may_fault = [&](const Model* model) { return facts_.total(*model).may_fault; };
  const bool seeks_fault = aim_.kind == Aim::ModelFault || aim_.kind == Aim::Step || aim_.kind == Aim::ContinuedPrefix;
  if (!seeks_fault || std::none_of(models.begin(), models.end(), may_fault)) return;
  const std::optional<Value> start = aim_.kind == Aim::ModelFault ? std::nullopt : std::optional<Value>(0);
  const VarId selector = whole_.state("$faulty_copy", start, Domain(Interval{0, static_cast<Value>(models.size())}));
  faulty_copy_ = selector;
  const ExprId stays = exprs_.equal(whole_.next(selector), whole_.now(selector));
  const ExprId may_change = exprs_.equal(whole_.now(selector), kFalse);
  whole_.require(exprs_.either(stays, exprs_.both(may_change, was_completed_ ? whole_.now(*was_completed_) : kTrue)));
}

void Composition::add_copy(std::size_t trace, const KnownSteps& known_steps, const Sharing& sharing) {
  const Model& model = *task_.problem->models[trace];
  const std::string& name = task_.property().quantifiers[trace].trace;
  std::map<VarId, VarId> shared;
  for (const auto& [id, earlier] : sharing.variables[trace]) shared[id] = copies_[earlier].variable(id);
  ModelCopy& copy = copies_.emplace_back(whole_, facts_.total(model), name, shared);
  for (const auto& [id, earlier] : sharing.starts[trace]) {
    const ExprId value = whole_.now(copies_[earlier].variable(id));
    whole_.model.initial.assignments.push_back({copy.variable(id), {Choice::of(value)}, {}});
  }
  ModelCopy::Controls start;
  ModelCopy::Controls step;
  if (faulty_copy_) {
    const ExprId own = exprs_.constant(static_cast<Value>(trace + 1));
    start.must_fault = aim_.kind == Aim::ModelFault ? exprs_.equal(whole_.now(*faulty_copy_), own) : kFalse;
    step.must_fault =
        exprs_.both(exprs_.equal(whole_.now(*faulty_copy_), kFalse), exprs_.equal(whole_.next(*faulty_copy_), own));
    step.is_unconstrained =
        exprs_.both(exprs_.less(kFalse, whole_.next(*faulty_copy_)), exprs_.negate(step.must_fault));
  }
  if (was_completed_ && task_.drops_assumptions(model))
    step.is_unconstrained = exprs_.either(step.is_unconstrained, whole_.now(*was_completed_));

  const bool may_stutter = aim_.kind != Aim::Step && model.stutters(task_.stuttering) && !facts_.of(model).is_live;
  if (may_stutter || aim_.kind == Aim::DeadEnd) {
    const auto known = known_steps.find(&model);
    const std::span<const KnownStep> steps = known == known_steps.end() ? std::span<const KnownStep>() : known->second;
    const ExprId is_stuck = copy.translate(may_be_dead_end(exprs_, copy.total(), steps));
    if (aim_.kind == Aim::DeadEnd) {
      target_.in_state = is_stuck;
    } else {
      step.stutters = whole_.input(name + "$stutters");
      whole_.require(whole_.implies(step.stutters, is_stuck));
    }
  }
  stutters_.push_back(step.stutters);
  if (pacing_) step.stutters = exprs_.either(step.stutters, pacing_->waits(trace));

  if (aim_.kind != Aim::Step) copy.add_start(start);
  for (VarId id = 0; id < aim_.state.size(); ++id) {
    if (model.variables[id].is_input()) continue;
    whole_.model.initial.assignments.push_back({copy.variable(id), {Choice::of(exprs_.constant(aim_.state[id]))}, {}});
  }
  copy.add_steps(step);
}

void Composition::add_monitor() {
  spec::NormalForm form(exprs_, task_.property().body);
  const spec::Goal goal = spec::goal_of(form, task_.sought);
  const Tableau::Literals literals = translate_literals(exprs_, form, goal, copies_, literals_);
  has_premises_ = goal.has_premises();
  if (is_invariant_of_states(exprs_, task_.property())) {
    // The goal is `F p`, or just TRUE.
    const Total p = literals.at(form[goal.rest].operands.empty() ? goal.rest : form[goal.rest].operands.back());
    target_.in_state = aim_.kind == Aim::SpecFault ? p.fault : exprs_.both(exprs_.negate(p.fault), p.value);
    return;
  }

  Tableau tableau(whole_, form, goal, literals,
                  {.is_tight = aim_.kind == Aim::ShortLasso,
                   .trusts_faults = aim_.kind == Aim::SpecFault,
                   .is_position = is_position()});
  const ExprId has_faulted = faulty_copy_ ? exprs_.less(kFalse, whole_.next(*faulty_copy_)) : kFalse;
  whole_.require(exprs_.either(has_faulted, tableau.is_consistent()));
  if (!aim_.is_lasting()) {
    target_.in_step = aim_.kind == Aim::SpecFault ? tableau.add_fault_watch() : tableau.completes();
    return;
  }
  target_.in_step = add_loop(tableau.bits(), tableau.fairness());
  if (!was_completed_) return;
  const ExprId is_complete = exprs_.either(whole_.now(*was_completed_), tableau.completes());
  whole_.connect(*was_completed_, is_complete);
  target_.in_step = exprs_.both(target_.in_step, is_complete);
  loop_.value().fairness.push_back({kTrue, is_complete});
  if (aim_.prefix != kAnyDepth) add_deadline(is_complete);
}

void Composition::add_deadline(ExprId is_complete) {
  const auto last = static_cast<Value>(aim_.prefix - 1);
  if (last == 0) return whole_.require(whole_.implies(is_position(), is_complete));
  const VarId position = whole_.state("$position", 0, Domain(Interval{0, last}));
  const ExprId is_early = exprs_.less(whole_.now(position), exprs_.constant(last));
  whole_.connect(position, exprs_.ite(exprs_.both(is_position(), is_early),
                                      exprs_.make(Op::Add, whole_.now(position), kTrue), whole_.now(position)));
  whole_.require(whole_.implies(is_position(), exprs_.either(is_early, is_complete)));
}

ExprId Composition::add_loop(std::vector<VarId> compared, std::vector<Fairness> fairness) {
  for (std::size_t trace = 0; trace < copies_.size(); ++trace) {
    ModelCopy& copy = copies_[trace];
    const Slice slice(exprs_, copy.total(), task_.property().leaves_on(exprs_, trace), {.free_as_inputs = false});
    for (const VarId id : slice.with_role(Slice::Role::Stored)) {
      if (copy.source().variables[id].kind != Variable::Kind::Frozen) compared.push_back(copy.variable(id));
    }
    for (const Fairness& condition : copy.total().fairness) {
      const ExprId moves = pacing_ ? exprs_.negate(pacing_->waits(trace)) : kTrue;
      if (task_.is_fair)
        fairness.push_back({exprs_.both(moves, copy.translate(condition.request)),
                            exprs_.both(moves, copy.translate(condition.grant))});
    }
  }
  if (pacing_) {
    append(compared, pacing_->variables());
    fairness.push_back({kTrue, pacing_->is_joint()});
  }
  return loop_.emplace(add_loop_watch(whole_, compared, std::move(fairness))).closes;
}

std::vector<TwinSignal> Composition::twins() const {
  std::vector<TwinSignal> signals;
  for (const ModelCopy& copy : copies_) {
    const Model& model = copy.source();
    const ModelCopy& first = *std::find_if(copies_.begin(), copies_.end(),
                                           [&](const ModelCopy& other) { return &other.source() == &model; });
    std::unordered_map<std::string, std::size_t> place_of;
    for (VarId id = 0; &first != &copy && id < model.variables.size(); ++id) {
      const auto [place, is_new] = place_of.try_emplace(model.signal_of(id), signals.size());
      if (is_new) signals.push_back({place->first});
      signals[place->second].variables.push_back({first.variable(id), copy.variable(id)});
    }
  }
  return signals;
}

/// A solver need not stop at the first position that meets the target.
std::size_t Composition::steps_to_target(const Context& context, const Trace& run) const {
  Evaluator evaluator(context);
  for (std::size_t position = 0; position + 1 < run.size(); ++position) {
    evaluator.look_at(run[position], run[position + 1]);
    if (evaluator(target_.in_state).is(true) || evaluator(target_.in_step).is(true)) return position + 1;
  }
  throw std::logic_error("a solver's run does not reach its target");
}

Witness Composition::witness_of(const Context& context, const Trace& run) const {
  const std::size_t steps = steps_to_target(context, run);
  const auto first_with = [&](VarId flag) {
    std::size_t position = 0;
    while (position <= steps && run[position][flag] == 0) ++position;
    return position;
  };
  if (pacing_) {
    Witness paced = pacing_->witness_of(copies_, std::span(run).first(steps + 1), first_with(loop_.value().first) - 1);
    if (was_completed_) paced.prefix = pacing_->positions_in(std::span(run).first(first_with(*was_completed_)));
    return paced;
  }
  Witness witness;
  for (const ModelCopy& copy : copies_) {
    Trace& trace = witness.traces.emplace_back();
    for (std::size_t position = 0; position <= steps; ++position) trace.push_back(copy.values_in(run[position]));
  }
  if (aim_.kind == Aim::ModelFault) witness::cut_to(witness, first_with(faulty_copy_.value()));
  if (aim_.kind == Aim::Prefix) {
    witness.prefix = steps;
    witness.repeats_inputs = has_premises_;
  }
  if (!aim_.is_lasting()) return witness;

  if (was_completed_) witness.prefix = first_with(*was_completed_);
  if (faulty_copy_ && run[steps][*faulty_copy_] != 0) {
    const auto trace = static_cast<std::size_t>(run[steps][*faulty_copy_] - 1);
    witness.faulty_step = {trace, witness.traces[trace][steps - 1], witness.traces[trace][steps]};
    witness::cut_to(witness, steps - 1);
    return witness;
  }
  witness.loop = first_with(loop_.value().first) - 1;
  for (std::size_t trace = 0; trace < copies_.size(); ++trace) {
    Trace& own = witness.traces[trace];
    for (VarId id = 0; id < own.back().size(); ++id) {
      if (copies_[trace].source().variables[id].is_input()) own.back()[id] = own[*witness.loop][id];
    }
  }
  witness::tighten(witness);
  return witness;
}

std::vector<Composition::Stop> Composition::stops_in(const Context& context, const Trace& run) const {
  const std::size_t steps = steps_to_target(context, run);
  if (aim_.kind == Aim::DeadEnd) return {{0, copies_[0].values_in(run[steps - 1])}};
  // A copy that is at a dead end stays there, so its first stop is the only one to check.
  std::vector<Stop> stops;
  for (std::size_t trace = 0; trace < copies_.size(); ++trace) {
    if (stutters_[trace] == kFalse) continue;
    const VarId stutters = exprs_[stutters_[trace]].variable();
    std::size_t position = 0;
    while (position < steps && run[position][stutters] == 0) ++position;
    if (position < steps) stops.push_back({trace, copies_[trace].values_in(run[position])});
  }
  return stops;
}

}  // namespace hypersafe::symbolic
