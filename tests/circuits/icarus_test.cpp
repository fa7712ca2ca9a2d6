#include <fmt/format.h>

#include <random>

#include "check/checker.hpp"
#include "support/asked.hpp"
#include "support/program.hpp"
#include "support/random_design.hpp"
#include "support/yosys.hpp"

// Icarus Verilog shares nothing with Yosys. HYPERSAFE_DESIGNS=FIRST-END picks other seeds than the usual few.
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

/// The latches close before anything changes, so no glitch reaches them.
std::string bench_for(const RandomDesign& design, const std::array<Waves, 2>& stimuli) {
  std::string text = "module bench;\n";
  for (std::size_t run = 0; run < stimuli.size(); ++run) {
    std::string ports = fmt::format(".clk(clk{})", run);
    text += fmt::format("reg clk{} = 0;\n", run);
    for (const auto& [name, width] : design.inputs) {
      text += fmt::format("reg [{}:0] {}{} = {};\n", width - 1, name, run,
                          name == "arst_n" ? "1"
                          : name == "gate" ? "0"
                                           : "'bx");
      ports += fmt::format(", .{0}({0}{1})", name, run);
    }
    text += fmt::format("top run{}({});\ninitial begin #{};\n", run, ports, 1 + run * 1000);
    for (const std::vector<std::string>& step : stimuli[run]) {
      std::string opening;
      for (std::size_t i = 0; i < step.size(); ++i)
        (design.inputs[i].name == "gate" ? opening : text) +=
            fmt::format("{}{} = 'b{};", design.inputs[i].name, run, step[i]);
      text += fmt::format(" #1 {} #1;", opening);
      for (const RandomDesign::Signal& signal : design.shown)
        text += fmt::format("$write(\"%b \", run{}.{});", run, signal.name);
      text += fmt::format("$display; gate{0} = 0; #1 clk{0} = 1; #1 clk{0} = 0;\n", run);
    }
    text += "end\n";
  }
  return text + "endmodule\n";
}

std::vector<ExprId> bits_of(const Model& model, const std::string& name) {
  if (!model.names.contains(name)) throw std::runtime_error("the model has no " + name);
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
    for (std::size_t i = 0; i < design.shown.size(); ++i) {
      std::string ours;
      for (const ExprId bit : bits_of(model, design.shown[i].name)) ours.insert(0, evaluator(bit).is(true) ? "1" : "0");
      const auto fits = [](char own, char theirs) { return own == theirs || (theirs != '0' && theirs != '1'); };
      const std::string& theirs = expected[step][i];
      if (!std::equal(ours.begin(), ours.end(), theirs.begin(), theirs.end(), fits))
        return fmt::format("at step {}, {} is {}, not {}; inputs {}", step, design.shown[i].name, ours, theirs,
                           fmt::join(stimuli[step], " "));
    }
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

class Icarus : public WithEachYosys, protected Scratch {
 protected:
  std::array<Waves, 2> simulate(const RandomDesign& design, const std::array<Waves, 2>& stimuli) const {
    const Ran compiled = run(
        {"iverilog", "-gstrict-expr-width", "-o", "bench", write("bench.v", design.text + bench_for(design, stimuli))});
    if (compiled.status != 0) throw std::runtime_error(compiled.errors);
    std::array<Waves, 2> runs;
    for (const std::string& line : split(run({"vvp", "-n", "bench"}).output, '\n')) {
      if (!line.empty()) runs[runs[0].size() / kSimulatedSteps].push_back(split(line, ' '));
    }
    return runs;
  }

  static void expect_leak(const File& file, std::size_t steps) {
    const Decision result =
        Asked({file}, {.top = "top"}, {.secrets = {"key"}, .observed = {"out"}}).check({.engine = "abc"});
    ASSERT_EQ(result.verdict, Verdict::Violated);
    EXPECT_LE(result.witness ? result.witness->answer_length() : SIZE_MAX, steps);
  }

  void compare(unsigned seed) {
    const RandomDesign design(seed);
    SCOPED_TRACE(fmt::format("seed {}\n{}", seed, design.text));
    std::mt19937 random(seed);
    const std::array<Waves, 2> stimuli = random_stimuli(design, random);
    const std::array<Waves, 2> expected = simulate(design, stimuli);
    Context context;
    Model model;
    // A current Yosys has another frontend for each ending.
    const File file(seed % 2 == 0 ? "top.v" : "top.sv", design.text);
    try {
      model = read_verilog(context, {.files = {query::source_of(file)}, .options = {.top = "top"}}, Budget());
    } catch (const Error& error) {
      EXPECT_THAT(error.what(), ::testing::AnyOf(HasSubstr("index"), HasSubstr("Async reset"), HasSubstr("only reset"),
                                                 HasSubstr("driver"), HasSubstr("element 1'bx")));
      ++refused;
      return;
    }
    for (std::size_t trial = 0; trial < 2 * kChoicesOfX; ++trial)
      ASSERT_EQ(disagreement(context, model, design, stimuli[trial % 2], expected[trial % 2], random), std::nullopt);
    if (const std::optional<std::size_t> steps = leak_in(expected)) {
      ++leaks;
      expect_leak(file, *steps);
    }
  }

  unsigned refused = 0;
  unsigned leaks = 0;
};

TEST_P(Icarus, EveryValueThatItDefinesAgreesAndEveryLeakThatItShowsIsFound) {
  const char* const chosen = std::getenv("HYPERSAFE_DESIGNS");
  const std::vector<std::string> seeds = split(chosen != nullptr ? chosen : "0-40", '-');
  const auto first = static_cast<unsigned>(std::stoul(seeds.at(0)));
  const auto end = static_cast<unsigned>(std::stoul(seeds.at(1)));
  for (unsigned seed = first; seed < end; ++seed) EXPECT_NO_THROW(compare(seed)) << "seed " << seed;
  fmt::print("{} designs, {} refused, {} with a leak\n", end - first, refused, leaks);
  EXPECT_LT(refused, (end - first) / 3);
  EXPECT_GT(leaks, 0U);
}

RUN_WITH_EACH_YOSYS(Icarus);

}  // namespace
}  // namespace hypersafe::testing
