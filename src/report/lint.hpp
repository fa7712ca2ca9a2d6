#pragma once

#include "analysis/lint.hpp"
#include "report/report.hpp"

namespace hypersafe::report {

std::string to_text(const Context& context, const Model& model, const analysis::Lint& lint, const TextStyle& style);
std::string to_json(const Context& context, const Model& model, const analysis::Lint& lint);

}  // namespace hypersafe::report
