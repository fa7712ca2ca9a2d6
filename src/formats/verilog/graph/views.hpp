#pragma once

#include <cstddef>

// Where clocks are sampled, the edges between two steps come in waves, as in a simulator. The inputs cause wave 0. The
// registers that it changes may be clocks themselves, which causes wave 1, and so on. A view is the design as it is
// before one wave, when only the registers of earlier waves have their new values.
namespace hypersafe::verilog {

using View = std::size_t;

/// It is the step itself, after all waves.
inline constexpr View kSettled = 0;

/// In this view all inputs have their new values. It gives the levels of the clocks.
constexpr View view_of_clocks(std::size_t wave) { return 1 + 2 * wave; }
/// In this view only the inputs that are clocks have their new values. It gives the data that an edge takes in.
constexpr View view_of_data(std::size_t wave) { return 2 + 2 * wave; }

constexpr bool has_old_inputs(View view) { return view != kSettled && view % 2 == 0; }
constexpr std::size_t waves_before(View view) {
  return view == kSettled ? static_cast<std::size_t>(-1) : (view - 1) / 2;
}

}  // namespace hypersafe::verilog
