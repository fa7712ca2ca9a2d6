#pragma once

#include "concolic/suite.hpp"

namespace hypersafe::report {

/// A summary: what the tests cover and what they leave.
std::string to_text(const Model& model, const concolic::Suite& suite);
/// The tests themselves, as `simulate --play` reads them.
std::string to_json(const Context& context, const Model& model, const concolic::Suite& suite);

}  // namespace hypersafe::report
