#include <fmt/format.h>

#include "support/random_design.hpp"
#include "support/random_expressions.hpp"

namespace hypersafe::testing {
namespace {

class SystemVerilogWriter : RandomExpressions {
 public:
  SystemVerilogWriter(unsigned seed, RandomDesign& design)
      : RandomExpressions(seed), design_(design), stem_(fmt::format("d{}_", seed)) {
    macro_stem = stem_;
  }

  void write() {
    design_.top = stem_ + "top";
    design_.shown = {{"out", 4}};
    write_package();
    write_interface_and_part();
    line(fmt::format("module {}top import {}pkg::*; (input clk, rst, arst_n, gate, input [3:0] key, input [4:0] a,",
                     stem_, stem_));
    line("  input signed [3:0] s, input [2:0] b, output [3:0] out);");
    read_only_inputs();
    readable.push_back(parameter_);
    std::vector<Value> registers;
    for (unsigned left = 1 + below(3); left > 0; --left) {
      registers.push_back(declare(any_shape(false), true));
      readable.push_back(registers.back());
    }
    for (unsigned left = 3 + below(3); left > 0; --left) add_item();
    for (const Value& own : registers) drive_register(own);
    line(fmt::format("assign out = {};", expression(2)));
    line("endmodule");
    if (one_in(3)) add_bound_module();
  }

 private:
  void line(const std::string& text) { design_.text += text + '\n'; }
  std::string fresh(const char* stem) { return fmt::format("{}{}", stem, count_++); }

  void read_only_inputs() {
    readable.clear();
    for (const auto& [name, width] : {std::pair{"key", 4U}, {"a", 5U}, {"s", 4U}, {"b", 3U}})
      readable.push_back({name, &plain_.emplace_back(Shape{Shape::Kind::Vector, "", width, 0, width})});
  }

  void show(const std::string& name, const Shape& shape) {
    if (shape.is_packed()) return design_.shown.push_back({name, shape.width});
    for (unsigned index = 0; index < shape.count; ++index)
      show(fmt::format("{}[{}]", name, shape.low + static_cast<int>(index)), *shape.parts[0]);
  }

  Value declare(const Shape& shape, bool is_initialised = false) {
    Value value{fresh("v"), &shape};
    line(fmt::format("{} {}{};", shape.name, value.text, is_initialised ? " = " + value_for(shape, 0, true) : ""));
    show(value.text, shape);
    return value;
  }

  void write_package() {
    line(fmt::format("`define {}MIX(x, y) ((x) + $signed(y))", stem_));
    line(fmt::format("`define {}CAST(x, y) (word_t'(signed'(3'(x))) ^ (y))", stem_));
    line(fmt::format("`define {}WIDEN(x, y) (word_t'(y) + signed'(3'(x)))", stem_));
    line(fmt::format("package {}pkg;", stem_));
    line("typedef logic [9:0] word_t;");
    for (unsigned left = 6 + below(4); left > 0; --left) line(add_shape());
    parameter_ = {"TABLE", &any_shape(false)};
    line(fmt::format("localparam {} TABLE = {};", parameter_.shape->name, value_for(*parameter_.shape, 0, true)));
    for (unsigned left = below(3); left > 0; --left) write_function();
    line("endpackage");
  }

  /// Its locals have the names of the inputs, which indices are made of.
  void write_function() {
    const std::string name = fresh("f");
    const Shape& result = any_shape(true);
    line(fmt::format("function automatic {} {}(input logic [4:0] a, input logic signed [3:0] s);", result.name, name));
    line("logic [2:0] b = a[4:2]; logic [3:0] key = a[3:0] ^ s;");
    read_only_inputs();
    line(fmt::format("{} own = {};", result.name, value_for(result, 1)));
    readable.push_back({"own", &result});
    const Value own = readable.back();
    result_ = &result;
    line(statement(own, "=", 2));
    result_ = nullptr;
    line(one_in(2) ? "return own;" : name + " = own;");
    line("endfunction");
    functions.push_back(name);
  }

  void write_interface_and_part() {
    link_ = &any_shape(true);
    line(fmt::format("interface {0}link import {0}pkg::*; #(parameter W = 2) (input logic clk);", stem_));
    line(fmt::format("{} data; logic [W-1:0] count = 1; always_ff @(posedge clk) count <= count + W'(data);",
                     link_->name));
    line("modport source(output data, input count); endinterface");
    line(fmt::format("module {0}part import {0}pkg::*; #(parameter type T = logic [1:0], parameter signed K = 1)",
                     stem_));
    line(
        fmt::format("  (input clk, input [3:0] key, input [4:0] a, input signed [3:0] s, input [2:0] b, {}link.source "
                    "bus, output T y);",
                    stem_));
    read_only_inputs();
    line(fmt::format("T held = T'(K); always_ff @(posedge clk) held <= T'(({}) + K + bus.count);", expression(2)));
    line(fmt::format("assign y = held; assign bus.data = {};", value_for(*link_, 1)));
    line("endmodule");
    line(fmt::format("module {}leaf #(parameter type T = logic) (input T x, input [2:0] b, output logic [7:0] y);",
                     stem_));
    line(fmt::format("assign y = x {} b; endmodule", any_of({"+", "<<", "*", ">>>", "<"})));
  }

  std::string assignment(const Value& target, const std::string& sign) {
    // Verilator assigns an unpacked array element by element, so a pattern must not read its own target.
    const bool is_constant = sign == "=" && !target.shape->is_packed();
    if (one_in(4)) return fmt::format("{} {} {};", target.text, sign, value_for(*target.shape, 2, is_constant));
    const Value part = part_of(target);
    if (part.shape != nullptr && part.shape->kind != Shape::Kind::Vector)
      return fmt::format("{} {} {};", part.text, sign, value_for(*part.shape, 1));
    if (sign == "=" && one_in(8)) return part.text + any_of({"++;", "--;"});
    const std::string own = sign == "=" && one_in(3) ? any_of({"+=", "-=", "^=", "|=", "*="}) : sign;
    return fmt::format("{} {} {};", part.text, own, expression(2));
  }

  std::string choice(const Value& target, const std::string& sign, unsigned depth) {
    const unsigned form = below(4);
    const std::string subject = fmt::format("unsigned'(3'({}))", expression(1));
    const std::array<std::vector<std::string>, 4> labels{{{"0", "3'd1, 3'd6", "3'd2", "7"},
                                                          {"3'b1?1", "3'b01?", "3'b??0", "3'b001"},
                                                          {"[3'd1:3'd2]", "3'b1?1", "3'd0, [3'd4:3'd6]", "3'd3"},
                                                          {"a[0]", "b[1]", "key[2]", "s[3]"}}};
    std::string text = form == 0   ? any_of({"", "unique0 "}) + "case (" + subject + ")"
                       : form == 1 ? "casez (" + subject + ")"
                       : form == 2 ? "case (" + subject + ") inside"
                                   : "case (1'b1)";
    for (const std::string& label : labels[form]) {
      if (&label == labels[form].data() || one_in(2))
        text += fmt::format("\n  {}: {}", label, statement(target, sign, depth));
    }
    return text + (one_in(2) ? "\n  default: " + statement(target, sign, depth) : "") + "\nendcase";
  }

  std::string loop(const Value& target, const std::string& sign, unsigned depth) {
    const std::string counter = fresh("i");
    const std::string head = any_of({"for (int {0} = 0; {0} < 3; {0}++)", "for (int {0} = 2; {0} >= 0; {0}--)",
                                     "for (int {0} = 0; {0} < b[1:0]; {0} += 1)",
                                     "for (logic [2:0] {0} = 3'(a[1:0]); {0} < 4; {0}++)", "foreach (b[{0}])"});
    readable.push_back({counter, &plain_.emplace_back(Shape{Shape::Kind::Enum})});
    std::string body = statement(target, sign, depth);
    if (!one_in(3)) {
      const std::string jump = any_of({"break;", "continue;"});
      const std::string exit = fmt::format("if (a[{}] ^ 1'({})) {}", counter, expression(0), jump);
      body = one_in(2) ? exit + '\n' + body : body + '\n' + exit;
    }
    readable.pop_back();
    return fmt::format("begin {} begin\n{}\nend end", fmt::format(fmt::runtime(head), counter), body);
  }

  std::string statement(const Value& target, const std::string& sign, unsigned depth) {
    const unsigned kind = depth == 0 ? 0 : below(7);
    if (kind == 1) return choice(target, sign, depth - 1);
    if (kind == 2) return loop(target, sign, depth - 1);
    if (kind == 3 && result_ != nullptr) {
      const std::string test = expression(1);
      return fmt::format("begin if ({}) return {}; end", test, value_for(*result_, 1));
    }
    if (kind < 4) return assignment(target, sign);
    const std::string test = expression(1);
    const std::string first = statement(target, sign, depth - 1);
    const std::string second = statement(target, sign, depth - 1);
    return kind == 4 ? fmt::format("begin {}\n{} end", first, second)
                     : fmt::format("begin if ({}) {}\n{} end", test, first, kind == 5 ? "else " + second : "");
  }

  void drive_register(const Value& own) {
    const std::string update = statement(own, "<=", 2);
    const std::string reset = fmt::format("{} <= {};", own.text, value_for(*own.shape, 0, true));
    line(any_of({fmt::format("always @(posedge clk) {}", update),
                 fmt::format("always @(posedge clk iff b[0]) {}", update),
                 fmt::format("always @(posedge clk) if (rst) {} else {}", reset, update),
                 fmt::format("always @(posedge clk or negedge arst_n) if (!arst_n) {} else {}", reset, update)}));
  }

  void add_item() {
    using Adder = Value (SystemVerilogWriter::*)();
    constexpr std::array<Adder, 11> kAdders{
        &SystemVerilogWriter::add_wire,      &SystemVerilogWriter::add_block,    &SystemVerilogWriter::add_block,
        &SystemVerilogWriter::add_latch,     &SystemVerilogWriter::add_instance, &SystemVerilogWriter::add_generate,
        &SystemVerilogWriter::add_stream,    &SystemVerilogWriter::add_task,     &SystemVerilogWriter::add_rom,
        &SystemVerilogWriter::add_pulled_up, &SystemVerilogWriter::add_twins};
    Value value = (this->*kAdders[below(kAdders.size())])();
    readable.push_back(std::move(value));
  }

  Value declare_vector(unsigned width, const char* type = "logic") {
    Value value{fresh("v"), &plain_.emplace_back(Shape{Shape::Kind::Vector, "", width, 0, width})};
    line(fmt::format("{} [{}:0] {};", type, width - 1, value.text));
    show(value.text, *value.shape);
    return value;
  }

  Value add_wire() {
    Value value = declare(any_shape(false));
    line(fmt::format("assign {} = {};", value.text, value_for(*value.shape, 3)));
    return value;
  }

  Value add_block() {
    Value value = declare(any_shape(false));
    line(fmt::format("always_comb begin {} = {};", value.text, value_for(*value.shape, 1)));
    readable.push_back(value);
    line(statement(value, "=", 2) + "\nend");
    readable.pop_back();
    return value;
  }

  Value add_latch() {
    Value value = declare(any_shape(true), true);
    const std::string test = expression(1);
    line(fmt::format("always @* if (gate && {}) {} = {};", test, value.text, value_for(*value.shape, 1)));
    return value;
  }

  Value add_instance() {
    const Shape& shape = shapes[below(3)];
    Value value = declare(any_shape(true));
    const std::string link = fresh("link");
    const std::string part = fresh("part");
    line(fmt::format("{}link #({}) {}(clk); {} {}_y;", stem_, 2 + below(4), link, shape.name, part));
    line(fmt::format("{}part #(.T({}), .K({})) {}(.bus({}), .y({}_y), .*);", stem_, shape.name, constant(3), part, link,
                     part));
    line(fmt::format("assign {} = {};", value.text,
                     cast_to(*value.shape, fmt::format("{0}.held + {0}_y - {1}.data", part, link))));
    show(part + ".held", shape);
    show(link + ".data", *link_);
    return value;
  }

  /// Two of the three instances have the same parameters, so slang gives them one body.
  Value add_twins() {
    Value value = declare_vector(24);
    const std::string type = shapes[below(3)].name;
    for (unsigned index = 0; index < 3; ++index) {
      const std::string own = index == 1 ? shapes[below(3)].name : type;
      const std::string name = fresh("leaf");
      line(fmt::format("{}leaf #({}) {}({}, b, {}[{} +: 8]);", stem_, own, name, expression(1), value.text, 8 * index));
    }
    return value;
  }

  Value add_generate() {
    Value value = declare_vector(6);
    const std::string name = fresh("lanes");
    line(fmt::format("for (genvar g = 1; g < 4; g++) begin : {}", name));
    line(fmt::format("logic [1:0] own = 2'(g); always @(posedge clk) own <= g + {};", expression(1)));
    line(fmt::format("if (g == 1) begin : first assign {}[1:0] = own; end", value.text));
    line(fmt::format("else begin : later assign {0}[2 * g - 1 -: 2] = {0}[2 * g - 3 -: 2] + {1}[g - 1].own; end end",
                     value.text, name));
    design_.shown.push_back({name + "[2].own", 2});
    return value;
  }

  Value add_stream() {
    const unsigned first = 2 + below(6);
    const unsigned second = 2 + below(6);
    Value value = declare_vector(first + second);
    const std::string order = one_in(4) ? ">>" : fmt::format("<< {}", 1 + below(5));
    const std::string one = fmt::format("{}'({})", first, expression(1));
    const std::string other = fmt::format("{}'({})", second, expression(1));
    // Tools differ on how a target is cut into slices that do not divide it.
    if (one_in(2) || (order != ">>" && (first + second) % (order.back() - '0') != 0)) {
      line(fmt::format("assign {} = {{{} {{{}, {}}}}};", value.text, order, one, other));
    } else {
      line(fmt::format("always_comb {{{1} {{{0}[{2}:0], {0}[{3}:{4}]}}}} = {{{5}, {6}}};", value.text, order, first - 1,
                       first + second - 1, first, one, other));
    }
    return value;
  }

  /// The output is not widened, since Verilator then forgets its sign.
  Value add_task() {
    Value value = declare_vector(6);
    const std::string name = fresh("task");
    line(fmt::format("task automatic {}(input logic signed [2:0] x, output logic signed [3:0] y, inout logic [5:0] z);",
                     name));
    line(fmt::format("y = x; if ({}) return;", expression(1)));
    line(fmt::format("z = z + y; y = {}; endtask", expression(1)));
    line(fmt::format("always @* begin logic [2:0] y; {} = a ^ {{b, key}} ^ s;", value.text));
    line(fmt::format("{}({}, y, {}); {} ^= y; end", name, expression(1), value.text, value.text));
    return value;
  }

  Value add_rom() {
    Value value = declare_vector(6);
    const std::string name = fresh("rom");
    const bool is_hexadecimal = one_in(2);
    std::string& words = design_.files[stem_ + name + ".mem"] = "// words\n";
    for (const unsigned address : {4, 5, 2, 3})
      words += fmt::format(fmt::runtime(is_hexadecimal ? "@{} {:x}\n" : "@{} {:b}\n"), address, below(64));
    line(fmt::format("logic [5:0] {0} {1}; initial $readmem{2}(\"{3}{0}.mem\", {0});", name, any_of({"[2:5]", "[5:2]"}),
                     is_hexadecimal ? 'h' : 'b', stem_));
    line(fmt::format("assign {} = {}[2 + unsigned'(2'({}))];", value.text, name, expression(1)));
    return value;
  }

  Value add_pulled_up() {
    Value value = declare_vector(2, "wire");
    const std::string net = fresh("net");
    line(
        fmt::format("wire {0}_in = 1'({1}); wire {0}; {2} ({0});", net, expression(1), any_of({"pullup", "pulldown"})));
    line(fmt::format("{1} ({0}, {0}_in, a[1]); buf ({2}[0], {0});", net, any_of({"bufif0", "bufif1", "notif1"}),
                     value.text));
    line(fmt::format("{} ({}[1], {}_in, b[0], key[1]);", any_of({"nand", "nor", "xnor"}), value.text, net));
    return value;
  }

  void add_bound_module() {
    line(
        fmt::format("module {}probe(input clk, input [5:0] x); logic [5:0] sum = 0; always @(posedge clk) sum <= sum + "
                    "x; endmodule",
                    stem_));
    line(fmt::format("bind {0}top {0}probe probe(.clk(clk), .x(out - s));", stem_));
    design_.shown.push_back({"probe.sum", 6});
  }

  RandomDesign& design_;
  std::string stem_;
  unsigned count_ = 0;
  /// These shapes have no typedef.
  std::deque<Shape> plain_;
  Value parameter_;
  const Shape* link_ = nullptr;
  /// It is what the function at hand returns.
  const Shape* result_ = nullptr;
};

}  // namespace

RandomDesign random_system_verilog(unsigned seed) {
  RandomDesign design;
  SystemVerilogWriter(seed, design).write();
  return design;
}

}  // namespace hypersafe::testing
