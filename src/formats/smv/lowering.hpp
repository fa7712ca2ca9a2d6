#pragma once

#include <string>

#include "formats/smv/operators.hpp"

namespace hypersafe::smv {

inline constexpr int kNoTrace = -1;

/// Where an expression stands: in a module instance of a model, or under a trace of a spec.
struct Scope {
  std::string_view instance;  ///< the full name; empty for main
  int trace = kNoTrace;
};

/// The meaning of names. They are full names, as in `Model::names`.
class Names {
 public:
  /// A parameter or DEFINE that merely stands for another name.
  struct Alias {
    NodeId expression;
    std::string_view instance;
  };

  virtual ~Names() = default;
  /// Null if nothing has this name. A term is on trace 0.
  virtual const Named* find(const std::string& name, int trace, const Span& use) = 0;
  virtual std::optional<Value> symbol(const std::string& name, int trace) const = 0;
  /// The symbol that a name without a value of its own stands for: a process, or a symbol with a dot such as `a.b`.
  virtual std::optional<Value> implied_symbol(const std::string& name, const Scope& scope) const {
    return scope.trace == kNoTrace ? symbol(name, kNoTrace) : std::nullopt;
  }
  virtual std::optional<Alias> alias(const std::string& name) const = 0;
  /// The trace that `name` is, or kNoTrace.
  virtual int trace_named(std::string_view name) const = 0;
  /// The variables inside an array or module, as the suffixes of their names.
  virtual std::vector<std::string> parts(const std::string& name, int trace) const = 0;
  virtual Error undefined(const Span& use, const std::string& name, const Scope& scope) const = 0;
  /// Whether secrets are declared. A slice must then be one in the design's own terms.
  virtual bool has_secrets() const { return false; }
  /// The members of a group that only `same` can name, on trace 0. Null if there is no such group.
  virtual const std::vector<ExprId>* group(std::string_view /*name*/) const { return nullptr; }
};

std::string member_name(std::string_view owner, std::string_view member);
std::string element_name(std::string_view array, Value index);

/// Resolves the names in an expression and type-checks it.
class Lowering {
 public:
  Lowering(Context& context, const Tree& tree, Names& names, bool is_spec)
      : exprs_(context.exprs), tree_(tree), names_(names), operators_(context), is_spec_(is_spec) {}

  Term term(NodeId id, const Scope& scope);
  /// As `term`, but `id` may also name an array or a module.
  Named meaning(NodeId id, const Scope& scope);
  ExprId condition(NodeId id, const Scope& scope);
  /// In a model, if `id` is an array, or its element `suffix` is one.
  std::optional<Interval> indices_of(NodeId id, const Scope& scope, std::string suffix = "");
  /// The element `suffix` of an array; without a suffix, the term.
  Term element(NodeId id, const Scope& scope, const std::string& suffix);
  /// The condition after `at`. The names must give one model for the traces 0 and 1.
  Reading reading(NodeId id);
  Value constant(NodeId id, const Scope& scope) { return operators_.constant(tree_[id].span, term(id, scope)); }
  /// The full name that `id` stands for. It may not depend on a variable.
  std::string fixed_name(NodeId id, const Scope& scope);
  /// As `fixed_name`, but a final parameter is followed to what was passed.
  std::string target_name(NodeId id, const Scope& scope);
  /// `term` as it is after the step.
  Term in_next_state(const Span& span, Term term);

  bool is_name(NodeId id) const;
  /// The trace that an `Index` node selects, or kNoTrace.
  int selected_trace(const Node& node) const;
  const Tree& tree() const { return tree_; }
  Exprs& exprs() { return exprs_; }
  Operators& operators() { return operators_; }
  /// The names read since the last call.
  std::vector<Mention> take_mentions() { return std::exchange(mentions_, {}); }

  /// What is being lowered, for the record of its arms, comparisons and uses.
  struct Site {
    std::optional<CaseArm::Place> place;  ///< without one, no arm is recorded
    std::string owner;
    ExprId path = kTrue;
    bool is_next = false;
  };
  /// Returns the site that it leaves.
  Site enter(Site site) { return std::exchange(site_, std::move(site)); }
  std::vector<CaseArm> take_arms() { return std::move(arms_); }
  std::vector<Comparison> take_comparisons() { return std::move(comparisons_); }
  std::vector<Use> take_uses() { return std::move(uses_); }
  /// Those made outside any site since the last call.
  std::vector<Comparison> take_spec_comparisons() { return std::exchange(spec_comparisons_, {}); }

 private:
  /// What a name with variable indices may stand for.
  struct Reference {
    struct Option {
      ExprId guard;
      std::string name;
    };
    std::vector<Option> options;
    int trace = kNoTrace;
  };

  Term lower(NodeId id, const Scope& scope);
  Term lower_name(NodeId id, const Scope& scope);
  Term lower_call(const Node& node, const Scope& scope);
  Term lower_case(const Node& node, const Scope& scope, const std::string& suffix = "");
  Term lower_next(const Node& node, const Scope& scope, const std::string& suffix = "");
  Term lower_index(const Node& node, const Scope& scope, const std::string& suffix = "");
  ExprId index_of(const Node& node, const Scope& scope);
  ExprId equal_elements(const Node& node, const Scope& scope, const std::string& suffix);
  void refuse_foreign_values(NodeId name, const Scope& scope, NodeId other, const Term& values);
  Term as_in_verilog(NodeId id, const Term& operand);
  Term lower_binary(const Node& node, const Scope& scope);
  Term lower_same(const Node& node);
  Term lower_changed(const Node& node, const Scope& scope);
  ExprId same_in(NodeId id, const Scope& first, const Scope& second);
  /// The bits of a slice of a circuit's vector, by their declared indices. Empty for any other expression.
  std::vector<ExprId> sliced_bits(const Node& node, const Scope& scope);
  std::vector<Term> lower_all(std::span<const NodeId> ids, const Scope& scope);
  std::optional<Term> compare_whole(const Node& node, const Scope& scope);
  ExprId agree(const Node& node, const Reference& left, const Reference& right);

  Reference resolve(NodeId id, const Scope& scope);
  Reference resolve_index(const Node& node, const Scope& scope);
  Reference follow_aliases(Reference reference, const Span& span);
  Term read(const Reference& reference, const std::string& suffix, const Span& span, const Scope& scope);
  Term read(const std::string& name, int trace, const Span& span, const Scope& scope);

  Exprs& exprs_;
  const Tree& tree_;
  Names& names_;
  Operators operators_;
  bool is_spec_;
  bool allows_changed_ = false;
  std::vector<Mention> mentions_;
  Site site_;
  std::vector<CaseArm> arms_;
  std::vector<Comparison> comparisons_;
  std::vector<Comparison> spec_comparisons_;
  std::vector<Use> uses_;
  std::vector<std::string> followed_aliases_;
  std::unordered_map<ExprId, ExprId> next_of_;
};

}  // namespace hypersafe::smv
