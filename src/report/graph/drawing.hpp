#pragma once

#include <functional>

#include "report/exports.hpp"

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
  /// Where one run of the witness is, from some step on.
  struct Path {
    std::string name;
    std::size_t first_step;
    std::vector<std::size_t> nodes;
  };

  std::vector<Node> nodes;
  std::vector<Edge> edges;
  std::vector<std::string> legend;
  std::vector<Path> paths;
  /// The paths show that a formula holds.
  bool is_example = false;
};

/// Node i gets the SVG id `prefix` + i. SVG needs Graphviz; without it, this throws Error.
std::string render(const Drawing& drawing, GraphFormat format, const Budget& budget, std::string_view prefix = "n");
/// An `svg` element for each, from one run of Graphviz. The prefix of drawing i ends in i and "n".
std::vector<std::string> render_all(std::span<const Drawing> drawings, const Budget& budget, std::string_view prefix);

/// The part of a graph to draw.
struct View {
  /// Only what lies within so many steps of the witness, or of the start if there is none.
  std::optional<std::size_t> around;
  /// Only the witness from the first of these steps to the last.
  std::optional<std::pair<std::size_t, std::size_t>> steps;
};

/// It gives nothing if that part is too large. What it was made from must outlive it.
using Drawer = std::function<std::optional<Drawing>(const View&)>;
Drawer model_drawer(const Context& context, const Model& model, const Checked* checked, const Budget& budget);
Drawer product_drawer(Context& context, const Checked& checked, const Budget& budget);
/// Nothing if it is too large.
std::optional<Drawing> draw_monitor(Context& context, const Checked& checked, const Budget& budget);

}  // namespace hypersafe::report
