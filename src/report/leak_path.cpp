#include "report/leak_path.hpp"

#include <map>
#include <set>
#include <unordered_set>

#include "base/collections.hpp"

namespace hypersafe::report {
namespace {

/// Walks back from the observation, step by step, through the operands that decide each value.
class PathFinder {
 public:
  PathFinder(const Context& context, const Model& model, const Witness& witness)
      : exprs_(context.exprs), model_(model), runs_(context, witness), assignments_(model.variables.size()) {
    for (const Assignment& assignment : model.next.assignments) assignments_[assignment.target] = &assignment;
  }

  LeakPath find(const Blame& blame) {
    runs_.look_at(blame.position);
    for (const Mention& mention : blame.mentions) {
      // One bit that does not differ is likely the condition under which the rest is observed.
      const bool is_flag = mention.type == kBoolean && model_.whole_signal(mention.name) == mention.name;
      if (mention.expr == kNoExpr || !(is_flag || runs_.differ(mention.expr))) continue;
      pending_.push_back(mention.expr);
      observed_.insert(model_.whole_signal(mention.name));
    }
    for (std::size_t step = blame.position + 1; step-- > 0;) {
      runs_.look_at(step);
      walk(step);
      pending_ = std::exchange(earlier_, {});
    }
    return collect();
  }

 private:
  void walk(std::size_t step) {
    for (std::unordered_set<ExprId> seen; !pending_.empty();) {
      const ExprId id = pending_.back();
      pending_.pop_back();
      if (!seen.insert(id).second) continue;
      const Expr node = exprs_[id];
      if (runs_.differ(id)) differing_[id] = step;
      if (!is_variable(node.op)) {
        follow_operands(id, node);
        continue;
      }
      if (!runs_.differ(id)) steering_.insert(node.variable());
      const Assignment* const assignment = assignments_[node.variable()];
      if (assignment != nullptr) append(node.op == Op::Next ? pending_ : earlier_, assignment->exprs());
    }
  }

  /// A difference that a gate masks goes no further.
  void follow_operands(ExprId id, const Expr& node) {
    const auto follow = [&](ExprId operand) {
      if (runs_.differ(id) || !runs_.differ(operand)) pending_.push_back(operand);
    };
    if (node.op == Op::Ite) {
      follow(node.args[0]);
      for (Evaluator* const run : {&runs_.first, &runs_.second})
        follow(node.args[(*run)(node.args[0]).is(true) ? 1 : 2]);
      return;
    }
    const auto decides = [&](ExprId operand) {
      return runs_.first(operand).is(node.op == Op::Or) && !runs_.differ(operand);
    };
    const std::span<const ExprId> operands = node.operands();
    const auto decisive = std::find_if(operands.begin(), operands.end(), decides);
    if ((node.op == Op::And || node.op == Op::Or) && decisive != operands.end()) return follow(*decisive);
    for (const ExprId operand : operands) follow(operand);
  }

  /// By expression, the shortest name that it has.
  std::map<ExprId, std::string> wires_on_path() const {
    std::map<ExprId, std::string> wires;
    for (const auto& [name, named] : model_.names) {
      if (!differing_.contains(named.term.value) || is_variable(exprs_[named.term.value].op)) continue;
      const std::string whole = model_.whole_signal(name);
      std::string& best = wires.try_emplace(named.term.value, whole).first->second;
      if (std::pair(whole.size(), whole) < std::pair(best.size(), best)) best = whole;
    }
    return wires;
  }

  LeakPath collect() const {
    std::set<VarId> secret_variables;
    for (const Secret& secret : model_.secrets)
      secret_variables.insert(secret.variables.begin(), secret.variables.end());
    LeakPath path;
    const auto add = [](std::vector<std::string>& names, const std::string& name) {
      if (!name.starts_with('$') && !contains(names, name)) names.push_back(name);
    };
    std::set<std::pair<std::size_t, ExprId>> in_order;
    for (const auto& [id, step] : differing_) in_order.emplace(step, id);
    for (const auto& [step, id] : in_order) {
      if (!is_variable(exprs_[id].op)) continue;
      const VarId variable = exprs_[id].variable();
      const std::string name = model_.signal_of(variable);
      if (secret_variables.contains(variable)) add(path.secrets, name);
      if (!secret_variables.contains(variable) && !observed_.contains(name)) add(path.carriers, name);
    }
    for (const auto& [id, name] : path.carriers.empty() ? wires_on_path() : std::map<ExprId, std::string>()) {
      if (!observed_.contains(name) && !contains(path.secrets, name)) add(path.carriers, name);
    }
    for (const VarId id : steering_)
      add(assignments_[id] == nullptr ? path.steering_inputs : path.steering_states, model_.signal_of(id));
    if (path.secrets.empty()) {
      for (const Secret& secret : model_.secrets) add(path.secrets, secret.name);
    }
    return path;
  }

  const Exprs& exprs_;
  const Model& model_;
  TwoRuns runs_;
  std::vector<const Assignment*> assignments_;
  std::vector<ExprId> pending_;
  std::vector<ExprId> earlier_;
  std::set<std::string> observed_;
  /// With the first step at which each carries the difference.
  std::map<ExprId, std::size_t> differing_;
  std::set<VarId> steering_;
};

}  // namespace

bool shows_leak(const Checked& checked) {
  const Decision& result = checked.result;
  return !checked.problem->models[0]->secrets.empty() && result.blame && result.witness &&
         result.witness->traces.size() == 2 && result.witness->runs.empty();
}

LeakPath leak_path(const Context& context, const Checked& checked) {
  if (!shows_leak(checked)) return {};
  return PathFinder(context, *checked.problem->models[0], checked.result.witness.value())
      .find(checked.result.blame.value());
}

}  // namespace hypersafe::report
