#pragma once

#include "check/session.hpp"

namespace hypersafe::check {

/// Has the judge rule, and adds the remarks that explain the ruling. Throws ReachableFault, Error or Stopped.
Checked decide(Session& session, const query::Obligations& obligations, const query::Formulation& formulation);

}  // namespace hypersafe::check
