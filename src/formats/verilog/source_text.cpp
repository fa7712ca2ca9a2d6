#include "formats/verilog/source_text.hpp"

#include <fmt/core.h>

#include <boost/algorithm/string.hpp>

namespace hypersafe::verilog {
namespace {

const boost::regex kOperand(
    R"((\d*)\s*'([sS]?)[bBoOdDhH]\s*[\w?]+|(\d+)|([A-Za-z_$`][\w$.]*)\s*(?:\[([^\[\]]*)\])?(\s*[\[(])?)");

}  // namespace

std::string identifier_of(const std::string& name) {
  const std::string last = name.substr(name.rfind('.') + 1);
  return last.substr(0, last.find('['));
}

boost::regex pattern_for(const std::string& identifier, const char* rest) {
  return boost::regex(fmt::format(R"((?<![\w$.])\Q{}\E(?![\w$]){})", identifier, rest));
}

Passage passage_from(Places& places, const Span& span, std::string_view end) {
  if (span.file == nullptr) return {};
  const std::string_view code = places.code_of(*span.file);
  return {span.file, code,
          code.substr(span.begin, code.find(end, span.end - std::min<std::size_t>(1, span.end)) - span.begin)};
}

std::vector<std::string_view> indices_in(std::string_view text, const std::string& name) {
  std::vector<std::string_view> indices;
  const boost::regex use = pattern_for(identifier_of(name), R"(\s*\[)");
  for (Matches match(text.begin(), text.end(), use); match != Matches(); ++match) {
    const std::string_view rest((*match)[0].second, text.end());
    std::size_t end = 0;
    for (int depth = 1; end < rest.size(); ++end) {
      depth += rest[end] == '[' ? 1 : rest[end] == ']' ? -1 : 0;
      if (depth == 0) break;
    }
    indices.push_back(rest.substr(0, end));
  }
  return indices;
}

Shapes::Shape Shapes::of(std::string_view index) const {
  const bool joins = boost::contains(index, "{");
  if (std::count(index.begin(), index.end(), '{') > 1) return {kUnknown, false};
  Shape whole{0, !joins};
  for (Matches match(index.begin(), index.end(), kOperand); match != Matches(); ++match) {
    const Shape own = of_operand(*match);
    whole = {joins ? whole.width + own.width : std::max(whole.width, own.width), whole.is_signed && own.is_signed};
  }
  return whole;
}

std::optional<std::size_t> Shapes::narrowest_operand(std::string_view expression, bool only_signed) const {
  if (boost::contains(expression, "$signed")) return 1;
  std::optional<std::size_t> narrowest;
  for (Matches match(expression.begin(), expression.end(), kOperand); match != Matches(); ++match) {
    const Shape own = of_operand(*match);
    if ((own.is_signed || !only_signed) && !(*match)[3].matched)
      narrowest = std::min(own.width, narrowest.value_or(kUnknown));
  }
  return narrowest;
}

std::optional<std::size_t> Shapes::width_of_range(const std::string& text) const {
  static const boost::regex kRange(R"(([^:?]+?)([-+]?):([^:?]+))");
  boost::smatch range;
  if (!boost::regex_match(text, range, kRange)) return {};
  const std::optional<Value> left = range.length(2) != 0 ? 1 : value_of(range[1]);
  const std::optional<Value> right = value_of(range[3]);
  return left && right ? std::optional(static_cast<std::size_t>(std::abs(*left - *right)) + 1) : std::nullopt;
}

std::optional<Value> Shapes::value_of(std::string text) const {
  static const boost::regex kTerm(R"(([-+])(?:(\d{1,9})|(\w+)))");
  std::erase_if(text, [](unsigned char c) { return c <= ' '; });
  text.insert(0, "+");
  const Json parameters = module_.value("parameter_default_values", Json::object());
  Value sum = 0;
  for (boost::smatch term; !text.empty(); text = term.suffix()) {
    if (!boost::regex_search(text, term, kTerm, boost::match_continuous)) return {};
    if (term[3].matched && !parameters.contains(term.str(3))) return {};
    Value value = term[2].matched ? std::stol(term[2]) : 0;
    for (std::size_t i = 0; term[3].matched && i < 31; ++i)
      value |= Value{digit_of(parameters[term.str(3)], i) == kOne} << i;
    sum += term[1] == "-" ? -value : value;
  }
  return sum;
}

Shapes::Shape Shapes::of_operand(const Match& match) const {
  if (match[3].matched) return {32, true};
  if (!match[4].matched)
    return {match.length(1) == 0 || match.length(1) > 3 ? 32 : std::stoul(match[1]), match.length(2) != 0};
  if (match[6].matched) return {kUnknown, false};
  const Shape whole = of_name(match[4]);
  if (!match[5].matched) return whole;
  const bool is_range = boost::contains(match.str(5), ":");
  const bool is_bit = !is_range && module_.at("netnames").contains(match.str(4));
  return {is_bit ? 1 : width_of_range(match[5]).value_or(whole.width), false};
}

Shapes::Shape Shapes::of_name(const std::string& name) const {
  Shape widest{0, false};
  for (const auto& [own, wire] : module_.at("netnames").items()) {
    if (wire.at("hide_name") == 0 && identifier_of(own) == name)
      widest = {std::max(widest.width, wire.at("bits").size()), widest.is_signed || wire.value("signed", 0) != 0};
  }
  return widest.width == 0 ? Shape{kUnknown, false} : widest;
}

}  // namespace hypersafe::verilog
