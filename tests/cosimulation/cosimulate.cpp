// Usage: hypersafe_cosimulate LIST TOP [STEPS]
//
// Runs any design on random inputs in Verilator, and its model beside that, and compares each signal that both have in
// each step. LIST is a file list for -f. Where the model has x, nothing is compared, and a register then takes
// Verilator's value, so that the x does not spread.
#include <fmt/format.h>

#include <boost/regex.hpp>

#include "cosimulation/waves.hpp"
#include "formats/verilog/bits/lowering.hpp"
#include "formats/verilog/blocks/elaboration.hpp"
#include "formats/verilog/slang/program.hpp"
#include "support/verilator.hpp"

namespace hypersafe::testing {
namespace {

using verilog::Netlist;
using verilog::Signal;

constexpr std::size_t kTicksPerStep = 10;
constexpr std::size_t kSampleTick = 8;

/// Resets are mostly idle, and many values are small, so that addresses and opcodes are hit.
std::string random_value_for(const Signal& port) {
  static const boost::regex kLowReset(R"(.*(rst|reset|pwrgood).*(n|_b|_ni|_l)|.*pwrgood.*|n_?(rst|reset).*)",
                                      boost::regex::icase);
  static const boost::regex kReset(R"(.*(rst|reset).*|res)", boost::regex::icase);
  if (port.width == 1 && boost::regex_match(port.name, kLowReset)) return "!is_resetting";
  if (port.width == 1 && boost::regex_match(port.name, kReset)) return "is_resetting";
  const std::vector<std::string> words((port.type->word().width + 31) / 32, "$urandom");
  return fmt::format("{{{}}} & ($urandom % 2 ? '1 : {}'(255 >> $urandom % 8))", fmt::join(words, ", "),
                     words.size() * 32);
}

// With one clock, the inputs change at its edge, as the registers do. Otherwise the clocks change first.
std::string bench_for(const Netlist& netlist, const VerilogDesign& design, std::size_t steps) {
  std::string declarations = "logic tick = 0; int step = 0; logic is_resetting;\n";
  std::string clocks;
  std::string global_clocks;
  std::string data = "is_resetting = step < 4 || $urandom % 200 == 0;\n";
  std::vector<std::string> connections;
  for (verilog::SignalId id = 0; id < netlist.signals.size(); ++id) {
    const Signal& port = netlist.signals[id];
    if (port.symbol != nullptr && contains(port.symbol->attributes, "gclk")) {
      clocks += fmt::format("dut.{} = 0;\n", port.name);
      global_clocks += fmt::format("dut.{} = 1;\n", port.name);
    }
    if (!port.is_top_input || port.is_top_output) continue;
    std::string dimensions;
    std::string indices;
    for (const verilog::DataType* type = port.type; type->is_unpacked_array(); type = type->element) {
      dimensions += fmt::format("[{}:{}]", type->range.left, type->range.right);
      indices += fmt::format("{}i{}", indices.empty() ? "" : ", ", dimensions.size());
    }
    const std::string name = fmt::format("in{}", id);
    declarations += fmt::format("logic [{}:0] {} {};\n", port.type->word().width - 1, name, dimensions);
    const bool is_clock = netlist.sole_clock && netlist.sole_clock->first == id;
    connections.push_back(fmt::format(".\\{} ({})", port.name, is_clock ? "tick" : name));
    const std::string target = indices.empty() ? name
                                               : fmt::format("foreach ({0}[{1}]) {0}[{2}]", name, indices,
                                                             boost::regex_replace(indices, boost::regex(", "), "]["));
    (port.is_clock_source ? clocks : data) +=
        fmt::format("{} {} {};\n", target, port.is_clock_source ? "=" : "<=", random_value_for(port));
  }
  std::vector<std::string> settings;
  for (const std::string& setting : design.options.parameters)
    settings.push_back(
        fmt::format(".{}({})", setting.substr(0, setting.find('=')), setting.substr(setting.find('=') + 1)));
  const bool falls = !netlist.is_clock_rising;
  return fmt::format(
      "`resetall\n`timescale 1ps/1ps\nmodule bench;\n{}{} #({}) dut({});\n"
      "initial begin $dumpfile(\"waves.vcd\"); $dumpvars; for (step = 0; step <= {}; step++) begin\n"
      "tick = {}; {} #5 tick = !tick; #4 {} #1; end $finish; end\n"
      "always @({} tick) begin {} {} end\nendmodule\n",
      declarations, netlist.top, fmt::join(settings, ", "), fmt::join(connections, ", "), steps + 1, falls ? 0 : 1,
      clocks, global_clocks, falls ? "negedge" : "posedge", netlist.has_sampled_clocks ? "#1" : "", data);
}

/// The model in three-valued logic, beside a simulator's waves.
class Comparison {
 public:
  Comparison(const Exprs& exprs, const Model& model, const Waves& waves)
      : exprs_(exprs), model_(model), values_(exprs.size()) {
    std::vector<ExprId> roots = model.next.exprs();
    for (const auto& [name, named] : model.names) {
      const std::string* const digits = waves.find(name);
      if (digits == nullptr || named.kind == Named::Kind::Module || named.term.type == kInteger) continue;
      const std::vector<ExprId> bits = named.bits.empty() ? std::vector{named.term.value} : named.bits;
      if (named.is_memory_word) words_[exprs[named.term.value].variable()] = digits;
      if (bits.size() == digits->size() && bits[0] != kNoExpr) signals_.push_back({name, bits, digits});
      if (bits.size() == digits->size() || named.is_memory_word) append(roots, named.bits);
      if (bits.size() == 1 && bits[0] != kNoExpr) roots.push_back(bits[0]);
    }
    nodes_ = exprs.below(roots);
    state_.resize(model.variables.size());
    for (const Assignment& start : model.initial.assignments)
      state_[start.target] = exprs[start.choices[0].low].range.low;
    find_variables(waves);
  }

  /// Gives the first difference. In step 0 the registers take the simulator's values, since it has had an edge by then.
  std::optional<std::string> step(bool is_first) {
    for (VarId id = 0; id < state_.size(); ++id) {
      const bool is_open = !state_[id] || model_.variables[id].is_input() || is_first;
      const auto [digits, position] = sources_[id];
      if (is_open) state_[id] = digits != nullptr ? std::optional<Value>((*digits)[position] - '0') : std::nullopt;
      const auto word = words_.find(id);
      if (word == words_.end()) continue;
      const auto theirs = static_cast<Value>(std::stoull(*word->second, nullptr, 2));
      if (state_[id].value_or(theirs) != theirs) return model_.variables[id].name + " differs";
      compared += state_[id] ? word->second->size() : 0;
      state_[id] = theirs;
    }
    for (const ExprId id : nodes_) values_[id] = value_of(exprs_[id]);
    for (const auto& [name, bits, digits] : signals_) {
      std::string ours;
      for (const ExprId bit : bits) ours += !values_[bit] ? 'x' : values_[bit] == 1 ? '1' : '0';
      std::reverse(ours.begin(), ours.end());
      const auto open = static_cast<std::size_t>(std::count(ours.begin(), ours.end(), 'x'));
      undefined += open;
      compared += ours.size() - open;
      if (!is_first &&
          !std::equal(ours.begin(), ours.end(), digits->begin(), [](char a, char b) { return a == b || a == 'x'; }))
        differences_.push_back(fmt::format("{} is {}, not {}", name, ours, *digits));
    }
    for (const Assignment& next : model_.next.assignments) state_[next.target] = values_[next.choices[0].low];
    std::sort(differences_.begin(), differences_.end());
    return differences_.empty() ? std::nullopt : std::optional(fmt::format("{}", fmt::join(differences_, "\n  ")));
  }

  std::size_t compared = 0;
  std::size_t undefined = 0;
  std::size_t registers = 0;
  std::vector<std::string> unseen_registers;

 private:
  struct Compared {
    std::string name;
    std::vector<ExprId> bits;
    const std::string* digits;
  };

  void find_variables(const Waves& waves) {
    for (VarId id = 0; id < model_.variables.size(); ++id) {
      const std::string& own = model_.variables[id].name;
      const auto flat = model_.flat_names.find(own);
      const std::string name = flat != model_.flat_names.end() ? flat->second : own;
      const std::string whole = name.substr(0, name.rfind('['));
      const std::string* digits = waves.find(name);
      std::size_t position = 0;
      if (digits == nullptr || digits->size() != 1) digits = waves.find(whole);
      if (digits != nullptr && digits->size() != 1 && !words_.contains(id)) {
        const Value index = std::stol(name.substr(whole.size() + 1));
        position =
            digits->size() - 1 -
            (flat != model_.flat_names.end() ? index : model_.names.at(whole).positions_at({index, index}).value().low);
      }
      sources_.emplace_back(words_.contains(id) ? nullptr : digits, position);
      if (model_.variables[id].is_input() || own.starts_with('$')) continue;
      ++registers;
      if (digits == nullptr && !words_.contains(id)) unseen_registers.push_back(own);
    }
  }

  std::optional<Value> value_of(const Expr& node) const {
    if (node.op == Op::Constant) return node.range.low;
    if (is_variable(node.op)) return state_[node.variable()];
    const std::optional<Value> a = values_[node.args[0]];
    const std::optional<Value> b = values_[node.args[1]];
    const std::optional<Value> c = values_[node.args[2]];
    if (node.op == Op::Not) return a ? std::optional<Value>(*a == 0) : a;
    if (node.op == Op::Ite) return a ? (*a != 0 ? b : c) : b == c ? b : std::nullopt;
    if ((node.op == Op::And || node.op == Op::BitAnd) && (a == 0 || b == 0)) return 0;
    if (node.op == Op::Or && (a == 1 || b == 1)) return 1;
    return a && b ? std::optional(apply(node.op, *a, *b)) : std::nullopt;
  }

  const Exprs& exprs_;
  const Model& model_;
  std::vector<Compared> signals_;
  std::vector<ExprId> nodes_;
  std::vector<std::optional<Value>> values_;
  std::vector<std::optional<Value>> state_;
  /// By variable, the digits that hold it in the waves, and its place among them.
  std::vector<std::pair<const std::string*, std::size_t>> sources_;
  std::map<VarId, const std::string*> words_;
  std::vector<std::string> differences_;
};

int cosimulate(const std::string& list, const std::string& top, std::size_t steps) {
  Context context;
  const Budget budget(std::nullopt, SIZE_MAX);
  VerilogDesign design{.options = {.top = top}};
  read_file_list(list, false, design);
  design.merge_lists();
  verilog::Slang slang(context, design, budget);
  std::unique_ptr<verilog::Tree> tree;
  std::optional<Netlist> netlist;
  const auto elaborate = [&](bool has_own_bodies) {
    tree = slang.elaborate(has_own_bodies);
    verilog::elaborate(netlist.emplace(budget), *tree, design, context);
  };
  try {
    elaborate(false);
  } catch (const verilog::NeedsOwnBodies&) {
    elaborate(true);
  }
  const Model model = verilog::model_of(context, design, netlist.value());

  const Scratch scratch;
  Arguments arguments{
      "--top-module",      "bench",
      "--trace-vcd",       "--trace-max-array",
      "1000000",           "--trace-max-width",
      "1000000",           "--trace-underscore",
      "--no-trace-params", "--timescale",
      "1ps/1ps",           "--x-initial-edge",
      "-DSYNTHESIS",       "-Wno-ENUMVALUE",
      "-Wno-BLKANDNBLK",   scratch.write("settings.vlt", "`verilator_config\ntiming_off -file \"/*\"\n")};
  for (const std::string& folder : design.options.include_folders)
    arguments.push_back("-I" + std::filesystem::absolute(folder).string());
  for (const std::string& define : design.options.defines) arguments.push_back("-D" + define);
  for (const SourceFile& file : design.files) {
    const std::filesystem::path path = std::filesystem::absolute(file.name());
    append(arguments, Arguments{"-I" + path.parent_path().string(), path});
  }
  arguments.push_back(scratch.write("bench.sv", bench_for(netlist.value(), design, steps)));
  const Ran built = scratch.run(verilator_command(arguments));
  // A .v file may use the keywords of SystemVerilog as names.
  arguments.emplace_back("+1364-2005ext+v");
  if (built.status != 0 && scratch.run(verilator_command(arguments)).status != 0) {
    fmt::print("Verilator fails: {}\n",
               built.errors.substr(std::min(built.errors.find("%Error"), built.errors.size()), 300));
    return 3;
  }
  scratch.run({(scratch.path() / "obj_dir/Vbench").string(), "+verilator+error+limit+1000000"});
  Waves waves(scratch.path() / "waves.vcd", "bench.dut.");
  Comparison comparison(context.exprs, model, waves);
  for (std::size_t step = 0; step < steps; ++step) {
    if (!waves.advance_to((step + 1) * kTicksPerStep + kSampleTick)) {
      fmt::print("Verilator stops in step {}\n", step);
      return 3;
    }
    if (const std::optional<std::string> difference = comparison.step(step == 0)) {
      fmt::print("In step {}:\n  {}\n", step, *difference);
      return 1;
    }
  }
  const std::vector<std::string>& unseen = comparison.unseen_registers;
  fmt::print("{} bits agree, and {} are x. Verilator shows {} of {} register bits{}.\n", comparison.compared,
             comparison.undefined, comparison.registers - unseen.size(), comparison.registers,
             unseen.empty() ? "" : ", but not " + unseen[0]);
  return 0;
}

}  // namespace
}  // namespace hypersafe::testing

int main(int argc, char** argv) try {
  if (argc < 3) throw hypersafe::Error("usage: hypersafe_cosimulate LIST TOP [STEPS]");
  return hypersafe::testing::cosimulate(argv[1], argv[2], argc > 3 ? std::stoul(argv[3]) : 1000);
} catch (const hypersafe::Error& error) {
  std::fputs(error.render().c_str(), stdout);
  return 2;
} catch (...) {
  std::fputs("The comparison has failed.\n", stdout);
  return 2;
}
