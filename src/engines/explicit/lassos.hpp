#pragma once

#include "compose/tuple_system.hpp"
#include "engines/explicit/search.hpp"

namespace hypersafe::engines {

/// A short fair lasso that meets any goal.
Evidence find_lasso(ExplicitSearch search, const spec::NormalForm& form, spec::Goal goal);

/// Asked before each level. It may settle the task by other means.
using Shortcut = std::function<std::optional<Evidence>()>;

/// `stepper` has the moves of the system's monitor, and `cost` is as for LevelSearch::try_quotient.
Attempt search_lassos(const ExplicitSearch& search, compose::Copies& copies, compose::TupleSystem& system,
                      compose::MonitorStepper& stepper, double cost, const Shortcut& shortcut = {});

/// How many edges a search on one thread may list, beside a parallel one that has met so many states.
std::size_t edges_of_first_look(const Reductions& reductions, std::size_t states);

}  // namespace hypersafe::engines
