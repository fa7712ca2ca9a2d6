#pragma once

#include "formats/smv/assignments.hpp"

namespace hypersafe::smv {

/// Runs the statements of each action symbolically. It completes `Model::actions`, and gives the assignments the next
/// value of each variable that an action assigns. Throws Error.
void lower_actions(Context& context, Hierarchy& hierarchy, Assignments& assignments, Model& model);

}  // namespace hypersafe::smv
