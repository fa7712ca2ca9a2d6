#include "check/leak.hpp"

#include <fmt/format.h>

#include "base/collections.hpp"
#include "check/decide.hpp"
#include "check/judge.hpp"
#include "check/leak_proof.hpp"

namespace hypersafe::check {
namespace {

Problem with_body(const Problem& problem, const Formula& body) {
  Problem other{problem.property, problem.models};
  other.property.body = body;
  other.if_vacuous = problem.if_vacuous;
  return other;
}

Result unknown_for(Result result, std::optional<Reason> reason) {
  result.verdict = Verdict::Unknown;
  result.reason = reason;
  return result;
}

std::string places_of_undefined(const Model& model, const Witness& witness) {
  constexpr std::size_t kMostPlaces = 5;
  std::vector<std::string> places;
  for (std::size_t step = 0; step < witness.answer_length(); ++step) {
    for (VarId id = 0; id < model.variables.size() && places.size() < kMostPlaces; ++id) {
      const auto differs = [&](const Trace& trace) { return trace[step][id] != witness.traces[0][step][id]; };
      if (!model.variables[id].is_undefined || std::none_of(witness.traces.begin(), witness.traces.end(), differs))
        continue;
      const Location location = Location::of(model.variables[id].span);
      const std::string place = location.line == 0 ? model.name : fmt::format("{}:{}", location.file, location.line);
      if (!contains(places, place)) places.push_back(place);
    }
  }
  return fmt::format("The verdict depends on an x or an undriven wire at {}.", fmt::join(places, ", "));
}

}  // namespace

// A leak is found far sooner with each x equal, so that reading goes first.
Result decide_leak(Session& session, const Problem& problem) {
  Result result = decide(session, problem);
  const Problem independent = with_body(problem, problem.if_undefined_differs.value_or(problem.property.body));
  const bool is_proved_for_both = result.proof && result.proof->frees_undefined &&
                                  !spec_may_fault(session.context.exprs, independent.property.body);
  if (result.verdict == Verdict::Holds && problem.if_undefined_differs && !is_proved_for_both) {
    result = decide(session, independent);
    // One of them is not met.
    result.premises.clear();
    if (result.verdict == Verdict::Violated) {
      if (result.witness) result.notes.push_back(places_of_undefined(*problem.models[0], *result.witness));
      return unknown_for(std::move(result), Reason::Undefined);
    }
  }
  if (result.verdict != Verdict::Holds || !problem.if_vacuous) return result;

  const Problem blind = with_body(problem, *problem.if_vacuous);
  Portfolio portfolio(session);
  FollowUps follow_ups(session, portfolio, blind);
  const Ruling ruling = Judge(session, portfolio, follow_ups, blind, false).rule();
  if (ruling.fault) throw ReachableFault(ruling.fault->error);
  if (ruling.verdict == Verdict::Holds) return unknown_for(std::move(result), Reason::Vacuous);
  if (ruling.witness() == nullptr && ruling.verdict == Verdict::Unknown) {
    result.notes.emplace_back(
        "There is no leak, but it is not known whether anything is observed once the secret differs.");
    return unknown_for(std::move(result), ruling.reason);
  }
  result.is_vacuous = false;
  if (problem.models.size() == 2 && !problem.property.alternates())
    stop_of([&] { result.leak_proof = explain_proof(session, independent, result.proof.get()); });
  return result;
}

}  // namespace hypersafe::check
