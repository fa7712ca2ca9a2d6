#pragma once

#include "base/layout.hpp"
#include "model/type.hpp"

namespace hypersafe::explore {

/// The values of some expressions as bit fields: each field holds its value's code in its domain.
struct Packing {
  std::vector<ExprId> exprs;
  std::vector<Domain> domains;
  Layout layout;

  void add(ExprId expr, Domain domain) {
    exprs.push_back(expr);
    layout.add(domain.bits());
    domains.push_back(std::move(domain));
  }
  void add(const Exprs& all, ExprId expr) { add(expr, Domain(all[expr].range)); }

  std::size_t size() const { return exprs.size(); }
  std::size_t words() const { return layout.words(); }
  Value value(std::size_t field, const Word* packed) const { return domains[field].value(layout[field].get(packed)); }
};

}  // namespace hypersafe::explore
