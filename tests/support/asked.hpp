#pragma once

#include "check/checker.hpp"
#include "query/query.hpp"

namespace hypersafe::testing {

/// A leak question that is posed once, through the front door, and can then be checked under several options.
class Asked {
 public:
  Asked(const std::vector<File>& files, const LoadOptions& options, const LeakQuestion& question,
        bool needs_only_cone = false)
      : query_(context_, query::load_sources(files, options), {question, needs_only_cone}, budget_) {}

  const Model& model() const { return *query_.models()[0]; }
  Decision check(Options options, const Budget& budget = Budget(std::nullopt, SIZE_MAX)) {
    options.threads = 1;
    return Checker(context_, std::move(options), budget).check(query_.only_property()).result;
  }

 private:
  Context context_;
  Budget budget_{std::nullopt, SIZE_MAX};
  query::Query query_;
};

}  // namespace hypersafe::testing
