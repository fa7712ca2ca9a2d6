#include "formats/verilog/bits/lowering.hpp"

#include <fmt/format.h>

#include "formats/verilog/bits/checks.hpp"
#include "formats/verilog/bits/naming.hpp"

namespace hypersafe::verilog {
namespace {

/// In an interface at the top, only what the design drives is an output.
std::vector<std::string> outputs_of(const Netlist& netlist) {
  std::vector<std::string> names;
  for (const Signal& signal : netlist.signals) {
    const bool is_driven = !signal.is_input || !signal.drivers.empty() || signal.failure != kNoNode;
    if (signal.is_top_output && signal.width != 0 && is_driven) names.push_back(signal.name);
  }
  return names;
}

Model lower(Context& context, const VerilogDesign& design, const Netlist& netlist, const Wanted& wanted,
            bool is_whole) {
  Model model{.name = netlist.top, .is_design = true, .outputs = outputs_of(netlist)};
  Nets nets(netlist, context.exprs, model, design.options.zero_init);
  Naming naming(netlist, nets, context.exprs, model, wanted);
  std::vector<SignalId> shown;
  for (SignalId id = 0; id < netlist.signals.size(); ++id) {
    const Signal& signal = netlist.signals[id];
    if (signal.symbol == nullptr || signal.width == 0) continue;
    if (signal.is_top_input) nets.declare_inputs(id);
    // A counter that no other block reads is no state of the design, and several blocks may share it.
    const bool is_scratch = !signal.is_read && !signal.is_top_output &&
                            (signal.is_loop_counter || signal.failure != kNoNode ||
                             (signal.symbol->kind == Symbol::Kind::Variable && nets.has_conflict(id)));
    if ((is_whole && !is_scratch) ||
        (!wanted.is_all() && wanted.has_part_of(signal.name) && !(is_scratch && signal.is_loop_counter)))
      shown.push_back(id);
  }
  for (const SignalId id : is_whole ? shown : std::vector<SignalId>()) nets.declare_registers(id);
  add_checks(netlist, nets, context, model);
  for (const SignalId id : shown) naming.lower(id, is_whole);
  naming.lower_what_is_shown();
  naming.name_all();
  resolve_mentions(model);
  nets.memories().describe();

  std::vector<std::string> boxes;
  boxes.reserve(netlist.black_boxes.size());
  for (const BlackBox& box : netlist.black_boxes) boxes.push_back(box.name);
  if (!boxes.empty()) model.notes.push_back(fmt::format("Black boxes: {}.", fmt::join(boxes, ", ")));
  if (!netlist.missing_files.empty())
    model.notes.push_back(
        fmt::format("These memory files were not found, so their memories start with any contents: {}.",
                    fmt::join(netlist.missing_files, ", ")));
  for (const auto& [name, is_active_high] : design.resets)
    model.notes.push_back(
        fmt::format("Each run starts with '{}' {}, and is checked after that.", name, is_active_high ? "high" : "low"));
  if (!netlist.has_sampled_clocks) return model;
  model.notes.emplace_back("The design has no single clock edge, so a step is one sample of its clocks.");
  for (const auto& [id, bit, is_rising] : netlist.clock_edges)
    model.clock_edges.push_back({Part::of(netlist.signals[id]).leaf_at(bit).bit_name(bit), is_rising});
  return model;
}

}  // namespace

Model model_of(Context& context, const VerilogDesign& design, const Netlist& netlist) {
  std::optional<std::string> question = design.wanted;
  if (question && design.wants_outputs) *question += fmt::format(" {}", fmt::join(outputs_of(netlist), " "));
  const Wanted wanted(question);
  if (wanted.is_all()) return lower(context, design, netlist, wanted, true);
  std::string note = "Much of the design cannot influence what is asked; it was not built, and no trace shows it.";
  try {
    if (!has_much_outside_cone(netlist, wanted)) return lower(context, design, netlist, wanted, true);
  } catch (const Error& error) {
    // If the fault lies within the cone, it is met again below.
    const Location& place = error.remark().location;
    note = fmt::format("Only what can influence the question was built. Elsewhere, {}{}.",
                       place.line != 0 ? fmt::format("at {}:{}, ", place.file, place.line) : "", error.what());
  }
  Model model = lower(context, design, netlist, wanted, false);
  model.notes.push_back(std::move(note));
  return model;
}

}  // namespace hypersafe::verilog
