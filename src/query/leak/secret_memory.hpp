#pragma once

#include "model/model.hpp"

namespace hypersafe::query {

/// Makes each word of a memory of whole words free whenever the design would change it, and returns the inputs that
/// supply the values. There is one for each write port, not one for each word, so the memory keeps its few ports.
std::vector<VarId> free_writes(Exprs& exprs, Model& model, MemoryArray& memory);

/// The bits of its first and last words, for which it gets read ports. They are enough to show that it can differ.
std::vector<ExprId> read_outer_words(Exprs& exprs, const Model& model, MemoryArray& memory);

}  // namespace hypersafe::query
