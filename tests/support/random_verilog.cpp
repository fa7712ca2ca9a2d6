#include "support/random_design.hpp"

#include <fmt/format.h>

#include "support/dice.hpp"

namespace hypersafe::testing {
namespace {

class DesignWriter : Dice {
 public:
  DesignWriter(unsigned seed, RandomDesign& design) : Dice(seed), design_(design) {}

  void write() {
    design_.shown = {{"out", 4}};
    const std::string part = write_part();
    readable_ = {{"key", 4}, {"a", 5}, {"s", 4}, {"b", 3}, {"rst", 1}};
    std::vector<Value> registers;
    for (unsigned left = 1 + below(4); left > 0; --left) registers.push_back(declare_register());
    for (unsigned left = 3 + below(6); left > 0; --left) add_item();
    for (const Value& own : registers) drive_register(own);
    const std::string out = readable_.back().name + " ^ " + expression(2, true);
    design_.text = fmt::format(
        "{}module top(input clk, rst, arst_n, gate, input [3:0] key, input [4:0] a, input signed [3:0] s, input [2:0] "
        "b,\n"
        "           output [3:0] out);\n{}  assign out = {};\nendmodule\n",
        part, body_, out);
  }

 private:
  struct Value {
    std::string name;
    unsigned width = 1;
    bool may_be_x = false;
    unsigned low = 0;
    bool counts_up = false;
  };

  void line(const std::string& text) { body_ += "  " + text + '\n'; }

  std::string constant(unsigned width, bool allows_x) {
    std::string digits;
    for (unsigned i = 0; i < width; ++i) digits += allows_x && one_in(6) ? 'x' : one_in(2) ? '1' : '0';
    return fmt::format("{}'{}b{}", width, one_in(3) ? "s" : "", digits);
  }

  Value readable(bool allows_x) {
    for (;;) {
      const Value& value = readable_[below(readable_.size())];
      if (allows_x || !value.may_be_x) return value;
    }
  }

  std::string operand(bool allows_x) {
    if (one_in(6)) return constant(1 + below(6), allows_x);
    const Value value = readable(allows_x);
    if (value.width == 1 || !one_in(3)) return value.name;
    const unsigned low = value.low + below(value.width);
    const unsigned high = low + below(value.low + value.width - low);
    return fmt::format("{}[{}:{}]", value.name, value.counts_up ? low : high, value.counts_up ? high : low);
  }

  /// Within range or not.
  std::string index(bool allows_x) {
    switch (below(5)) {
      case 0: return fmt::format("$unsigned({})", expression(1, allows_x));
      case 1: return any_of({"a[1:0]", "key[1:0]", "b + 1", "$unsigned(b - 3'd1)", "{b[0], key[0]}", "s"});
      default: return any_of({"b", "a[2:0]", "key[2:0]", "key", "a[1:0]", "key[1:0]"});
    }
  }

  std::string selection(const Value& value, bool allows_x) {
    const std::string at = index(allows_x);
    return fmt::format("{}[{}{}]", value.name, at, any_of({"", "", " +: 2", " -: 2"}));
  }

  // The operands are drawn one by one, since the order in which arguments are evaluated is up to the compiler.
  std::string expression(unsigned depth, bool allows_x) {
    if (depth == 0 || one_in(6)) return operand(allows_x);
    const std::string a = expression(depth - 1, allows_x);
    const std::string b = expression(depth - 1, allows_x);
    switch (below(allows_x ? 13 : 10)) {
      case 0: return fmt::format("({}({}))", any_of({"~", "-", "!", "&", "|", "^", "~^", "~&"}), a);
      case 1: return fmt::format("{}({})", any_of({"$signed", "$unsigned"}), a);
      case 2: return fmt::format("({} {} {})", a, any_of({"<", "<=", ">", ">=", "==", "!=", "&&", "||"}), b);
      // Icarus takes a slice that covers a signed vector for a negative amount.
      case 3: return fmt::format("({} {} {{{}}})", a, any_of({"<<", ">>", "<<<", ">>>"}), b);
      case 4: return fmt::format("({} ? {} : {})", expression(depth - 1, allows_x), a, b);
      case 5: return one_in(3) ? fmt::format("{{2{{{}}}}}", a) : fmt::format("{{{}, {}}}", a, b);
      case 10: return fmt::format("({} {} {})", a, any_of({"/", "%"}), b);
      // Under a negative exponent, Icarus takes an unsigned base of all ones for -1.
      case 11: return fmt::format("({} ** {})", a, any_of({"b", "2'd2", "key[1:0]"}));
      case 12: {
        const Value value = readable(true);
        return value.width == 1 ? a : selection(value, true);
      }
      default: return fmt::format("({} {} {})", a, any_of({"+", "-", "*", "&", "|", "^", "~^", "+", "-"}), b);
    }
  }

  std::string condition() { return expression(1, false); }

  /// Gives the value and the text after its `wire` or `reg`.
  std::pair<Value, std::string> declaration(bool may_be_x) {
    Value value{fmt::format("v{}", count_++), one_in(12) ? 66 + below(8) : 1 + below(7), may_be_x};
    value.low = value.width > 1 && one_in(5) ? 1 + below(3) : 0;
    value.counts_up = value.width > 1 && one_in(8);
    const unsigned high = value.low + value.width - 1;
    design_.shown.push_back({value.name, value.width});
    return {value, fmt::format("{}[{}:{}] {}", one_in(3) ? "signed " : "", value.counts_up ? value.low : high,
                               value.counts_up ? high : value.low, value.name)};
  }

  /// The wide ones are only shown, and never divided: Icarus 11 gets `/` and `**` wrong past 64 bits.
  void offer(const Value& value) {
    if (value.width < 64) readable_.push_back(value);
  }

  Value declare_register() {
    const auto [value, text] = declaration(one_in(2));
    line(fmt::format("reg {}{};", text, value.may_be_x && one_in(2) ? "" : " = " + constant(value.width, false)));
    offer(value);
    return value;
  }

  std::string assignment(const Value& target, const char* sign, unsigned depth) {
    const std::string value = expression(2, target.may_be_x && target.width < 64);
    if (depth > 0 && one_in(2)) {
      const std::string test = condition();
      const std::string then = assignment(target, sign, depth - 1);
      return fmt::format("begin if ({}) {} else {} end", test, then,
                         one_in(2) ? ";" : assignment(target, sign, depth - 1));
    }
    if (target.width == 1 || !one_in(4)) return fmt::format("{} {} {};", target.name, sign, value);
    const std::string part = selection(target, false);
    return fmt::format("{} {} {};", part, sign, value);
  }

  void drive_register(const Value& own) {
    const std::string update = assignment(own, "<=", 2);
    const bool is_partial = own.width > 1 && one_in(3);
    const std::string target = is_partial ? fmt::format("{}[{}]", own.name, own.low) : own.name;
    const std::string reset = fmt::format("{} <= {};", target, constant(is_partial ? 1 : own.width, false));
    line(any_of({fmt::format("always @(posedge clk) {}", update),
                 fmt::format("always @(posedge clk) if (rst) {} else {}", reset, update),
                 fmt::format("always @(posedge clk or negedge arst_n) if (!arst_n) {} else {}", reset, update)}));
  }

  void add_item() {
    const unsigned kind = below(13);
    const auto [value, text] = declaration(kind > 1);
    if (kind <= 2) {
      line(fmt::format("wire {} = {};", text, expression(3, value.may_be_x && value.width < 64)));
    } else if (kind == 3) {
      line(fmt::format("reg {};", text));
      const std::string test = condition();
      line(fmt::format("always @* if (gate && {}) {} = {};", test, value.name, expression(2, value.width < 64)));
    } else if (kind == 4) {
      add_case(value, text);
    } else if (kind == 5) {
      add_instance(value, text);
    } else if (kind == 6) {
      line(fmt::format("wire {};", text));
      for (const char* const selected : {"b[0]", one_in(2) ? "!b[0]" : "b[1]"}) {
        const std::string data = fmt::format("{}_{}", value.name, count_++);
        line(fmt::format("wire [{}:0] {} = {};", value.width - 1, data, expression(1, false)));
        line(fmt::format("assign {} = {} ? {} : {}'bz;", value.name, selected, data, value.width));
      }
      line(fmt::format("wire {0}_reader = |{0};", value.name));
    } else if (kind == 9) {
      add_gates(value, text);
    } else if (kind == 10) {
      add_wired_net(value, text);
    } else if (kind == 11) {
      add_search(value, text);
    } else {
      add_memory(value, text);
    }
    offer(value);
  }

  void add_case(const Value& value, const std::string& text) {
    line(fmt::format("reg {};", text));
    line(fmt::format("always @* begin {} = {};", value.name, "a + " + operand(true)));
    line(any_of({"  casez (b)", "  casez (key[2:0])", "  casez ({a[0], s[1:0]})"}));
    for (unsigned left = 1 + below(4); left > 0; --left) {
      const std::string label = any_of({"3'b000", "3'b001", "3'b01?", "3'b1??", "3'b?11", "3'd2, 3'd5", "3'd7"});
      line(fmt::format("    {}: {}", label, assignment(value, "=", 1)));
    }
    if (one_in(2)) line("    default: " + assignment(value, "=", 1));
    line("endcase end");
  }

  /// A wire of one bit that is never x.
  std::string defined_bit() {
    std::string name = fmt::format("bit{}", count_++);
    line(fmt::format("wire {} = {};", name, expression(1, false)));
    return name;
  }

  void add_gates(const Value& value, const std::string& text) {
    line(fmt::format("wire {};", text));
    for (unsigned bit = value.low; bit < value.low + std::min(value.width, 4U); ++bit) {
      const std::string output = fmt::format("{}[{}]", value.name, bit);
      const std::string first = defined_bit();
      const std::string second = defined_bit();
      if (one_in(2)) {
        line(fmt::format("{} ({}, {}, {}, rst);", any_of({"and", "nand", "or", "nor", "xor", "xnor"}), output, first,
                         second));
        continue;
      }
      line(fmt::format("{} ({}, {}, {});", any_of({"bufif0", "bufif1", "notif0", "notif1", "nmos", "pmos"}), output,
                       first, second));
      line(fmt::format(fmt::runtime(any_of({"pullup ({});", "pulldown ({});", "assign (weak0, weak1) {} = b[1];",
                                            "bufif1 ({}, a[0], b[2]);"})),
                       output));
    }
  }

  void add_wired_net(const Value& value, const std::string& text) {
    const std::string type = any_of({"wand", "wor", "tri0", "tri1"});
    line(fmt::format("{} {};", type, text));
    for (unsigned left = 2; left > 0; --left) {
      const std::string data = fmt::format("{}_{}", value.name, count_++);
      line(fmt::format("wire [{}:0] {} = {};", value.width - 1, data, expression(1, false)));
      line(type[0] == 'w' && one_in(2)
               ? fmt::format("assign {} = {};", value.name, data)
               : fmt::format("assign {} = b[{}] ? {} : {}'bz;", value.name, left, data, value.width));
    }
  }

  /// A function whose loop ends early, in one of the ways that Verilog has for that.
  void add_search(const Value& value, const std::string& text) {
    const std::string name = value.name + "_search";
    line(fmt::format("`define {}(x) ((x) {} {})", name, any_of({"+", "-", "*", ">>>", "<"}),
                     constant(1 + below(4), false)));
    line(fmt::format("function {}[5:0] {}(input [4:0] bits, input signed [3:0] start); integer n; begin : body",
                     one_in(2) ? "signed " : "", name));
    line(fmt::format("  {} = start;", name));
    line(fmt::format("  for (n = {}; n < 5; n = n + 1) begin", any_of({"0", "2'd1", "start[1:0]"})));
    line(fmt::format("    {0} = `{0}({0});", name));
    line(fmt::format("    if (bits[n]) {}", any_of({"disable body;", "n = 5;", "n = n + 1;"})));
    line("end end endfunction");
    const std::string bits = expression(1, false);
    line(fmt::format("wire {} = {}({}, {});", text, name, bits, expression(1, false)));
  }

  std::string write_part() {
    readable_ = {{"p", 2}, {"q", 3}, {"held", 2}};
    const std::string next = expression(2, false);
    return fmt::format(
        "module part #(parameter W = 2) (input clk, input signed [W-1:0] p, input [2:0] q, output signed [W:0] y);\n"
        "  reg [W-1:0] held = 1;\n  always @(posedge clk) held <= {};\n  assign y = {};\nendmodule\n",
        next, expression(2, false));
  }

  void add_instance(const Value& value, const std::string& text) {
    const unsigned width = 2 + below(4);
    line(fmt::format("wire signed [{}:0] {}_in = {};", width - 1, value.name, expression(1, true)));
    line(fmt::format("wire signed [{}:0] {}_out;", width, value.name));
    line(fmt::format("part #(.W({0})) {1}_part(.clk(clk), .p({1}_in), .q(b), .y({1}_out));", width, value.name));
    line(fmt::format("wire {} = {}_out;", text, value.name));
    design_.shown.push_back({value.name + "_part.held", width});
  }

  void add_memory(const Value& value, const std::string& text) {
    const std::string name = value.name + "_words";
    const unsigned first = one_in(4) ? 1 + below(3) : 0;
    const unsigned last = first + 1 + below(7);
    const bool is_reversed = one_in(3);
    line(fmt::format("reg {}[3:0] {} [{}:{}];", one_in(4) ? "signed " : "", name, is_reversed ? last : first,
                     is_reversed ? first : last));
    for (unsigned word = first; word <= last; ++word) {
      if (!one_in(4)) line(fmt::format("initial {}[{}] = {};", name, word, constant(4, false)));
      design_.shown.push_back({fmt::format("{}[{}]", name, word), 4});
    }
    std::string writes;
    for (unsigned left = below(3); left > 0; --left) {
      const std::string test = condition();
      const std::string at = index(false);
      const std::string bits = one_in(4) ? "[2:1]" : "";
      const std::string data = expression(1, true);
      writes += fmt::format(" if ({}) {}[{}]{} <= {};", test, name, at, bits, data);
    }
    if (!writes.empty() && one_in(8)) {
      line(fmt::format("always @(posedge clk or negedge arst_n) if (!arst_n) {}[{}] <= 0; else begin{} end", name,
                       first, writes));
    } else if (!writes.empty()) {
      line(fmt::format("always @(posedge clk) begin{} end", writes));
    }
    line(fmt::format("wire {} = {}[{}];", text, name, index(true)));
  }

  RandomDesign& design_;
  std::vector<Value> readable_;
  std::string body_;
  unsigned count_ = 0;
};

}  // namespace

RandomDesign random_verilog(unsigned seed) {
  RandomDesign design{"top"};
  DesignWriter(seed, design).write();
  return design;
}

}  // namespace hypersafe::testing
