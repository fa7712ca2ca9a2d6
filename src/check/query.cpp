#include "check/query.hpp"

#include "compose/concrete.hpp"

namespace hypersafe::check {
namespace {

/// The fault at the last position or, where inner traces cause it, the first that the formula holds.
ExprId spec_fault(const Context& context, const Problem& problem, const Witness& witness) {
  const std::vector<ExprId> atoms = problem.property.body.atoms();
  if (!problem.property.alternates()) {
    Evaluator evaluator(context);
    evaluator.look_at(witness.frames(witness.length() - 1));
    for (const ExprId atom : atoms) {
      if (evaluator(atom).faulted()) return evaluator(atom).fault;
    }
  }
  const std::vector<ExprId> all = context.exprs.below(atoms);
  return *std::find_if(all.begin(), all.end(), [&](ExprId id) { return context.exprs[id].op == Op::Fault; });
}

[[noreturn]] void throw_spec_fault(const Context& context, const Problem& problem, Witness witness) {
  Error error = context.error_at(spec_fault(context, problem, witness));
  std::vector<ReachableFault::Path> paths;
  for (std::size_t trace = 0; trace < witness.traces.size(); ++trace) {
    witness.traces[trace].pop_back();
    paths.push_back(
        {problem.property.quantifiers[trace].trace, problem.models[trace], std::move(witness.traces[trace])});
  }
  throw ReachableFault(std::move(error), std::move(paths));
}

}  // namespace

Finding found(const Query& query, compose::Copies& copies, const compose::Path& path,
              std::optional<std::size_t> prefix) {
  Finding finding{.is_found = true, .met_dead_end = copies.has_seen(explore::Status::DeadEnd)};
  if (!query.wants_witness) return finding;
  finding.witness = compose::concretize(copies, path, prefix);
  if (!finding.witness) {
    if (!copies.drop_quotients()) throw std::logic_error("a lasso of concrete states does not close");
    throw Restart{};
  }
  if (path.ending == compose::Path::Ending::SpecFault) {
    throw_spec_fault(query.workshop.context, query.problem, std::move(*finding.witness));
  }
  return finding;
}

Finding not_found(const compose::Copies& copies, bool is_cut) {
  const bool met_dead_end = copies.has_seen(explore::Status::DeadEnd);
  const bool is_clean = copies.are_complete() && !met_dead_end && !copies.has_seen(explore::Status::Faults);
  return {.is_cut = is_cut, .met_dead_end = met_dead_end, .models_are_clean = is_clean};
}

}  // namespace hypersafe::check
