#pragma once

#include "formats/smv/tree_builder.hpp"

namespace hypersafe::smv {

/// Reads an expression of a model's language in the middle of another grammar's text, and pushes it on the builder.
void parse_embedded(Scanner& scanner, TreeBuilder& builder, std::vector<Remark>& warnings);

}  // namespace hypersafe::smv
