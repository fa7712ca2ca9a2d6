#include "concolic/solver.hpp"

// Takes the place of z3/ in a build without Z3.
namespace hypersafe::concolic {

class Solver::Backend {};

bool has_solver() { return false; }

Solver::Solver(const Exprs& /*exprs*/, const Budget& /*budget*/) { require_solver(); }

Solver::~Solver() = default;

Answer Solver::solve(std::span<const ExprId> /*conditions*/, double /*effort*/, Valuation& /*values*/) {
  return Answer::GaveUp;
}

}  // namespace hypersafe::concolic
