#pragma once

#include <mutex>

#include "check/decision.hpp"
#include "hypersafe/result.hpp"
#include "query/query.hpp"

namespace hypersafe {

/// All that one check of a design has built. Its results share it, and it ends with the last of them.
class Inquiry : public std::enable_shared_from_this<Inquiry> {
 public:
  Context context;
  std::optional<query::Query> query;
  /// Even to read the expressions of a context leaves marks in them, so one result at a time may do that.
  std::mutex mutex;

  Result result_of(Checked checked);
};

struct Result::Details {
  std::shared_ptr<Inquiry> inquiry;
  Checked checked;
};

}  // namespace hypersafe
