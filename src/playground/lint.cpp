#include "report/lint.hpp"

#include "base/collections.hpp"
#include "playground/request.hpp"

namespace hypersafe::playground {

Json lint(Request& request) {
  const Model& model = request.models[0];
  std::vector<Problem> problems = own_problems(model);
  if (request.json.contains("spec")) append(problems, request.problems);
  const analysis::Lint found = analysis::lint(request.context, model, problems, request.budget);
  for (const analysis::LintFinding& finding : found.findings)
    request.mark({Location::of(finding.span), finding.message}, finding.is_certain ? "warning" : "info");
  return {{"text", report::to_text(request.context, model, found, {})}};
}

}  // namespace hypersafe::playground
