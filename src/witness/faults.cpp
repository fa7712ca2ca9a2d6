#include "witness/faults.hpp"

#include <stdexcept>

namespace hypersafe::witness {
namespace {

ExprId faulting_leaf(const Context& context, const Problem& problem, const Witness& witness) {
  const std::vector<ExprId> atoms = problem.property.body.atoms();
  if (problem.property.alternates()) {
    for (const ExprId id : context.exprs.below(atoms)) {
      if (context.exprs[id].op == Op::Fault) return id;
    }
  } else {
    Evaluator evaluator(context);
    evaluator.look_at(witness.frames(witness.length() - 1));
    for (const ExprId atom : atoms) {
      if (evaluator(atom).faulted()) return evaluator(atom).fault;
    }
  }
  throw std::logic_error("a fault of the spec fails its replay");
}

}  // namespace

void replay_path(const Context& context, const Model& model, std::span<const Valuation> path) {
  Evaluator evaluator(context);
  for (std::size_t position = 0; position < path.size(); ++position) {
    const Judgement judgement = position == 0 ? judge_initial(model, path[0], evaluator)
                                              : judge_step(model, path[position - 1], path[position], evaluator);
    if (!judgement.allowed()) throw std::logic_error("a path fails its replay");
  }
}

ReachableFault fault_at_end(const Context& context, const Model& model, Trace path) {
  const Valuation last = std::move(path.back());
  path.pop_back();
  replay_path(context, model, path);
  Evaluator evaluator(context);
  const Judgement judgement =
      path.empty() ? judge_initial(model, last, evaluator) : judge_step(model, path.back(), last, evaluator);
  if (!judgement.fault) throw std::logic_error("a fault fails its replay");
  return {*judgement.fault, {{"", &model, std::move(path)}}};
}

ReachableFault spec_fault(const Context& context, const Problem& problem, Witness witness) {
  Error error = context.error_at(faulting_leaf(context, problem, witness));
  std::vector<ReachableFault::Path> paths;
  for (std::size_t trace = 0; trace < witness.traces.size(); ++trace) {
    witness.traces[trace].pop_back();
    paths.push_back(
        {problem.property.quantifiers[trace].trace, problem.models[trace], std::move(witness.traces[trace])});
  }
  return {std::move(error), std::move(paths)};
}

}  // namespace hypersafe::witness
