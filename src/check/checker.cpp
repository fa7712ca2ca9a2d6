#include "hypersafe/check/checker.hpp"

#include <chrono>

#include "base/collections.hpp"
#include "check/branching.hpp"
#include "check/certificate.hpp"
#include "check/leak.hpp"
#include "check/saved.hpp"
#include "spec/implications.hpp"

namespace hypersafe {

std::vector<std::string> engine_names() {
  std::vector<std::string> names;
  for (const engines::Engine* engine : engines::all_engines()) {
    if (!contains(names, engine->name())) names.push_back(engine->name());
  }
  return names;
}

struct Checker::Shared : check::Session {
  using Session::Session;

  /// The other ranks would otherwise wait for this one.
  void pass_on(std::optional<Reason> reason) const {
    const std::optional<StopCause> cause = reason ? cause_of(*reason) : std::nullopt;
    if (cause && options.cluster != nullptr) options.cluster->stop(*cause);
  }
};

Checker::Checker(Context& context, Options options, const Budget& budget)
    : shared_(std::make_unique<Shared>(context, std::move(options), budget)) {}

Checker::~Checker() = default;

Result Checker::check(const Problem& problem) {
  if (problem.property.kind == Property::Kind::Other) {
    const std::string& why = problem.property.why_unchecked;
    return {.reason = Reason::Unsupported, .notes = why.empty() ? std::vector<std::string>() : std::vector{why}};
  }
  const auto started = std::chrono::steady_clock::now();
  Result result;
  const auto decide = problem.property.is_branching() ? check::decide_branching : check::decide_leak;
  if (const std::optional<StopCause> cause = stop_of([&] { result = decide(*shared_, problem); }))
    result.reason = reason_of(*cause);
  append(result.notes, problem.property.notes);
  if (std::optional<std::string> warning =
          spec::warn_of_missing_brackets(shared_->context.exprs, problem.property.body, problem.models);
      warning && !problem.property.is_computation())
    result.notes.push_back(std::move(*warning));
  for (const Model* model : problem.models) {
    for (const std::string& note : model->notes) {
      if (!contains(result.notes, note)) result.notes.push_back(note);
    }
  }
  shared_->pass_on(result.reason);
  result.stats.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - started).count();
  return result;
}

std::string Checker::certificate(const Problem& problem, const Result& result, bool is_ascii) {
  return check::certificate_for(*shared_, problem, result.proof.get()).to_aiger(is_ascii);
}

Replayed Checker::replay(const Problem& problem, const SavedWitness& saved) {
  return (problem.property.is_branching() ? check::replay_branching : check::replay_saved)(*shared_, problem, saved);
}

Census Checker::count_states(const Model& model) {
  Census census;
  if (const std::optional<StopCause> cause = stop_of([&] { census = check::take_census(*shared_, model); }))
    census.reason = reason_of(*cause);
  shared_->pass_on(census.reason);
  return census;
}

}  // namespace hypersafe
