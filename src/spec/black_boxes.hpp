#pragma once

#include "spec/read.hpp"

namespace hypersafe::spec {

/// Limits the traces of `body` to those in which a black box answers equal histories of inputs alike.
void relate_black_boxes(Context& context, const Problem& problem, Formula& body);

}  // namespace hypersafe::spec
