#include "formats/smv/assignments.hpp"

#include <fmt/core.h>

#include "base/deep_stack.hpp"

namespace hypersafe::smv {

void restrict_reads(const Exprs& exprs, ExprId expr, unsigned allowed, const Span& span, std::string_view place) {
  const unsigned forbidden = exprs[expr].reads & ~allowed;
  if ((forbidden & Expr::kNext) != 0) throw Error(span, fmt::format("'next' is not allowed in {}", place));
  if ((forbidden & Expr::kInput) != 0) throw Error(span, fmt::format("an input variable is not allowed in {}", place));
}

Assignments::Assignments(Context& context, Hierarchy& hierarchy, Model& model)
    : context_(context), hierarchy_(hierarchy), lowering_(hierarchy.lowering()), model_(model) {}

void Assignments::add(NodeId statement, const Scope& scope, std::size_t process) {
  const Node& node = lowering_.tree()[statement];
  const auto add_inner = [&](NodeId inner, const Scope& own) {
    with_enough_stack([&] {
      add(inner, own, process);
      return true;
    });
  };
  if (node.kind == Kind::Assignment) return add_assignment(node, scope, process);
  if (node.kind == Kind::For) {
    return lowering_.for_each_round(node.children[0], node.children[1], scope,
                                    [&](const Scope& inner) { add_inner(node.children[2], inner); });
  }
  for (const NodeId child : node.kind == Kind::Block ? node.children : std::vector<NodeId>()) add_inner(child, scope);
  for (std::size_t i = 0; node.kind == Kind::If && i < node.children.size(); i += 2) {
    if (i + 1 == node.children.size()) return add_inner(node.children[i], scope);
    const ExprId condition = lowering_.condition(node.children[i], scope);
    if (condition == kTrue) return add_inner(node.children[i + 1], scope);
    if (condition != kFalse)
      throw Error(lowering_.tree()[node.children[i]].span,
                  "under ASSIGN, 'if' needs a constant; use 'case', or write an ACTION");
  }
}

void Assignments::add_assignment(const Node& node, const Scope& scope, std::size_t process) {
  const Tree& tree = lowering_.tree();
  NodeId left = node.children[0];
  const NodeId right = node.children[1];
  When when = When::Always;
  if (const Node& call = tree[left]; call.kind == Kind::Call) {
    const std::string_view function = tree[call.children[0]].text;
    if ((function != "init" && function != "next") || call.children.size() != 2) {
      throw Error(call.span, "an assignment starts with init(x), next(x) or x");
    }
    when = function == "init" ? When::Initially : When::Next;
    left = call.children[1];
  }
  const std::string name = lowering_.target_name(left, scope);
  if (hierarchy_.find(name, kNoTrace, tree[left].span) == nullptr)
    throw hierarchy_.undefined(tree[left].span, name, scope);
  using Place = CaseArm::Place;
  const Place place = when == When::Initially ? Place::Initial : when == When::Next ? Place::Step : Place::Always;
  const ExprId turn = when == When::Next && hierarchy_.has_processes() ? hierarchy_.is_running(process) : kTrue;
  std::unordered_map<std::string, Term> values;
  lowering_.match_shapes(name, {right, scope}, [&](const std::string& to, const std::string& from) {
    lowering_.enter({place, name + to, turn});
    if (!values.contains(from)) values[from] = lowering_.element(right, scope, from);
    lowering_.enter({});
    assign(when, name + to, tree[node.children[0]].span, {values[from], tree[right].span}, process);
  });
  lowering_.take_mentions();
}

VarId Assignments::assigned_variable(const std::string& name, const Span& left, const Term& value, const Span& right,
                                     bool is_initial) {
  const Named& named = *hierarchy_.find(name, kNoTrace, left);
  const Expr leaf = context_.exprs[named.kind != Named::Kind::Term || named.term.is_set() ? kFalse : named.term.value];
  if (!is_variable(leaf.op) || model_.variables[leaf.variable()].name != name) {
    throw Error(left, fmt::format("'{}' is not a variable, so it cannot be assigned", name));
  }
  const Variable& variable = model_.variables[leaf.variable()];
  if (variable.is_input()) throw Error(left, fmt::format("the input variable '{}' cannot be assigned", name));
  if (variable.kind == Variable::Kind::Frozen && !is_initial) {
    throw Error(left, fmt::format("the frozen variable '{}' can only be assigned with init()", name));
  }
  const std::optional<Type> common = lowering_.operators().common_type(right, named.term, value);
  // A symbol given to a symbolic enum, or a mixed value to any enum, is checked when it is assigned.
  const bool never_fits =
      variable.type != value.type && variable.type.kind != Type::Mixed && value.type.kind != Type::Mixed;
  if (!common || never_fits) {
    throw Error(right, fmt::format("'{}' is {}, so it cannot be assigned {}", name, variable.type.name(),
                                   Operators::describe(value)));
  }
  return leaf.variable();
}

void Assignments::assign(When when, const std::string& name, const Span& span, Source source, std::size_t process) {
  const VarId id = assigned_variable(name, span, source.value, source.span, when == When::Initially);
  for (const Choice& choice : when == When::Next ? std::vector<Choice>{} : source.value.choices()) {
    for (const ExprId part : {choice.guard, choice.low, choice.high}) {
      restrict_reads(context_.exprs, part, 0, source.span, when == When::Always ? "'x := ...'" : "'init(x) := ...'");
    }
  }

  Target& target = targets_[id];
  const auto conflict = [&](const Source& other) {
    return Error(span, fmt::format("'{}' is assigned twice", name)).with_note(other.span, "it is also assigned here");
  };
  if (target.always) throw conflict(*target.always);
  if (target.initial && when != When::Next) throw conflict(*target.initial);
  if (!target.next.empty() && when == When::Always) throw conflict(target.next.begin()->second);
  if (when != When::Next) {
    (when == When::Always ? target.always : target.initial) = std::move(source);
  } else if (const auto [other, is_new] = target.next.try_emplace(process, source); !is_new) {
    throw conflict(other->second);
  }
}

void Assignments::add_effect(VarId id, ExprId value, const Span& statement) {
  Target& target = targets_[id];
  const Variable& variable = model_.variables[id];
  if (target.always || !target.next.empty()) {
    throw Error(statement, fmt::format("'{}' is assigned both by an action and under ASSIGN", variable.name))
        .with_note(target.always ? target.always->span : target.next.begin()->second.span, "it is also assigned here");
  }
  target.next[0] = {{variable.type, value, {}}, statement};
  declarations_with_effects_.insert(hierarchy_.first_of_declaration(id));
}

// Which elements an action can reach is up to its indices, so the others must not come out free.
void Assignments::keep_what_actions_leave() {
  for (const VarId first : declarations_with_effects_) {
    for (VarId id = first; hierarchy_.first_of_declaration(id) == first; ++id) {
      const Variable& variable = model_.variables[id];
      if (Target& target = targets_[id]; !target.always)
        target.next.try_emplace(0, Source{{variable.type, variable.now, {}}, variable.span});
    }
  }
}

std::optional<Assignment> Assignments::next_assignment(VarId id, const Target& target) {
  if (target.always) {
    return Assignment{id, lowering_.in_next_state(target.always->span, target.always->value).choices(),
                      target.always->span};
  }
  if (target.next.empty()) return {};
  const Source& first = target.next.begin()->second;
  if (!hierarchy_.has_processes()) return Assignment{id, first.value.choices(), first.span};
  // While no process that assigns it runs, a variable keeps its value.
  std::vector<Operators::Arm> arms;
  for (const auto& [process, source] : target.next) arms.push_back({hierarchy_.is_running(process), source.value});
  arms.push_back({kTrue, {model_.variables[id].type, model_.variables[id].now, {}}});
  return Assignment{id, lowering_.operators().select(first.span, arms, "").choices(), first.span};
}

void Assignments::finish() {
  keep_what_actions_leave();
  for (const auto& [id, target] : targets_) {
    if (const std::optional<Source>& initial = target.always ? target.always : target.initial) {
      model_.initial.assignments.push_back({id, initial->value.choices(), initial->span});
    }
    if (std::optional<Assignment> next = next_assignment(id, target))
      model_.next.assignments.push_back(std::move(*next));
  }
  for (VarId id = 0; id < model_.variables.size(); ++id) {
    const Variable& variable = model_.variables[id];
    if (variable.kind == Variable::Kind::Frozen) {
      model_.next.assignments.push_back({id, {Choice::of(variable.now)}, variable.span});
    }
  }
  order(model_.initial.assignments, Op::State);
  order(model_.next.assignments, Op::Next);
}

// One depth-first walk over the DAG, in which a new value leads on to its assignment.
void Assignments::order(std::vector<Assignment>& assignments, Op leaf) {
  const Exprs& exprs = context_.exprs;
  const unsigned new_values = leaf == Op::State ? Expr::kState : Expr::kNext;
  std::unordered_map<VarId, const Assignment*> unplaced;
  for (const Assignment& assignment : assignments) unplaced[assignment.target] = &assignment;
  std::vector<Assignment> ordered;
  std::vector<bool> walked(exprs.size());
  std::vector<bool> is_open(model_.variables.size());
  std::vector<VarId> open;

  const auto cycle_error = [&](VarId id) {
    const auto show = [&](VarId member) {
      return fmt::format("{}({})", leaf == Op::State ? "init" : "next", model_.variables[member].name);
    };
    std::string cycle;
    for (auto member = std::find(open.begin(), open.end(), id); member != open.end(); ++member)
      cycle += show(*member) + " -> ";
    return Error(unplaced[id]->span,
                 fmt::format("'{}' is assigned in terms of itself: {}{}", model_.variables[id].name, cycle, show(id)));
  };
  const std::function<bool(ExprId)> walk = [&](ExprId id) {
    const Expr node = exprs[id];
    if ((node.reads & new_values) == 0 || walked[id]) return true;
    const auto descend = [&](ExprId operand) { with_enough_stack([&] { return walk(operand); }); };
    for (const ExprId operand : node.operands()) descend(operand);
    if (node.op == leaf && unplaced.contains(node.variable())) {
      if (is_open[node.variable()]) throw cycle_error(node.variable());
      is_open[node.variable()] = true;
      open.push_back(node.variable());
      for (const ExprId part : unplaced[node.variable()]->exprs()) descend(part);
      ordered.push_back(*unplaced[node.variable()]);
      open.pop_back();
    }
    walked[id] = true;
    return true;
  };
  for (const Assignment& assignment : assignments) {
    const Variable& target = model_.variables[assignment.target];
    walk(leaf == Op::State ? target.now : target.next);
  }
  assignments = std::move(ordered);
}

}  // namespace hypersafe::smv
