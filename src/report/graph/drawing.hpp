#pragma once

#include "hypersafe/report/exports.hpp"

namespace hypersafe::report {

inline constexpr std::size_t kMostDrawnNodes = 150;

/// A graph as it is shown, in no format yet. All labels are plain text.
struct Drawing {
  struct Node {
    std::vector<std::string> lines;
    bool is_initial = false;
    bool is_bad = false;
    bool is_cut = false;  ///< it has successors that are left out
    bool is_on_path = false;
  };
  struct Edge {
    std::size_t source;
    std::size_t target;
    std::string label;
    bool is_on_path = false;
    bool waits = false;  ///< a run may not take only such edges for ever
  };

  std::vector<Node> nodes;
  std::vector<Edge> edges;
  std::vector<std::string> legend;
  /// The node at each step of the witness, with the name of who is there.
  std::vector<std::pair<std::string, std::vector<std::size_t>>> paths;
};

/// Node i gets the SVG id `prefix` + i. SVG needs Graphviz; without it, this throws Error.
std::string render(const Drawing& drawing, GraphFormat format, const Budget& budget, std::string_view prefix = "n");

/// These give nothing if the graph is too large.
std::optional<Drawing> draw_model(const Context& context, const Model& model, const Checked* checked,
                                  std::optional<std::size_t> around, const Budget& budget);
std::optional<Drawing> draw_product(Context& context, const Checked& checked, std::optional<std::size_t> around,
                                    const Budget& budget);
std::optional<Drawing> draw_monitor(Context& context, const Checked& checked, const Budget& budget);

}  // namespace hypersafe::report
