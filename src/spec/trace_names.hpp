#pragma once

#include <map>

#include "formats/smv/lowering.hpp"
#include "spec/read.hpp"

namespace hypersafe::spec {

/// SMV keeps the quotes of a quoted name; in a spec, quotes may also merely protect a name.
std::string declared_form(const Model& model, const std::string& name);
/// Null if the model has no such name.
const Named* find_in(const Model& model, const std::string& name);

/// By its name, with the quotes, the members of each.
using Groups = std::map<std::string, std::vector<ExprId>, std::less<>>;

/// What the names in a spec mean: those of each trace's model.
class TraceNames : public smv::Names {
 public:
  /// The problem has its models already. The tree and the parts are those of the spec.
  TraceNames(Exprs& exprs, const Problem& problem, const smv::Tree& tree, std::span<const smv::Function> parts = {});

  /// It has the spec's nodes under their own ids, and then those of the models' functions.
  const smv::Tree& tree() const { return with_functions_.empty() ? tree_ : with_functions_; }

  Groups groups;
  bool knows_secrets = false;

  const Named* find(const std::string& name, int trace, const Span& use) override;
  std::optional<Value> symbol(const std::string& name, int trace) const override;
  std::optional<Alias> alias(const std::string& name) const override;
  int trace_named(std::string_view name) const override;
  std::vector<std::string> parts(const std::string& name, int trace) const override;
  Error undefined(const Span& use, const std::string& name, const smv::Scope& scope) const override;
  bool has_secrets() const override { return knows_secrets; }
  const std::vector<ExprId>* group(std::string_view name) const override;
  bool has_functions() const override { return !functions_.empty(); }
  const smv::Function* function(const std::string& name, const smv::Scope& scope) const override;
  const ValueList* values_of_type(const std::string& name, int trace, const Span& use) override;
  bool is_inherited(std::string_view written, const std::string& own, int trace) const override;
  ExprId enabled(const std::string& action, int trace, const Span& use) override;

 private:
  /// The model of a trace, or all of them.
  std::span<const Model* const> models_of(int trace) const;

  Exprs& exprs_;
  const Problem& problem_;
  const smv::Tree& tree_;
  smv::Tree with_functions_;
  /// The named parts of the spec have no model.
  std::map<std::pair<const Model*, std::string>, smv::Function> functions_;
};

/// The meaning of a condition of a leak question, which names no trace. Throws Error.
ExprId condition_on(Context& context, const Model& model, const smv::Tree& tree, smv::NodeId root);
/// The same for any value, or set of values.
Term term_on(Context& context, const Model& model, const smv::Tree& tree, smv::NodeId root);
/// The same for a formula, which may have temporal operators.
Formula formula_on(Context& context, const Model& model, const smv::Tree& tree, smv::NodeId root);
/// What `same` means on the traces 0 and 1 if it is given this argument. Throws Error.
ExprId agreement_on(Context& context, const Model& model, const smv::Tree& tree, smv::NodeId root);

}  // namespace hypersafe::spec
