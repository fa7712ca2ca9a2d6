#include "formats/smv/actions.hpp"

#include <fmt/core.h>

#include <unordered_set>

#include "formats/block_state.hpp"
#include "model/actions.hpp"
#include "model/faults.hpp"

namespace hypersafe::smv {
namespace {

using Place = CaseArm::Place;

/// Each variable is a cell with one position.
struct WholeValues {
  using Value = ExprId;
  static std::uint64_t width(ExprId /*value*/) { return 1; }
  static ExprId slice(ExprId value, std::uint64_t /*offset*/, std::uint64_t /*width*/) { return value; }
  static ExprId concatenate(std::span<const ExprId> values) { return values[0]; }
};

/// Expressions are lowered as anywhere else, and the values that earlier statements have given are then put in.
class ActionRunner {
 public:
  ActionRunner(Context& context, Hierarchy& hierarchy, Assignments& assignments, Model& model)
      : context_(context),
        exprs_(context.exprs),
        hierarchy_(hierarchy),
        lowering_(hierarchy.lowering()),
        tree_(lowering_.tree()),
        assignments_(assignments),
        model_(model),
        faults_(exprs_) {}

  void run_all() {
    std::vector<State::Changes> changes;
    std::vector<ExprId> fires;
    for (std::size_t number = 0; number < model_.actions.size(); ++number) {
      action_ = &model_.actions[number];
      const Closure& written = hierarchy_.actions()[number];
      const Lowering::Records::Sizes recorded = lowering_.records().sizes();
      fires.push_back(path_ = exprs_.both(model_.variables[action_->taken].now, read_guard(tree_[written.id])));
      has_written_ = false;
      written_.clear();
      changes.push_back(state_.on_trial([&] { run(tree_[written.id].children[3], written.scope); }));
      note_arguments_read(tree_[written.id]);
      if (action_->guard == kFalse && model_.names.at(guard_name(name())).is_setting)
        lowering_.records().switch_off(recorded, kTrue);
    }
    // A value that can fault stands under its guard, which mostly shows at once that it never does.
    state_.merge(changes, [&](std::span<const State::Outcome> outcomes, ExprId old) {
      const bool is_inferred = is_variable(exprs_[old].op) && model_.variables[exprs_[old].variable()].is_inferred;
      ExprId value = old;
      for (auto outcome = outcomes.rbegin(); outcome != outcomes.rend(); ++outcome) {
        const bool needs_guard = is_inferred || exprs_[outcome->value].may_fault();
        const ExprId taken = model_.variables[model_.actions[outcome->branch].taken].now;
        value = updated(needs_guard ? fires[outcome->branch] : taken, outcome->value, old, value);
      }
      return value;
    });
    for (const auto& [id, target] : targets_) assignments_.add_effect(id, state_.read(target.cell, 0, 1), target.span);
    forget_stale_records();
  }

 private:
  using State = BlockState<WholeValues>;

  struct Target {
    State::Cell cell;
    Span span;
  };

  /// An element such as `a[i]` has been given this value, which it has for as long as its array's cells hold these.
  struct Written {
    ExprId value = kNoExpr;
    std::vector<std::pair<State::Cell, ExprId>> cells;
  };

  const std::string& name() const { return model_.variables[action_->taken].name; }

  ExprId read_guard(const Node& written) {
    const Span& span = tree_[written.children[2]].span;
    const Named& guard = *hierarchy_.find(guard_name(name()), kNoTrace, span);
    if (guard.term.is_set() || guard.term.type != kBoolean) throw Error(span, "a boolean is needed here");
    restrict_reads(exprs_, guard.term.value, Expr::kInput, span, "the guard of an action");
    for (const ExprId leaf : exprs_.leaves({&guard.term.value, 1})) {
      const VarId id = exprs_[leaf].variable();
      if (id < is_of_action_.size() && is_of_action_[id] && !contains(action_->arguments, id))
        throw Error(span, fmt::format("a guard cannot read '{}', which depends on the action that is taken",
                                      model_.variables[id].name));
    }
    Lowering::Records& records = lowering_.records();
    records.uses.push_back({Place::Step, "", guard_name(name())});
    const Span head = tree_[written.children[0]].span.through(span);
    records.arms.push_back({Place::Step, name(), head, model_.variables[action_->taken].now, kTrue, {}, ""});
    return action_->guard = guard.term.value;
  }

  /// An argument is no name of the model within its action, so reading it leaves no record.
  void note_arguments_read(const Node& written) {
    std::set<std::string_view> names;
    for (std::vector<NodeId> pending{written.children[2], written.children[3]}; !pending.empty();) {
      const Node& node = tree_[pending.back()];
      pending.pop_back();
      append(pending, node.children);
      if (node.kind == Kind::Name) names.insert(node.text);
    }
    for (const std::string& suffix : model_.names.at(name()).suffixes()) {
      if (names.contains(std::string_view(suffix).substr(1)))
        lowering_.records().uses.push_back({Place::Step, "", name() + suffix});
    }
  }

  /// Calls `work`, and makes what it lowers and records speak of the present values.
  template <class Work>
  void lower_here(Work work) {
    Lowering::Records& records = lowering_.records();
    const Lowering::Records::Sizes known = records.sizes();
    lowering_.enter({Place::Step, name()});
    std::vector<ExprId*> values = work();
    lowering_.enter({});
    lowering_.take_mentions();
    std::vector<ExprId*> conditions;
    for (CaseArm& arm : std::span(records.arms).subspan(known[0])) {
      if (arm.place == Place::Step) append(conditions, std::array{&arm.taken, &arm.tested});
    }
    for (Comparison& comparison : std::span(records.comparisons).subspan(known[1])) {
      if (comparison.place == Place::Step) conditions.push_back(&comparison.holds);
    }
    for (Use& use : std::span(records.uses).subspan(known[2])) {
      if (use.place == Place::Step) conditions.push_back(&use.path);
      if (has_written_) read_after_writes_.insert(use.name);
    }
    append(values, conditions);
    exprs_.substitute_in(values, [&](ExprId id) {
      if (const auto written = written_.find(id); written != written_.end()) {
        const auto is_kept = [&](const auto& cell) { return state_.read(cell.first, 0, 1) == cell.second; };
        if (std::all_of(written->second.cells.begin(), written->second.cells.end(), is_kept))
          return written->second.value;
      }
      const auto target = exprs_[id].op == Op::State ? targets_.find(exprs_[id].variable()) : targets_.end();
      return target == targets_.end() ? kNoExpr : state_.read(target->second.cell, 0, 1);
    });
    for (ExprId* const condition : conditions) *condition = exprs_.both(path_, *condition);
  }

  /// A DEFINE's arms and comparisons were recorded for the state before the step, which says nothing of its later uses.
  void forget_stale_records() {
    Lowering::Records& records = lowering_.records();
    std::unordered_multimap<std::string_view, const Use*> uses_by;
    for (const Use& use : records.uses) {
      if (use.place == Place::Definition) uses_by.emplace(use.owner, &use);
    }
    for (std::vector<std::string> pending = to_vector(read_after_writes_); !pending.empty();) {
      auto [use, end] = uses_by.equal_range(pending.back());
      pending.pop_back();
      for (; use != end; ++use) {
        if (read_after_writes_.insert(use->second->name).second) pending.push_back(use->second->name);
      }
    }
    const auto is_stale = [&](const auto& own) {
      return own.place == Place::Definition && read_after_writes_.contains(own.owner);
    };
    std::erase_if(records.arms, is_stale);
    std::erase_if(records.comparisons, is_stale);
  }

  /// The value is read here, so its faults count even if nothing comes of it.
  void require(ExprId value) {
    if (exprs_[value].may_fault())
      action_->check = exprs_.both(action_->check, exprs_.either(exprs_.negate(path_), exprs_.equal(value, value)));
  }

  void run(NodeId id, const Scope& scope) {
    const Node& node = tree_[id];
    with_enough_stack([&] {
      if (node.kind == Kind::Assignment) assign(node, scope);
      if (node.kind == Kind::If) branch(node, scope);
      if (node.kind == Kind::For)
        lowering_.for_each_round(node.children[0], node.children[1], scope,
                                 [&](const Scope& inner) { run(node.children[2], inner); });
      for (const NodeId child : node.kind == Kind::Block ? node.children : std::vector<NodeId>()) run(child, scope);
      return true;
    });
  }

  void branch(const Node& node, const Scope& scope) {
    const ExprId outer_path = path_;
    std::vector<ExprId> taken;
    std::vector<State::Changes> changes;
    ExprId none_before = kTrue;
    bool is_settled = false;
    for (std::size_t i = 0; i < node.children.size(); i += 2) {
      const Lowering::Records::Sizes recorded = lowering_.records().sizes();
      const std::uint64_t read_before = lowering_.settings_read();
      const bool is_else = i + 1 == node.children.size();
      const Span& first = tree_[node.children[i]].span;
      ExprId condition = kTrue;
      path_ = exprs_.both(outer_path, none_before);
      lower_here([&] {
        if (!is_else) condition = lowering_.condition(node.children[i], scope);
        return std::vector{&condition};
      });
      restrict_reads(exprs_, condition, Expr::kInput, first, "an action");
      require(condition);
      const bool is_switch = lowering_.is_setting(condition, read_before);
      const ExprId tested = std::exchange(path_, exprs_.both(path_, condition));
      const NodeId block = node.children[is_else ? i : i + 1];
      lowering_.records().arms.push_back({Place::Step, name(), first.through(tree_[block].span), path_, tested,
                                          is_else ? Span{} : first, std::string(scope.instance)});
      taken.push_back(exprs_.both(none_before, condition));
      changes.push_back(state_.on_trial([&] { run(block, scope); }));
      if (is_settled || (is_switch && condition == kFalse)) lowering_.records().switch_off(recorded, outer_path);
      is_settled |= is_switch && condition == kTrue;
      none_before = exprs_.both(none_before, exprs_.negate(condition));
    }
    path_ = outer_path;
    state_.merge(changes, [&](std::span<const State::Outcome> outcomes, ExprId old) {
      const bool is_always_set = none_before == kFalse && outcomes.size() == taken.size();
      ExprId value = old;
      for (auto outcome = outcomes.rbegin(); outcome != outcomes.rend(); ++outcome) {
        value = is_always_set && outcome == outcomes.rbegin() ? outcome->value
                : is_always_set ? exprs_.ite(taken[outcome->branch], outcome->value, value)
                                : updated(taken[outcome->branch], outcome->value, old, value);
      }
      return value;
    });
  }

  /// Gives `taken ? own : others`, where `others` is `old` whenever `taken` holds. If `own` keeps the old value unless
  /// some condition holds, that condition joins `taken`, so that a word is chosen once and not at each level.
  ExprId updated(ExprId taken, ExprId own, ExprId old, ExprId others) {
    const Expr node = exprs_[own];
    if (node.op != Op::Ite || node.args[2] != old) return exprs_.ite(taken, own, others);
    return exprs_.ite(exprs_.both(taken, node.args[0]), node.args[1], others);
  }

  void assign(const Node& node, const Scope& scope) {
    const Span& left = tree_[node.children[0]].span;
    const Span& right = tree_[node.children[1]].span;
    Lowering::Reference target;
    std::vector<std::pair<std::string, std::string>> scalars;
    std::map<std::string, Term> values;
    lower_here([&] {
      target = lowering_.target(node.children[0], scope);
      if (hierarchy_.find(target.options[0].name, kNoTrace, left) == nullptr)
        throw hierarchy_.undefined(left, target.options[0].name, scope);
      lowering_.match_shapes(target.options[0].name, {node.children[1], scope},
                             [&](const std::string& to, const std::string& from) {
                               scalars.emplace_back(to, from);
                               if (!values.contains(from))
                                 values[from] = lowering_.element(node.children[1], scope, from);
                             });
      std::vector<ExprId*> places;
      for (Lowering::Reference::Option& option : target.options) places.push_back(&option.selects);
      for (auto& [from, value] : values) {
        if (!value.is_set()) places.push_back(&value.value);
        for (Choice& choice : value.set) append(places, std::array{&choice.guard, &choice.low, &choice.high});
      }
      for (const ExprId* place : places) restrict_reads(exprs_, *place, Expr::kInput, node.span, "an action");
      return places;
    });
    const Locals outer = std::exchange(lowering_.operators().locals, scope.locals);
    ExprId is_in_bounds = target.is_safe ? kTrue : kFalse;
    for (const Lowering::Reference::Option& option : target.options)
      is_in_bounds = exprs_.either(is_in_bounds, option.selects);
    if (is_in_bounds != kTrue) require(exprs_.either(is_in_bounds, lowering_.operators().fault(left, kOutOfBounds)));
    for (const auto& [to, from] : scalars) {
      const Term& offered = values[from];
      const ExprId value = offered.is_set() ? choose(offered.set, left) : offered.value;
      std::vector<VarId> ids;
      std::set<ExprId> stored;
      for (const Lowering::Reference::Option& option : target.options) {
        const VarId id =
            ids.emplace_back(assignments_.assigned_variable(option.name + to, left, offered, right, false));
        const ExprId own = fitted(id, value, right);
        write(id, option.selects, own, node.span);
        stored.insert(own);
      }
      if (target.is_safe && ids.size() > 1 && stored.size() == 1) remember(target, ids, *stored.begin());
    }
    lowering_.operators().locals = outer;
  }

  /// A later read of the same element then needs no choice among all of them. That holds only if no statement can
  /// change the indices.
  void remember(const Lowering::Reference& target, std::span<const VarId> ids, ExprId value) {
    Written written{value};
    ExprId element = kFalse;
    for (std::size_t i = ids.size(); i-- != 0;) {
      if ((exprs_[target.options[i].guard].reads & Expr::kState) != 0) return;
      element = exprs_.ite(target.options[i].guard, model_.variables[ids[i]].now, element);
      const State::Cell cell = targets_.at(ids[i]).cell;
      written.cells.emplace_back(cell, state_.read(cell, 0, 1));
    }
    written_[element] = std::move(written);
  }

  /// A further input picks the member. Where the one that it names is not offered, the first is taken, which always is.
  ExprId choose(std::span<const Choice> set, const Span& target) {
    std::vector<Interval> codes;
    for (const Choice& choice : set) {
      const Value first = codes.empty() ? 0 : codes.back().high + 1;
      const std::uint64_t more =
          choice.low == choice.high ? 0 : exprs_[choice.low].range.hull(exprs_[choice.high].range).width();
      if (more > static_cast<std::uint64_t>(kLargestBound - first))
        throw Error(target, "this is given too many values to choose from");
      codes.push_back({first, first + static_cast<Value>(more)});
    }
    const VarId id = model_.declare(exprs_, {.name = fmt::format("{}.${}", name(), action_->arguments.size()),
                                             .kind = Variable::Kind::Input,
                                             .type = kInteger,
                                             .domain = Domain(Interval{0, codes.back().high}),
                                             .stands_for = target.summary(60),
                                             .is_choice = true});
    action_->arguments.push_back(id);
    const ExprId code = model_.variables[id].now;
    ExprId value = set[0].low;
    for (std::size_t i = 0; i < set.size(); ++i) {
      ExprId is_picked = exprs_.both(
          exprs_.between(code, exprs_.constant(codes[i].low), exprs_.constant(codes[i].high)), set[i].guard);
      ExprId member = set[i].low;
      if (!codes[i].is_point()) {
        const ExprId counted =
            exprs_.make(Op::Add, member, exprs_.make(Op::Subtract, code, exprs_.constant(codes[i].low)));
        is_picked = exprs_.both(is_picked, exprs_.at_most(counted, set[i].high));
        member = counted;
      }
      value = exprs_.ite(is_picked, member, value);
    }
    return value;
  }

  ExprId fitted(VarId id, ExprId value, const Span& span) {
    const Variable& variable = model_.variables[id];
    const ExprId total = faults_.split_unproved(value).value;
    const ExprId escapes = variable.is_inferred ? kFalse : faults_.escapes(total, total, model_, variable.domain);
    if (escapes == kFalse) return value;
    const ExprId fault =
        lowering_.operators().fault(span, fmt::format("the value for '{}' is outside its range {}", variable.name,
                                                      variable.domain.describe(variable.type, context_)));
    return exprs_.ite(exprs_.both(exprs_.equal(value, value), escapes), fault, value);
  }

  void write(VarId id, ExprId selects, ExprId value, const Span& statement) {
    const auto [target, is_new] = targets_.try_emplace(id, Target{0, statement});
    if (is_new) target->second.cell = state_.add(model_.variables[id].now, false);
    const ExprId old = state_.read(target->second.cell, 0, 1);
    require(old);
    state_.write(target->second.cell, 0, exprs_.ite(selects, value, old));
    model_.statements.push_back({Place::Step, model_.variables[id].name, statement, exprs_.both(path_, selects)});
    has_written_ = true;
  }

  Context& context_;
  Exprs& exprs_;
  Hierarchy& hierarchy_;
  Lowering& lowering_;
  const Tree& tree_;
  Assignments& assignments_;
  Model& model_;
  FaultAnalysis faults_;
  const std::vector<bool> is_of_action_ = action_inputs(model_);
  WholeValues whole_values_;
  State state_{whole_values_};
  std::map<VarId, Target> targets_;
  /// The key is the element as it is lowered.
  std::unordered_map<ExprId, Written> written_;
  std::unordered_set<std::string> read_after_writes_;

  Action* action_ = nullptr;
  /// The action fires, and the branches that lead here are taken.
  ExprId path_ = kTrue;
  bool has_written_ = false;
};

}  // namespace

void lower_actions(Context& context, Hierarchy& hierarchy, Assignments& assignments, Model& model) {
  if (model.actions.empty()) return;
  if (hierarchy.has_processes())
    throw Error(model.variables[model.actions[0].taken].span, "a model cannot have both actions and processes");
  ActionRunner(context, hierarchy, assignments, model).run_all();
  add_action_rules(context.exprs, model);
}

}  // namespace hypersafe::smv
