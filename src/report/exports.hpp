#pragma once

#include "base/budget.hpp"
#include "report/report.hpp"

namespace hypersafe {

/// For waveform viewers: a scope per trace and a nanosecond per step. The result must have a witness.
std::string to_vcd(const Context& context, const Checked& checked);
/// The Informal Trace Format of Apalache and Quint. The result must have a witness.
std::string to_itf(const Context& context, const Checked& checked);

/// Graphs are drawn only if the models are small and Graphviz is on PATH, and may then take seconds.
enum class Graphs { Drawn, LeftOut };

/// One page that needs nothing else.
std::string to_html(Context& context, std::span<const Checked> results, const Budget& budget,
                    Graphs graphs = Graphs::Drawn);
/// The error, and the runs that reach it.
std::string to_html(const Context& context, const ReachableFault& fault);
/// For a model of which nothing is asked: its size, its graph and any dead end.
std::string to_html(const Context& context, const Model& model, const Census& census, const Budget& budget,
                    Graphs graphs);
/// Only the runs of a witness, all of which are of this model.
std::string to_html(const Context& context, const Model& model, const Witness& witness);
/// The table, in which a cell leads to its trace.
std::string to_html(Context& context, const FlowTable& table, const Budget& budget);

enum class GraphFormat { Dot, Mermaid, Svg };

struct GraphRequest {
  enum class Subject { Model, Monitor, Product };

  Subject subject = Subject::Model;
  GraphFormat format = GraphFormat::Dot;
  /// Draw only what lies within this many steps after the witness.
  std::optional<std::size_t> around;
};

/// Draws `model`, or the monitor or the product of `checked`, whose witness is highlighted. Only the model can do
/// without `checked`. Throws Error if the graph is too large to read.
std::string draw_graph(Context& context, const Model& model, const Checked* checked, const GraphRequest& request,
                       const Budget& budget);

}  // namespace hypersafe
