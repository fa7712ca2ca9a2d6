#include "concolic/solver.hpp"

#include <climits>
#include <future>

#include "concolic/z3/terms.hpp"

namespace hypersafe::concolic {
namespace {

using Seconds = std::chrono::duration<double>;

constexpr auto kWatchPeriod = std::chrono::milliseconds(5);
constexpr Seconds kFirstTurn{0.05};
/// Z3 counts its work in resources, and uses about so many in a unit of effort.
constexpr double kResourcesPerEffort = 2e6;
constexpr double kEffortPerQuery = 5e-4;

/// Each query is solved afresh: eliminating the equations between copies gains more than incremental solving would.
z3::tactic bit_blasting(z3::context& z3) {
  z3::tactic all(z3, "simplify");
  for (const char* const name : {"propagate-values", "solve-eqs", "simplify", "bit-blast", "sat"})
    all = all & z3::tactic(z3, name);
  return all;
}

/// The count is that of the whole context, and wraps round.
unsigned resources_used(const z3::solver& solver) {
  const z3::stats stats = solver.statistics();
  for (unsigned i = 0; i < stats.size(); ++i) {
    if (stats.key(i) == "rlimit count" && stats.is_uint(i)) return stats.uint_value(i);
  }
  return 0;
}

}  // namespace

class Solver::Backend {
 public:
  Backend(const Exprs& exprs, const Budget& budget)
      : exprs_(exprs), budget_(budget), terms_(z3_, exprs), tactic_(bit_blasting(z3_)) {}

  Answer solve(std::span<const ExprId> conditions, double effort, Valuation& values) {
    const std::vector<ExprId> leaves = exprs_.leaves(conditions);
    // Z3 cannot be paused. It gives up its core by starting again, and may keep it twice as long each time.
    for (Seconds undisturbed = kFirstTurn;; undisturbed *= 2) {
      z3::solver solver = tactic_.mk_solver();
      solver.set("ctrl_c", false);
      solver.set("rlimit", static_cast<unsigned>(std::min<double>(effort * kResourcesPerEffort, UINT_MAX)));
      for (const ExprId leaf : leaves) solver.add(terms_.is_in_range(leaf));
      for (const ExprId condition : conditions) solver.add(terms_.truth(condition));
      const unsigned before = resources_used(solver);
      const std::optional<z3::check_result> result = check(solver, undisturbed);
      if (!result) continue;
      budget_.spend(kEffortPerQuery + (resources_used(solver) - before) / kResourcesPerEffort);
      if (result != z3::sat) return result == z3::unsat ? Answer::No : Answer::GaveUp;
      const z3::model model = solver.get_model();
      for (const ExprId leaf : leaves) values[exprs_[leaf].variable()] = terms_.value_in(model, leaf);
      return Answer::Yes;
    }
  }

 private:
  /// Z3 works on another thread, so that this one can watch the budget. Nothing if it had to yield.
  std::optional<z3::check_result> check(z3::solver& solver, Seconds undisturbed) {
    const auto turn_end = std::chrono::steady_clock::now() + undisturbed;
    std::future<z3::check_result> result = std::async(std::launch::async, [&] { return solver.check(); });
    const auto is_pending = [&] { return result.wait_for(kWatchPeriod) != std::future_status::ready; };
    bool yields = false;
    const std::optional<StopCause> stop = stop_of([&] {
      while (!yields && is_pending()) {
        budget_.check_limits();
        yields = budget_.must_yield() && std::chrono::steady_clock::now() >= turn_end;
      }
    });
    if (!stop && !yields) return result.get();
    do {
      Z3_solver_interrupt(z3_, solver);
    } while (is_pending());
    if (stop) throw Stopped(*stop);
    budget_.check();
    return {};
  }

  const Exprs& exprs_;
  const Budget& budget_;
  z3::context z3_;
  Terms terms_;
  z3::tactic tactic_;
};

bool has_solver() { return true; }

Solver::Solver(const Exprs& exprs, const Budget& budget) : backend_(std::make_unique<Backend>(exprs, budget)) {}

Solver::~Solver() = default;

Answer Solver::solve(std::span<const ExprId> conditions, double effort, Valuation& values) {
  return backend_->solve(conditions, effort, values);
}

}  // namespace hypersafe::concolic
