#include "symbolic/loop_watch.hpp"

#include <fmt/core.h>

namespace hypersafe::symbolic {

LoopWatch add_loop_watch(ModelBuilder& whole, std::span<const VarId> compared, std::vector<Fairness> fairness) {
  Exprs& exprs = whole.exprs;
  const VarId first = whole.state("$in_loop", 0);
  const ExprId was_in_loop = whole.now(first);
  const ExprId starts = whole.input("$loop_starts");
  const ExprId is_in_loop = exprs.either(was_in_loop, starts);
  whole.connect(first, is_in_loop);
  const ExprId starts_loop = exprs.both(exprs.negate(was_in_loop), is_in_loop);

  ExprId closes = is_in_loop;
  for (const VarId id : compared) {
    const Domain domain = whole.model.variables[id].domain;
    const VarId saved = whole.state("$saved." + whole.model.variables[id].name, domain.range().low, domain);
    const ExprId at_loop_start = exprs.ite(starts_loop, whole.now(id), whole.now(saved));
    whole.connect(saved, at_loop_start);
    closes = exprs.both(closes, exprs.equal(whole.next(id), at_loop_start));
  }
  for (std::size_t i = 0; i < fairness.size(); ++i) {
    const auto in_loop = [&](const char* name, ExprId event) {
      return event == kTrue ? kTrue : whole.so_far(fmt::format("${}{}", name, i), exprs.both(is_in_loop, event));
    };
    const ExprId is_requested = in_loop("requested", fairness[i].request);
    closes = exprs.both(closes, whole.implies(is_requested, in_loop("granted", fairness[i].grant)));
  }
  return {first, static_cast<VarId>(whole.model.variables.size()), exprs[starts].variable(), std::move(fairness),
          closes};
}

}  // namespace hypersafe::symbolic
