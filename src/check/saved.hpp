#pragma once

#include "check/session.hpp"
#include "witness/saved.hpp"

namespace hypersafe::check {

Replayed replay_saved(Session& session, const Problem& problem, const SavedWitness& saved);

}  // namespace hypersafe::check
