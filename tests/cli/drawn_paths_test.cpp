#include <fmt/format.h>

#include <regex>
#include <set>

#include "report/graph/drawing.hpp"
#include "support/loaded.hpp"
#include "support/program.hpp"
#include "support/random_problems.hpp"

namespace hypersafe::testing {
namespace {

using report::Drawing;

/// The source, the label and the target, each as it is drawn.
using DrawnStep = std::array<std::string, 3>;

/// A random problem, and the steps of its witness in the words of a drawing.
class WitnessInWords {
 public:
  WitnessInWords(const std::string& model, const std::string& spec, DeadEnds dead_ends)
      : loaded(model, spec), checked{loaded.problems.data(), 1, loaded.check({.dead_ends = dead_ends})} {}

  DrawnStep step_of(const Trace& run, std::size_t step) {
    Evaluator evaluator(loaded.context);
    const bool is_real = judge_step(loaded.model, run[step], run[step + 1], evaluator).allowed();
    EXPECT_TRUE(is_real || checked.result.witness_stutters);
    return {words_for(run[step], false), is_real ? words_for(run[step], true) : "(the dead end repeats)",
            words_for(run[step + 1], false)};
  }

  std::set<DrawnStep> steps_of_each_run(const Witness& witness) {
    std::set<DrawnStep> steps;
    for (std::size_t trace = 0; trace < witness.traces.size(); ++trace) {
      const FullRun* const full = witness.run_of(trace);
      const Trace& run = full != nullptr ? full->steps : witness.traces[trace];
      const std::size_t shown = !witness.prefix   ? run.size()
                                : full != nullptr ? full->read[*witness.prefix - 1] + 1
                                                  : *witness.prefix;
      for (std::size_t step = 0; step + 1 < std::min(shown, run.size()); ++step) steps.insert(step_of(run, step));
    }
    return steps;
  }

  /// A step may also end in the bad state, which shows no values.
  std::set<DrawnStep> steps_of_all_runs(const Witness& witness) {
    std::set<DrawnStep> steps;
    for (std::size_t step = 0; step < witness.answer_length(); ++step) {
      std::array<std::vector<std::string>, 3> parts;
      for (std::size_t trace = 0; trace < witness.traces.size(); ++trace) {
        const DrawnStep own = step_of(witness.traces[trace], step);
        for (std::size_t part = 0; part < parts.size(); ++part) {
          if (part != 1 || !own[part].empty())
            parts[part].push_back(fmt::format("{:c}: {}", static_cast<char>('A' + trace), own[part]));
        }
      }
      for (const std::string& target : {joined(parts[2], ", "), std::string()})
        steps.insert({joined(parts[0], ", "), joined(parts[1], "; "), target});
    }
    return steps;
  }

  static std::string joined(std::span<const std::string> parts, const char* separator) {
    return fmt::to_string(fmt::join(parts, separator));
  }

  Loaded loaded;
  Checked checked;

 private:
  std::string words_for(const Valuation& values, bool of_inputs) const {
    std::vector<std::string> parts;
    for (VarId id = 0; id < values.size(); ++id) {
      const Variable& variable = loaded.model.variables[id];
      if (variable.is_input() != of_inputs) continue;
      parts.push_back(variable.type.kind == Type::Boolean
                          ? (values[id] == 0 ? "!" : "") + variable.name
                          : variable.name + " = " + variable.type.format(values[id], loaded.context));
    }
    return joined(parts, ", ");
  }
};

/// Each label of each thick edge. `is_whole` becomes false if an edge only counts some of its labels.
std::set<DrawnStep> thick_steps(const Drawing& drawing, std::size_t lines_of_monitor, bool& is_whole) {
  const auto words_of = [&](std::size_t node) {
    const std::vector<std::string>& lines = drawing.nodes[node].lines;
    return WitnessInWords::joined(std::span(lines).first(lines.size() - lines_of_monitor), ", ");
  };
  const std::regex bar(" \\| ");
  std::set<DrawnStep> steps;
  for (const Drawing::Edge& edge : drawing.edges) {
    if (!edge.is_on_path) continue;
    if (edge.label.empty()) steps.insert({words_of(edge.source), "", words_of(edge.target)});
    for (const std::string& label : split(std::regex_replace(edge.label, bar, "|"), '|')) {
      is_whole = is_whole && !label.ends_with(" more");
      if (!label.ends_with(" more")) steps.insert({words_of(edge.source), label, words_of(edge.target)});
    }
  }
  return steps;
}

TEST(DrawnPaths, EveryThickEdgeAndEachOfItsLabelsIsAStepThatARunTook) {
  const Budget budget;
  std::array<unsigned, 3> drawn{};
  for (unsigned seed = 0; seed < seeds(1500); ++seed) {
    RandomProblems random(seed);
    const std::string model = random.model();
    const std::string traces = seed % 3 == 0 ? "A" : "AB";
    const bool skips_steps = seed % 2 == 0;
    std::string spec;
    for (const char trace : traces) {
      const std::string condition =
          random.one_in(2) ? "changed(v0)" : std::regex_replace(random.atom("A"), std::regex(R"(\[A\])"), "");
      spec += fmt::format("forall {}{}. ", trace, skips_steps ? " at (" + condition + ")" : "");
    }
    spec += random.one_in(2) ? random.formula(traces, 3) : "X X " + random.formula(traces, 1);
    SCOPED_TRACE(model + spec);
    WitnessInWords words(model, spec, random.one_in(3) ? DeadEnds::Stutter : DeadEnds::Ignore);
    const std::optional<Witness>& witness = words.checked.result.witness;
    if (!witness) continue;

    bool is_whole = true;
    if (const auto drawing =
            report::model_drawer(words.loaded.context, words.loaded.model, &words.checked, budget)({0})) {
      const std::set<DrawnStep> thick = thick_steps(*drawing, 0, is_whole);
      const std::set<DrawnStep> taken = words.steps_of_each_run(*witness);
      ASSERT_THAT(thick, ::testing::IsSubsetOf(taken));
      ASSERT_TRUE(!is_whole || thick == taken);
      ++drawn[skips_steps ? 1 : 0];
    }
    if (const auto drawing =
            skips_steps ? std::nullopt : report::product_drawer(words.loaded.context, words.checked, budget)({0})) {
      ASSERT_THAT(thick_steps(*drawing, 1, is_whole), ::testing::IsSubsetOf(words.steps_of_all_runs(*witness)));
      ++drawn[2];
    }
  }
  for (const unsigned count : drawn) EXPECT_GE(count, seeds(150));
}

}  // namespace
}  // namespace hypersafe::testing
