#include "check/session.hpp"

#include <fmt/core.h>

#include <filesystem>

namespace hypersafe::check {

Session::Session(Context& own_context, Options own_options, const Budget& own_budget, const engines::Engines& all)
    : context(own_context),
      options(std::move(own_options)),
      budget(own_budget),
      threads(options.threads != 0 ? options.threads : platform::available_cores()),
      settings{options.reductions, options.measure_reductions, options.general_method, options.has_timeout},
      engines_(all) {
  const auto one_at_a_time = [this](const auto& callback) {
    return [this, &callback](const auto& argument) {
      const std::lock_guard lock(callbacks_);
      callback(argument);
    };
  };
  if (options.progress) settings.progress = one_at_a_time(options.progress);
  if (options.notify) settings.notify = one_at_a_time(options.notify);

  settings.shortens = options.shortens;
  settings.is_alone = candidates(EngineChoice::Users).are_chosen;
  if (candidates(EngineChoice::Users).engines.empty())
    throw Error(fmt::format("there is no engine '{}'", options.engine));
}

std::optional<StopCause> Session::end() const {
  if (const std::optional<StopCause> cause = budget.end()) return cause;
  return seconds_left_in_turn() > 0 ? std::nullopt : std::optional(StopCause::Timeout);
}

double Session::seconds_left_in_turn() const {
  return end_of_turn ? std::chrono::duration<double>(*end_of_turn - std::chrono::steady_clock::now()).count()
                     : Budget::kNoLimit;
}

Candidates Session::candidates(EngineChoice choice) const {
  std::string name = choice == EngineChoice::Users ? options.engine : "";
  // Only the explicit search can be saved or spread.
  if (choice == EngineChoice::Explicit || (name.empty() && is_long_run())) name = "explicit";
  Candidates chosen{engines_, !name.empty()};
  if (chosen.are_chosen)
    std::erase_if(chosen.engines, [&](const engines::Engine* engine) { return engine->name() != name; });
  return chosen;
}

std::string Session::next_checkpoint() {
  if (options.checkpoints.empty()) return "";
  return std::filesystem::path(options.checkpoints) / fmt::format("search{}", ++checkpoints_);
}

}  // namespace hypersafe::check
