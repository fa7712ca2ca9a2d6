#include "report/alignment.hpp"

namespace hypersafe::report {

std::vector<Moment> moments_of(const Witness& witness) {
  std::vector<Moment> moments;
  std::vector<std::size_t> upcoming(witness.traces.size());
  for (std::size_t position = 0; position < witness.answer_length();) {
    Moment silent;
    Moment read{position};
    for (std::size_t trace = 0; trace < upcoming.size(); ++trace) {
      const FullRun* const run = witness.run_of(trace);
      const std::size_t step = run != nullptr ? run->read[position] : position;
      silent.steps.push_back(upcoming[trace] < step ? std::optional(upcoming[trace]++) : std::nullopt);
      read.steps.emplace_back(step);
    }
    const bool all_wait =
        std::none_of(silent.steps.begin(), silent.steps.end(), [](auto step) { return step.has_value(); });
    moments.push_back(all_wait ? std::move(read) : std::move(silent));
    if (!all_wait) continue;
    ++position;
    for (std::size_t& step : upcoming) ++step;
  }
  return moments;
}

Trace values_at(std::span<const Moment> moments, const Witness& witness, std::size_t trace) {
  Trace values;
  std::size_t last = 0;
  for (const Moment& moment : moments) {
    last = moment.steps[trace].value_or(last);
    values.push_back(witness.step_of(trace, last));
  }
  values.push_back(witness.step_of(trace, last + 1));
  return values;
}

}  // namespace hypersafe::report
