#include "witness/lassos.hpp"

namespace hypersafe::witness {

void cut_to(Witness& witness, std::size_t length) {
  for (Trace& trace : witness.traces) trace.resize(length + 1);
}

void tighten(Witness& witness) {
  const auto alike = [&](std::size_t a, std::size_t b) {
    return std::all_of(witness.traces.begin(), witness.traces.end(),
                       [&](const Trace& trace) { return trace[a] == trace[b]; });
  };
  std::size_t& loop = *witness.loop;
  std::size_t length = witness.length();
  if (!alike(loop, length)) return;
  const std::size_t shortest = witness.prefix.value_or(1);
  for (std::size_t period = 1; period < length - loop; ++period) {
    std::size_t position = (length - loop) % period == 0 ? loop + period : 0;
    while (position != 0 && position < length && alike(position, position - period)) ++position;
    if (position == length && loop + period >= shortest) length = loop + period;
  }
  while (loop > 0 && length > shortest && alike(loop - 1, length - 1)) {
    --loop;
    --length;
  }
  cut_to(witness, length);
}

}  // namespace hypersafe::witness
