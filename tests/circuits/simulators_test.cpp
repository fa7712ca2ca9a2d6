#include <fmt/format.h>

#include <random>

#include "check/checker.hpp"
#include "support/asked.hpp"
#include "support/program.hpp"
#include "support/random_design.hpp"
#include "support/verilator.hpp"

// Icarus Verilog and Verilator share nothing with slang or with us. HYPERSAFE_DESIGNS=FIRST-END picks other seeds than
// the usual few.
namespace hypersafe::testing {
namespace {

constexpr std::size_t kSimulatedSteps = 10;
constexpr std::size_t kChoicesOfX = 3;

/// By step and signal, binary digits, the highest first.
using Waves = std::vector<std::vector<std::string>>;

/// Two runs that differ only in the key.
std::array<Waves, 2> random_stimuli(const RandomDesign& design, std::mt19937& random) {
  std::array<Waves, 2> runs;
  const auto digits = [&](unsigned width) { return fmt::format("{:0{}b}", random() % (1U << width), width); };
  for (std::size_t step = 0; step < kSimulatedSteps; ++step) {
    for (Waves& run : runs) run.emplace_back();
    for (const auto& [name, width] : design.inputs) {
      const std::string value = name == "arst_n" ? (random() % 6 == 0 ? "0" : "1") : digits(width);
      runs[0].back().push_back(value);
      runs[1].back().push_back(name == "key" ? digits(width) : value);
    }
  }
  return runs;
}

/// Each run is a design with its stimuli. The runs take turns, and each prints one line for each step. The latches
/// close before anything changes, so no glitch reaches them.
std::string bench_for(const std::vector<std::pair<const RandomDesign*, const Waves*>>& runs) {
  std::string text = "module bench;\n";
  for (std::size_t run = 0; run < runs.size(); ++run) {
    const auto [design, stimuli] = runs[run];
    std::string ports = fmt::format(".clk(clk{})", run);
    std::vector<std::string> inputs;
    std::size_t bits = 0;
    text += fmt::format("reg clk{0} = 0, opens{0} = 0; integer step{0};\n", run);
    for (const auto& [name, width] : design->inputs) {
      text += fmt::format("reg [{}:0] {}{}{};\n", width - 1, name, run,
                          name == "arst_n" ? " = 1"
                          : name == "gate" ? " = 0"
                                           : "");
      ports += fmt::format(", .{0}({0}{1})", name, run);
      inputs.push_back(fmt::format("{}{}", name == "gate" ? "opens" : name, run));
      bits += width;
    }
    std::string table;
    for (const std::vector<std::string>& step : *stimuli) table.insert(0, fmt::format("{}", fmt::join(step, "")));
    text += fmt::format("{} run{}({});\nreg [{}:0] table{} = {}'b{};\n", design->top, run, ports, table.size() - 1, run,
                        table.size(), table);
    text += fmt::format("initial begin #{1}; for (step{0} = 0; step{0} < {2}; step{0} = step{0} + 1) begin\n", run,
                        1 + run * 100, kSimulatedSteps);
    text += fmt::format("{{{1}}} = table{0}[step{0} * {2} +: {2}]; #1 gate{0} = opens{0}; #1;\n", run,
                        fmt::join(inputs, ", "), bits);
    for (const RandomDesign::Signal& signal : design->shown)
      text += fmt::format("$write(\"%b \", run{}.{});", run, signal.name);
    text += fmt::format("$display; gate{0} = 0; #1 clk{0} = 1; #1 clk{0} = 0; end end\n", run);
  }
  return text + "endmodule\n";
}

std::vector<Waves> runs_in(const std::string& output) {
  std::vector<Waves> runs;
  for (const std::string& line : split(output, '\n')) {
    if (line.empty() || line.find_first_not_of("01xz ") != std::string::npos) continue;
    if (runs.empty() || runs.back().size() == kSimulatedSteps) runs.emplace_back();
    runs.back().push_back(split(line, ' '));
  }
  return runs;
}

std::pair<unsigned, unsigned> seeds_or(const char* usual) {
  const char* const chosen = std::getenv("HYPERSAFE_DESIGNS");
  const std::vector<std::string> seeds = split(chosen != nullptr ? chosen : usual, '-');
  return {std::stoul(seeds.at(0)), std::stoul(seeds.at(1))};
}

std::vector<ExprId> bits_of(const Model& model, const std::string& name) {
  if (!model.names.contains(name) || model.names.at(name).kind == Named::Kind::Module)
    throw std::runtime_error("the model has no " + name);
  const Named& named = model.names.at(name);
  return named.bits.empty() ? std::vector{named.term.value} : named.bits;
}

/// Runs the model with random values for all that is undefined. Gives the first defined value that it does not have.
std::optional<std::string> disagreement(const Context& context, const Model& model, const RandomDesign& design,
                                        const Waves& stimuli, const Waves& expected, std::mt19937& random) {
  Evaluator evaluator(context);
  const auto advance = [&](const Relation& relation, const Valuation& now) {
    Valuation next(model.variables.size());
    for (Value& value : next) value = static_cast<Value>(random() % 2);
    evaluator.look_at(now, now);
    for (const Assignment& assignment : relation.assignments)
      next[assignment.target] = evaluator(assignment.choices[0].low).value;
    return next;
  };
  Valuation now = advance(model.initial, plainest_valuation(model));
  for (std::size_t step = 0; step < stimuli.size(); ++step, now = advance(model.next, now)) {
    for (std::size_t i = 0; i < design.inputs.size(); ++i) {
      auto digit = stimuli[step][i].rbegin();
      for (const ExprId bit : bits_of(model, design.inputs[i].name))
        now[context.exprs[bit].variable()] = *digit++ - '0';
    }
    evaluator.look_at(now, now);
    std::vector<std::string> wrong;
    for (std::size_t i = 0; i < design.shown.size(); ++i) {
      std::string ours;
      for (const ExprId bit : bits_of(model, design.shown[i].name)) ours.insert(0, evaluator(bit).is(true) ? "1" : "0");
      const auto fits = [](char own, char theirs) { return own == theirs || (theirs != '0' && theirs != '1'); };
      const std::string& theirs = expected[step][i];
      if (!std::equal(ours.begin(), ours.end(), theirs.begin(), theirs.end(), fits))
        wrong.push_back(fmt::format("{} is {}, not {}", design.shown[i].name, ours, theirs));
    }
    if (!wrong.empty())
      return fmt::format("at step {}, {}; inputs {}", step, fmt::join(wrong, ", and "), fmt::join(stimuli[step], " "));
  }
  return {};
}

/// The length of the runs up to the first step at which `out` has a 0 in one and a 1 in the other.
std::optional<std::size_t> leak_in(const std::array<Waves, 2>& runs) {
  for (std::size_t step = 0; step < kSimulatedSteps; ++step) {
    const std::string& first = runs[0][step][0];
    const auto is_no_contrast = [](char a, char b) { return a + b != '0' + '1'; };
    if (!std::equal(first.begin(), first.end(), runs[1][step][0].begin(), is_no_contrast)) return step + 1;
  }
  return {};
}

class Simulators : public ::testing::Test, protected Scratch {
 protected:
  void SetUp() override { SKIP_WITHOUT("slang"); }

  void expect_agreement(const RandomDesign& design, const Waves& stimuli, const Waves& expected,
                        std::mt19937& random) const {
    Context context;
    const SourceFile file((path() / "top.sv").string(), design.text);
    Model model;
    try {
      model = read_verilog(context, {.files = {file}, .options = {.top = design.top}}, Budget()).at(0);
    } catch (const Error& error) {
      FAIL() << "refused: " << error.render();
    }
    for (std::size_t trial = 0; trial < kChoicesOfX; ++trial)
      ASSERT_EQ(disagreement(context, model, design, stimuli, expected, random), std::nullopt);
  }

  static void expect_leak(const RandomDesign& design, std::size_t steps) {
    const Decision result = Asked({{"top.v", design.text}}, {.top = "top"}, {.secrets = {"key"}, .observed = {"out"}})
                                .check({.engine = "abc"});
    ASSERT_EQ(result.verdict, Verdict::Violated);
    EXPECT_LE(result.witness ? result.witness->answer_length() : SIZE_MAX, steps);
  }

  /// Gives whether Icarus has shown a leak.
  bool compare_with_icarus(unsigned seed) const {
    const RandomDesign design = random_verilog(seed);
    SCOPED_TRACE(fmt::format("seed {}\n{}", seed, design.text));
    std::mt19937 random(seed);
    const std::array<Waves, 2> stimuli = random_stimuli(design, random);
    const std::string bench = bench_for({{&design, stimuli.data()}, {&design, &stimuli[1]}});
    const Ran compiled = run({"iverilog", "-gstrict-expr-width", "-o", "bench", write("bench.v", design.text + bench)});
    if (compiled.status != 0) throw std::runtime_error(compiled.errors);
    const std::vector<Waves> expected = runs_in(run({"vvp", "-n", "bench"}).output);
    for (std::size_t own = 0; own < stimuli.size(); ++own)
      expect_agreement(design, stimuli[own], expected.at(own), random);
    const std::optional<std::size_t> steps = leak_in({expected[0], expected[1]});
    if (steps) expect_leak(design, *steps);
    return steps.has_value();
  }

  /// One program simulates them all, since building it takes seconds.
  void compare_with_verilator(unsigned first, unsigned end) const {
    std::deque<RandomDesign> designs;
    std::deque<Waves> stimuli;
    std::vector<std::pair<const RandomDesign*, const Waves*>> runs;
    std::string text;
    std::mt19937 random(first);
    for (unsigned seed = first; seed < end; ++seed) {
      const RandomDesign& design = designs.emplace_back(random_system_verilog(seed));
      std::mt19937 own(seed);
      runs.emplace_back(&design, &stimuli.emplace_back(random_stimuli(design, own)[0]));
      for (const auto& [name, contents] : design.files) write(name, contents);
      text += design.text;
    }
    const Ran built = run(verilator_command({"--top-module", "bench", write("bench.sv", text + bench_for(runs))}));
    ASSERT_EQ(built.status, 0) << "seeds from " << first << '\n' << built.errors;
    const std::vector<Waves> expected = runs_in(run({(path() / "obj_dir/Vbench").string()}).output);
    ASSERT_EQ(expected.size(), designs.size());
    for (unsigned index = 0; index < designs.size(); ++index) {
      SCOPED_TRACE(fmt::format("seed {}\n{}", first + index, designs[index].text));
      expect_agreement(designs[index], stimuli[index], expected[index], random);
    }
  }
};

TEST_F(Simulators, EveryValueThatIcarusDefinesAgreesAndEveryLeakThatItShowsIsFound) {
  const auto [first, end] = seeds_or("0-60");
  unsigned leaks = 0;
  for (unsigned seed = first; seed < end; ++seed)
    EXPECT_NO_THROW(leaks += compare_with_icarus(seed) ? 1 : 0) << "seed " << seed;
  fmt::print("{} designs, {} with a leak\n", end - first, leaks);
  EXPECT_GT(leaks, 0U);
}

TEST_F(Simulators, EveryValueOfVerilatorAgrees) {
  constexpr unsigned kDesignsAtOnce = 100;
  SKIP_WITHOUT("verilator");
  const auto [first, end] = seeds_or("0-60");
  for (unsigned seed = first; seed < end; seed += kDesignsAtOnce)
    compare_with_verilator(seed, std::min(seed + kDesignsAtOnce, end));
}

}  // namespace
}  // namespace hypersafe::testing
