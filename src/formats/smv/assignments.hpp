#pragma once

#include <map>

#include "formats/smv/hierarchy.hpp"

namespace hypersafe::smv {

/// Gathers the ASSIGN statements of all instances into at most one initial and one next assignment per variable.
class Assignments {
 public:
  Assignments(Context& context, Hierarchy& hierarchy, Model& model);

  void add(const Hierarchy::Placed& placed);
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

  void assign_elements(When when, const std::string& name, const std::string& suffix, const Hierarchy::Placed& placed);
  void assign(When when, const std::string& name, Source source, const Hierarchy::Placed& placed);
  std::optional<Assignment> next_assignment(VarId id, const Target& target);
  void order(std::vector<Assignment>& assignments, Op leaf);

  Context& context_;
  Hierarchy& hierarchy_;
  Lowering& lowering_;
  Model& model_;
  std::map<VarId, Target> targets_;
};

/// Throws Error if `expr` reads inputs or next values that are not `allowed` in `place`.
void restrict_reads(const Exprs& exprs, ExprId expr, unsigned allowed, const Span& span, std::string_view place);

}  // namespace hypersafe::smv
