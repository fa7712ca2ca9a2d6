#pragma once

#include "spec/read.hpp"

namespace hypersafe::spec {

/// Makes a formula whose quantifiers are all of one kind range over every pace of its traces: each may repeat any
/// position finitely often, as long as some trace moves on in each step. Its atoms must read no next value.
void stretch_traces(Exprs& exprs, Problem& problem);

}  // namespace hypersafe::spec
