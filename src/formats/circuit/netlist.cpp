#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "base/deep_stack.hpp"
#include "formats/circuit/signals.hpp"
#include "formats/circuit/yosys.hpp"

namespace hypersafe::circuit {
namespace {

using Json = nlohmann::json;

/// Bit `index` of a parameter or attribute, which is written in binary with the highest bit first.
char digit_of(const Json& number, std::size_t index) {
  const auto& digits = number.get_ref<const std::string&>();
  return index < digits.size() ? digits[digits.size() - 1 - index] : '0';
}

bool is_register(const std::string& type) {
  return type.ends_with("ff") || type == "$dffsr" || type == "$dlatch" || type == "$anyconst";
}

class NetlistLowering {
 public:
  NetlistLowering(Context& context, const Yosys& yosys, const Json& top, bool zero_init)
      : context_(context), exprs_(context.exprs), yosys_(yosys), top_(top), zero_init_(zero_init) {}

  Model lower() {
    for (const auto& [name, net] : top_.at("netnames").items()) note_names(name, net);
    for (const Json& cell : top_.at("cells")) note_driver(cell);
    declare_inputs();
    for (auto& [number, bit] : bits_) {
      if (bit.cell != nullptr && is_register(bit.cell->at("type"))) bit.variable = declare(bit, Variable::Kind::State);
    }
    for (const auto& [number, bit] : bits_) {
      if (bit.variable) assign(bit);
    }
    for (const auto& [name, net] : top_.at("netnames").items()) {
      if (is_public(name)) name_net(name, net);
    }
    add_checks("$assume");
    model_.has_assumptions = !model_.next.constraints.empty();
    add_checks("$assert");
    name_groups(exprs_, model_);
    return std::move(model_);
  }

 private:
  struct Bit {
    std::string name;  ///< the best of its names
    char initial = 'x';
    const Json* cell = nullptr;  ///< what drives it
    std::size_t index = 0;       ///< in the cell's output
    bool is_data = false;        ///< something other than a clock pin reads it
    bool is_open = false;
    std::optional<VarId> variable;
    ExprId value = kNoExpr;
  };

  static bool is_public(const std::string& name) { return name.find('$') == std::string::npos; }

  static std::string bit_name(const std::string& name, const Json& net, std::size_t i) {
    const std::size_t width = net.at("bits").size();
    const auto position = static_cast<Value>(net.value("upto", 0) != 0 ? width - 1 - i : i);
    return width == 1 ? name : fmt::format("{}[{}]", name, net.value("offset", Value{0}) + position);
  }

  Span span_of(const Json& cell) const { return yosys_.span_of(cell.at("attributes").value("src", "")); }

  void note_names(const std::string& name, const Json& net) {
    const auto rank = [](const std::string& own) {
      return std::tuple(own.empty(), std::count(own.begin(), own.end(), '.'), own.size());
    };
    for (std::size_t i = 0; i < net.at("bits").size(); ++i) {
      if (!net["bits"][i].is_number()) continue;
      Bit& bit = bits_[net["bits"][i]];
      if (is_public(name) && rank(bit_name(name, net, i)) < rank(bit.name)) bit.name = bit_name(name, net, i);
      if (bit.initial == 'x' && net.at("attributes").contains("init"))
        bit.initial = digit_of(net["attributes"]["init"], i);
    }
  }

  void note_driver(const Json& cell) {
    if (!cell.at("type").get_ref<const std::string&>().starts_with('$')) throw unsupported(cell);
    for (const auto& [port, connected] : cell.at("connections").items()) {
      for (std::size_t i = 0; i < connected.size(); ++i) {
        const bool is_output = port == "Y" || port == "Q";
        if (!connected[i].is_number() && !is_output) continue;
        Bit& bit = bits_[connected[i].is_number() ? connected[i].get<int>() : 0];
        bit.is_data |= !is_output && port != "CLK";
        if (!is_output) continue;
        if (bit.cell != nullptr || !connected[i].is_number())
          throw Error(span_of(cell), fmt::format("'{}' has more than one driver", bit.name));
        bit.cell = &cell;
        bit.index = i;
      }
    }
    if (cell["connections"].contains("CLK")) note_clock(cell);
  }

  std::string edge_of(const Json& cell) {
    const Json& clock = cell["connections"]["CLK"][0];
    return fmt::format("{} {}", digit_of(cell["parameters"]["CLK_POLARITY"], 0) == '1' ? "posedge" : "negedge",
                       clock.is_number() ? bits_[clock].name : "of a constant");
  }

  void note_clock(const Json& cell) {
    if (clocked_ == nullptr) clocked_ = &cell;
    if (cell["connections"]["CLK"] == (*clocked_)["connections"]["CLK"] && edge_of(cell) == edge_of(*clocked_)) return;
    throw Error(span_of(cell),
                fmt::format("the design has several clocks, '{}' and '{}', and a step is one edge of one clock",
                            edge_of(cell), edge_of(*clocked_)))
        .with_note(span_of(*clocked_), "the other is used here");
  }

  void declare_inputs() {
    const Json clock = clocked_ != nullptr ? (*clocked_)["connections"]["CLK"][0] : Json();
    bool has_clock_port = clocked_ == nullptr;
    for (const auto& [name, port] : top_.at("ports").items()) {
      for (std::size_t i = 0; port.at("direction") != "output" && i < port.at("bits").size(); ++i) {
        const Json& number = port["bits"][i];
        if (!number.is_number() || bits_[number].cell != nullptr) continue;
        Bit& bit = bits_[number];
        bit.name = bit_name(name, port, i);
        has_clock_port |= number == clock;
        bit.value = number == clock && !bit.is_data ? kFalse : leaf_of(declare(bit, Variable::Kind::Input));
      }
    }
    if (has_clock_port) return;
    throw Error(
        span_of(*clocked_),
        fmt::format("the clock '{}' is gated or derived, and a step is one edge of an input", edge_of(*clocked_)));
  }

  ExprId leaf_of(VarId id) const { return model_.variables[id].now; }

  VarId declare(const Bit& bit, Variable::Kind kind) {
    if (!bit.name.empty()) return declare_bit(exprs_, model_, bit.name, kind);
    const std::string stem = kind == Variable::Kind::Input ? "$x" : "$register";
    return declare_bit(exprs_, model_, fmt::format("{}[{}]", stem, unnamed_[stem]++), kind);
  }

  ExprId undefined(const Bit& bit) { return zero_init_ ? kFalse : leaf_of(declare(bit, Variable::Kind::Input)); }
  ExprId constant(char digit) { return digit == '0' ? kFalse : digit == '1' ? kTrue : undefined({}); }

  ExprId value_of(const Json& number) {
    if (!number.is_number()) return constant(number.get_ref<const std::string&>()[0]);
    Bit& bit = bits_[number];
    if (bit.value != kNoExpr) return bit.value;
    if (bit.cell == nullptr) return bit.value = bit.initial == 'x' ? undefined(bit) : constant(bit.initial);
    if (std::exchange(bit.is_open, true)) {
      throw Error(span_of(*bit.cell), fmt::format("the design has a combinational loop{}",
                                                  bit.name.empty() ? "" : " through '" + bit.name + "'"));
    }
    return bit.value =
               with_enough_stack([&] { return bit.variable ? overridden(bit, leaf_of(*bit.variable)) : gate(bit); });
  }

  ExprId pin(const Bit& bit, const std::string& port) {
    const Json& connected = (*bit.cell)["connections"].at(port);
    const ExprId value = value_of(connected[connected.size() == 1 ? 0 : bit.index]);
    const auto polarity = (*bit.cell)["parameters"].find(port + "_POLARITY");
    return polarity != (*bit.cell)["parameters"].end() && digit_of(*polarity, 0) == '0' ? exprs_.negate(value) : value;
  }

  ExprId gate(const Bit& bit) {
    static const std::map<std::string, std::pair<Op, std::string>> kGates{
        {"$_NOT_", {Op::Not, "A"}},     {"$_AND_", {Op::And, "AB"}},   {"$_OR_", {Op::Or, "AB"}},
        {"$_XNOR_", {Op::Equal, "AB"}}, {"$_XOR_", {Op::Equal, "AB"}}, {"$_MUX_", {Op::Ite, "SBA"}}};
    const std::string type = (*bit.cell)["type"];
    if (type == "$anyseq") return leaf_of(declare(bit, Variable::Kind::Input));
    const auto known = kGates.find(type);
    if (known == kGates.end()) throw unsupported(*bit.cell);
    // An undefined value that is never selected must not become an input.
    if (type == "$_MUX_" && (*bit.cell)["connections"]["S"][0] != "x" && pin(bit, "S") <= kTrue)
      return pin(bit, pin(bit, "S") == kTrue ? "B" : "A");
    std::array<ExprId, 3> operands{};
    for (std::size_t i = 0; i < known->second.second.size(); ++i) operands[i] = pin(bit, {known->second.second[i]});
    const ExprId value = exprs_.make(known->second.first, operands[0], operands[1], operands[2]);
    return type == "$_XOR_" ? exprs_.negate(value) : value;
  }

  Error unsupported(const Json& cell) const {
    return {span_of(cell), fmt::format("a cell of type '{}' cannot be checked", cell["type"].get<std::string>())};
  }

  /// An asynchronous control acts in the step in which it is active: on what a register shows, and on what it stores.
  ExprId overridden(const Bit& bit, ExprId usual) {
    const std::string type = (*bit.cell)["type"];
    const auto when = [&](const char* control, ExprId value) {
      return usual = exprs_.ite(pin(bit, control), value, usual);
    };
    if (type == "$adff") return when("ARST", constant(digit_of((*bit.cell)["parameters"]["ARST_VALUE"], bit.index)));
    if (type == "$aldff") return when("ALOAD", pin(bit, "AD"));
    if (type == "$dlatch") return when("EN", pin(bit, "D"));
    if (type == "$dffsr") {
      when("SET", kTrue);
      return when("CLR", kFalse);
    }
    if (type != "$dff" && type != "$ff" && type != "$anyconst") throw unsupported(*bit.cell);
    return usual;
  }

  void assign(const Bit& bit) {
    const VarId id = *bit.variable;
    const bool is_frozen = (*bit.cell)["type"] == "$anyconst";
    if (bit.initial != 'x' || (zero_init_ && !is_frozen))
      model_.initial.assignments.push_back({id, {Choice::of(bit.initial == '1' ? kTrue : kFalse)}, {}});
    const ExprId usual = is_frozen || (*bit.cell)["type"] == "$dlatch" ? leaf_of(id) : pin(bit, "D");
    const auto [span, is_new] = spans_.try_emplace(bit.cell);
    if (is_new) span->second = span_of(*bit.cell);
    model_.next.assignments.push_back({id, {Choice::of(overridden(bit, usual))}, span->second});
  }

  void name_net(const std::string& name, const Json& net) {
    std::vector<ExprId> values;
    for (const Json& number : net.at("bits")) values.push_back(value_of(number));
    for (std::size_t i = 0; i < values.size(); ++i) name_bit(model_, bit_name(name, net, i), values[i]);
    if (values.size() > 1) name_word(exprs_, model_, name, values);
  }

  void add_checks(const std::string& type) {
    for (const Json& cell : top_["cells"]) {
      if (cell["type"] != type) continue;
      const ExprId enabled = value_of(cell["connections"]["EN"][0]);
      const ExprId fails = exprs_.both(enabled, exprs_.negate(value_of(cell["connections"]["A"][0])));
      if (type == "$assume") {
        model_.next.constraints.push_back(exprs_.negate(fails));
      } else {
        model_.properties.push_back(never(context_, model_, "", fails, span_of(cell)));
      }
    }
  }

  Context& context_;
  Exprs& exprs_;
  const Yosys& yosys_;
  const Json& top_;
  bool zero_init_;
  std::map<int, Bit> bits_;
  std::map<std::string, std::size_t> unnamed_;
  std::map<const Json*, Span> spans_;
  const Json* clocked_ = nullptr;
  Model model_;
};

}  // namespace

Model model_of_netlist(Context& context, const Yosys& yosys, bool zero_init) {
  const Json design = Json::parse(yosys.netlist(), nullptr, false);
  if (design.is_discarded())
    throw Error("the netlist that Yosys wrote cannot be read; is a name in the design not UTF-8?");
  for (const Json& module : design.at("modules")) {
    if (module.at("attributes").contains("top")) return NetlistLowering(context, yosys, module, zero_init).lower();
  }
  throw Error("the design has no module with a body");
}

}  // namespace hypersafe::circuit
