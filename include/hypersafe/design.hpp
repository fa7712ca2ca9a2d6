#pragma once

#include <stop_token>

#include "hypersafe/error.hpp"
#include "hypersafe/question.hpp"
#include "hypersafe/result.hpp"

namespace hypersafe {

namespace query {
struct Sources;
}

/// One or more models, ready for questions. A design owns the texts of its files and never changes, so copies are cheap
/// and any number of threads may ask it at once.
class Design {
 public:
  // Each check throws Error for a mistake in a model or in the question, and for a fault that a model can reach. A
  // check that runs out of time or memory, or that `stop` ends, gives Verdict::Unknown.

  Result check(const LeakQuestion& question, const CheckOptions& options = {}, const std::stop_token& stop = {}) const;
  /// Gives a result for each property that the question selects.
  std::vector<Result> check(const SpecQuestion& question, const CheckOptions& options = {},
                            const std::stop_token& stop = {}) const;

 private:
  friend Design load(const std::vector<File>& files, const LoadOptions& options);
  explicit Design(std::shared_ptr<const query::Sources> sources) : sources_(std::move(sources)) {}

  std::shared_ptr<const query::Sources> sources_;
};

/// Reads one model for all traces of a spec, or one per quantifier. All Verilog files together are one model. Throws
/// Error if a file cannot be read.
Design load(const std::vector<File>& files, const LoadOptions& options = {});

}  // namespace hypersafe
