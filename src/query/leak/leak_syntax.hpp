#pragma once

#include "query/leak/clause.hpp"
#include "query/leak/option_texts.hpp"
#include "query/leak/roles.hpp"

namespace hypersafe::query {

enum class LeakForm {
  /// Two runs that agree on all that is public agree on what is observed.
  Noninterference,
  /// Two runs that agree on the secrets too agree on what is observed. This fails if the model's own choices show.
  Determinism,
  /// Generalized noninterference: whatever is observed under one secret can be observed under any other.
  Generalized,
};

/// Turns a leak question into the syntax of a spec, and draws the text of that spec from the same data.
class LeakSyntax {
 public:
  /// Parses the secrets. The question must outlive this object. Throws Error.
  LeakSyntax(Context& context, const LeakQuestion& question);

  /// Its tree grows with each formula.
  const smv::SpecSyntax& spec() const { return spec_; }

  /// Parses the rest of the question, whose names are those of a model with declared secrets. Throws Error.
  void read_for(const Model& model, const Roles& roles);
  /// Adds a formula, which names each group that has members under `roles`. The file of its span is the whole spec.
  smv::PropertySyntax add_formula(LeakForm form, const Roles& roles);

  std::size_t reset_steps() const { return resets_.empty() ? 0 : question_.reset_cycles; }

 private:
  struct Observation {
    std::vector<smv::NodeId> values;
    smv::NodeId condition = smv::kNoNode;
    /// It reads an action, so it means nothing in a step that is refused.
    bool needs_action = false;
  };
  /// The active level of a reset, or that of a clock after its edge.
  struct Level {
    smv::NodeId node = smv::kNoNode;
    ExprId signal = kNoExpr;
    bool is_high = true;
  };

  smv::NodeId parse(const char* option, const std::string& text);
  Clause quote(smv::NodeId id) const { return Clause::quote(spec_.tree, id); }
  Role role_of(ExprId leaf) const;

  void declare(const std::string& text, bool is_declassified);
  void read_resets(const Model& model);
  void pass_over_clock(ExprId signal);
  void read_assumptions(const Model& model);
  void add_comparisons(const char* option, const ItemList& list, const Model& model, std::vector<Observation>& all);
  void observe_refusals(const Model& model);

  std::vector<Clause> agreement(Role role, const char* first, const char* second) const;
  Clause assumed(std::span<const smv::NodeId> assumptions, std::initializer_list<const char*> traces) const;
  Clause has_level(const Level& level) const;
  Clause resets_are_active() const;
  Clause clocks_have_had_edges() const;
  std::vector<Clause> premises(LeakForm form) const;
  Clause observation(std::span<const Observation> all, const char* first, const char* second) const;
  Clause conclusion(const char* first, const char* second) const;

  Context& context_;
  const LeakQuestion& question_;
  smv::SpecSyntax spec_;
  std::string declarations_;
  /// These are the roles of the formula that is being added.
  const Roles* roles_ = nullptr;
  std::vector<Observation> observations_;
  /// This is what may leak.
  std::vector<Observation> contract_;
  std::vector<smv::NodeId> input_assumptions_;
  std::vector<smv::NodeId> state_assumptions_;
  std::vector<Level> resets_;
  /// The resets last until each of these has come. Without any, a step is an edge.
  std::vector<Level> clock_edges_;
  bool has_refusals_ = false;
};

}  // namespace hypersafe::query
