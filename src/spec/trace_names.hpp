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
  explicit TraceNames(const Problem& problem) : problem_(problem) {}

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

 private:
  const Problem& problem_;
};

/// The meaning of a condition of a leak question, which names no trace. Throws Error.
ExprId condition_on(Context& context, const Model& model, const smv::Tree& tree, smv::NodeId root);

}  // namespace hypersafe::spec
