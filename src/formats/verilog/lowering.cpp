#include "formats/verilog/lowering.hpp"

#include <fmt/format.h>

#include "formats/circuit/signals.hpp"
#include "formats/verilog/checks.hpp"
#include "formats/verilog/memories.hpp"

namespace hypersafe::verilog {
namespace {

class DesignLowering {
 public:
  DesignLowering(Context& context, Places& places, const VerilogDesign& design, const Netlist& netlist)
      : netlist_(netlist),
        relevance_(netlist, design),
        builder_(context, places, design),
        model_(builder_.model),
        logic_(netlist, builder_),
        clocks_(netlist, builder_, logic_),
        registers_(netlist, builder_, logic_, clocks_) {
    logic_.output_of_storage = [this](const Cell& cell, std::size_t index) { return output_of(cell, index); };
  }

  Model lower() {
    declare_inputs();
    for (const Wire& wire : netlist_.wires) {
      if (relevance_.has(wire)) prepare(wire);
    }
    memories_.emplace(netlist_, relevance_, builder_, logic_, clocks_);
    add_checks(netlist_, builder_, logic_, clocks_, registers_);
    add_black_boxes();
    std::vector<std::pair<const Wire*, Word>> values;
    for (const Wire& wire : netlist_.wires) {
      if (is_shown(wire)) values.emplace_back(&wire, value_of(wire));
    }
    builder_.finish();
    for (const auto& [wire, word] : values) name(*wire, word);
    memories_->name_words();
    builder_.finish();
    memories_->describe_large_ones();
    registers_.add_statements();
    circuit::name_groups(builder_.exprs, model_);
    if (!relevance_.is_whole()) note_what_is_left_out();
    // A spec may equate the undefined values of a design that has none.
    if (!model_.names.contains("$x")) circuit::name_bit(model_, "$x", kFalse);
    if (clocks_.are_sampled())
      model_.notes.emplace_back("The design has no single clock edge, so a step is one sample of its clocks.");
    return std::move(model_);
  }

 private:
  bool is_shown(const Wire& wire) {
    const auto is_scratch = [&](Bit bit) { return netlist_.is_scratch(bit) && logic_.has_conflict(bit); };
    return wire.is_named && relevance_.has(wire) && std::none_of(wire.bits.begin(), wire.bits.end(), is_scratch);
  }

  /// Their names stay, as hints for a spec that misspells one.
  void note_what_is_left_out() {
    for (const Wire& wire : netlist_.wires) {
      if (wire.is_named) model_.names.try_emplace(wire.name, Named{Named::Kind::Module});
    }
    for (const Memory& memory : netlist_.memories) model_.names.try_emplace(memory.name, Named{Named::Kind::Module});
    model_.notes.emplace_back(
        "Much of the design cannot influence what is asked; it was not built, and no trace shows it.");
  }

  /// Whether anything but a clock pin reads the clock.
  bool is_data(Bit clock) const {
    const auto carries = [&](const Signal& signal) {
      return std::any_of(signal.begin(), signal.end(), [&](Bit bit) { return netlist_.source_of(bit) == clock; });
    };
    for (const Cell& cell : netlist_.cells) {
      for (const auto& [pin, signal] : cell.pins) {
        if (cell.type != "$black_box" && pin != "CLK" && pin != "TRG" && carries(signal)) return true;
      }
    }
    return std::any_of(netlist_.wires.begin(), netlist_.wires.end(),
                       [&](const Wire& wire) { return wire.is_output && carries(wire.bits); });
  }

  void declare_inputs() {
    for (const Wire& wire : netlist_.wires) {
      for (std::size_t i = 0; wire.is_input && i < wire.bits.size(); ++i) {
        const bool is_only_clock = wire.bits[i] == clocks_.sole_clock() && !is_data(wire.bits[i]);
        logic_.set_input(wire.bits[i], is_only_clock ? kFalse : builder_.input(wire.bit_name(i)));
      }
    }
  }

  /// Declares the registers in the order of their names, and cuts the secrets.
  void prepare(const Wire& wire) {
    for (std::size_t i = 0; wire.is_named && i < wire.bits.size(); ++i) {
      const Bit bit = wire.bits[i];
      const Driver* const driver = netlist_.sole_cell_of(bit);
      const bool is_register = driver != nullptr && driver->cell->is_register();
      Builder::Later stored;
      if (is_register) stored = [this, driver] { return registers_.stored(*driver->cell, driver->index); };
      if (is_register && driver->cell->type != "$held") stored();
      const bool is_plain_input = wire.is_input && netlist_.nets[bit].drivers.empty();
      if (bit <= kFloating || is_plain_input || logic_.is_cut(bit)) continue;
      const std::string name = wire.bit_name(i);
      if (builder_.cuts(name, is_register)) {
        logic_.set_cut(bit, builder_.cut(
                                name, [this, bit] { return logic_.driven_value(bit); }, stored));
      } else if (wire.is_procedural && netlist_.source_of(bit) <= kOne && builder_.cuts(name, true)) {
        // Yosys makes a constant of a register that is never written, but a secret instance covers that register.
        const ExprId held = builder_.state(name, netlist_.source_of(bit), place_of(*wire.json), {});
        const Builder::Later value = [held] { return held; };
        logic_.set_cut(bit, builder_.cut(name, value, value));
      }
    }
  }

  ExprId output_of(const Cell& cell, std::size_t index) {
    if (cell.is_register()) return registers_.shown(cell, index);
    if (cell.type.starts_with("$memrd")) return memories_.value().read(cell, index);
    if (cell.type == "$initstate") return builder_.first_step(cell.place());
    const Bit bit = cell["Y"][index];
    if (cell.type == "$black_box") return box_output(bit);
    const std::string name = netlist_.nets[bit].name();
    if (cell.type == "$anyseq") return builder_.input(name.empty() ? "$anyseq" : name);
    return builder_.state(name.empty() ? "$anyconst" : name, kUndefined, cell.place(), {});
  }

  ExprId box_output(Bit bit) {
    const auto [known, is_new] = box_outputs_.try_emplace(bit);
    if (is_new) known->second = builder_.input(netlist_.box_outputs.at(bit));
    return known->second;
  }

  void add_black_boxes() {
    std::vector<std::string> names;
    for (const Cell& cell : netlist_.cells) {
      if (cell.type != "$black_box") continue;
      names.push_back(cell.name);
      if (!relevance_.has(cell)) continue;
      BlackBoxInstance box{logic_.word(cell, "A")};
      for (const Bit bit : cell["Y"]) box.outputs.push_back(box_output(bit));
      model_.black_boxes.push_back(std::move(box));
    }
    if (!names.empty()) model_.notes.push_back(fmt::format("Black boxes: {}.", fmt::join(names, ", ")));
  }

  Word value_of(const Wire& wire) {
    Word word;
    for (const Bit bit : wire.bits) word.push_back(logic_.value(bit, place_of(*wire.json)));
    return word;
  }

  void name(const Wire& wire, const Word& word) {
    for (std::size_t i = 0; i < word.size(); ++i) {
      Named& named = circuit::name_bit(model_, wire.bit_name(i), word[i]);
      const Driver* const source = netlist_.sole_cell_of(netlist_.source_of(wire.bits[i]));
      if (source == nullptr || !source->cell->is_register() || source->cell->type == "$held") continue;
      const ExprId stored = registers_.stored(*source->cell, source->index);
      named.stored_in = builder_.exprs[stored].variable();
    }
    if (word.size() == 1) return;
    const auto [low, high] = std::minmax({wire.index_at(0), wire.index_at(word.size() - 1)});
    circuit::name_bus(builder_.exprs, model_, wire.name, word, {low, high});
  }

  const Netlist& netlist_;
  Relevance relevance_;
  Builder builder_;
  Model& model_;
  Logic logic_;
  Clocks clocks_;
  Registers registers_;
  std::optional<Memories> memories_;
  std::map<Bit, ExprId> box_outputs_;
};

}  // namespace

Model model_of(Context& context, Places& places, const VerilogDesign& design, const Netlist& netlist) {
  return DesignLowering(context, places, design, netlist).lower();
}

}  // namespace hypersafe::verilog
