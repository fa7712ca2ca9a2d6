#pragma once

#include <deque>

#include "formats/read.hpp"
#include "formats/smv/lowering.hpp"

namespace hypersafe::smv {

/// Instantiates the modules from `main` down, declares every name in the model, and lowers DEFINEs on demand.
class Hierarchy : public Names {
 public:
  struct Instance {
    std::string name;
    std::size_t process = 0;  ///< main is process 0
  };
  /// A statement other than a declaration, once per instance.
  struct Placed {
    const Statement* statement;
    const Instance* instance;
  };

  /// A value that `-G` gives a PARAMETER, as a node of the tree.
  using Settings = std::map<std::string_view, NodeId>;

  /// `ranges` has, by variable, the range of those declared `integer`. If it is empty, they take any 64-bit value.
  Hierarchy(Context& context, const ModelSyntax& syntax, Model& model, std::span<const Interval> ranges,
            std::span<const SecretName> secrets, const Settings& settings);

  Lowering& lowering() { return lowering_; }
  const std::vector<Placed>& statements() const { return statements_; }
  /// Each is the node of an action, in a scope that has its parameters. The order is that of `Model::actions`.
  const std::vector<Closure>& actions() const { return actions_; }
  /// The variables of one declaration, such as the elements of an array, are those that have the same first.
  VarId first_of_declaration(VarId id) const {
    return id < first_of_declaration_.size() ? first_of_declaration_[id] : id;
  }
  bool has_processes() const { return processes_.size() > 1; }
  /// Makes the values of the process selector symbols. Within the model these names mean instances, so it comes last.
  void declare_process_names();
  /// Fills `Model::definitions`.
  void record_definitions();
  /// Gives specs the parts of DEFINEs that stand for arrays or records, and fills `Model::exports`.
  void export_declarations(const std::vector<PropertySyntax>& hyperspecs);
  ExprId is_running(std::size_t process) const { return running_[process]; }

  const Named* find(const std::string& name, int trace, const Span& use) override;
  std::optional<Value> symbol(const std::string& name, int trace) const override;
  std::optional<Value> implied_symbol(const std::string& name, const Scope& scope) const override;
  std::optional<Alias> alias(const std::string& name) const override;
  int trace_named(std::string_view /*name*/) const override { return kNoTrace; }
  std::vector<std::string> parts(const std::string& /*name*/, int /*trace*/) const override { return {}; }
  Error undefined(const Span& use, const std::string& name, const Scope& scope) const override;
  bool has_functions() const override { return !exports_.functions.empty(); }
  const Function* function(const std::string& name, const Scope& scope) const override;
  const ValueList* values_of_type(const std::string& name, int trace, const Span& use) override;
  bool is_inherited(std::string_view written, const std::string& own, int trace) const override;
  ExprId enabled(const std::string& action, int trace, const Span& use) override;

 private:
  struct Definition {
    NodeId body;
    const Instance* instance;
    bool is_parameter = false;
    bool in_progress = false;
    /// Of a part of the array or record that the body is.
    std::string suffix;
    /// A PARAMETER has the value from the file here, which `-G` may have replaced in `body`.
    NodeId declared_value = kNoNode;
    /// The guard of an action has that action's parameters.
    Locals locals;

    bool is_setting() const { return declared_value != kNoNode; }
  };

  struct DataType;
  using SharedType = std::shared_ptr<const DataType>;
  struct DataType {
    Named shape;
    /// These are the values of a scalar.
    ValueList values;
    bool is_inferred = false;
    /// An array has the type of its elements here, and a record that of each field.
    std::vector<SharedType> parts;
    /// A module instance has its written type here.
    NodeId instance = kNoNode;
    /// It holds at least so many variables and instances.
    std::uint64_t size = 1;

    bool is_listable() const { return shape.kind == Named::Kind::Term && !is_inferred && !values.type.is_word(); }
  };
  struct TypeDefinition {
    NodeId body;
    const Instance* instance;
    bool in_progress = false;
    SharedType type;
  };
  struct Declaration {
    Variable::Kind kind;
    Span span;
    const Instance* parent;
    VarId first;
  };

  static void check_size(std::uint64_t size, const Span& span);
  /// kNoNode unless the type is a module's.
  NodeId module_name_in(NodeId type) const;
  const Module& module_named(NodeId name) const;
  void expand(const Module& module, std::vector<const Statement*>& statements);
  void enter(const Module& module, const Span& use);
  std::uint64_t least_size(const Module& module);
  void instantiate(const Module& module, const Instance& instance);
  void define_names(std::span<const Statement* const> statements, const Instance& instance);
  Named value_of_setting(const std::string& name, const Definition& definition);
  void declare(const std::string& name, const DataType& type, const Declaration& declaration);
  void declare_instance(const std::string& name, NodeId type, const Instance& parent);
  void declare_variables(const Statement& statement, const Instance& parent);
  void declare_action(const Statement& statement, const Instance& instance);
  SharedType type_of(NodeId id, const Instance& parent, bool may_hold_modules);
  const SharedType& type_named(const std::string& name, const Span& use);
  DataType scalar_type(const Node& node, const Instance& parent);
  DataType array_type(const Node& node, const Instance& parent, bool may_hold_modules);
  DataType record_type(const Node& node, const Instance& parent);
  ValueList enumeration(const Node& set, const Instance& parent);
  bool is_alias(const Definition& definition) const;
  void export_parts(const std::string& name, const Closure& body, const std::string& suffix);
  void define(const std::string& name, const Span& span, const Definition& definition);
  void claim(const std::string& name, const Span& span);
  void declare_running();
  void lower_definitions();
  void cut_if_secret(const std::string& name, std::size_t suffix_size, Term& term);
  Value declare_symbol(std::string_view name);
  std::string symbol_name(NodeId id) const;
  Error cycle_through(const std::string& name, const Span& use) const;

  Context& context_;
  const Tree& tree_;
  Model& model_;
  std::span<const Interval> ranges_;
  std::span<const SecretName> secrets_;
  const Settings& settings_;
  Lowering lowering_;
  std::unordered_map<std::string_view, const Module*> modules_;
  std::unordered_map<const Module*, std::uint64_t> least_sizes_;
  std::vector<const Module*> open_modules_;
  std::deque<Instance> instances_;
  std::vector<const Instance*> processes_;
  std::vector<ExprId> running_;
  /// The values of the process selector, by name. It is empty unless the file reads the selector, so that elsewhere a
  /// process in place of one of its variables stays an error.
  std::unordered_map<std::string, Value> process_symbols_;
  std::vector<Placed> statements_;
  std::vector<Placed> foreign_defines_;
  std::unordered_map<std::string, Span> declared_at_;
  std::unordered_map<std::string, Definition> definitions_;
  std::vector<std::string> open_definitions_;
  /// These are the names of the TYPEs of all modules, as they are written.
  std::set<std::string_view> type_names_;
  std::unordered_map<std::string, TypeDefinition> types_;
  /// These are the PARAMETERs and TYPEs of main.
  std::set<std::string_view> inherited_;
  std::vector<Closure> actions_;
  std::unordered_map<std::string, std::size_t> action_numbers_;
  std::vector<VarId> first_of_declaration_;
  Exports exports_;
};

}  // namespace hypersafe::smv
