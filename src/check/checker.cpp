#include "check/checker.hpp"

#include <chrono>

#include "base/collections.hpp"
#include "check/judge.hpp"
#include "check/remarks.hpp"
#include "check/saved.hpp"
#include "spec/implications.hpp"

namespace hypersafe {

std::vector<std::string> engine_names() {
  std::vector<std::string> names;
  for (const engines::Engine* engine : engines::all_engines()) names.push_back(engine->name());
  return names;
}

struct Checker::Shared : check::Session {
  using Session::Session;

  /// The choice is kept for each property that has a fallback.
  std::map<const query::Obligations*, const query::Formulation*> formulations;

  /// The other ranks would otherwise wait for this one.
  void pass_on(std::optional<Reason> reason) const {
    const std::optional<StopCause> cause = reason ? cause_of(*reason) : std::nullopt;
    if (cause && options.cluster != nullptr) options.cluster->stop(*cause);
  }
};

Checker::Checker(Context& context, Options options, const Budget& budget)
    : shared_(std::make_unique<Shared>(context, std::move(options), budget)) {}

Checker::~Checker() = default;

const query::Formulation& Checker::formulation_of(const query::Obligations& obligations) {
  if (!obligations.fallback) return obligations.usual;
  const query::Formulation*& known = shared_->formulations[&obligations];
  if (known == nullptr) known = &check::Judge(*shared_).formulation_of(obligations);
  return *known;
}

Decision Checker::check(const Problem& problem) { return check(query::Obligations{{problem}}).result; }

bool Checker::needs_more_time(const Decision& result) const {
  return result.reason == Reason::Timeout && !shared_->budget.end();
}

Checked Checker::check(const query::Obligations& obligations, std::optional<double> seconds) {
  Checked checked{&obligations.usual.problem, obligations.number};
  Decision& result = checked.result;
  if (obligations.property().kind == Property::Kind::Other) {
    result.reason = Reason::Unsupported;
    result.notes = obligations.property().notes;
    return checked;
  }
  const auto started = std::chrono::steady_clock::now();
  if (seconds)
    shared_->end_of_turn = started + std::chrono::duration_cast<std::chrono::steady_clock::duration>(
                                         std::chrono::duration<double>(*seconds));
  if (const std::optional<StopCause> cause =
          stop_of([&] { checked = check::decide(*shared_, obligations, formulation_of(obligations)); }))
    result.reason = reason_of(*cause);
  shared_->end_of_turn.reset();
  const Problem& problem = *checked.problem;
  append(result.notes, problem.property.notes);
  if (std::optional<std::string> warning =
          spec::warn_of_missing_brackets(shared_->context.exprs, problem.property.body, problem.models);
      warning && !problem.property.is_computation() && problem.property.assertion == nullptr)
    result.notes.push_back(std::move(*warning));
  for (const Model* model : problem.models) {
    for (const std::string& note : model->notes) {
      if (!contains(result.notes, note)) result.notes.push_back(note);
    }
  }
  shared_->pass_on(result.reason);
  result.stats.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - started).count();
  return checked;
}

check::Session& Checker::session() { return *shared_; }

Replayed Checker::replay(const Problem& problem, const SavedWitness& saved) {
  return check::replay_saved(*shared_, problem, saved);
}

Census Checker::count_states(const Model& model) {
  Census census;
  if (const std::optional<StopCause> cause = stop_of([&] { census = check::Judge(*shared_).take_census(model); }))
    census.reason = reason_of(*cause);
  shared_->pass_on(census.reason);
  return census;
}

}  // namespace hypersafe
