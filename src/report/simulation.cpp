#include "report/simulation.hpp"

#include <fmt/format.h>

#include <charconv>
#include <sstream>

#include "model/actions.hpp"
#include "report/json_values.hpp"
#include "report/phrases.hpp"
#include "report/text_table.hpp"

namespace hypersafe::report {

using witness::Standing;

Simulation::Simulation(Context& context, const Model& model, const Problem* problem, std::uint64_t seed,
                       const Budget& budget)
    : context_(context), problem_(problem), random_(seed) {
  for (std::size_t trace = 0; trace < (problem != nullptr ? problem->property.outer_block() : 1); ++trace) {
    walkers_.emplace_back(context, problem != nullptr ? *problem->models[trace] : model, budget);
    names_.push_back(problem != nullptr ? problem->property.quantifiers[trace].trace : "");
  }
}

std::string Simulation::turn() const {
  const std::string who = names_[copy()].empty() ? "" : names_[copy()] + ", ";
  return who +
         (state() == nullptr ? "initial state" : fmt::format("from step {}", moves_.size() / walkers_.size() - 1));
}

bool Simulation::is_action(std::string_view name) const {
  const Model& model = walkers_[copy()].model();
  return std::any_of(model.actions.begin(), model.actions.end(),
                     [&](const Action& action) { return model.variables[action.taken].name == name; });
}

PartialValuation Simulation::parse_filter(std::string_view filter) const {
  const Model& model = walkers_[copy()].model();
  PartialValuation fixed(model.variables.size());
  std::istringstream words{std::string(filter)};
  for (std::string word; words >> word;) {
    const std::string name = word.substr(0, word.find('='));
    const std::string text = is_action(word) ? "TRUE" : word.substr(std::min(name.size() + 1, word.size()));
    const auto variable =
        std::find_if(model.variables.begin(), model.variables.end(), [&](const Variable& v) { return v.name == name; });
    if (variable == model.variables.end()) throw Error(fmt::format("'{}' is not a variable", name));
    Value value = text == "TRUE" ? 1 : 0;
    const bool is_number = !text.empty() && std::from_chars(text.data(), text.data() + text.size(), value).ptr ==
                                                text.data() + text.size();
    if (!is_number && text != "TRUE" && text != "FALSE" && !model.symbols.contains(text))
      throw Error(fmt::format("'{}' is not a value", text));
    fixed[static_cast<std::size_t>(variable - model.variables.begin())] =
        model.symbols.contains(text) ? model.symbols.at(text) : value;
  }
  return fixed;
}

std::vector<Simulation::Step> Simulation::options(std::string_view filter, std::size_t most) {
  const PartialValuation fixed = parse_filter(filter);
  return walkers_[copy()].steps(state(), fixed, fixed, most);
}

std::string Simulation::describe(const Step& step) const {
  const Model& model = walkers_[copy()].model();
  std::array<std::vector<std::string>, 2> inputs_and_changes;
  Evaluator evaluator(context_);
  if (state() != nullptr && !model.actions.empty())
    inputs_and_changes[0].push_back(action_text(evaluator, model, step.now));
  const std::vector<bool> is_of_action = action_inputs(model);
  for (VarId id = 0; id < model.variables.size(); ++id) {
    const Variable& variable = model.variables[id];
    if (is_of_action[id]) continue;
    if (state() == nullptr ? variable.is_input() : !variable.is_input() && step.now[id] == step.next[id]) continue;
    inputs_and_changes[variable.is_input() ? 0 : 1].push_back(
        variable.name + '=' + variable.type.format((variable.is_input() ? step.now : step.next)[id], context_));
  }
  const auto& [inputs, changes] = inputs_and_changes;
  return fmt::format("{}{}{}{}", fmt::join(inputs, " "), inputs.empty() ? "" : "  =>  ", fmt::join(changes, " "),
                     changes.empty() ? "no change" : "");
}

bool Simulation::go_back() {
  if (moves_.empty()) return false;
  moves_.pop_back();
  return true;
}

bool Simulation::finish_round_randomly() {
  constexpr int kTries = 32;
  const std::size_t known = moves_.size();
  const bool is_open = standing() == Standing::Open;
  for (int tried = 1;; ++tried) {
    do {
      // Premises mostly ask for equal inputs, so later tries copy more and more of them from the copy before.
      PartialValuation shared;
      if (copy() != 0 && &walkers_[copy()].model() == &walkers_[copy() - 1].model()) {
        const Model& model = walkers_[copy()].model();
        for (VarId id = 0; id < model.variables.size(); ++id) {
          const Valuation& before = model.variables[id].is_input() ? moves_.back().now : moves_.back().next;
          shared.push_back(static_cast<int>(random_() % kTries) + 1 < tried ? std::optional(before[id]) : std::nullopt);
        }
      }
      std::vector<Step> found = walkers_[copy()].steps(state(), shared, shared, 1, &random_);
      if (found.empty()) found = walkers_[copy()].steps(state(), shared, {}, 1, &random_);
      if (found.empty()) found = walkers_[copy()].steps(state(), {}, {}, 1, &random_);
      if (found.empty()) return false;
      take(std::move(found[0]));
    } while (!is_between_rounds());
    if (!is_open || tried == kTries || standing() != Standing::GoalMissed) return true;
    moves_.resize(known);
  }
}

Witness Simulation::run() const {
  Witness witness{.traces = std::vector<Trace>(walkers_.size())};
  for (std::size_t i = 0; i < moves_.size() - copy(); ++i) {
    Trace& trace = witness.traces[i % walkers_.size()];
    if (!trace.empty()) trace.back() = moves_[i].now;
    trace.push_back(moves_[i].next);
  }
  return witness;
}

Standing Simulation::standing() const {
  if (problem_ == nullptr || problem_->property.alternates() || moves_.size() < walkers_.size()) return Standing::Open;
  return witness::standing_of(context_, *problem_, run(), steps(), true);
}

std::string Simulation::remark() const {
  const Standing found = standing();
  if (found == Standing::Open) return "";
  if (!problem_->property.quantifiers[0].universal) {
    return found == Standing::GoalMet ? "These runs meet the formula, if they can go on within its premises.\n"
                                      : "These runs can no longer meet the formula.\n";
  }
  return found == Standing::GoalMet ? "These runs violate the formula, if they can go on within its premises.\n"
                                    : "These runs can no longer violate the formula: it is met, or a premise failed.\n";
}

std::string Simulation::to_text(const TextStyle& style) const {
  if (moves_.size() < walkers_.size()) return "";
  const Witness witness = run();
  std::vector<ReachableFault::Path> paths;
  for (std::size_t trace = 0; trace < walkers_.size(); ++trace)
    paths.push_back({names_[trace], &walkers_[trace].model(), witness.traces[trace]});
  TraceTable table = table_of(context_, paths, style.all);
  // The inputs of the last step are not chosen yet.
  for (TraceTable::Signal& signal : table.signals) {
    for (std::vector<std::string>& values : signal.values) {
      if (signal.is_input && !values.empty()) values.back().clear();
    }
  }
  return draw_table(table, style) + remark();
}

std::string Simulation::to_json() const {
  constexpr std::array kStandings{"open", "met", "missed"};
  const Witness witness = run();
  Json json{{"schema", 1}, {"traces", Json::object()}, {"goal", kStandings[static_cast<std::size_t>(standing())]}};
  for (std::size_t trace = 0; trace < walkers_.size(); ++trace) {
    json["traces"][names_[trace].empty() ? "A" : names_[trace]] =
        json_of(context_, walkers_[trace].model(), witness.traces[trace]);
  }
  return dump(json);
}

std::pair<std::string, bool> play(const Context& context, const Model& model,
                                  std::span<const std::vector<PartialValuation>> runs, const TextStyle& style,
                                  const Budget& budget) {
  witness::Walker walker(context, model, budget);
  std::string text;
  std::size_t failed = 0;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    Trace path = walker.follow(runs[i], false);
    const bool is_whole = path.size() == runs[i].size();
    failed += is_whole ? 0 : 1;
    text += fmt::format("run {}: {}\n", i + 1, is_whole ? "as expected" : walker.why_stuck(path, runs[i]));
    if (path.empty()) continue;
    for (VarId id = 0; id < model.variables.size(); ++id) {
      const std::optional<Value> given = runs[i][path.size() - 1][id];
      if (given && model.variables[id].domain.contains(*given)) path.back()[id] = *given;
    }
    text +=
        draw_table(table_of(context, std::array{ReachableFault::Path{"", &model, std::move(path)}}, style.all), style) +
        '\n';
  }
  return {text + fmt::format("{} played, {} failed\n", counted(runs.size(), "run"), failed), failed == 0};
}

}  // namespace hypersafe::report
