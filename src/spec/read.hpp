#pragma once

#include <memory>
#include <span>

#include "model/model.hpp"

namespace hypersafe {

/// A property together with the model that each of its traces ranges over. The models must outlive it.
struct Problem {
  Property property;
  std::vector<const Model*> models;  ///< one per quantifier
  /// Those of `models` that the spec has made from the given ones.
  std::vector<std::shared_ptr<const Model>> own_models;
};

/// Reads a spec that declares no secrets, in any supported dialect. `models` holds one model for all traces, or one per
/// quantifier. Throws Error.
std::vector<Problem> read_spec(Context& context, SourceFile source, std::span<const Model* const> models);

/// How often `forall` and `exists` take turns.
std::size_t alternations(const Property& property);

/// Whether all quantifiers after the outermost block are of the other kind, with at most one trajectory among them.
bool has_one_inner_block(const Property& property);

/// Such a property needs no step from the last position of its witness, so it sees dead ends too.
bool is_invariant_of_states(const Exprs& exprs, const Property& property);

/// The specs that a model states itself. Throws Error.
std::vector<Problem> own_problems(Context& context, const Model& model);

}  // namespace hypersafe
