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

  /// `ranges` has, by variable, the range of those declared `integer`. If it is empty, they take any 64-bit value.
  Hierarchy(Context& context, const ModelSyntax& syntax, Model& model, std::span<const Interval> ranges,
            std::span<const SecretName> secrets);

  Lowering& lowering() { return lowering_; }
  const std::vector<Placed>& statements() const { return statements_; }
  bool has_processes() const { return processes_.size() > 1; }
  /// Makes the values of the process selector symbols. Within the model these names mean instances, so it comes last.
  void declare_process_names();
  /// Fills `Model::definitions`.
  void record_definitions();
  ExprId is_running(std::size_t process) const { return running_[process]; }

  const Named* find(const std::string& name, int trace, const Span& use) override;
  std::optional<Value> symbol(const std::string& name, int trace) const override;
  std::optional<Value> implied_symbol(const std::string& name, const Scope& scope) const override;
  std::optional<Alias> alias(const std::string& name) const override;
  int trace_named(std::string_view /*name*/) const override { return kNoTrace; }
  std::vector<std::string> parts(const std::string& /*name*/, int /*trace*/) const override { return {}; }
  Error undefined(const Span& use, const std::string& name, const Scope& scope) const override;

 private:
  struct Definition {
    NodeId body;
    const Instance* instance;
    bool is_parameter = false;
    bool in_progress = false;
    /// Of an element of the array that the body is.
    std::string suffix;
  };

  const Module& module_named(NodeId name) const;
  void expand(const Module& module, std::vector<const Statement*>& statements);
  void enter(const Module& module, const Span& use);
  std::uint64_t least_size(const Module& module);
  void instantiate(const Module& module, const Instance& instance);
  void declare(const std::string& name, NodeId type, const Statement& statement, const Instance& parent);
  void declare_instance(const std::string& name, NodeId type, const Statement& statement, const Instance& parent);
  void declare_variable(const std::string& name, NodeId type, const Statement& statement, const Instance& parent);
  std::pair<Type, Domain> enumeration(const Node& set, const Instance& parent);
  void define(const std::string& name, const Span& span, const Definition& definition);
  void claim(const std::string& name, const Span& span);
  void declare_running();
  void lower_definitions();
  void cut_if_secret(const std::string& name, Term& term);
  Interval range_of(NodeId id, const Instance& instance);
  Value declare_symbol(std::string_view name);
  std::string symbol_name(NodeId id) const;
  Error cycle_through(const std::string& name, const Span& use) const;

  Context& context_;
  const Tree& tree_;
  Model& model_;
  std::span<const Interval> ranges_;
  std::span<const SecretName> secrets_;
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
};

}  // namespace hypersafe::smv
