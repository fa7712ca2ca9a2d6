#include "report/lint.hpp"

#include "playground/request.hpp"

namespace hypersafe::playground {

Json lint(Request& request) {
  const query::Query& query = request.query.value();
  const Model& model = *query.models()[0];
  const analysis::Lint found = analysis::lint(request.context, model, query.all_problems(), request.budget);
  for (const analysis::LintFinding& finding : found.findings)
    request.mark({Location::of(finding.span), finding.message}, finding.is_certain ? "warning" : "info");
  return {{"text", report::to_text(request.context, model, found, {})}};
}

}  // namespace hypersafe::playground
