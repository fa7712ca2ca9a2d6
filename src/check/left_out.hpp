#pragma once

#include "check/portfolio.hpp"

namespace hypersafe::check {

/// A premise that makes two runs take the same action says nothing about pairs in which only one of them can. This
/// looks for such a pair among the runs of a search for counterexamples, and gives a sentence unless there is none.
std::optional<std::string> note_on_pairs_left_out(Session& session, Portfolio& portfolio, const Task& search,
                                                  const Terms& terms);

}  // namespace hypersafe::check
