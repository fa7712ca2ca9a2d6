#pragma once

#include "engines/evidence.hpp"
#include "model/faults.hpp"
#include "witness/branching.hpp"

namespace hypersafe::engines {

/// Works out the states in which each part of a CTL formula holds, and a path that shows why the whole has its value.
///
/// A `Space` holds the reachable states of one model, as sets with `&`, `|` and `-`. Only its `fair` states count, from
/// which a fair path leads on. Its `Walk` builds a path piece by piece, from a start that it picks as late as it can.
/// Each temporal operator is evaluated as "some path meets `f U g`" or "some path meets `f R g`", or the negation of
/// one.
template <class Space>
class CtlEvaluation {
 public:
  CtlEvaluation(Space& space, const Task& task, Exprs& exprs, const Budget& budget)
      : space_(space),
        task_(task),
        formula_(task.property().body),
        exprs_(exprs),
        budget_(budget),
        all_(space.fair()) {}

  Outcome run() {
    if (std::optional<FaultMet> fault = evaluate_conditions()) return std::move(*fault);
    const Set initial = space_.initial() & all_;
    if (space_.is_empty(initial)) return Evaluated{.has_traces = false};
    Evaluated result;
    for (std::uint32_t id = 0; id < sets_.size(); ++id) {
      if (is_branching_[id]) sets_[id] = evaluate(id);
      result.is_ever_true.push_back(!space_.is_empty(sets_[id]));
    }
    if (task_.property().is_computation()) {
      result.distance = measure();
      return result;
    }
    const Set failing = initial - sets_.back();
    result.holds = space_.is_empty(failing);
    Walk walk(space_, result.holds ? initial : failing);
    if (task_.along == nullptr && !show(formula_.root(), result.holds, walk) && result.holds) return result;
    result.path = task_.along == nullptr ? walk.finish() : Witness{.traces = {*task_.along}};
    for (const Valuation& state : result.path->traces[0]) {
      const typename Space::State own = space_.state_of(state);
      std::vector<bool>& truths = result.truths.emplace_back();
      for (const Set& set : sets_) truths.push_back(space_.contains(set, own));
      result.is_fair = result.is_fair && space_.contains(all_, own);
    }
    return result;
  }

 private:
  using Set = typename Space::Set;
  using Walk = typename Space::Walk;

  /// The sets of a bounded operator, by the steps that are left. The last stands for all later ones.
  struct Rounds {
    std::vector<Set> sets;
    const Set& with(std::uint64_t left) const { return left < sets.size() ? sets[left] : sets.back(); }
  };

  /// The largest parts without a temporal operator are read as one, so that a guard shields what follows it.
  std::optional<FaultMet> evaluate_conditions() {
    is_branching_ = witness::branching_nodes(formula_);
    spec::NormalForm form(exprs_, formula_);
    FaultAnalysis analysis(exprs_);
    sets_.resize(formula_.nodes.size(), all_ - all_);
    ExprId faults = kFalse;
    for (std::uint32_t id = 0; id < sets_.size(); ++id) {
      for (const std::uint32_t operand : formula_.nodes[id].operands) {
        if (is_branching_[operand] || (!is_branching_[id] && id != formula_.root())) continue;
        const Total condition = analysis.split(form[form.of(operand, true)].literal);
        sets_[operand] = space_.where(condition.value) & all_;
        faults = exprs_.either(faults, condition.fault);
      }
    }
    const Set faulty = space_.where(faults);
    if (space_.is_empty(faulty)) return {};
    Walk walk(space_, space_.initial());
    walk.go_to(space_.where(kTrue), faulty);
    Witness path = walk.finish();
    return FaultMet{path.length(), std::move(path), true};
  }

  Set where(std::uint32_t id, bool truth) const { return truth ? sets_[id] : all_ - sets_[id]; }
  Set left_of(const witness::PathForm& form) const {
    if (form.left) return where(*form.left, form.truth);
    return form.is_until ? all_ : all_ - all_;
  }

  Set evaluate(std::uint32_t id) {
    const Formula::Node& node = formula_.nodes[id];
    if (node.paths != Paths::Linear) {
      const witness::PathForm form = witness::path_form_of(node);
      // `AG p` fails in some initial state exactly if p fails anywhere, and the path will tell in which.
      if (id == formula_.root() && !form.truth && form.is_until && !form.window)
        return space_.is_empty(all_ - sets_[form.right]) ? all_ : all_ - all_;
      const Set some = on_some_path(form);
      return form.truth ? some : all_ - some;
    }
    const Set& first = sets_[node.operands.front()];
    const Set& last = sets_[node.operands.back()];
    if (node.connective == Connective::Not) return all_ - first;
    if (node.connective == Connective::Implies) return all_ - (first - last);
    if (node.connective == Connective::Iff) return all_ - ((first | last) - (first & last));
    Set joined = first;
    for (const std::uint32_t operand : node.operands)
      joined = node.connective == Connective::And ? joined & sets_[operand] : joined | sets_[operand];
    return joined;
  }

  Set on_some_path(const witness::PathForm& form) {
    if (form.window) return rounds_of(form, false).second.sets.back();
    const Set left = left_of(form);
    const Set right = where(form.right, form.truth);
    if (form.is_until) return space_.until(left, right);
    return space_.until(right, left & right) | space_.always(right);
  }

  /// Within the window, and before it.
  std::pair<Rounds, Rounds> rounds_of(const witness::PathForm& form, bool keeps_all) {
    const Set left = left_of(form);
    const Set right = where(form.right, form.truth);
    const auto repeat = [&](Set start, std::uint64_t steps, bool is_within) {
      Rounds rounds{{std::move(start)}};
      for (; steps != 0; --steps) {
        budget_.check();
        const Set before = space_.before(rounds.sets.back()) & all_;
        Set set = form.is_until ? left & before : left | before;
        if (is_within) set = form.is_until ? set | right : set & right;
        if (set == rounds.sets.back()) break;
        if (!keeps_all) rounds.sets.clear();
        rounds.sets.push_back(std::move(set));
      }
      return rounds;
    };
    Rounds within = repeat(right, form.window.value().width(), true);
    Rounds before = repeat(within.sets.back(), static_cast<std::uint64_t>(form.window->low), false);
    return {std::move(within), std::move(before)};
  }

  Distance measure() {
    const Set& from = sets_[formula_.nodes.back().operands[0]];
    const Set& to = sets_[formula_.nodes.back().operands[1]];
    const bool is_least = task_.property().kind == Property::Kind::Minimum;
    if (!is_least && (space_.is_empty(from) || space_.is_empty(to))) return {Distance::Undefined};
    const std::optional<std::size_t> steps =
        is_least ? space_.least_steps(from, to) : space_.most_steps(from, all_ - to);
    return steps ? Distance{Distance::Steps, *steps} : Distance{Distance::Infinity};
  }

  /// The node has this value where the walk stands. False if no path can show that; the walk has not moved then.
  bool show(std::uint32_t id, bool truth, Walk& walk) {
    const Formula::Node& node = formula_.nodes[id];
    if (!is_branching_[id]) return false;
    if (node.paths != Paths::Linear) {
      const witness::PathForm form = witness::path_form_of(node);
      if (form.truth != truth) return false;
      follow(form, walk);
      return true;
    }
    for (const auto& [operand, own_truth] : witness::reasons_for(node, truth)) {
      if (is_branching_[operand] && walk.narrow(where(operand, own_truth)) && show(operand, own_truth, walk))
        return true;
    }
    return false;
  }

  void follow(const witness::PathForm& form, Walk& walk) {
    const Set left = left_of(form);
    const Set right = where(form.right, form.truth);
    const auto is_released = [&] { return !form.is_until && walk.narrow(left); };
    bool shows_right = true;
    if (form.window) {
      const auto [within, before] = rounds_of(form, true);
      auto steps = static_cast<std::uint64_t>(form.window->low);
      for (; steps != 0 && !is_released(); --steps) walk.step_into(before.with(steps - 1));
      shows_right = steps == 0;
      for (steps = form.window->width(); shows_right && !form.is_until && steps != 0 && !is_released(); --steps)
        walk.step_into(within.with(steps - 1));
    } else if (!form.is_until) {
      if (!walk.narrow(space_.until(right, left & right))) return walk.loop_within(right);
      walk.go_to(right, left & right);
    }
    if (form.is_until) walk.go_to(left, right);
    if (shows_right && show(form.right, form.truth, walk)) return;
    if (form.left && is_released()) show(*form.left, form.truth, walk);
  }

  Space& space_;
  const Task& task_;
  const Formula& formula_;
  Exprs& exprs_;
  const Budget& budget_;
  Set all_;
  std::vector<bool> is_branching_;
  /// By node; only for those that are branching, and their operands.
  std::vector<Set> sets_;
};

}  // namespace hypersafe::engines
