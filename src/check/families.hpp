#pragma once

#include "query/obligations.hpp"

namespace hypersafe::check {

/// Properties of the form `premises -> G p` on the same traces and with the same premises, so each is a lemma for the
/// others. The `G` may start at a later step.
struct Family {
  struct Member {
    const Problem* problem = nullptr;
    ExprId invariant = kTrue;
  };

  /// It has the premises of the family.
  Problem host;
  std::size_t first_step = 0;
  std::vector<Member> members;
};

/// Sorts into families those formulas of the properties that have the form.
std::vector<Family> families_of(Exprs& exprs, std::span<const query::Obligations> properties);

}  // namespace hypersafe::check
