#pragma once

#include "spec/read.hpp"

// Questions about two formulas on one model, each as a formula `exists ... exists` that the checker can decide.
namespace hypersafe::playground {

/// Whether all quantifiers of both read their traces at the same steps. The functions below need that.
bool are_read_alike(const Property& one, const Property& other);

struct Separation {
  /// Its traces are a set of runs on which one formula holds and the other does not.
  Problem problem;
  /// If this is true and the problem has no such traces, then no set of runs at all separates the formulas that way.
  bool is_complete = true;
};

Separation separation_of(Exprs& exprs, const Problem& holding, const Problem& failing);

/// Its traces make the body of one formula true and that of the other false. Both must have as many quantifiers.
Problem difference_of_bodies(Exprs& exprs, const Problem& one, const Problem& other);

}  // namespace hypersafe::playground
