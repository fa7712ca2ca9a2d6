#include "formats/verilog/blocks/elaboration.hpp"

#include <fmt/core.h>

#include "base/deep_stack.hpp"
#include "formats/verilog/blocks/primitives.hpp"
#include "formats/verilog/blocks/processes.hpp"
#include "formats/verilog/netlist/clocks.hpp"
#include "formats/verilog/netlist/parts.hpp"
#include "formats/verilog/netlist/storage.hpp"
#include "source/limits.hpp"

namespace hypersafe::verilog {
namespace {

class Elaboration {
 public:
  Elaboration(Netlist& netlist, const Tree& tree, const VerilogDesign& design, Context& context)
      : netlist_(netlist),
        graph_(netlist.graph),
        tree_(tree),
        design_(design),
        hierarchy_(tree),
        surroundings_{netlist, hierarchy_, context, design.is_formal},
        processes_(surroundings_),
        joints_(netlist) {}

  void run() {
    add_instances();
    tie_clocks(netlist_, design_.options.clocks);
    InitialReset reset(netlist_, design_.resets, design_.reset_cycles);
    mark_secrets(netlist_, design_.secrets);
    for (const Placed& placed : placed_) {
      if (!placed.is_black_box) run_declarations(*placed.instance);
    }
    for (const Placed& placed : placed_) {
      if (placed.parent != nullptr) connect(placed);
      if (!placed.is_black_box) run_contents(*placed.instance);
    }
    processes_.set_initial_values();
    joints_.merge_drivers();
    name_free_values();
    add_storage(netlist_, reset);
  }

 private:
  struct Placed {
    const Instance* instance = nullptr;
    const Instance* parent = nullptr;
    const Instantiation* instantiation = nullptr;
    bool is_black_box = false;
  };

  SignalId id_of(const Instance& instance, const Symbol& symbol) const {
    return instance.first_signal + static_cast<SignalId>(symbol.slot);
  }

  void add_instances() {
    netlist_.top = tree_.top->body->module;
    placed_.push_back({&add_signals(*tree_.root, "")});
    const Instance& top = add_instance(*tree_.top, nullptr, "");
    for (const Port& port : top.body->ports) {
      if (port.signal == nullptr) throw Error(port.place.span(), "hypersafe cannot read a port that is an expression");
      Signal& signal = netlist_.signals[id_of(top, *port.signal)];
      signal.is_input = signal.is_top_input |= port.direction != Direction::Out;
      signal.is_top_output |= port.direction != Direction::In;
    }
    // Whatever the design does not drive in the interfaces of its ports comes from outside.
    for (const Instantiation* own : tree_.top_interfaces) {
      const std::size_t first = netlist_.signals.size();
      add_instance(*own, nullptr, own->name + '.');
      for (std::size_t id = first; id < netlist_.signals.size(); ++id)
        netlist_.signals[id].is_input = netlist_.signals[id].is_top_input = netlist_.signals[id].is_top_output = true;
    }
    for (const std::string& module : design_.options.black_boxes) {
      const auto is_it = [&](const Body& body) { return body.module == module && &body != top.body; };
      if (std::none_of(tree_.bodies.begin(), tree_.bodies.end(), is_it))
        throw Error(fmt::format("{} has no instance of the module '{}'", netlist_.top, module));
    }
  }

  const Instance& add_signals(const Body& body, const std::string& path) {
    if (placed_.size() + netlist_.signals.size() + body.signals.size() > limits::kSignalsOfDesign)
      throw Error(
          fmt::format("the design has more than the limit of {} signals and instances", limits::kSignalsOfDesign));
    const Instance& instance = hierarchy_.add({&body, path, static_cast<SignalId>(netlist_.signals.size())});
    for (const Symbol* symbol : body.signals)
      netlist_.add_signal({path + symbol->name, symbol->type->width, symbol, symbol->type, symbol->place});
    for (const Symbol* symbol : body.constants) netlist_.constants.push_back({path + symbol->name, symbol});
    return instance;
  }

  const Instance& add_instance(const Instantiation& own, const Instance* parent, const std::string& path) {
    const Body& body = *own.body;
    const Instance& instance = add_signals(body, path);
    const bool is_black_box =
        parent != nullptr && (body.is_black_box || contains(design_.options.black_boxes, body.module));
    placed_.push_back({&instance, parent, &own, is_black_box});
    if (is_black_box) add_black_box(own, instance);
    if (++depth_ > limits::kModuleNesting)
      throw Error(own.place.span(),
                  fmt::format("modules are nested more deeply than the limit of {}", limits::kModuleNesting));
    for (const Instantiation& inner : is_black_box ? std::span<const Instantiation>() : body.instances)
      with_enough_stack([&] { return &add_instance(inner, &instance, path + inner.name + '.'); });
    --depth_;
    return instance;
  }

  void add_black_box(const Instantiation& own, const Instance& instance) {
    BlackBox box{instance.path.substr(0, instance.path.size() - 1)};
    const auto refuse = [&] {
      throw Error(own.place.span(),
                  fmt::format("each port of the black box '{}' must be a plain input or output", box.name));
    };
    if (!own.body->interface_ports.empty()) refuse();
    const Node hidden =
        graph_.unsupported(1, {own.place, fmt::format("a signal inside the black box '{}' is read", box.name)});
    for (const Symbol* symbol : own.body->signals) {
      const auto is_its_port = [&](const Port& port) { return port.signal == symbol; };
      if (std::any_of(own.body->ports.begin(), own.body->ports.end(), is_its_port)) continue;
      // It is no part of the design, and so has no name.
      netlist_.signals[id_of(instance, *symbol)].symbol = nullptr;
      netlist_.signals[id_of(instance, *symbol)].failure = hidden;
    }
    for (const Port& port : own.body->ports) {
      if (port.signal == nullptr || port.direction > Direction::Out) refuse();
      const SignalId id = id_of(instance, *port.signal);
      (port.direction == Direction::In ? box.inputs : box.outputs).push_back(id);
      if (port.direction == Direction::In) continue;
      netlist_.signals[id].is_input = true;
      netlist_.signals[id].box = netlist_.black_boxes.size();
    }
    netlist_.black_boxes.push_back(std::move(box));
  }

  void run_declarations(const Instance& instance) {
    for (const Symbol* symbol : instance.body->signals) {
      const SignalId id = id_of(instance, *symbol);
      if (symbol->type->width == 0 || apply_attributes(id)) continue;
      if (symbol->kind == Symbol::Kind::Net) apply_net_type(id);
      if (symbol->value != nullptr) processes_.run_initializer(instance, id, *symbol->value);
    }
  }

  /// These are the attributes of SymbiYosys. Gives whether one decides the signal's value.
  bool apply_attributes(SignalId id) {
    Signal& signal = netlist_.signals[id];
    for (const std::string& attribute : signal.symbol->attributes) {
      if (attribute == "anyseq") return signal.is_input = true;
      if (attribute == "anyconst") {
        netlist_.drive(id, 0, netlist_.any_constant(signal.width, signal.place), signal.place);
        return true;
      }
      if (attribute == "allconst" || attribute == "allseq" || attribute == "anyinit")
        throw Error(signal.place.span(), fmt::format("hypersafe cannot read the attribute {}", attribute));
    }
    return false;
  }

  void apply_net_type(SignalId id) {
    Signal& signal = netlist_.signals[id];
    const std::string& type = signal.symbol->net_type;
    if (type == "tri0" || type == "tri1" || type == "supply0" || type == "supply1") {
      const Strength strength = type.starts_with("tri") ? Strength::Pull : Strength::Supply;
      netlist_.drive(id, 0, graph_.repeat(graph_.truth(type.ends_with('1')), signal.width), signal.place,
                     {strength, strength});
    } else if (!contains(std::array{"wire", "tri", "uwire", "wand", "triand", "wor", "trior"}, type)) {
      signal.failure =
          graph_.unsupported(1, {signal.place, fmt::format("hypersafe cannot read a net of the type '{}'", type)});
    }
  }

  void connect(const Placed& placed) {
    const Instantiation& own = *placed.instantiation;
    for (const auto& [port, outside] : own.connections) {
      if (port.signal == nullptr || port.direction == Direction::Reference)
        throw Error(own.place.span(), "hypersafe cannot read a port that is an expression or a 'ref'");
      const SignalId id = id_of(*placed.instance, *port.signal);
      const Width width = netlist_.signals[id].width;
      if (const std::optional<bool> pull = own.body->open_inputs;
          outside == nullptr && port.direction == Direction::In && pull)
        netlist_.drive(id, 0, graph_.repeat(graph_.truth(*pull), width), own.place, {Strength::Pull, Strength::Pull});
      if (outside != nullptr) connect(*placed.parent, *outside, port.direction, id);
    }
  }

  void connect(const Instance& parent, const Expression& outside, Direction direction, SignalId id) {
    const std::array code{&outside};
    const std::optional<SignalId> target = direction != Direction::Out ? std::optional(id) : std::nullopt;
    processes_.run_continuously(parent, code, target, {}, outside.place, [&](Interpreter& interpreter) {
      if (direction == Direction::Out) {
        const Node inside = netlist_.signals[id].width != 0
                                ? netlist_.read(id)
                                : graph_.unsupported(1, {outside.place, "hypersafe cannot read a port of this type"});
        return interpreter.hand_out(outside, inside);
      }
      if (netlist_.signals[id].width == 0) return;
      const bool is_assignment = outside.kind == Expression::Kind::Assignment;
      const Node value = interpreter.evaluate(is_assignment ? *outside.operands[0] : outside);
      if (direction == Direction::InOut ? !joints_.join(value, netlist_.read(id))
                                        : graph_.width(value) != netlist_.signals[id].width)
        throw Refusal{{outside.place, "hypersafe cannot read this connection"}};
      if (direction == Direction::In) netlist_.drive(id, 0, value, outside.place);
    });
  }

  void run_contents(const Instance& instance) {
    for (const Process& process : instance.body->processes) processes_.run(instance, process);
    for (const Primitive& primitive : instance.body->primitives) {
      processes_.run_continuously(
          instance, primitive.terminals, {}, strengths_of(primitive), primitive.place,
          [&](Interpreter& interpreter) { run_primitive(graph_, interpreter, joints_, primitive); });
    }
  }

  /// `$anyconst` and `$anyseq` take the name of a wire that they alone drive.
  void name_free_values() {
    for (const Signal& wire : netlist_.signals) {
      if (wire.symbol == nullptr || wire.drivers.size() != 1 || wire.drivers[0].bits.width != wire.width) continue;
      const Operation& value = graph_[wire.drivers[0].value];
      if (value.op != WordOp::Read || !netlist_.signals[value.number].name.starts_with("$any")) continue;
      netlist_.signals[value.number].name = wire.name;
      netlist_.signals[value.number].type = wire.type;
    }
  }

  Netlist& netlist_;
  Graph& graph_;
  const Tree& tree_;
  const VerilogDesign& design_;
  Hierarchy hierarchy_;
  Interpreter::Surroundings surroundings_;
  Processes processes_;
  Joints joints_;
  std::vector<Placed> placed_;
  std::size_t depth_ = 0;
};

}  // namespace

void elaborate(Netlist& netlist, const Tree& tree, const VerilogDesign& design, Context& context) {
  Elaboration(netlist, tree, design, context).run();
}

}  // namespace hypersafe::verilog
