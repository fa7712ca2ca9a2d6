#pragma once

#include <span>
#include <string>

#include "base/budget.hpp"

// Graphviz. Each build defines these.
namespace hypersafe::report {

bool can_lay_out();
/// An SVG document for each graph in DOT, one after another. Throws Error or Stopped.
std::string lay_out(std::span<const std::string> graphs, const Budget& budget);

}  // namespace hypersafe::report
