#include "report/graph/layout.hpp"
#include "source/error.hpp"
#include "system/child.hpp"

namespace hypersafe::report {

bool can_lay_out() { return find_program("dot").has_value(); }

std::string lay_out(std::span<const std::string> graphs, const Budget& budget) {
  if (!can_lay_out()) throw Error("drawing SVG needs Graphviz's dot on PATH; install the package graphviz");
  Child dot({"dot", "-Tsvg"});
  for (const std::string& graph : graphs) dot.send(graph);
  if (dot.finish(budget) != 0) throw Error("Graphviz failed: " + dot.errors);
  return std::move(dot.output);
}

}  // namespace hypersafe::report
