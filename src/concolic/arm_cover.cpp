#include <set>

#include "analysis/answers.hpp"
#include "concolic/suite_builder.hpp"
#include "concolic/unrolling.hpp"

namespace hypersafe::concolic {
namespace {

using analysis::Probe;
using analysis::ShortSearch;

constexpr double kListingOperations = 2e10;
constexpr double kListingEffort = 20;
constexpr double kOperationsAfterBranch = 1e8;
constexpr double kEffortAfterBranch = 2;
constexpr double kSolvingEffort = 20;
constexpr std::size_t kStepsOfAnyRun = 8;
constexpr std::size_t kDepthOfArms = 100;

/// Concrete steps cost a thousandth of a query, so they go first, and again after each branch that the solver opens.
class ArmCover {
 public:
  ArmCover(Context& context, const Model& model, const SuiteOptions& options)
      : context_(context), total_(context.exprs, model), options_(options), builder_(context, model) {}

  Suite run(const Budget& budget) {
    require_solver();
    std::optional<Shortfall> cut = shortfall_of(budget, Budget::kNoLimit, [&](const Budget& all) { list_steps(all); });
    if (!cut) cut = shortfall_of(budget, solving_effort(), [&](const Budget& brief) { solve(brief); });
    // How deep a search got before it was cut short depends on the machine, so that settles no arm.
    for (const std::size_t arm : builder_.open_arms()) {
      if (!cut && !undecided_.contains(arm)) suite().arms[arm] = Coverage::Infeasible;
    }
    if (!builder_.open_arms().empty()) suite().shortfall = cut.value_or(Shortfall::Solver);
    builder_.drop_redundant_tests();
    if (suite().tests.empty()) add_any_run(budget);
    return std::move(suite());
  }

 private:
  Suite& suite() { return builder_.suite; }
  std::size_t wanted_depth() const { return options_.depth.value_or(kDepthOfArms); }
  double solving_effort() const { return options_.limits_effort ? kSolvingEffort : Budget::kNoLimit; }

  void refuse_fault(std::optional<ShortSearch::Hit> fault) const {
    if (fault) throw witness::fault_at_end(context_, total_.model, std::move(fault->path));
  }

  void list_steps(const Budget& budget) {
    std::vector<analysis::Question> questions;
    for (const Probe& probe : builder_.probes()) questions.push_back({probe});
    const analysis::Answers answers(context_, total_, infer_values(context_.exprs, total_.model, budget), questions,
                                    {kListingOperations, kListingEffort, options_.depth.value_or(SIZE_MAX)}, budget);
    refuse_fault(answers.first_fault());
    // The longest paths come first, since they take many other arms on their way.
    for (const std::size_t arm : answers.met_latest_first()) {
      if (suite().arms[arm] != Coverage::Covered) builder_.add(answers.hit(arm)->path);
    }
    for (const std::size_t arm : builder_.open_arms()) {
      if (answers.is_never_met(arm)) suite().arms[arm] = Coverage::Dead;
    }
    suite().depth = answers.positions_covered();
    // Where the listing has only used its own effort, or lacks memory early on, the solver takes over.
    const bool lacks_memory = answers.stop() == StopCause::Memory && suite().depth >= wanted_depth();
    if (lacks_memory) throw Stopped(StopCause::Memory);
    if (const std::optional<StopCause> end = answers.stop() ? budget.end() : std::nullopt) throw Stopped(*end);
  }

  /// A model without arms still has behaviour to pin down.
  void add_any_run(const Budget& budget) {
    std::optional<Trace> longest;
    Answer answer = Answer::Yes;
    std::optional<Shortfall> cut = shortfall_of(budget, solving_effort(), [&](const Budget& brief) {
      Engine engine(context_.exprs, brief);
      Unrolling unrolling(engine, total_);
      for (std::size_t steps = 0; steps <= options_.depth.value_or(kStepsOfAnyRun) && answer == Answer::Yes; ++steps) {
        unrolling.look_for_fault(context_, steps);
        answer = engine.steer(unrolling.path(steps));
        if (answer == Answer::Yes) longest = unrolling.trace(steps);
      }
    });
    if (answer == Answer::GaveUp) cut = Shortfall::Solver;
    if (!suite().shortfall) suite().shortfall = cut;
    if (longest) builder_.add(std::move(*longest));
  }

  void run_on_from(const Trace& path, const Budget& budget) {
    const std::vector<std::size_t> arms = builder_.open_arms();
    if (arms.empty()) return;
    std::vector<Probe> probes;
    probes.reserve(arms.size());
    for (const std::size_t arm : arms) probes.push_back(builder_.probes()[arm]);
    ShortSearch search(context_, total_, std::move(probes));
    search.run({kOperationsAfterBranch, kEffortAfterBranch, options_.depth.value_or(SIZE_MAX)}, budget, path);
    refuse_fault(search.first_fault());
    for (auto probe = search.met().rbegin(); probe != search.met().rend(); ++probe) {
      if (suite().arms[arms[*probe]] != Coverage::Covered) builder_.add(search.hit(*probe).path);
    }
  }

  void solve(const Budget& budget) {
    if (builder_.open_arms().empty()) return;
    Engine engine(context_.exprs, budget);
    Unrolling unrolling(engine, total_);
    unrolling.look_for_fault(context_, 0);
    for (std::size_t& position = suite().depth; position < wanted_depth() && !builder_.open_arms().empty();
         ++position) {
      unrolling.look_for_fault(context_, position + 1);
      Answer answer = Answer::Yes;
      while (answer == Answer::Yes) answer = take_any(builder_.open_arms(), position, engine, unrolling);
      if (answer == Answer::No) continue;
      // One hard arm must not hide the others.
      const std::vector<std::size_t> open = builder_.open_arms();
      for (const std::size_t arm : open) {
        if (suite().arms[arm] == Coverage::Covered) continue;
        if (open.size() == 1 || take_any({arm}, position, engine, unrolling) == Answer::GaveUp) undecided_.insert(arm);
      }
    }
  }

  /// Steers the run into one of the arms at this position.
  Answer take_any(const std::vector<std::size_t>& arms, std::size_t position, Engine& engine, Unrolling& unrolling) {
    Exprs& exprs = engine.exprs();
    ExprId in_state = kFalse;
    ExprId in_step = kFalse;
    for (const std::size_t arm : arms) {
      const Probe& probe = builder_.probes()[arm];
      if (probe.when == Probe::When::Initial && position != 0) continue;
      ExprId& any = probe.when == Probe::When::Step ? in_step : in_state;
      any = exprs.either(any, unrolling.at(probe.condition, position));
    }
    std::vector<ExprId> conditions = unrolling.path(position);
    conditions.push_back(exprs.either(in_state, exprs.both(unrolling.allows_step(position), in_step)));
    const Answer answer = engine.steer(conditions);
    suite().made_concrete = engine.made_concrete();
    if (answer != Answer::Yes) return answer;
    const Trace path = unrolling.trace(engine.holds(unrolling.allows_step(position)) ? position + 1 : position);
    builder_.add(path);
    run_on_from(path, engine.budget());
    return answer;
  }

  Context& context_;
  TotalModel total_;
  const SuiteOptions& options_;
  SuiteBuilder builder_;
  std::set<std::size_t> undecided_;
};

}  // namespace

Suite cover_arms(Context& context, const Model& model, const SuiteOptions& options, const Budget& budget) {
  return ArmCover(context, model, options).run(budget);
}

}  // namespace hypersafe::concolic
