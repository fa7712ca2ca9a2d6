#pragma once

#include "check/checker.hpp"
#include "query/flow_questions.hpp"

namespace hypersafe::check {

/// Gives each cell the verdict of its own question, but asks about many at once. The table points into the queries. If
/// the budget ends, the cells that are left are unknown. Throws ReachableFault, or Error.
FlowTable decide_flows(Context& context, Checker& checker, std::span<query::FlowQuestions> secrets,
                       const Budget& budget);

}  // namespace hypersafe::check
