#include "check/engines.hpp"

#include <fmt/core.h>

#include <thread>

#include "check/abc_engine.hpp"
#include "check/concolic.hpp"
#include "concolic/solver.hpp"

namespace hypersafe::check {
namespace {

/// In bits of choice for one copy.
constexpr double kWidestStep = 24;
constexpr double kWidestStart = 27;
constexpr double kWidestForCircuit = 16;
/// The explicit search of a circuit has this long to itself before ABC starts beside it.
constexpr double kHeadStartSeconds = 1;
constexpr const char* kInstallAbc = "ABC could decide this; install the package berkeley-abc.";

/// How many values the explicit engine would have to try for one step or for the initial states.
struct Width {
  bool is_circuit = true;
  double bits = 0;
  bool is_too_wide = false;
  std::string description;

  void note(const Model& model, const char* what, double own_bits, double most) {
    if (own_bits <= bits || (is_too_wide && own_bits <= most)) return;
    bits = own_bits;
    is_too_wide = own_bits > most;
    description = fmt::format("{} has {:.0f} bits of {}, too many to enumerate", model.name, bits, what);
  }
};

bool is_circuit(const Model& model) {
  const auto is_bit = [](const Variable& variable) { return variable.type.kind == Type::Boolean; };
  const auto states =
      std::count_if(model.variables.begin(), model.variables.end(), [](const Variable& v) { return !v.is_input(); });
  return std::all_of(model.variables.begin(), model.variables.end(), is_bit) && model.initial.constraints.empty() &&
         static_cast<std::size_t>(states) == model.next.assignments.size();
}

Width width_of(const Query& query) {
  Exprs& exprs = query.workshop.context.exprs;
  Width width;
  for (std::size_t trace = 0; trace < query.problem.models.size(); ++trace) {
    const Model& model = *query.problem.models[trace];
    const bool counts_all = is_circuit(model);
    width.is_circuit &= counts_all;
    const explore::Slice slice(exprs, query.workshop.total(model), query.problem.property.body.leaves_on(exprs, trace),
                               {});
    double declared_bits = 0;
    for (VarId id = 0; id < slice.roles.size(); ++id) {
      if (slice.roles[id] != explore::Slice::Role::Dropped) declared_bits += model.variables[id].domain.bits();
    }
    if (declared_bits <= kWidestForCircuit) continue;
    const auto [start, step] = explore::plans_of(exprs, slice);
    width.note(model, "input", counts_all ? step.open_bits : step.unpruned_bits, kWidestStep);
    width.note(model, "initial values", start.unpruned_bits, kWidestStart);
  }
  return width;
}

Finding search_explicitly(const Query& query, const spec::NormalForm& form, const spec::Goal& goal, Result& result) {
  const bool needs_lasso =
      query.problem.property.kind != Property::Kind::Invariant &&
      (!goal.is_finite || (query.wants_witness && (goal.is_all_premises() || query.options.general_method)));
  result.method = needs_lasso ? "lasso search of the Büchi product" : "breadth-first search of the product";
  return needs_lasso ? find_lasso(query, form, goal) : find_prefix(query, form, goal);
}

/// A circuit with few inputs may still have too many states, and then ABC often answers at once.
Finding race_with_abc(const Query& query, const spec::NormalForm& form, const spec::Goal& goal, Result& result) {
  const Budget& budget = query.workshop.budget;
  std::optional<Finding> finding;
  const auto search = [&](const Budget& own) { finding = search_explicitly(query.under(own), form, goal, result); };
  if (budget.attempt(kHeadStartSeconds, search)) return std::move(finding).value();
  budget.check();
  const AbcEngine abc(query, form, goal);
  AbcAnswer answer;
  budget.attempt(Budget::kNoLimit, [&](const Budget& race) {
    const std::jthread rival([&](const std::stop_token& token) {
      race.attempt(Budget::kNoLimit, [&](const Budget& own) {
        const std::stop_callback stops(token, [&] { own.interrupt(); });
        try {
          answer = abc.ask(own);
        } catch (const Error&) {
          return;  // The explicit search does not need it.
        }
        if (answer.kind != AbcAnswer::Kind::Undecided) race.interrupt();
      });
    });
    search(race);
  });
  if (finding) return std::move(*finding);
  budget.check();
  return abc.finding_of(answer.kind == AbcAnswer::Kind::Undecided ? abc.ask(budget) : answer, result);
}

void announce(const Query& query, Result& result, std::string note) {
  if (query.options.notify) query.options.notify(note);
  result.notes.push_back(std::move(note));
}

Finding search_with_abc(const Query& query, const spec::NormalForm& form, const spec::Goal& goal, Result& result) {
  if (!has_abc()) return gave_up(result, kInstallAbc);
  result.method = AbcEngine::kMethod;
  const AbcEngine abc(query, form, goal);
  return abc.finding_of(abc.ask(query.workshop.budget), result);
}

Finding search_with_z3(const Query& query, const spec::NormalForm& form, const spec::Goal& goal, Result& result) {
  if (!goal.is_finite) return gave_up(result, "The concolic search finds only violations that a finite prefix shows.");
  if (!concolic::has_solver())
    return gave_up(result, "A concolic search could find violations; build with the package libz3-dev.");
  result.method = "concolic search";
  return find_concolically(query, form, goal);
}

Finding search_wide(const Query& query, const spec::NormalForm& form, const spec::Goal& goal, bool is_circuit,
                    Result& result) {
  // On words, ABC may take for ever over what the concolic search finds at once. A side question needs a proof.
  if (is_circuit || !goal.is_finite || !concolic::has_solver() || (!query.wants_witness && has_abc())) {
    Finding finding = search_with_abc(query, form, goal, result);
    return !finding.is_cut || query.is_too_deep() ? finding : search_with_z3(query, form, goal, result);
  }
  Finding finding = search_with_z3(query, form, goal, result);
  if (finding.is_cut) result.notes.emplace_back("With --engine abc, ABC may find a proof.");
  return finding;
}

}  // namespace

Finding find_traces(const Query& query, const spec::NormalForm& form, const spec::Goal& goal, Result& result) {
  const bool is_long_run = query.workshop.cluster != nullptr || !query.checkpoint.empty();
  if (query.options.engine == Engine::Explicit || (is_long_run && query.options.engine == Engine::Auto))
    return search_explicitly(query, form, goal, result);
  if (query.options.engine == Engine::Abc) return search_with_abc(query, form, goal, result);
  if (query.options.engine == Engine::Concolic) return search_with_z3(query, form, goal, result);
  const Width width = width_of(query);
  const bool suits_abc = width.is_circuit && has_abc();
  if (!width.is_too_wide && !(suits_abc && width.bits > kWidestForCircuit)) {
    return suits_abc ? race_with_abc(query, form, goal, result) : search_explicitly(query, form, goal, result);
  }
  announce(query, result, width.description + '.');
  if (width.is_too_wide) return search_wide(query, form, goal, width.is_circuit, result);
  Finding finding = search_with_abc(query, form, goal, result);
  // Unlike ABC, the explicit engine sees dead ends.
  return finding.is_cut ? search_explicitly(query, form, goal, result) : finding;
}

Finding find_alternating(const Query& query, spec::NormalForm& form, Result& result) {
  if (query.options.engine != Engine::Explicit) {
    const Width width = width_of(query);
    if (width.is_too_wide) result.notes.push_back(width.description + '.');
    if (width.is_too_wide || query.options.engine != Engine::Auto) {
      return gave_up(result,
                     "Only the explicit engine (--engine explicit) decides a formula with both forall and exists.");
    }
  }
  return find_outer_traces(query, form, result.method);
}

}  // namespace hypersafe::check
