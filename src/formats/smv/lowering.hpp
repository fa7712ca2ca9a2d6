#pragma once

#include <string>

#include "base/deep_stack.hpp"
#include "formats/smv/operators.hpp"

namespace hypersafe::smv {

inline constexpr std::string_view kOutOfBounds = "the index is outside the array's bounds";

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
  virtual bool has_functions() const = 0;
  /// Null if there is no such function or named part.
  virtual const Function* function(const std::string& name, const Scope& scope) const = 0;
  /// Null if no TYPE has this name. Throws Error if its values cannot be listed.
  virtual const ValueList* values_of_type(const std::string& name, int trace, const Span& use) = 0;
  /// Whether `written` is a parameter or a type of main that an instance sees, since it has no name `own`.
  virtual bool is_inherited(std::string_view written, const std::string& own, int trace) const = 0;
  /// The condition that the guard of an action holds for some arguments, on trace 0. kNoExpr if there is no such
  /// action.
  virtual ExprId enabled(const std::string& action, int trace, const Span& use) = 0;
  /// Whether secrets are declared. A slice must then be one in the design's own terms.
  virtual bool has_secrets() const { return false; }
  /// The members of a group that only `same` can name, on trace 0. Null if there is no such group.
  virtual const std::vector<ExprId>* group(std::string_view /*name*/) const { return nullptr; }
};

std::string member_name(std::string_view owner, std::string_view member);
std::string element_name(std::string_view array, Value index);
/// The guard of an action is a DEFINE of this name, which no user can write.
inline std::string guard_name(std::string_view action) { return std::string(action) + "'s guard"; }

/// Resolves the names in an expression and type-checks it.
class Lowering {
 public:
  Lowering(Context& context, const Tree& tree, Names& names, bool is_spec)
      : context_(context), exprs_(context.exprs), tree_(tree), names_(names), operators_(context), is_spec_(is_spec) {}

  Term term(NodeId id, const Scope& scope);
  /// As `term`, but `id` may also name an array or a module.
  Named meaning(NodeId id, const Scope& scope);
  ExprId condition(NodeId id, const Scope& scope);
  /// What `id`, or its part `suffix`, has the shape of. Null unless that is an array or a record.
  const Named* compound_of(NodeId id, Scope scope, std::string suffix = "");
  /// The part `suffix` of an array or a record; without a suffix, the term.
  Term element(NodeId id, const Scope& scope, const std::string& suffix);
  /// It is given the suffix of a scalar of a target, and that of its value.
  using Match = std::function<void(const std::string&, const std::string&)>;
  /// Pairs the scalars of a target with those of a value. A scalar or a record goes to each element of an array.
  void match_shapes(const std::string& target, const Closure& value, const Match& match);
  /// The condition after `at`. The names must give one model for the traces 0 and 1.
  Reading reading(NodeId id);
  Value constant(NodeId id, const Scope& scope) { return operators_.constant(tree_[id].span, term(id, scope)); }
  /// The full name that `id` stands for. It may not depend on a variable.
  std::string fixed_name(NodeId id, const Scope& scope);
  /// As `fixed_name`, but a final parameter is followed to what was passed.
  std::string target_name(NodeId id, const Scope& scope);
  /// The condition that `id`, which may be an array, a record, an instance or an action, is the same in both scopes.
  ExprId same_in(NodeId id, const Scope& first, const Scope& second);
  /// `term` as it is after the step.
  Term in_next_state(const Span& span, Term term);

  /// What a name with variable indices may stand for.
  struct Reference {
    struct Option {
      /// It counts only where those of the earlier options are false.
      ExprId guard;
      std::string name;
      /// It is true exactly if the indices are this option's.
      ExprId selects = kTrue;
    };
    std::vector<Option> options;
    int trace = kNoTrace;
    /// No index can fault or be out of bounds.
    bool is_safe = true;
  };
  /// What an action assigns.
  Reference target(NodeId id, const Scope& scope);

  bool is_name(NodeId id, const Scope& scope);
  /// What a call, a function's parameter or `e[A]` stands for.
  std::optional<Closure> unfold(NodeId id, const Scope& scope);
  /// It looks into named parts too.
  bool is_temporal(NodeId id, const Scope& scope);
  /// Throws Error past the limit.
  void count_round(const Span& span);
  using Round = std::function<void(const Scope&)>;
  void for_each_round(NodeId index, NodeId values, const Scope& scope, const Round& round);
  void for_each_binding(const Node& quantified, const Scope& scope, const Round& round);
  /// The name that `written` means in this scope, if it is no index or parameter.
  std::string full_name(std::string_view written, const Scope& scope) const;

  /// Calls `work`. An error in a loop or a function gets notes on the indices and the calls that lead to it.
  template <class Work>
  auto explaining_errors(Work work) {
    try {
      return work();
    } catch (Error& error) {
      throw located_in(std::move(error), std::exchange(operators_.locals, {}), context_);
    }
  }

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
  /// What was recorded of the sites.
  struct Records {
    std::vector<CaseArm> arms;
    std::vector<Comparison> comparisons;
    std::vector<Use> uses;

    using Sizes = std::array<std::size_t, 3>;
    Sizes sizes() const { return {arms.size(), comparisons.size(), uses.size()}; }
    /// What was recorded since is turned off by a PARAMETER, and so is no dead text. Its uses count under `path`.
    void switch_off(const Sizes& since, ExprId path);
  };
  /// How often a PARAMETER, or a constant that depends on one, has been read.
  std::uint64_t settings_read() const { return settings_read_; }
  /// Whether `value` is a constant that depends on a PARAMETER, given `settings_read` from before it was lowered.
  bool is_setting(ExprId value, std::uint64_t read_before) const {
    return settings_read_ != read_before && value != kNoExpr && exprs_[value].op == Op::Constant;
  }
  Records& records() { return records_; }
  /// Those made outside any site since the last call.
  std::vector<Comparison> take_spec_comparisons() { return std::exchange(spec_comparisons_, {}); }

 private:
  /// To tell the shape of a name, one element will do for each index.
  enum class Wanted { AllOptions, AnyOption };

  /// An error leaves the innermost indices and parameters in place, for `explaining_errors`.
  template <class Work>
  Term within(const Scope& scope, Work work) {
    Locals outer = std::exchange(operators_.locals, scope.locals);
    Term result = with_enough_stack(work);
    operators_.locals = std::move(outer);
    return result;
  }

  Term lower(NodeId id, const Scope& scope);
  Term lower_name(NodeId id, const Scope& scope);
  Term lower_call(const Node& node, const Scope& scope);
  Term lower_case(const Node& node, const Scope& scope, const std::string& suffix = "");
  Term lower_next(const Node& node, const Scope& scope, const std::string& suffix = "");
  Term lower_index(const Node& node, const Scope& scope, const std::string& suffix = "");
  Term lower_member(const Node& node, const Scope& scope, const std::string& suffix = "");
  Term lower_quantified(const Node& node, const Scope& scope);
  Term lower_enabled(const Node& node, const Scope& scope);
  Term value_of(const Local& local, const Scope& scope);
  Scope scope_of_call(const Node& call, const Function& function, const Scope& caller);
  const ValueList* type_named(NodeId id, const Scope& scope);
  ValueList values_in(NodeId id, const Scope& scope);
  void for_each_binding(std::span<const NodeId> bindings, const Scope& scope, const Round& round);
  ExprId index_of(const Node& node, const Scope& scope, const Named* array);
  /// The suffix of each element that an index may select, with the condition that it does; and whether it always
  /// selects one.
  std::pair<std::vector<std::pair<ExprId, std::string>>, bool> elements_at(const Named& array, ExprId index,
                                                                           Wanted wanted);
  ExprId equal_elements(const Node& equality, const Closure& left, const Closure& right, const std::string& suffix);
  /// The trace that a name stands for, or kNoTrace.
  int trace_at(NodeId id, const Scope& scope) const;
  /// The trace that an `Index` node selects, or kNoTrace.
  int selected_trace(const Node& node, const Scope& scope) const;
  void refuse_foreign_values(NodeId name, const Scope& scope, NodeId other, const Term& values);
  Term as_in_verilog(NodeId id, const Term& operand);
  Term lower_binary(const Node& node, const Scope& scope);
  /// `read_before` is `settings_read_` as it was before the left operand.
  Term join_right_operand(const Node& node, Term left, const Scope& scope, std::uint64_t read_before);
  Term lower_same(const Node& node, const Scope& scope);
  Term lower_changed(const Node& node, const Scope& scope);
  ExprId same_slice(const Node& equality, const Scope& first, const Scope& second);
  /// The bits of a slice of a circuit's vector, by their declared indices. Empty for any other expression.
  std::vector<ExprId> sliced_bits(const Node& node, const Scope& scope);
  std::vector<Term> lower_all(std::span<const NodeId> ids, const Scope& scope);
  std::optional<Term> compare_whole(const Node& node, const Scope& scope);
  ExprId agree(const Node& node, const Reference& left, const Reference& right);
  ExprId agree_on(const Node& node, const Reference& left, const Reference& right,
                  const std::vector<std::string>& parts);

  Reference resolve(NodeId id, const Scope& scope, Wanted wanted = Wanted::AllOptions);
  Reference resolve_index(const Node& node, const Scope& scope, Wanted wanted);
  Reference follow_aliases(Reference reference, const Span& span);
  Term read(const Reference& reference, const std::string& suffix, const Span& span, const Scope& scope);
  Term read(const std::string& name, int trace, const Span& span, const Scope& scope);

  Context& context_;
  Exprs& exprs_;
  const Tree& tree_;
  Names& names_;
  Operators operators_;
  bool is_spec_;
  bool allows_changed_ = false;
  std::uint64_t settings_read_ = 0;
  std::uint64_t rounds_ = 0;
  /// It is the product of the lengths of the loops that are open.
  std::uint64_t rounds_around_ = 1;
  std::vector<Mention> mentions_;
  Site site_;
  Records records_;
  std::vector<Comparison> spec_comparisons_;
  std::vector<std::string> followed_aliases_;
  std::unordered_map<ExprId, ExprId> next_of_;
};

}  // namespace hypersafe::smv
