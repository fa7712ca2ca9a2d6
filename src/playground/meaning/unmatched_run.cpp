#include "check/checker.hpp"
#include "playground/request.hpp"
#include "report/exports.hpp"
#include "report/phrases.hpp"

namespace hypersafe::playground {

// The usual page would quote the lines of both models, and so give the solution away.
Json unmatched_run(Request& request) {
  const Checked checked = Checker(request.context, {}, request.budget).check(request.query.value().properties().at(0));
  const std::optional<Witness>& witness = checked.result.witness;
  return {{"verdict", report::name_of(checked.result.verdict)},
          {"report", witness ? to_html(request.context, *checked.problem->models[0], *witness) : ""}};
}

}  // namespace hypersafe::playground
