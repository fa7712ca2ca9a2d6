#pragma once

#include <nlohmann/json.hpp>

#include "witness/witness.hpp"

namespace hypersafe::report {

using Json = nlohmann::ordered_json;

/// A Boolean, a number, or a symbol's name.
Json json_of(const Context& context, const Type& type, Value value);
/// An object per valuation, with a key per variable, per word of a circuit, and per other name that `formula` reads.
Json json_of(const Context& context, const Model& model, std::span<const Valuation> trace, const Formula& formula = {});
std::string dump(const Json& json);

}  // namespace hypersafe::report
