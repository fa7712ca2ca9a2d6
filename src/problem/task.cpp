#include "problem/task.hpp"

#include <set>

namespace hypersafe {

bool Task::compares_copies() const {
  return std::set(problem->models.begin(), problem->models.end()).size() < problem->models.size();
}

Task witness_task(const Problem& problem, Stuttering stuttering) {
  return {.problem = &problem,
          .sought = spec::witness_conjuncts(problem.property),
          .stuttering = stuttering,
          .is_fair = problem.property.kind != Property::Kind::Invariant,
          .assumptions_end_with_prefix = true};
}

Problem any_trace_of(const Model& model, Property::Kind kind) {
  Problem problem{{.kind = kind, .quantifiers = {{false, "A"}}}, {&model}};
  problem.property.body.add({Connective::Atom, {}, kTrue, {}, {}});
  return problem;
}

}  // namespace hypersafe
