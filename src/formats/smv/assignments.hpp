#pragma once

#include <map>

#include "formats/smv/hierarchy.hpp"

namespace hypersafe::smv {

/// Gathers the ASSIGN statements of all instances into at most one initial and one next assignment per variable.
class Assignments {
 public:
  Assignments(Context& context, Hierarchy& hierarchy, Model& model);

  void add(const Hierarchy::Placed& placed) {
    add(placed.statement->right, {placed.instance->name}, placed.instance->process);
  }
  /// Gives a variable the next value that the actions make. It comes after all calls of `add`.
  void add_effect(VarId id, ExprId value, const Span& statement);
  /// Throws Error unless the name is that of a variable that may be given this value.
  VarId assigned_variable(const std::string& name, const Span& left, const Term& value, const Span& right,
                          bool is_initial);
  /// Writes them to the model in dependency order. Throws Error on a cycle.
  void finish();

 private:
  enum class When { Initially, Next, Always };
  struct Source {
    Term value;
    Span span;
  };
  struct Target {
    std::optional<Source> initial;
    std::optional<Source> always;
    std::map<std::size_t, Source> next;  ///< by process
  };

  void add(NodeId statement, const Scope& scope, std::size_t process);
  void add_assignment(const Node& node, const Scope& scope, std::size_t process);
  void assign(When when, const std::string& name, const Span& span, Source source, std::size_t process);
  void keep_what_actions_leave();
  std::optional<Assignment> next_assignment(VarId id, const Target& target);
  void order(std::vector<Assignment>& assignments, Op leaf);

  Context& context_;
  Hierarchy& hierarchy_;
  Lowering& lowering_;
  Model& model_;
  std::map<VarId, Target> targets_;
  /// These are the first variables of the declarations that actions assign.
  std::set<VarId> declarations_with_effects_;
};

/// Throws Error if `expr` reads inputs or next values that are not `allowed` in `place`.
void restrict_reads(const Exprs& exprs, ExprId expr, unsigned allowed, const Span& span, std::string_view place);

}  // namespace hypersafe::smv
