#include <fmt/core.h>

#include "check/checker.hpp"
#include "playground/host.hpp"
#include "playground/request.hpp"
#include "report/exports.hpp"
#include "report/phrases.hpp"

namespace hypersafe::playground {
namespace {

/// Tells the page how far the check is. The page keeps the last word, for when it stops the check.
class ProgressTeller {
 public:
  explicit ProgressTeller(std::size_t total) : total_(total) {}

  void begin(const Checked& checked) {
    title_ = report::title_of(checked);
    tell({});
  }
  void note(const Progress& progress) {
    if (Clock::now() >= next_) tell(progress);
  }
  void end(const Checked& checked) { finished_.push_back(report::headline_of(checked.result) + ": " + title_); }

 private:
  using Clock = std::chrono::steady_clock;

  void tell(const Progress& progress) {
    next_ = Clock::now() + std::chrono::milliseconds(100);
    host::send(text_of(
        {{"progress", {{"title", title_}, {"total", total_}, {"depth", progress.depth}, {"states", progress.states}}},
         {"finished", std::exchange(finished_, {})}}));
  }

  std::size_t total_;
  std::string title_;
  /// Those that the page has not heard of yet.
  std::vector<std::string> finished_;
  Clock::time_point next_;
};

DeadEnds reading_of(const std::string& name) {
  return name == "ignore" ? DeadEnds::Ignore : name == "stutter" ? DeadEnds::Stutter : DeadEnds::Compare;
}

}  // namespace

Json check(Request& request) {
  const query::Query& query = request.query.value();
  if (query.properties().empty()) {
    throw Error(fmt::format("nothing to check: {} has no SPEC, LTLSPEC or INVARSPEC, and the spec is empty",
                            query.models()[0]->name));
  }
  ProgressTeller teller(query.properties().size());
  Checker checker(request.context,
                  {.dead_ends = reading_of(request.json["deadEnds"]),
                   .progress = [&](const Progress& progress) { teller.note(progress); }},
                  request.budget);
  std::vector<Checked> results;
  std::vector<std::string> verdicts;
  for (const query::Obligations& property : query.properties()) {
    teller.begin({&property.usual.problem, property.number});
    Checked& checked = results.emplace_back(checker.check(property));
    if (checked.result.reason == Reason::Memory || checked.result.reason == Reason::TooWide) {
      checked.result.notes.emplace_back(
          "The hypersafe program may decide this. It has more memory than the playground, and engines on SAT solvers.");
    }
    teller.end(checked);
    verdicts.push_back(report::name_of(checked.result.verdict));
  }
  return {{"verdicts", verdicts},
          {"report", request.json["form"] == "json" ? to_json(request.context, results)
                                                    : to_html(request.context, results, request.budget)}};
}

}  // namespace hypersafe::playground
