#include "base/collections.hpp"
#include "base/deep_stack.hpp"
#include "concolic/suite_builder.hpp"
#include "concolic/unrolling.hpp"

namespace hypersafe::concolic {
namespace {

constexpr double kPathEffort = 60;

/// When each DEFINE is read in a step. Its arms are branches only then; one that nothing reads is an output.
class Demand {
 public:
  Demand(Exprs& exprs, const Model& model) : exprs_(exprs), faults_(exprs) {
    for (const Use& use : model.outline.uses) uses_.emplace(use.name, &use);
  }

  /// `condition`, written in this place, is evaluated and true.
  ExprId of(CaseArm::Place place, const std::string& owner, ExprId condition) {
    return exprs_.both(place == CaseArm::Place::Definition ? of(owner) : kTrue, faults_.is(condition, true));
  }

 private:
  ExprId of(const std::string& name) {
    if (const auto known = known_.find(name); known != known_.end()) return known->second;
    ExprId is_read = uses_.contains(name) ? kFalse : kTrue;
    for (auto [entry, end] = uses_.equal_range(name); entry != end; ++entry) {
      const Use& use = *entry->second;
      const bool is_in_this_step = !use.is_next && use.place != CaseArm::Place::Initial;
      is_read = exprs_.either(
          is_read, is_in_this_step ? with_enough_stack([&] { return of(use.place, use.owner, use.path); }) : kTrue);
    }
    return known_[name] = is_read;
  }

  Exprs& exprs_;
  FaultAnalysis faults_;
  std::unordered_multimap<std::string_view, const Use*> uses_;
  std::unordered_map<std::string_view, ExprId> known_;
};

struct BranchPoint {
  std::size_t arm;
  ExprId is_tested;
  ExprId is_taken;
  bool is_initial;
};

std::vector<BranchPoint> branch_points_of(Exprs& exprs, const Model& model) {
  Demand demand(exprs, model);
  std::vector<BranchPoint> points;
  for (std::size_t index = 0; index < model.arms.size(); ++index) {
    const CaseArm& arm = model.arms[index];
    points.push_back({index, demand.of(arm.place, arm.owner, arm.tested), demand.of(arm.place, arm.owner, arm.taken),
                      arm.place == CaseArm::Place::Initial});
  }
  std::stable_partition(points.begin(), points.end(), [](const BranchPoint& point) { return point.is_initial; });
  return points;
}

/// Runs the model, gathers the branches of a step, and negates one of them while it keeps those before.
class PathSearch {
 public:
  PathSearch(const Context& context, const TotalModel& total, const SuiteOptions& options,
             std::span<const BranchPoint> points, SuiteBuilder& builder, const Budget& budget)
      : context_(context),
        options_(options),
        points_(points),
        builder_(builder),
        engine_(context.exprs, budget),
        unrolling_(engine_, total) {}

  /// Returns why paths may be missing.
  std::optional<Shortfall> run() {
    for (std::size_t position = 0; position <= builder_.suite.depth; ++position)
      unrolling_.look_for_fault(context_, position);
    conditions_ = unrolling_.path(0);
    if (steer() == Answer::Yes) follow_step(0);
    return shortfall_;
  }

 private:
  Answer steer(ExprId further = kTrue) {
    conditions_.push_back(further);
    const Answer answer = engine_.steer(conditions_);
    conditions_.pop_back();
    builder_.suite.made_concrete = engine_.made_concrete();
    if (answer == Answer::GaveUp) shortfall_ = Shortfall::Solver;
    return answer;
  }

  /// The run meets `conditions_`, which lead to this position.
  bool follow_step(std::size_t position) {
    if (position == builder_.suite.depth || steer(unrolling_.allows_step(position)) != Answer::Yes)
      return add_test(position);
    conditions_.push_back(unrolling_.allows_step(position));
    std::vector<ExprId> branches;
    for (const BranchPoint& point : points_) {
      if (position == 0 || !point.is_initial) branches.push_back(unrolling_.at(point.is_taken, position));
    }
    std::erase_if(branches, [](ExprId branch) { return branch <= kTrue; });
    const bool goes_on = with_enough_stack([&] { return follow_branches(position, branches); });
    conditions_.pop_back();
    return goes_on;
  }

  /// Every path that meets `conditions_`, as the run does. False once there are enough.
  bool follow_branches(std::size_t position, std::span<const ExprId> branches) {
    Exprs& exprs = engine_.exprs();
    std::vector<ExprId> outcomes;
    for (const ExprId branch : branches) outcomes.push_back(engine_.holds(branch) ? branch : exprs.negate(branch));
    const std::size_t kept = conditions_.size();
    append(conditions_, outcomes);
    bool goes_on = follow_step(position + 1);
    // The solver picks the branch to negate, so one query dismisses all that are infeasible.
    std::vector<bool> is_negated(branches.size());
    while (goes_on) {
      conditions_.resize(kept);
      ExprId departs = kFalse;
      for (std::size_t i = branches.size(); i-- > 0;)
        departs = exprs.ite(outcomes[i], departs, is_negated[i] ? kFalse : kTrue);
      if (steer(departs) != Answer::Yes) break;
      std::size_t first = 0;
      for (; engine_.holds(outcomes[first]); ++first) conditions_.push_back(outcomes[first]);
      conditions_.push_back(exprs.negate(outcomes[first]));
      is_negated[first] = true;
      goes_on = with_enough_stack([&] { return follow_branches(position, branches.subspan(first + 1)); });
    }
    conditions_.resize(kept);
    return goes_on;
  }

  bool add_test(std::size_t steps) {
    if (builder_.suite.tests.size() == options_.most_paths) {
      shortfall_ = Shortfall::MostPaths;
      return false;
    }
    Test& test = builder_.add(unrolling_.trace(steps));
    test.condition.resize(steps);
    for (std::size_t position = 0; position < steps; ++position) {
      for (const BranchPoint& point : points_) {
        if (point.is_tested == point.is_taken || (point.is_initial && position != 0)) continue;
        if (!engine_.holds(unrolling_.at(point.is_tested, position))) continue;
        test.condition[position].push_back({point.arm, engine_.holds(unrolling_.at(point.is_taken, position))});
      }
    }
    return true;
  }

  const Context& context_;
  const SuiteOptions& options_;
  std::span<const BranchPoint> points_;
  SuiteBuilder& builder_;
  Engine engine_;
  Unrolling unrolling_;
  std::vector<ExprId> conditions_;
  std::optional<Shortfall> shortfall_;
};

}  // namespace

Suite cover_paths(Context& context, const Model& model, const SuiteOptions& options, const Budget& budget) {
  const TotalModel total(context.exprs, model);
  const std::vector<BranchPoint> points = branch_points_of(context.exprs, model);
  SuiteBuilder builder(context, model);
  Suite& suite = builder.suite;
  suite.depth = options.depth.value_or(1);
  const std::optional<Shortfall> cut =
      shortfall_of(budget, options.limits_effort ? kPathEffort : Budget::kNoLimit, [&](const Budget& brief) {
        suite.shortfall = PathSearch(context, total, options, points, builder, brief).run();
      });
  if (cut) suite.shortfall = cut;
  suite.has_all_paths = suite.is_complete();
  std::sort(suite.tests.begin(), suite.tests.end(),
            [](const Test& a, const Test& b) { return a.condition < b.condition; });
  for (const std::size_t arm : builder.open_arms()) {
    if (*suite.has_all_paths) suite.arms[arm] = Coverage::Infeasible;
  }
  return std::move(suite);
}

}  // namespace hypersafe::concolic
