#include "support/random_expressions.hpp"

#include <fmt/format.h>

namespace hypersafe::testing {

std::string RandomExpressions::Shape::range() const {
  const int high = low + static_cast<int>(count) - 1;
  return fmt::format("[{}:{}]", is_ascending ? low : high, is_ascending ? high : low);
}

const RandomExpressions::Shape& RandomExpressions::any_shape(bool must_be_packed) {
  for (;;) {
    const Shape& shape = shapes[below(shapes.size())];
    if (shape.is_packed() || !must_be_packed) return shape;
  }
}

std::string RandomExpressions::add_shape() {
  using Kind = Shape::Kind;
  constexpr unsigned kWidest = 200;
  Shape shape{shapes.size() < 3 ? Kind::Vector : static_cast<Kind>(below(6)), fmt::format("t{}", shapes.size())};
  shape.low = one_in(3) ? static_cast<int>(below(7)) - 3 : 0;
  shape.is_ascending = one_in(3);
  shape.count = shape.width = 2 + below(shape.kind == Kind::Vector ? 7 : 3);
  const std::string sign = one_in(3) ? "signed " : "";
  std::string text;
  if (shape.kind == Kind::Vector) {
    if (shapes.size() >= 3 && one_in(4)) shape.count = shape.width = 30 + below(45);
    text = fmt::format("{} {}{} {}", any_of({"logic", "logic", "bit"}), sign, shape.range(), shape.name);
  } else if (shape.kind == Kind::Enum) {
    shape.width = 3;
    std::vector<std::string> labels;
    for (unsigned i = 0; i < shape.count; ++i) labels.push_back(fmt::format("{} = 3'd{}", shape.label(i), i * 3 % 8));
    text = fmt::format("enum logic [2:0] {{{}}} {}", fmt::join(labels, ", "), shape.name);
  } else if (shape.kind == Kind::Struct) {
    shape.width = 0;
    for (unsigned i = 0; i < shape.count; ++i) {
      shape.width += shape.parts.emplace_back(&any_shape(true))->width;
      text += fmt::format(" {} m{};", shape.parts[i]->name, i);
    }
    text = fmt::format("struct packed {}{{{} }} {}", sign, text, shape.name);
  } else if (shape.kind == Kind::Union) {
    const Shape& first = *shape.parts.emplace_back(&any_shape(true));
    const Shape* second = &first;
    for (const Shape& other : shapes)
      second = other.is_packed() && other.width == first.width && one_in(2) ? &other : second;
    shape.parts.push_back(second);
    shape.width = first.width;
    text = fmt::format("union packed {{ {} m0; {} m1; }} {}", first.name, second->name, shape.name);
  } else {
    const Shape& element = *shape.parts.emplace_back(&any_shape(shape.kind == Kind::PackedArray));
    shape.width = shape.count * element.width;
    if (shape.width > kWidest) return "";
    // Tools differ on whether an array of a signed type is signed, so the elements are wrapped.
    if (shape.kind == Kind::PackedArray) {
      shape.parts[0] =
          &shapes.emplace_back(Shape{Kind::Struct, shape.name + "_e", element.width, 0, 1, false, {&element}});
      text = fmt::format("struct packed {{ {0} m0; }} {1}_e; typedef {1}_e {2} {1}", element.name, shape.name,
                         shape.range());
    } else {
      text = fmt::format("{} {} {}", element.name, shape.name, shape.range());
    }
  }
  if (shape.width > kWidest) return "";
  shapes.push_back(std::move(shape));
  return "typedef " + text + ';';
}

// Tools differ on whether a cast to an enum widens the operators inside it.
std::string RandomExpressions::cast_to(const Shape& shape, const std::string& value) {
  return fmt::format(fmt::runtime(shape.kind == Shape::Kind::Enum ? "{}'(3'({}))" : "{}'({})"), shape.name, value);
}

std::string RandomExpressions::constant(unsigned width) {
  std::string digits;
  for (unsigned i = 0; i < width; ++i) digits += one_in(2) ? '1' : '0';
  return fmt::format("{}'{}b{}", width, one_in(3) ? "s" : "", digits);
}

/// The lowest index of `span` elements that all exist.
std::string RandomExpressions::index_in(const Shape& shape, unsigned span, bool is_constant) {
  const unsigned choices = shape.count - span + 1;
  if (is_constant || one_in(2)) return std::to_string(shape.low + static_cast<int>(below(choices)));
  const std::string source = any_of({"a", "b", "key", "$unsigned(s)", "{b, key}"});
  return fmt::format("{} + int'({} % {}'d{})", shape.low, source, 8, choices);
}

RandomExpressions::Value RandomExpressions::part_of(Value value, bool has_constant_indices) {
  using Kind = Shape::Kind;
  const Shape& shape = *value.shape;
  if (shape.kind == Kind::Enum || (shape.is_packed() && one_in(shape.kind == Kind::Vector ? 2 : 4))) return value;
  if (shape.kind == Kind::Struct || shape.kind == Kind::Union) {
    const unsigned member = below(shape.parts.size());
    return part_of({fmt::format("{}.m{}", value.text, member), shape.parts[member]}, has_constant_indices);
  }
  if (shape.kind == Kind::UnpackedArray || (shape.kind == Kind::PackedArray && !one_in(4))) {
    const std::string index = index_in(shape, 1, has_constant_indices);
    return part_of({fmt::format("{}[{}]", value.text, index), shape.parts[0]}, has_constant_indices);
  }
  const unsigned span = 1 + below(std::min(shape.count, 4U));
  const std::string first = index_in(shape, span, has_constant_indices);
  if (span == 1 && one_in(2)) return {fmt::format("{}[{}]", value.text, first)};
  return {one_in(2) ? fmt::format("{}[{} +: {}]", value.text, first, span)
                    : fmt::format("{}[{} + {} -: {}]", value.text, first, span - 1, span)};
}

std::string RandomExpressions::operand() {
  if (one_in(7)) return one_in(3) ? any_of({"2", "(-3)", "7"}) : constant(1 + below(7));
  return part_of(readable[below(readable.size())]).text;
}

std::string RandomExpressions::set_test(const std::string& value) {
  std::vector<std::string> members;
  for (unsigned left = 1 + below(3); left > 0; --left) {
    const unsigned low = below(12);
    members.push_back(one_in(3)   ? fmt::format("[4'd{}:4'd{}]", low, low + below(4))
                      : one_in(2) ? any_of({"4'b1??0", "4'b0?1?", "4'd3"})
                                  : any_of({"[key:4'd12]", "[4'd2:a[3:0]]"}));
  }
  return fmt::format("(unsigned'(4'({})) inside {{{}}})", value, fmt::join(members, ", "));
}

std::string RandomExpressions::expression(unsigned depth) {
  if (depth == 0 || one_in(7)) return operand();
  const std::string a = expression(depth - 1);
  const std::string b = expression(depth - 1);
  const auto sized = [&](const std::string& value) { return fmt::format("{}'({})", 2 + below(8), value); };
  switch (below(18)) {
    case 0: return fmt::format("({}({}))", any_of({"~", "-", "!", "&", "|", "^", "~^", "~&", "~|"}), a);
    case 1: return fmt::format("{}({})", any_of({"$signed", "$unsigned", "signed'", "unsigned'", "byte'", "int'"}), a);
    case 2: return fmt::format("({} {} {})", a, any_of({"<", "<=", ">", ">=", "==", "!=", "===", "&&", "||"}), b);
    case 3: return fmt::format("({} {} 3'({}))", a, any_of({"<<", ">>", "<<<", ">>>"}), b);
    case 4: return fmt::format("({} ? {} : {})", expression(depth - 1), a, b);
    case 5: {
      const std::string first = sized(a);
      return one_in(3) ? fmt::format("{{2{{{}}}}}", first) : fmt::format("{{{}, {}}}", first, sized(b));
    }
    case 6: return sized(a);
    case 7: return cast_to(any_shape(true), a);
    case 8: return set_test(a);
    case 9: return functions.empty() ? a : fmt::format("{}({}, {})", any_of(functions), a, b);
    case 10: return fmt::format("`{}{}({}, {})", macro_stem, any_of({"MIX", "CAST", "WIDEN"}), a, b);
    case 11: return fmt::format("{}(7'({}))", any_of({"$countones", "$onehot", "$onehot0"}), a);
    case 12: {
      // The divisor is neither 0 nor -1.
      const std::string dividend = sized(a);
      return fmt::format("({} {} {}({{3'({}), 2'b10}}))", dividend, any_of({"/", "%"}),
                         any_of({"$signed", "$unsigned"}), b);
    }
    case 13: return fmt::format("(4'({}) {} 4'b1?0?)", a, any_of({"==?", "!=?"}));
    default: return fmt::format("({} {} {})", a, any_of({"+", "-", "*", "&", "|", "^", "~^", "+", "-"}), b);
  }
}

std::string RandomExpressions::pattern_for(const Shape& shape, unsigned depth, bool is_constant) {
  const bool is_struct = shape.kind == Shape::Kind::Struct;
  const auto element = [&](unsigned index) {
    return value_for(*shape.parts[is_struct ? index : 0], depth, is_constant);
  };
  const unsigned count = is_struct ? shape.parts.size() : shape.count;
  const unsigned style = below(4);
  if (style == 0 && !is_struct) return fmt::format("'{{{}{{{}}}}}", count, element(0));
  std::vector<std::string> items;
  for (unsigned index = 0; index < count; ++index) {
    const std::string key =
        is_struct ? fmt::format("m{}: ", index) : fmt::format("{}: ", shape.low + static_cast<int>(index));
    const bool may_key = is_struct || shape.low >= 0;
    const bool is_vector = shape.parts[is_struct ? index : 0]->kind == Shape::Kind::Vector;
    if (style == 1 && may_key && is_vector && one_in(2)) continue;
    items.push_back((style <= 2 && may_key ? key : "") + element(index));
  }
  if (items.size() < count) items.push_back("default: " + any_of({"'0", "'1", "0", "2'd2"}));
  return fmt::format("'{{{}}}", fmt::join(items, ", "));
}

std::string RandomExpressions::value_for(const Shape& shape, unsigned depth, bool is_constant) {
  using Kind = Shape::Kind;
  if (shape.kind == Kind::Enum && (is_constant || one_in(2))) return shape.label(below(shape.count));
  if (!shape.is_packed() || ((shape.kind == Kind::Struct || shape.kind == Kind::PackedArray) && one_in(2)))
    return pattern_for(shape, depth == 0 ? 0 : depth - 1, is_constant);
  const std::string value = is_constant ? constant(std::min(shape.width, 40U)) : expression(depth);
  return shape.kind == Kind::Enum || one_in(6) ? cast_to(shape, value) : value;
}

}  // namespace hypersafe::testing
