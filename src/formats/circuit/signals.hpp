#pragma once

#include "model/model.hpp"

/// What the readers of circuits share. Every variable of a circuit is one bit.
namespace hypersafe::circuit {

VarId declare_bit(Exprs& exprs, Model& model, std::string name, Variable::Kind kind, const Span& span = {});
Named& name_bit(Model& model, const std::string& name, ExprId value);
/// Lets `name` be read as an unsigned word if 64 bits can hold it, and else as an array. The least significant bit
/// comes first.
void name_bus(Exprs& exprs, Model& model, const std::string& name, std::vector<ExprId> bits, Interval indices);
/// Gives `x` a meaning wherever `x[i]` have one for a run of i: a word if they are bits that fit one, and else an
/// array.
void name_groups(Exprs& exprs, Model& model);

/// A property that a circuit states: that `bad` never holds in a step that its constraints allow.
Property never(Context& context, const Model& model, std::string name, ExprId bad, const Span& span);

}  // namespace hypersafe::circuit
