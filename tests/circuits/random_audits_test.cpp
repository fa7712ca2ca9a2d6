#include <fmt/format.h>

#include <bitset>
#include <set>

#include "support/asked.hpp"
#include "support/dice.hpp"
#include "support/loaded.hpp"
#include "support/program.hpp"
#include "support/random_problems.hpp"

// Declassification, contracts and tables of flows on random circuits, against a search of all pairs of runs.
namespace hypersafe::testing {
namespace {

/// The signals are s0 to s10: two public inputs, the secret, three registers and five wires, of which three are
/// outputs.
class SmallCircuit {
 public:
  static constexpr unsigned kSecret = 2;
  static constexpr unsigned kFirstRegister = 3;
  static constexpr unsigned kFirstWire = 6;
  static constexpr unsigned kFirstOutput = 8;
  static constexpr unsigned kSignals = 11;
  using Values = std::bitset<kSignals>;

  /// A signal under an optional condition, which is a signal before it.
  struct Guarded {
    unsigned signal = 0;
    std::optional<unsigned> condition;

    std::string text() const {
      return fmt::format("s{}{}", signal, condition ? fmt::format(" if s{}", *condition) : "");
    }
    bool applies(const Values& values) const { return !condition || values[*condition]; }
  };

  explicit SmallCircuit(Dice& dice) {
    for (unsigned signal = kFirstRegister; signal < kSignals; ++signal) {
      const unsigned readable = signal < kFirstWire ? kSignals : signal;
      gates_[signal] = {dice.below(3), dice.below(readable), dice.below(readable)};
    }
  }

  std::string verilog() const {
    std::string text =
        "module top(input clk, s0, s1, s2, output s8, s9, s10);\nreg s3 = 0, s4 = 0, s5 = 0; wire s6, s7;\n";
    for (unsigned signal = kFirstRegister; signal < kSignals; ++signal) {
      text += signal < kFirstWire ? fmt::format("always @(posedge clk) s{} <= ", signal)
                                  : fmt::format("assign s{} = ", signal);
      text += formula_of(signal, "^") + ";\n";
    }
    return text + "endmodule\n";
  }

  std::string smv() const {
    std::string text = "MODULE main IVAR s0 : boolean; s1 : boolean; s2 : boolean;\n";
    for (unsigned signal = kFirstRegister; signal < kSignals; ++signal) {
      text += signal < kFirstWire
                  ? fmt::format("VAR s{0} : boolean; ASSIGN init(s{0}) := FALSE; next(s{0}) := ", signal)
                  : fmt::format("DEFINE s{} := ", signal);
      text += formula_of(signal, "xor") + ";\n";
    }
    return text;
  }

  /// Whether some pair of runs that keeps the contract differs in the output.
  bool leaks(unsigned output, const std::optional<Guarded>& declassified,
             const std::optional<Guarded>& contract) const {
    std::set<std::pair<unsigned, unsigned>> seen{{0, 0}};
    for (std::vector<std::pair<unsigned, unsigned>> pending{{0, 0}}; !pending.empty();) {
      const auto [first_state, second_state] = pending.back();
      pending.pop_back();
      for (unsigned inputs = 0; inputs < 16; ++inputs) {
        const Values first = settle(first_state | inputs % 8, {}, {});
        const Values second = settle(second_state | inputs % 4 | inputs / 8 << kSecret, declassified, first);
        if (contract && (contract->applies(first) != contract->applies(second) ||
                         (contract->applies(first) && first[contract->signal] != second[contract->signal])))
          continue;
        if (first[output] != second[output]) return true;
        if (seen.emplace(next_state(first), next_state(second)).second)
          pending.emplace_back(next_state(first), next_state(second));
      }
    }
    return false;
  }

 private:
  std::string formula_of(unsigned signal, const char* differ) const {
    const auto [kind, left, right] = gates_[signal];
    return fmt::format("s{} {}s{}", left, kind == 0 ? "& " : kind == 1 ? "| !" : std::string(differ) + ' ', right);
  }

  bool compute(unsigned signal, const Values& values) const {
    const auto [kind, left, right] = gates_[signal];
    return kind == 0   ? values[left] && values[right]
           : kind == 1 ? values[left] || !values[right]
                       : values[left] != values[right];
  }

  Values settle(Values values, const std::optional<Guarded>& given, const Values& first) const {
    for (unsigned signal = 0; signal < kSignals; ++signal) {
      if (signal >= kFirstWire) values[signal] = compute(signal, values);
      if (given && given->signal == signal && given->applies(first) && given->applies(values))
        values[signal] = first[signal];
    }
    return values;
  }

  unsigned next_state(const Values& values) const {
    unsigned state = 0;
    for (unsigned signal = kFirstRegister; signal < kFirstWire; ++signal)
      state |= compute(signal, values) ? 1U << signal : 0;
    return state;
  }

  std::array<std::array<unsigned, 3>, kSignals> gates_{};
};

std::optional<SmallCircuit::Guarded> any_guarded(Dice& dice) {
  if (dice.one_in(3)) return {};
  const unsigned signal = SmallCircuit::kSecret + dice.below(SmallCircuit::kSignals - SmallCircuit::kSecret);
  return SmallCircuit::Guarded{signal, dice.one_in(2) ? std::optional(dice.below(signal)) : std::nullopt};
}

TEST(RandomAudits, DeclassificationAndContractsAgreeWithAllPairsOfRuns) {
  unsigned mended = 0;
  unsigned leaking = 0;
  for (unsigned seed = 0; seed < std::max(seeds(600), 60U) && !HasFailure(); ++seed) {
    Dice dice(seed);
    const SmallCircuit circuit(dice);
    const std::optional<SmallCircuit::Guarded> declassified = any_guarded(dice);
    const std::optional<SmallCircuit::Guarded> contract = any_guarded(dice);
    const unsigned output = SmallCircuit::kFirstOutput + dice.below(3);
    LeakQuestion question{.secrets = {"s2"}, .observed = {fmt::format("s{}", output)}};
    if (declassified) question.declassified = {declassified->text()};
    if (contract) question.assumed_same = {contract->text()};
    const File file =
        seed % 3 == 0 && find_program("slang") ? File("top.v", circuit.verilog()) : File("top.smv", circuit.smv());
    SCOPED_TRACE(fmt::format("seed {}: s{}, declassified {}, contract {}\n{}", seed, output,
                             fmt::join(question.declassified, ""), fmt::join(question.assumed_same, ""),
                             file.text.value()));
    const bool leaks = circuit.leaks(output, declassified, contract);
    const Decision result = Asked({file}, {}, question).check({.engine = seed % 2 == 0 ? "explicit" : "bdd"});
    EXPECT_EQ(result.verdict == Verdict::Violated, leaks);
    EXPECT_TRUE(!result.reason || (contract && result.reason == Reason::Vacuous));
    leaking += leaks ? 1 : 0;
    mended += !leaks && circuit.leaks(output, {}, {}) ? 1 : 0;
  }
  EXPECT_GT(leaking, 5);
  EXPECT_GT(mended, 5);
}

TEST(RandomAudits, EachCellOfATableAgreesWithItsOwnQuestion) {
  const Scratch scratch;
  std::set<std::string> verdicts;
  for (unsigned seed = 0; seed < std::max(seeds(30), 4U) && !HasFailure(); ++seed) {
    Dice dice(seed);
    const SmallCircuit circuit(dice);
    const std::string file = seed % 5 == 0 && find_program("slang") ? scratch.write("top.v", circuit.verilog())
                                                                    : scratch.write("top.smv", circuit.smv());
    const std::string split = dice.any_of({"", "s0", "s4", "toint(s0) + toint(s1)", "toint(s1) + toint(s2)"});
    Arguments command{"flows",    file,        "--json",    "--secret",  "s2",      "--secret",
                      "s3 if s1", "--observe", "s8,s9,s10", "--observe", "s7 if s5"};
    if (!split.empty()) command.insert(command.end(), {"--split", split});
    SCOPED_TRACE(fmt::format("{}\n{}", fmt::join(command, " "), scratch.read(file)));
    const Json table = scratch.hypersafe(command).json();
    ASSERT_TRUE(table.contains("flows")) << table;
    for (const Json& cell : table["flows"]) {
      Arguments single{"check", file, "--json", "--secret", cell["secret"], "--observe", cell["output"]};
      if (!split.empty())
        single.insert(single.end(), {"--assume", fmt::format("({}) = {}", split, cell["value"].get<std::string>())});
      const Json result = scratch.hypersafe(single).result();
      EXPECT_EQ(std::pair(cell["verdict"], cell["reason"]), std::pair(result["verdict"], result["reason"])) << cell;
      verdicts.insert(cell["verdict"].get<std::string>());
      if (cell["verdict"] != "violated") continue;
      EXPECT_EQ(table["results"].at(cell["result"].get<std::size_t>())["formula"], result["formula"]);
    }
  }
  EXPECT_GE(verdicts.size(), 2);
}

}  // namespace
}  // namespace hypersafe::testing
