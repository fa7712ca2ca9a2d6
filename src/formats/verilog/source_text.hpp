#pragma once

#include <boost/regex.hpp>

#include "formats/verilog/netlist.hpp"

// A rough reading of Verilog source, for what the netlist has lost. It only ever decides whether to refuse a design.
namespace hypersafe::verilog {

using Matches = boost::regex_iterator<std::string_view::const_iterator>;
using Match = Matches::value_type;

/// The name as its block writes it: without the blocks around it, and without an index.
std::string identifier_of(const std::string& name);
/// Matches the whole identifier, and then `rest`.
boost::regex pattern_for(const std::string& identifier, const char* rest);

/// A part of a file's code.
struct Passage {
  const SourceFile* file = nullptr;
  std::string_view whole;
  std::string_view text;

  Span span_of(std::string_view part) const {
    const auto begin = static_cast<std::uint32_t>(part.data() - whole.data());
    return {file, begin, begin + static_cast<std::uint32_t>(part.size())};
  }
};

/// From the start of the span's line up to `end`.
Passage passage_from(Places& places, const Span& span, std::string_view end);
/// The text between the brackets of each `name[...]`.
std::vector<std::string_view> indices_in(std::string_view text, const std::string& name);

/// The width and the sign that Verilog gives an expression, as far as its text and the module's wires tell.
class Shapes {
 public:
  static constexpr std::size_t kUnknown = 1000;

  struct Shape {
    std::size_t width = 0;
    bool is_signed = true;
  };

  explicit Shapes(const Json& module) : module_(module) {}

  /// That of the widest operand, or their sum within braces. It errs on the wide side.
  Shape of(std::string_view index) const;
  /// Plain numbers do not count.
  std::optional<std::size_t> narrowest_operand(std::string_view expression, bool only_signed) const;
  /// Of `high:low`, `base +: width` or `base -: width`.
  std::optional<std::size_t> width_of_range(const std::string& text) const;
  /// Of a sum of numbers and parameters.
  std::optional<Value> value_of(std::string text) const;

 private:
  Shape of_operand(const Match& match) const;
  Shape of_name(const std::string& name) const;

  const Json& module_;
};

}  // namespace hypersafe::verilog
