#pragma once

#include "check/checker.hpp"
#include "query/query.hpp"

namespace hypersafe::check {

/// Is told of a result, by its place among the selected properties, as soon as that is final.
using OnResult = std::function<void(std::size_t place, const Checked& checked)>;

/// Decides the selected properties of a query. They share the time, and all its properties may serve as lemmas. Throws
/// ReachableFault, or Error.
std::vector<Checked> check_all(Checker& checker, const query::Query& query, const OnResult& on_result = {});

/// For a result without a witness: a circuit in AIGER that shows that the composed circuit reaches no bad state, as
/// Certifaiger checks it. Throws Error if there is none, or Stopped.
std::string certificate_of(Checker& checker, const query::Query& query, const Problem& problem, const Decision& result,
                           bool is_ascii);

}  // namespace hypersafe::check
