#pragma once

#include "learn/diff.hpp"
#include "learn/model_diff.hpp"
#include "report/report.hpp"

namespace hypersafe::report {

std::string diff_text(const learn::Diff& diff, const TextStyle& style);
std::string diff_json(const learn::Diff& diff);

std::string diff_text(const Context& context, const learn::ModelDiff& diff, const TextStyle& style);
std::string diff_json(const Context& context, const learn::ModelDiff& diff);

}  // namespace hypersafe::report
