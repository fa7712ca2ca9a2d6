#include "report/suite.hpp"

#include <fmt/format.h>

#include <unordered_set>

#include "report/json_values.hpp"
#include "report/phrases.hpp"

namespace hypersafe::report {
namespace {

using concolic::Coverage;
using concolic::Suite;
using concolic::Test;

constexpr std::size_t kLongestArm = 60;

struct ShortfallWords {
  const char* key;
  const char* sentence;
};

const ShortfallWords& words_for(concolic::Shortfall shortfall) {
  static constexpr std::array kWords{ShortfallWords{"timeout", "the time ran out"},
                                     ShortfallWords{"memory", "the memory ran out"},
                                     ShortfallWords{"interrupted", "it was interrupted"},
                                     ShortfallWords{"effort", "the default time ran out, which --timeout replaces"},
                                     ShortfallWords{"max_paths", "there are more paths than --max-paths allows"},
                                     ShortfallWords{"solver", "the solver gave up on a query"}};
  return kWords.at(static_cast<std::size_t>(shortfall));
}

/// The guard as it was written, fit to stand between `&`s.
std::string branch_text(const CaseArm& arm, bool is_taken) {
  std::string text = arm.guard.summary(SIZE_MAX);
  const auto has = [&](std::string_view part) { return text.find(part) != std::string::npos; };
  const bool is_one_word = text.find_first_of(" !=<>&|(") == std::string::npos;
  const bool is_junction = has("&") || has("|") || has("?") || has("->") || has("xor") || has("xnor");
  if (is_taken ? is_junction : !is_one_word) text = '(' + text + ')';
  return (is_taken ? "" : "!") + text + (arm.instance.empty() ? "" : " @" + arm.instance);
}

std::vector<std::string> condition_of(const Model& model, const Test& test) {
  std::vector<std::string> steps;
  for (const std::vector<Test::Branch>& branches : test.condition) {
    std::vector<std::string> parts;
    std::unordered_set<std::string> seen;
    for (const Test::Branch& branch : branches) {
      std::string text = branch_text(model.arms[branch.arm], branch.is_taken);
      if (seen.insert(text).second) parts.push_back(std::move(text));
    }
    steps.push_back(parts.empty() ? "TRUE" : fmt::format("{}", fmt::join(parts, " & ")));
  }
  return steps;
}

/// The DEFINEs of main at each step that is taken.
Json outputs_of(const Context& context, const Model& model, const Trace& path) {
  Json steps = Json::array();
  Evaluator evaluator(context);
  for (std::size_t position = 0; position + 1 < path.size(); ++position) {
    evaluator.look_at(path[position], path[position + 1]);
    Json::object_t step;
    for (const Outline::Definition& definition : model.outline.definitions) {
      if (definition.name.find('.') != std::string::npos || model.names.at(definition.name).is_setting) continue;
      const Term& term = model.names.at(definition.name).term;
      if (term.is_set() || evaluator(term.value).faulted()) continue;
      step.emplace_back(definition.name, json_of(context, term.type, evaluator(term.value).value));
    }
    steps.push_back(std::move(step));
  }
  return steps;
}

}  // namespace

std::string to_text(const Model& model, const Suite& suite) {
  std::size_t steps = 0;
  for (const Test& test : suite.tests) steps += test.path.size() - 1;
  std::string text;
  if (suite.has_all_paths) {
    text += fmt::format("{}{} to depth {}:\n", *suite.has_all_paths ? "" : "At least ",
                        counted(suite.tests.size(), "feasible path"), suite.depth);
    for (const Test& test : suite.tests) text += fmt::format("  {}\n", fmt::join(condition_of(model, test), "; then "));
  }
  text +=
      fmt::format("{} with {} in all, taking {} of {}.\n", counted(suite.tests.size(), "test"), counted(steps, "step"),
                  fmt::group_digits(std::count(suite.arms.begin(), suite.arms.end(), Coverage::Covered)),
                  counted(suite.arms.size(), "arm"));
  for (std::size_t index = 0; index < suite.arms.size(); ++index) {
    const Coverage coverage = suite.arms[index];
    if (coverage == Coverage::Covered) continue;
    const CaseArm& arm = model.arms[index];
    const std::string why = coverage == Coverage::Dead         ? "infeasible at any depth"
                            : coverage == Coverage::Infeasible ? fmt::format("infeasible to depth {}", suite.depth)
                                                               : "not reached";
    text += fmt::format("  {}: {}{}: {}\n", place_of(arm.span), why, arm.instance.empty() ? "" : " in " + arm.instance,
                        arm.span.summary(kLongestArm));
  }
  if (suite.made_concrete) text += "The solver gave up on a term, which was given a concrete value.\n";
  if (suite.shortfall)
    text += fmt::format("The tests are incomplete, since the search was cut short: {}.\n",
                        words_for(*suite.shortfall).sentence);
  return text;
}

std::string to_json(const Context& context, const Model& model, const Suite& suite) {
  Json tests = Json::array();
  for (const Test& test : suite.tests) {
    tests.push_back(
        {{"steps", json_of(context, model, test.path)}, {"outputs", outputs_of(context, model, test.path)}});
    if (suite.has_all_paths) tests.back()["condition"] = condition_of(model, test);
  }
  Json uncovered = Json::array();
  for (std::size_t index = 0; index < suite.arms.size(); ++index) {
    constexpr std::array kStatuses{"covered", "dead", "infeasible", "not_reached"};
    if (suite.arms[index] == Coverage::Covered) continue;
    const CaseArm& arm = model.arms[index];
    const Location location = Location::of(arm.span);
    uncovered.push_back({{"line", location.line},
                         {"column", location.column},
                         {"instance", arm.instance},
                         {"status", kStatuses[static_cast<std::size_t>(suite.arms[index])]}});
  }
  const std::size_t covered = suite.arms.size() - uncovered.size();
  return dump({{"schema", 1},
               {"tests", std::move(tests)},
               {"arms", suite.arms.size()},
               {"covered", covered},
               {"uncovered", std::move(uncovered)},
               {"depth", suite.depth},
               {"complete", suite.is_complete()},
               {"reason", suite.shortfall ? Json(words_for(*suite.shortfall).key) : Json()},
               {"made_concrete", suite.made_concrete}});
}

}  // namespace hypersafe::report
