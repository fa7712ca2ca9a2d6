#include "hypersafe/design.hpp"

#include "check/batch.hpp"
#include "library/inquiry.hpp"
#include "report/report.hpp"

namespace hypersafe {
namespace {

Options search_options(const CheckOptions& options) {
  return {.threads = options.threads,
          .dead_ends = options.dead_ends,
          .depth = options.depth,
          .progress = options.progress,
          .engine = options.engine,
          .has_timeout = options.timeout.has_value()};
}

std::vector<Result> answer(const query::Sources& sources, query::Request request, const CheckOptions& options,
                           const std::stop_token& stop) {
  const Budget budget(options.timeout ? std::optional(options.timeout->count()) : std::nullopt, options.memory);
  const std::stop_callback on_stop(stop, [&] { budget.interrupt(); });
  const auto inquiry = std::make_shared<Inquiry>();
  request.needs_only_cone = true;
  std::vector<Result> results;
  try {
    const std::optional<StopCause> cause = stop_of([&] {
      const query::Query& query = inquiry->query.emplace(inquiry->context, sources, request, budget);
      Checker checker(inquiry->context, search_options(options), budget);
      for (Checked& checked : check::check_all(checker, query))
        results.push_back(inquiry->result_of(std::move(checked)));
    });
    // One nameless result stands for all that were not checked.
    if (cause) results.emplace_back().reason = reason_of(*cause);
  } catch (const ReachableFault& fault) {
    // The fault's paths point into the inquiry, which ends here.
    throw Error(fault).with_note(way_to(inquiry->context, fault, {}));
  }
  return results;
}

}  // namespace

Design load(const std::vector<File>& files, const LoadOptions& options) {
  return Design(std::make_shared<query::Sources>(query::load_sources(files, options)));
}

Result Design::check(const LeakQuestion& question, const CheckOptions& options, const std::stop_token& stop) const {
  return std::move(answer(*sources_, {question}, options, stop).at(0));
}

std::vector<Result> Design::check(const SpecQuestion& question, const CheckOptions& options,
                                  const std::stop_token& stop) const {
  return answer(*sources_, {question}, options, stop);
}

}  // namespace hypersafe
