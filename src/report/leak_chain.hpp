#pragma once

#include "report/report.hpp"

namespace hypersafe::report {

/// A signal that carries a difference between two runs.
struct LeakLink {
  std::size_t step = 0;
  /// Of a struct, it is the member.
  std::string signal;
  /// The bits of a vector that differ, as in `[7:4,1]`; or nothing.
  std::string bits;
  /// The signal gets that value here.
  Span span;
};

/// One path from a secret to what is observed, in which each signal differs because the one before does. It is empty
/// unless the result is a counterexample to a leak question.
std::vector<LeakLink> leak_chain(const Context& context, const Checked& checked);

}  // namespace hypersafe::report
