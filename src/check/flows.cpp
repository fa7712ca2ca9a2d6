#include "check/flows.hpp"

#include <numeric>
#include <set>

#include "base/collections.hpp"
#include "check/turns.hpp"
#include "witness/blame.hpp"
#include "witness/cause.hpp"
#include "witness/replay.hpp"

namespace hypersafe::check {
namespace {

using Indices = std::vector<std::size_t>;

/// Some cells of one secret.
struct Block {
  query::FlowQuestions* questions;
  std::size_t first_cell;
  Indices cases;
  Indices outputs;

  bool is_cell() const { return cases.size() == 1 && outputs.size() == 1; }
  Block with(Indices own_cases, Indices own_outputs) const {
    return {questions, first_cell, std::move(own_cases), std::move(own_outputs)};
  }
  const query::Obligations& pose() const { return questions->pose(cases, outputs); }
};

/// A block without a leak has none in any cell. A leak in a block points to the cells that are then asked by
/// themselves.
class FlowSearch {
 public:
  FlowSearch(Context& context, Checker& checker, const Budget& budget)
      : context_(context), checker_(checker), budget_(budget) {}

  void add(query::FlowQuestions& questions) {
    const std::size_t first_cell = table_.cells.size();
    table_.split = questions.split_text();
    for (const query::FlowQuestions::Case& own : questions.cases()) {
      for (const query::FlowQuestions::Output& output : questions.outputs())
        table_.cells.push_back({questions.secret(), output.text, own.label});
    }
    Indices cases(questions.cases().size());
    std::iota(cases.begin(), cases.end(), 0);
    std::map<std::size_t, Indices> groups;
    for (std::size_t i = 0; i < questions.outputs().size(); ++i) groups[questions.outputs()[i].group].push_back(i);
    for (const auto& [group, outputs] : groups) schedule({&questions, first_cell, cases, outputs});
  }

  FlowTable run() {
    const std::optional<StopCause> stop = stop_of([&] { turns_.run(); });
    for (FlowTable::Cell& cell : table_.cells) {
      if (cell.verdict == Verdict::Unknown && !cell.reason) cell.reason = reason_of(stop.value());
    }
    return std::move(table_);
  }

 private:
  void schedule(const Block& block) {
    if (block.cases.empty() || block.outputs.empty()) return;
    if (!block.is_cell()) return turns_.add([this, block](std::optional<double>) { return ask_together(block), true; });
    turns_.add([this, block,
                question = static_cast<const query::Obligations*>(nullptr)](std::optional<double> seconds) mutable {
      if (question == nullptr) question = &block.pose();
      Checked checked = checker_.check(*question, seconds);
      if (checker_.needs_more_time(checked.result)) return false;
      record(block, std::move(checked));
      return true;
    });
  }

  FlowTable::Cell& cell_at(const Block& block, std::size_t own_case, std::size_t output) {
    return table_.cells[block.first_cell + own_case * block.questions->outputs().size() + output];
  }

  void record(const Block& block, Checked checked) {
    FlowTable::Cell& cell = cell_at(block, block.cases[0], block.outputs[0]);
    cell.verdict = checked.result.verdict;
    cell.reason = checked.result.reason;
    if (cell.verdict == Verdict::Holds) return;
    cell.result = table_.results.size();
    checked.number = table_.results.size() + 1;
    table_.results.push_back(std::move(checked));
  }

  void ask_together(const Block& block) {
    const query::Obligations& question = block.pose();
    // What counts as the model's own choice can depend on what is observed.
    const LeakRoles& roles = question.usual.roles.value();
    if (!roles.choices.empty() || !roles.in_doubt.empty()) return divide(block);
    // A large design takes its time however little is asked, so a block gets twice as long as any proof so far.
    const Checked checked = checker_.check(question, std::max(2 * Turns::kFirstSeconds, 2 * longest_proof_));
    const Decision& result = checked.result;
    if (result.verdict == Verdict::Violated) return follow_leak(block, result);
    if (result.verdict == Verdict::Unknown) return divide(block);
    longest_proof_ = std::max(longest_proof_, result.stats.seconds);
    std::optional<Witness> example;
    for (const std::size_t own_case : block.cases) {
      const std::optional<Reason> doubt = block.cases.size() == 1
                                              ? std::nullopt
                                              : doubt_about_case(block.with({own_case}, {block.outputs[0]}), example);
      for (const std::size_t output : block.outputs) {
        cell_at(block, own_case, output).verdict = doubt ? Verdict::Unknown : Verdict::Holds;
        cell_at(block, own_case, output).reason = doubt;
      }
    }
  }

  /// Some case of a block lets something be observed once the secret differs, but this one may not. The runs that
  /// showed it for another case mostly do so again, once their inputs are changed.
  std::optional<Reason> doubt_about_case(const Block& cell, std::optional<Witness>& example) {
    const std::optional<Problem>& blind = cell.pose().usual.blind;
    if (!blind) return {};
    if (const std::vector<std::pair<VarId, Value>>& inputs = cell.questions->cases()[cell.cases[0]].inputs;
        example && !inputs.empty()) {
      Witness changed = *example;
      Evaluator evaluator(context_);
      for (Trace& trace : changed.traces) {
        for (Valuation& step : trace) {
          for (const auto& [id, value] : inputs) step[id] = value;
        }
        witness::recompute(evaluator, *blind->models[0], trace);
      }
      if (!witness::replay_traces(context_, *blind, changed, Stuttering::None, budget_) &&
          witness::settles_formula(context_, *blind, changed))
        return {};
    }
    Decision result = checker_.check(*blind);
    if (!result.witness || result.is_open_prefix) return result.reason.value_or(Reason::Vacuous);
    example = std::move(result.witness);
    return {};
  }

  void divide(const Block& block) {
    if (block.cases.size() == 1) {
      for (const std::size_t output : block.outputs) schedule(block.with(block.cases, {output}));
      return;
    }
    const auto middle = block.cases.begin() + std::ssize(block.cases) / 2;
    schedule(block.with({block.cases.begin(), middle}, block.outputs));
    schedule(block.with({middle, block.cases.end()}, block.outputs));
  }

  /// The cases that the steps of a witness are of.
  Indices cases_in(const Block& block, const Witness& witness) const {
    std::set<Value> values;
    Evaluator evaluator(context_);
    for (const Trace& trace : witness.traces) {
      for (std::size_t step = 0; step < witness.answer_length(); ++step) {
        evaluator.look_at(trace[step], trace[step + 1]);
        values.insert(evaluator(block.questions->split_value()).value);
      }
    }
    Indices met = block.cases;
    std::erase_if(met, [&](std::size_t own) { return !values.contains(block.questions->cases()[own].value); });
    return met;
  }

  void follow_leak(const Block& block, const Decision& leak) {
    const Witness& witness = leak.witness.value();
    const Indices met = cases_in(block, witness);
    Indices others;
    std::set_difference(block.cases.begin(), block.cases.end(), met.begin(), met.end(), std::back_inserter(others));
    if (met.empty() || !leak.blame) return divide(block);
    schedule(block.with(others, block.outputs));
    if (met.size() > 1) {
      for (const std::size_t own_case : met) schedule(block.with({own_case}, block.outputs));
      return;
    }
    Evaluator evaluator(context_);
    evaluator.look_at(witness.frames(leak.blame->position));
    Indices agreeing;
    for (const std::size_t output : block.outputs) {
      const bool differs = evaluator(block.questions->outputs()[output].agreement).is(false);
      differs ? adopt(block.with(met, {output}), leak) : agreeing.push_back(output);
    }
    agreeing == block.outputs ? divide(block.with(met, agreeing)) : schedule(block.with(met, agreeing));
  }

  /// The traces of a block's leak have been replayed, so the cell needs only its own formula to be false on them.
  void adopt(const Block& cell, Decision leak) {
    const query::Formulation& formulation = cell.pose().usual;
    if (!witness::settles_formula(context_, formulation.problem, leak.witness.value())) return schedule(cell);
    leak.blame = witness::find_blame(context_, formulation.problem, leak.witness.value());
    leak.roles = formulation.roles;
    leak.premises.clear();
    record(cell, {&formulation.problem, 1, std::move(leak)});
  }

  Context& context_;
  Checker& checker_;
  const Budget& budget_;
  Turns turns_;
  FlowTable table_;
  double longest_proof_ = 0;
};

}  // namespace

FlowTable decide_flows(Context& context, Checker& checker, std::span<query::FlowQuestions> secrets,
                       const Budget& budget) {
  FlowSearch search(context, checker, budget);
  for (query::FlowQuestions& questions : secrets) search.add(questions);
  return search.run();
}

}  // namespace hypersafe::check
