#pragma once

#include "query/leak/secret_parts.hpp"
#include "query/leak/secret_views.hpp"

namespace hypersafe::query {

/// Lets the readers of declassified signals see public inputs in their place. The name `kUnaltered` then says that
/// those inputs have the values which the run computes, so a formula can demand that of its first run.
class Declassifier {
 public:
  Declassifier(Context& context, Model& model) : context_(context), exprs_(context.exprs), model_(model) {}

  /// Call it before any secret is made, since that changes what names stand for. Throws Error.
  void add(const smv::Tree& tree, const smv::SecretSyntax& syntax);
  /// Adds its layers on top of those of the secrets.
  void cover(std::map<VarId, View>& views);
  /// `values_are_own` is what `apply_views` gave.
  void finish(ExprId values_are_own);

 private:
  struct Signal {
    std::vector<SecretPart> parts;
    ExprId condition = kTrue;
    Span span;
  };

  ExprId in_both_runs(ExprId condition);
  VarId declare_given(VarId id);
  void rename_as_given(VarId id);

  Context& context_;
  Exprs& exprs_;
  Model& model_;
  std::vector<Signal> signals_;
  std::vector<std::string> descriptions_;
};

}  // namespace hypersafe::query
