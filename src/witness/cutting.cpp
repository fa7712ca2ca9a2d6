#include "witness/cutting.hpp"

#include <fmt/core.h>

namespace hypersafe::witness {

std::vector<std::size_t> steps_read(const Context& context, const Reading& reading, const FullRun& run,
                                    std::size_t count) {
  Evaluator evaluator(context);
  const auto meets_condition = [&](std::size_t step) {
    const Valuation is_first{step == 0 ? 1 : 0};
    evaluator.look_at(std::array{Frame{&run.at(step)}, Frame{&run.at(step == 0 ? 0 : step - 1)}, Frame{&is_first}});
    return evaluator(reading.condition).is(true);
  };
  // From the second round of the loop on, each step also has the same step before it.
  const std::size_t end_of_second_round = 2 * run.length() - run.loop;
  std::size_t after_last = end_of_second_round;
  while (after_last != 0 && !meets_condition(after_last - 1)) --after_last;
  const std::size_t all_from = after_last > run.length() ? SIZE_MAX : after_last;

  std::vector<std::size_t> read;
  for (std::size_t step = 0; read.size() < count; ++step) {
    if (step >= all_from || meets_condition(step)) read.push_back(step);
  }
  return read;
}

Trace cut_of(const FullRun& run, std::optional<std::size_t> loop) {
  Trace trace;
  for (const std::size_t step : run.read) trace.push_back(run.at(step));
  Valuation after = loop ? trace[*loop] : run.at(run.read.back() + 1);
  trace.push_back(std::move(after));
  return trace;
}

std::optional<std::string> flaw_in_cut(const Context& context, const Reading& reading, const Witness& witness,
                                       std::size_t trace) {
  const FullRun& run = witness.runs.at(trace).value();
  const std::vector<std::size_t> read = steps_read(context, reading, run, witness.length() + 1);
  for (std::size_t position = 0; position < witness.length(); ++position) {
    if (run.read.at(position) != read[position] || witness.traces[trace][position] != run.at(read[position]))
      return fmt::format("is not read at step {} for position {}", read[position], position);
  }
  if (witness.loop && run.place_of(read.back()) != run.place_of(read[*witness.loop]))
    return fmt::format("is not read at the steps that its loop from position {} claims", *witness.loop);
  return {};
}

}  // namespace hypersafe::witness
