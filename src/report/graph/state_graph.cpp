#include "report/graph/state_graph.hpp"

#include <fmt/format.h>

#include "model/actions.hpp"
#include "report/graph/drawing.hpp"
#include "report/trace_table.hpp"

namespace hypersafe::report {
namespace {

constexpr std::size_t kMostValuesPerLabel = 10;

/// Gives a score to each variable. It counts most that the witness changes it, next that the formula reads it, and
/// least that it can influence the formula; without such an influence, the score is 0.
std::vector<int> relevance_to(const Checked* checked, const Exprs& exprs, const Model& model) {
  std::vector<int> scores(model.variables.size());
  if (checked == nullptr) return scores;
  const std::optional<Witness>& witness = checked->result.witness;
  std::vector<ExprId> leaves;
  std::vector<bool> varies(scores.size());
  const Valuation* start = nullptr;
  for (std::size_t trace = 0; trace < checked->problem->models.size(); ++trace) {
    if (checked->problem->models[trace] != &model) continue;
    for (const ExprId leaf : checked->problem->property.leaves_on(exprs, trace)) leaves.push_back(leaf);
    for (std::size_t step = 0; witness && trace < witness->traces.size() && step < witness->answer_length(); ++step) {
      const Valuation& values = witness->traces[trace][step];
      if (start == nullptr) start = &values;
      for (VarId id = 0; id < scores.size(); ++id) varies[id] = varies[id] || values[id] != (*start)[id];
    }
  }
  for (const ExprId leaf : leaves) scores[exprs[leaf].variable()] = 2;
  const std::vector<bool> influences = model.cone_of_influence(exprs, leaves);
  for (VarId id = 0; id < scores.size(); ++id) scores[id] += !influences[id] ? 0 : varies[id] ? 4 : 1;
  return scores;
}

}  // namespace

void StateGraph::Signals::keep_most_relevant() {
  has_more = shown.size() > kMostValuesPerLabel;
  if (!has_more) return;
  std::vector<std::pair<int, std::size_t>> order;
  for (std::size_t index = 0; index < shown.size(); ++index) order.emplace_back(-shown[index].relevance, index);
  std::sort(order.begin(), order.end());
  const std::pair<int, std::size_t> last_kept =
      std::min(order[kMostValuesPerLabel - 1], order[0].first == 0 ? std::pair(0, SIZE_MAX) : std::pair(-1, SIZE_MAX));
  std::size_t index = 0;
  for (Signal& signal : std::exchange(shown, {})) {
    if (std::pair(-signal.relevance, index++) <= last_kept) shown.push_back(std::move(signal));
  }
}

StateGraph::StateGraph(const Context& context, const Model& model, const Checked* checked, const Budget& budget)
    : evaluator_(context),
      walker_(context, model, budget),
      may_stutter_(checked != nullptr && checked->result.witness_stutters) {
  const std::vector<int> scores = relevance_to(checked, context.exprs, model);
  const std::vector<bool> is_of_action = action_inputs(model);
  std::map<std::string, std::pair<Signals*, std::size_t>> places;
  for (VarId id = 0; id < model.variables.size(); ++id) {
    if (is_of_action[id]) continue;
    const Variable& variable = model.variables[id];
    const std::string whole = model.whole_signal(variable.name);
    Signals& kind = variable.is_input() ? inputs_ : stored_;
    const auto [place, is_new] = places.try_emplace(whole, &kind, kind.shown.size());
    if (is_new) {
      const auto named = model.names.find(whole);
      const bool is_word = named != model.names.end() && (!named->second.bits.empty() || named->second.is_memory_word);
      kind.shown.push_back({whole, is_word ? named->second : Named{.term = {variable.type, variable.now, {}}}});
    }
    int& relevance = place->second.first->shown[place->second.second].relevance;
    relevance = std::max(relevance, scores[id]);
  }
  stored_.keep_most_relevant();
  inputs_.keep_most_relevant();
}

std::vector<Valuation> StateGraph::initial() {
  std::vector<Valuation> states;
  for (const witness::Walker::Step& step : walker_.steps(nullptr, {}, {}, kMostDrawnNodes + 1))
    states.push_back(step.next);
  return states;
}

const StateGraph::Steps& StateGraph::steps(const Valuation& state) {
  const auto [entry, is_new] = steps_.try_emplace(state);
  if (is_new) entry->second = walker_.steps(&state, {}, {}, kMostStepsPerState + 1);
  return entry->second;
}

Valuation StateGraph::state_of(Valuation valuation) const {
  for (VarId id = 0; id < valuation.size(); ++id) {
    const Variable& variable = walker_.model().variables[id];
    if (variable.is_input()) valuation[id] = variable.domain.plainest();
  }
  return valuation;
}

std::vector<std::string> StateGraph::label(const Valuation& state) {
  std::vector<std::string> lines = values(stored_, state);
  std::vector<Valuation>& alike = labelled_[lines];
  const auto number = std::find(alike.begin(), alike.end(), state) - alike.begin();
  if (number == std::ssize(alike)) alike.push_back(state);
  if (number != 0) lines.push_back(fmt::format("(number {})", number + 1));
  return lines;
}

std::string StateGraph::inputs(const Valuation& step) {
  std::vector<std::string> parts = values(inputs_, step);
  if (!walker_.model().actions.empty()) parts.insert(parts.begin(), action_text(evaluator_, walker_.model(), step));
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::string StateGraph::inputs_taken(const Valuation& now, const Valuation& next) {
  return may_stutter_ && judge_step(walker_.model(), now, next, evaluator_).refuted ? "(the dead end repeats)"
                                                                                    : inputs(now);
}

std::vector<std::string> StateGraph::values(const Signals& signals, const Valuation& valuation) {
  std::vector<std::string> parts;
  evaluator_.look_at(valuation, valuation);
  for (const auto& [name, named, relevance] : signals.shown) {
    const bool is_flag = named.bits.empty() && named.term.type.kind == Type::Boolean;
    parts.push_back(is_flag ? (evaluator_(named.term.value).is(true) ? "" : "!") + name
                            : name + " = " + text_of(evaluator_, named));
  }
  if (signals.has_more) parts.emplace_back("...");
  return parts;
}

}  // namespace hypersafe::report
