#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace hypersafe::verilog {

/// Reads a constant as slang prints it, such as `-8'sd3`, `"ab"` or `'{2'b1x,2'b0}`. The result is as in
/// `Expression::digits`, or nothing if the constant is not made of bits.
std::optional<std::string> digits_of_constant(std::string_view text);
std::string digits_of_string(std::string_view characters);

}  // namespace hypersafe::verilog
