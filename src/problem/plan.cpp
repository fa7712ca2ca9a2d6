#include "problem/plan.hpp"

#include <cmath>
#include <map>
#include <set>
#include <unordered_set>

#include "base/collections.hpp"
#include "model/refute.hpp"
#include "problem/partial_knowledge.hpp"

namespace hypersafe {
namespace {

constexpr unsigned kNarrowInputBits = 12;
constexpr std::size_t kMostLeavesCompared = 16;

std::vector<ExprId> exprs_of(const TotalAssignment& assignment) {
  std::vector<ExprId> all{assignment.fault};
  for (const Choice& choice : assignment.choices) all.insert(all.end(), {choice.guard, choice.low, choice.high});
  sort_unique(all);
  return all;
}

class Planner {
 public:
  Planner(Exprs& exprs, std::span<const Unknown> unknowns, std::span<const Total> constraints)
      : exprs_(exprs), unknowns_(unknowns), progress_(unknowns.size()) {
    std::vector<ExprId> roots;
    std::vector<ExprId> leaves;
    for (const Total& constraint : constraints) {
      // A constraint that faults refutes nothing.
      roots.push_back(exprs.either(constraint.value, constraint.fault));
      open_constraints_.insert(roots.back());
      plan_.faults = exprs.either(plan_.faults, constraint.fault);
    }
    for (std::size_t i = 0; i < unknowns.size(); ++i) {
      leaves.push_back(unknowns[i].leaf);
      index_of_[unknowns[i].leaf] = i;
    }
    mark_constrained(constraints);
    for (const Unknown& unknown : unknowns) {
      if (unknown.assignment == nullptr) continue;
      append(roots, exprs_of(*unknown.assignment));
      plan_.faults = exprs.either(plan_.faults, unknown.assignment->fault);
    }
    knowledge_.emplace(exprs, roots, leaves);
    for (std::size_t i = 0; i < unknowns.size(); ++i) await_assignment(i);
    for (std::size_t i = 0; i < constraints.size(); ++i) await_equation(constraints[i]);
    for (const ExprId constraint : std::span(roots).first(constraints.size())) {
      if (knowledge_->is_known(constraint)) became_known(constraint);
    }
  }

  Plan finish() {
    while (solved_ < unknowns_.size()) {
      if (!computable_.empty()) {
        const Equation equation = computable_.back();
        computable_.pop_back();
        if (!progress_[equation.unknown].is_solved) compute(equation);
        continue;
      }
      for (const ExprId id : knowledge_->refresh()) {
        if (open_constraints_.contains(id)) require(knowledge_->may_be(id, true));
      }
      branch();
    }
    plan_.viable = viable_;
    plan_.unpruned_bits = std::max(plan_.unpruned_bits, bits_since_test_);
    return std::move(plan_);
  }

 private:
  struct Progress {
    bool is_solved = false;
    bool is_constrained = false;  ///< its value can decide a constraint
    bool has_equation = false;
    std::size_t awaited = 0;
  };
  struct Equation {
    std::size_t unknown;
    ExprId value;
    ExprId constraint;  ///< kNoExpr for an assignment
  };

  void mark_constrained(std::span<const Total> constraints) {
    std::vector<ExprId> pending;
    for (const Total& constraint : constraints) pending.insert(pending.end(), {constraint.value, constraint.fault});
    std::unordered_set<ExprId> seen;
    while (!pending.empty()) {
      const ExprId id = pending.back();
      pending.pop_back();
      if (!seen.insert(id).second) continue;
      const Expr node = exprs_[id];
      append(pending, node.operands());
      const auto found = index_of_.find(id);
      if (found == index_of_.end()) continue;
      progress_[found->second].is_constrained = true;
      if (const TotalAssignment* assignment = unknowns_[found->second].assignment)
        append(pending, exprs_of(*assignment));
    }
  }

  void await_assignment(std::size_t unknown) {
    if (unknowns_[unknown].assignment == nullptr) {
      (unknowns_[unknown].is_input ? open_inputs_ : open_others_).insert(unknown);
      return;
    }
    for (const ExprId id : exprs_of(*unknowns_[unknown].assignment)) {
      if (knowledge_->is_known(id)) continue;
      ++progress_[unknown].awaited;
      awaiting_assignments_.emplace(id, unknown);
    }
    if (progress_[unknown].awaited == 0) assignment_is_ready(unknown);
  }

  void assignment_is_ready(std::size_t unknown) {
    const TotalAssignment& assignment = *unknowns_[unknown].assignment;
    const Choice only = assignment.choices[0];
    if (assignment.choices.size() > 1 || only.low != only.high ||
        (assignment.fault != kFalse && progress_[unknown].is_constrained)) {
      ready_assignments_.insert(unknown);
      return;
    }
    // Where it faults and no constraint cares, any value shows the fault.
    const ExprId some_value = exprs_.constant(unknowns_[unknown].domain->range().low);
    computable_.push_back({unknown, exprs_.ite(assignment.fault, some_value, only.low), kNoExpr});
  }

  void await_equation(const Total& constraint) {
    const bool is_negated = exprs_[constraint.value].op == Op::Not;
    const ExprId core = is_negated ? exprs_[constraint.value].args[0] : constraint.value;
    const Expr node = exprs_[core];
    const auto consider = [&](ExprId leaf, ExprId other) {
      const auto found = index_of_.find(leaf);
      if (found == index_of_.end() || unknowns_[found->second].assignment != nullptr) return;
      if (is_negated && !(exprs_[leaf].is_boolean() && exprs_[other].is_boolean())) return;
      progress_[found->second].has_equation = true;
      if (constraint.fault != kFalse) return;
      const Equation equation{found->second, is_negated ? exprs_.negate(other) : other, constraint.value};
      if (knowledge_->is_known(other)) {
        computable_.push_back(equation);
      } else {
        awaiting_equations_.emplace(other, equation);
      }
    };
    consider(core, kTrue);
    if (node.op != Op::Equal) return;
    consider(node.args[0], node.args[1]);
    consider(node.args[1], node.args[0]);
  }

  void require(ExprId condition) {
    if (condition == kTrue) return;
    plan_.is_total = false;
    bits_since_test_ = 0;
    viable_ = exprs_.both(viable_, condition);
  }

  void became_known(ExprId id) {
    if (open_constraints_.erase(id) != 0) require(id);
    for (auto [entry, end] = awaiting_equations_.equal_range(id); entry != end; ++entry)
      computable_.push_back(entry->second);
    for (auto [entry, end] = awaiting_assignments_.equal_range(id); entry != end; ++entry) {
      if (--progress_[entry->second].awaited == 0) assignment_is_ready(entry->second);
    }
  }

  void solve(std::size_t unknown) {
    progress_[unknown].is_solved = true;
    ++solved_;
    for (std::set<std::size_t>* open : {&open_inputs_, &open_others_, &ready_assignments_}) open->erase(unknown);
    for (const ExprId id : knowledge_->learn(unknowns_[unknown].leaf)) became_known(id);
  }

  void compute(const Equation& equation) {
    const Unknown& unknown = unknowns_[equation.unknown];
    if (equation.constraint != kNoExpr) {
      open_constraints_.erase(equation.constraint);
      const ExprId fits = unknown.domain->covers(exprs_, equation.value, equation.value);
      if (!refute(exprs_, exprs_.negate(fits))) require(fits);
      if (unknown.is_input) plan_.is_total = false;
    }
    plan_.computed[unknown.leaf] = equation.value;
    solve(equation.unknown);
  }

  Choice whole_domain(std::size_t unknown, ExprId guard) {
    const Interval range = unknowns_[unknown].domain->range();
    return {guard, exprs_.constant(range.low), exprs_.constant(range.high)};
  }

  Candidates candidates_for(std::size_t unknown) {
    if (!progress_[unknown].is_constrained) return {};
    std::vector<ExprId> constraints = knowledge_->focus(unknowns_[unknown].leaf);
    std::erase_if(constraints, [&](ExprId id) { return !open_constraints_.contains(id); });
    return knowledge_->candidates(constraints);
  }

  /// Narrow inputs go first, since they decide the rest; then assigned choices; then what the constraints pin down
  /// best.
  void branch() {
    const auto is_narrow = [&](std::size_t i) {
      return unknowns_[i].domain->bits() <= kNarrowInputBits && !progress_[i].has_equation;
    };
    if (const auto input = std::find_if(open_inputs_.begin(), open_inputs_.end(), is_narrow);
        input != open_inputs_.end()) {
      return branch_on(*input, candidates_for(*input));
    }
    if (!ready_assignments_.empty()) return branch_on_assignment(*ready_assignments_.begin());

    std::optional<std::tuple<int, std::uint64_t, std::size_t>> best_rank;
    Candidates best;
    std::size_t compared = 0;
    for (const std::set<std::size_t>* open : {&open_inputs_, &open_others_}) {
      for (auto i = open->begin(); i != open->end() && (!best_rank || std::get<0>(*best_rank) != 0); ++i) {
        if (compared >= kMostLeavesCompared && std::get<0>(*best_rank) < 3) break;
        Candidates found = candidates_for(*i);
        ++compared;
        const int tier = found.any == kFalse ? 0 : found.any != kTrue ? 1 : !progress_[*i].has_equation ? 2 : 3;
        const std::tuple rank{tier, unknowns_[*i].domain->last_code(), *i};
        if (best_rank && rank >= *best_rank) continue;
        best_rank = rank;
        best = std::move(found);
      }
    }
    branch_on(std::get<2>(*best_rank), std::move(best));
  }

  void branch_on(std::size_t unknown, Candidates candidates) {
    if (candidates.any != kTrue) plan_.is_total = false;
    if (candidates.any == kTrue) candidates.choices.clear();
    if (candidates.any == kFalse && candidates.choices.size() == 1 &&
        candidates.choices[0].low == candidates.choices[0].high) {
      const Choice only = candidates.choices[0];
      require(exprs_.both(only.guard, unknowns_[unknown].domain->covers(exprs_, only.low, only.low)));
      return compute({unknown, only.low, kNoExpr});
    }
    candidates.choices.push_back(whole_domain(unknown, candidates.any));
    add_branch(unknown, std::move(candidates.choices));
  }

  void branch_on_assignment(std::size_t unknown) {
    const TotalAssignment& assignment = *unknowns_[unknown].assignment;
    std::vector<Choice> choices = assignment.choices;
    // A faulting assignment refutes no value.
    Choice on_fault = whole_domain(unknown, assignment.fault);
    if (!progress_[unknown].is_constrained) on_fault.high = on_fault.low;
    choices.push_back(on_fault);
    add_branch(unknown, std::move(choices));
  }

  void add_branch(std::size_t unknown, std::vector<Choice> choices) {
    std::erase_if(choices, [](const Choice& choice) { return choice.guard == kFalse; });
    double bits = 0;
    for (const Choice& choice : choices) {
      if (choice.guard != kTrue || exprs_[choice.low].op != Op::Constant || exprs_[choice.high].op != Op::Constant)
        continue;
      const Interval offered = exprs_[choice.low].range.hull(exprs_[choice.high].range);
      bits = std::max(
          bits, std::log2(static_cast<double>(std::min(offered.width(), unknowns_[unknown].domain->last_code())) + 1));
    }
    plan_.open_bits += bits;
    plan_.unpruned_bits = std::max(plan_.unpruned_bits, bits);
    bits_since_test_ += bits;
    plan_.branches.push_back(
        {std::exchange(viable_, kTrue), unknowns_[unknown].leaf, unknowns_[unknown].domain, std::move(choices)});
    solve(unknown);
  }

  Exprs& exprs_;
  std::span<const Unknown> unknowns_;
  std::vector<Progress> progress_;
  std::unordered_map<ExprId, std::size_t> index_of_;
  std::optional<PartialKnowledge> knowledge_;
  std::unordered_set<ExprId> open_constraints_;
  std::multimap<ExprId, std::size_t> awaiting_assignments_;
  std::multimap<ExprId, Equation> awaiting_equations_;
  std::vector<Equation> computable_;
  std::set<std::size_t> open_inputs_;
  std::set<std::size_t> open_others_;
  std::set<std::size_t> ready_assignments_;
  std::size_t solved_ = 0;
  ExprId viable_ = kTrue;
  double bits_since_test_ = 0;
  Plan plan_;
};

std::vector<Unknown> stored_unknowns(const Slice& slice, const TotalRelation& relation, ExprId Variable::*leaf) {
  std::vector<Unknown> unknowns;
  for (const VarId id : slice.with_role(Slice::Role::Stored)) {
    const Variable& variable = slice.model().variables[id];
    const std::optional<TotalAssignment>& assignment = relation.assignments[id];
    unknowns.push_back({variable.*leaf, &variable.domain, false, assignment ? &*assignment : nullptr});
  }
  return unknowns;
}

}  // namespace

Plan make_plan(Exprs& exprs, std::span<const Unknown> unknowns, std::span<const Total> constraints) {
  return Planner(exprs, unknowns, constraints).finish();
}

std::vector<Unknown> input_unknowns(const Slice& slice) {
  const Model& model = slice.model();
  std::vector<ExprId> action_of(model.variables.size(), kNoExpr);
  for (const Action& action : model.actions) {
    action_of[action.taken] = model.variables[action.taken].now;
    for (const VarId id : action.arguments) action_of[id] = action_of[action.taken];
  }
  std::vector<Unknown> inputs;
  for (const VarId id : slice.with_role(Slice::Role::Input))
    inputs.push_back({model.variables[id].now, &model.variables[id].domain, true, nullptr, action_of[id]});
  return inputs;
}

std::vector<Unknown> initial_unknowns(const Slice& slice) {
  return stored_unknowns(slice, slice.total->initial, &Variable::now);
}

std::vector<Unknown> step_unknowns(const Slice& slice) {
  std::vector<Unknown> unknowns = input_unknowns(slice);
  append(unknowns, stored_unknowns(slice, slice.total->next, &Variable::next));
  return unknowns;
}

std::pair<Plan, Plan> plans_of(Exprs& exprs, const Slice& slice) {
  return {make_plan(exprs, initial_unknowns(slice), slice.total->initial.constraints),
          make_plan(exprs, step_unknowns(slice), slice.total->next.constraints)};
}

}  // namespace hypersafe
