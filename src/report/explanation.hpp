#pragma once

#include "report/report.hpp"

namespace hypersafe::report {

/// How the traces settle the formula.
struct Explanation {
  struct Statement {
    std::string lead;
    std::string subformula;  ///< empty if the lead says it all
    std::vector<std::string> values;
  };

  /// A longer part of the formula is cut short.
  std::size_t longest_excerpt;
  std::vector<std::string> premises;
  std::vector<Statement> statements;
  std::vector<std::string> remarks;
  /// The last remark on a leak introduces these: a step, a signal with the bits that differ, and its file and line.
  std::vector<std::array<std::string, 3>> path;
};

/// For a concurrent assertion or cover with a witness: the attempt that the witness turns on.
std::optional<Attempt> attempt_in(const Context& context, const Checked& checked);

Explanation explain(const Context& context, const Checked& checked, std::size_t longest_excerpt = 300);

}  // namespace hypersafe::report
