// The part of Interpreter for system functions and tasks, and for the methods of enums and arrays.
#include <fmt/core.h>

#include <cmath>

#include "formats/verilog/blocks/interpreter.hpp"
#include "formats/verilog/blocks/memory_file.hpp"
#include "formats/verilog/graph/substitution.hpp"
#include "source/limits.hpp"

namespace hypersafe::verilog {
namespace {

/// Tasks whose names start so only print, record or stop a simulation, none of which a chip does.
constexpr auto kIgnoredTasks = std::to_array<std::string_view>(
    {"$display",  "$write",  "$strobe",  "$monitor", "$fdisplay",   "$fwrite",        "$fstrobe",
     "$fmonitor", "$fclose", "$fflush",  "$dump",    "$finish",     "$stop",          "$exit",
     "$fatal",    "$error",  "$warning", "$info",    "$timeformat", "$printtimescale"});

/// How to write the earlier value that a call reads. The source of a call in a macro is the macro's use, so there only
/// an argument that is a name can be written.
std::string past_text_of(const Expression& call, Value steps) {
  constexpr std::size_t kWidest = 40;
  const Expression& argument = *call.operands[0];
  const bool is_written_out = call.place.span().text().starts_with(call.text);
  if (!is_written_out && (argument.kind != Expression::Kind::Name || argument.symbol == nullptr)) return {};
  if (is_written_out && call.text == kPastStem) return call.place.span().summary(kWidest);
  return fmt::format("{}({}{})", kPastStem,
                     is_written_out ? argument.place.span().summary(kWidest) : argument.symbol->name,
                     steps > 1 ? fmt::format(", {}", steps) : "");
}

/// The sum of the bits, as a tree of adders that are no wider than they must be.
Node count_of_ones(Graph& graph, Node value) {
  const Width width = graph.width(value);
  if (width <= 1) return value;
  const auto half = [&](Width offset, Width own) {
    return graph.resize(count_of_ones(graph, graph.slice(value, offset, own)), std::bit_width(width), false);
  };
  const Node low = half(0, width / 2);
  return graph.arithmetic(WordOp::Add, low, half(width / 2, width - width / 2));
}

}  // namespace

Node Interpreter::system_call(const Expression& expression) {
  const std::string& name = expression.text;
  const Width width = expression.type->width;
  const auto& arguments = expression.operands;
  if (std::any_of(kIgnoredTasks.begin(), kIgnoredTasks.end(),
                  [&](std::string_view own) { return name.starts_with(own); })) {
    for (const Expression* argument : arguments) {
      if (argument->has_effects) evaluate(*argument);
    }
    return graph_.zeros(width);
  }
  if (name.starts_with("$readmem") && arguments.size() >= 2) {
    load_memory(expression);
    return graph_.zeros(width);
  }
  if (name == "$random" || name == "$urandom") return graph_.undefined(width, expression.place);
  if (name == "$rtoi" && arguments.size() == 1) {
    const std::optional<double> real = real_of(*arguments[0]);
    return rounded(real ? std::optional(std::trunc(*real)) : real, expression);
  }
  std::optional<Node> value = formal_function(expression, width);
  if (!value && !arguments.empty() && arguments[0]->type->has_bits() && width != 0) {
    value = bit_query(expression);
    if (!value) value = array_query(expression);
    if (!value) value = method(expression);
  }
  if (value) return *value;

  // Any other function can only matter through its result and the arguments that it assigns.
  const Origin origin{expression.place, fmt::format("hypersafe cannot read {}", name)};
  if (expression.type->kind == DataType::Kind::Other && !expression.has_effects) throw Refusal{origin};
  for (const Expression* argument : arguments) {
    if (argument->kind == Expression::Kind::Assignment) {
      assign(*argument->operands[0], graph_.unsupported(argument->type->width, origin), *argument);
    } else if (argument->has_effects) {
      evaluate(*argument);
    }
  }
  return graph_.unsupported(std::max<Width>(width, 1), origin);
}

std::optional<Node> Interpreter::bit_query(const Expression& expression) {
  const std::string& name = expression.text;
  constexpr std::array kNames{"$signed",  "$unsigned",  "$sampled",   "$isunknown", "$onehot",
                              "$onehot0", "$countones", "$countbits", "$clog2"};
  if (!contains(kNames, name)) return {};
  const Node value = evaluate(*expression.operands[0]);
  const Width width = graph_.width(value);
  const Width result = expression.type->width;
  if (name == "$isunknown") return is_unknown(value);
  const Node one_less = graph_.arithmetic(WordOp::Subtract, value, graph_.constant(1, width));
  if (name.starts_with("$onehot")) {
    const Node at_most_one = graph_.invert(graph_.any(graph_.both(value, one_less)));
    return name == "$onehot" ? graph_.both(at_most_one, graph_.any(value)) : at_most_one;
  }
  if (name == "$clog2") {
    Node bits = graph_.zeros(result);
    for (Width bit = 0; bit < width; ++bit)
      bits = graph_.select(graph_.slice(one_less, bit, 1), graph_.constant(bit + 1, result), bits);
    return graph_.select(graph_.any(value), bits, graph_.zeros(result));
  }
  if (!name.starts_with("$count")) return value;
  Node counted = name == "$countones" ? value : graph_.zeros(width);
  for (const Expression* control : std::span(expression.operands).subspan(1)) {
    const char digit = graph_.digit({graph_.resize(evaluate(*control), 1, false), 0});
    if (digit != '0' && digit != '1') return {};
    counted = graph_.either(counted, digit == '1' ? value : graph_.invert(value));
  }
  return graph_.resize(count_of_ones(graph_, counted), result, false);
}

std::optional<Node> Interpreter::array_query(const Expression& expression) {
  const std::string& name = expression.text;
  const DataType* type = expression.operands[0]->type;
  const auto number = [&](auto value) {
    return graph_.constant(static_cast<std::uint64_t>(value), expression.type->width);
  };
  if (name == "$bits") return number(type->width);
  std::vector<Range> ranges;
  std::size_t unpacked = 0;
  for (; type->kind == DataType::Kind::Array; type = type->element) {
    ranges.push_back(type->range);
    unpacked += type->is_packed ? 0 : 1;
  }
  if (type->is_packed && (type->kind != DataType::Kind::Bit || ranges.empty()))
    ranges.push_back({static_cast<Value>(type->width) - 1, 0});
  if (name == "$dimensions" || name == "$unpacked_dimensions")
    return number(name == "$dimensions" ? ranges.size() : unpacked);
  if (!contains(std::array{"$size", "$left", "$right", "$low", "$high", "$increment"}, name)) return {};
  const std::optional<Value> dimension = expression.operands.size() > 1 ? integer_of(*expression.operands[1]) : 1;
  if (!dimension) return {};
  if (*dimension < 1 || *dimension > std::ssize(ranges))
    return graph_.undefined(expression.type->width, expression.place);
  const Range& range = ranges[*dimension - 1];
  if (name == "$size") return number(range.size());
  if (name == "$increment") return number(range.is_ascending() ? -1 : 1);
  return number(name == "$left"    ? range.left
                : name == "$right" ? range.right
                : name == "$low"   ? range.indices().low
                                   : range.indices().high);
}

std::optional<Node> Interpreter::method(const Expression& expression) {
  static const std::map<std::string_view, WordOp> kReductions{{"sum", WordOp::Add},
                                                              {"product", WordOp::Multiply},
                                                              {"and", WordOp::And},
                                                              {"or", WordOp::Or},
                                                              {"xor", WordOp::Xor}};
  const std::string& name = expression.text;
  const DataType& type = *expression.operands[0]->type;
  const Width width = expression.type->width;
  if (const auto reduction = kReductions.find(name); reduction != kReductions.end()) {
    const Node array = evaluate(*expression.operands[0]);
    Node total = graph_.slice(array, 0, width);
    for (Width offset = width; offset < type.width; offset += width)
      total = graph_.make({reduction->second, false, width, 0, 0, {total, graph_.slice(array, offset, width)}});
    return total;
  }
  const auto count = std::ssize(type.labels);
  const auto label = [&](Value index) {
    return graph_.of_digits(type.labels[(index % count + count) % count].digits, expression.place);
  };
  if (count == 0) return {};
  if (name == "num") return graph_.constant(type.labels.size(), width);
  if (name == "first" || name == "last") return label(name == "first" ? 0 : -1);
  const std::optional<Value> distance = expression.operands.size() > 1 ? integer_of(*expression.operands[1]) : 1;
  if ((name != "next" && name != "prev") || !distance) return {};
  const Node value = evaluate(*expression.operands[0]);
  Node result = type.is_four_state ? graph_.undefined(width, expression.place) : graph_.zeros(width);
  for (Value index = 0; index < count; ++index) {
    const Node is_here = graph_.equal(value, label(index));
    result = graph_.select(is_here, label(index + (name == "next" ? 1 : -1) * (*distance % count)), result);
  }
  return result;
}

// Before the first tick, the standard gives a variable the value that it is declared with. Any other signal is x.
Node Interpreter::value_before_start(Node value) {
  for (std::vector<Node> pending{value}, seen; !pending.empty();) {
    const Node node = pending.back();
    pending.pop_back();
    if (contains(seen, node)) continue;
    append(pending, graph_[seen.emplace_back(node)].operands);
    if (graph_[node].op != WordOp::Read) continue;
    const Symbol* const symbol = netlist_.signals[graph_[node].number].symbol;
    const bool is_declared_with_value =
        symbol != nullptr && symbol->kind == Symbol::Kind::Variable && symbol->value != nullptr;
    if (!is_declared_with_value || symbol->value->digits.size() != graph_.width(node)) return kNoNode;
    value = Substitution(graph_, node, graph_.of_digits(symbol->value->digits, symbol->place))(value);
  }
  return value;
}

Node Interpreter::past_of(Node value, Node initial, Node is_enabled, const Expression* clock, const Place& place) {
  const Width width = graph_.width(value);
  const SignalId id = netlist_.add_signal({.name = kPastStem, .width = width, .place = place, .initial = initial});
  const bool is_in_property = property_ticks_ != kNoNode;
  auto [edges, ticks] = std::pair(edges_, is_in_property ? property_ticks_ : graph_.truth(true));
  if (clock != nullptr) std::tie(edges, ticks) = edges_of(clock->sequence->clock, place);
  if (edges.empty() && process_ != nullptr) edges = edges_of(process_->default_clock, place).first;
  if (edges.empty() && !is_in_property) edges = {kGlobalClock};
  pasts.emplace_back(id, Update{.bits = {0, width},
                                .data = graph_.select(graph_.both(ticks, is_enabled), value, netlist_.read(id)),
                                .edges = std::move(edges),
                                .place = place,
                                .is_preponed = is_in_property});
  return netlist_.read(id);
}

std::optional<Node> Interpreter::formal_function(const Expression& expression, Width width) {
  const std::string& name = expression.text;
  if (name == "$initstate") return netlist_.first_step();
  if (name == "$anyconst") return netlist_.any_constant(width, expression.place);
  if (name == "$anyseq")
    return netlist_.read(
        netlist_.add_signal({.name = name, .width = width, .place = expression.place, .is_input = true}));
  return contains(std::array{"$past", "$stable", "$changed", "$rose", "$fell"}, name) ? sampled_value(expression)
                                                                                      : std::nullopt;
}

std::optional<Node> Interpreter::sampled_value(const Expression& expression) {
  const std::string& name = expression.text;
  // Any argument but the first may be left empty.
  const auto argument = [&](std::size_t index) {
    const bool is_given =
        index < expression.operands.size() && expression.operands[index]->kind != Expression::Kind::Result;
    return is_given ? expression.operands[index] : nullptr;
  };
  const bool is_past = name == "$past";
  const Expression* const clock = argument(is_past ? 3 : 1);
  if (argument(0) == nullptr || !argument(0)->type->has_bits() ||
      (clock != nullptr && clock->kind != Expression::Kind::Clock))
    return {};
  const std::optional<Value> steps = is_past && argument(1) != nullptr ? integer_of(*argument(1)) : 1;
  if (!steps || *steps < 1 || *steps > static_cast<Value>(limits::kWindowSteps)) return {};
  const Node is_enabled = is_past && argument(2) != nullptr ? truth_of(*argument(2)) : graph_.truth(true);
  Node now = evaluate(*argument(0));
  if (name == "$rose" || name == "$fell") now = graph_.slice(name == "$rose" ? now : graph_.invert(now), 0, 1);
  const Node initial = property_ticks_ != kNoNode ? value_before_start(now) : kNoNode;
  Node before = now;
  for (Value step = 0; step < *steps; ++step) before = past_of(before, initial, is_enabled, clock, expression.place);
  if (name == "$rose" || name == "$fell") return graph_.both(now, graph_.invert(before));
  netlist_.signals[pasts.back().first].past_text = past_text_of(expression, *steps);
  if (is_past) return before;
  return name == "$stable" ? graph_.equal(now, before) : graph_.invert(graph_.equal(now, before));
}

void Interpreter::load_memory(const Expression& expression) {
  const auto& arguments = expression.operands;
  const Expression& target = arguments[1]->operands.empty() ? *arguments[1] : *arguments[1]->operands[0];
  const Node name = evaluate(*arguments[0]);
  MemoryLoad load{.is_hexadecimal = expression.text == "$readmemh", .type = target.type, .place = expression.place};
  bool is_constant = target.type->is_unpacked_array();
  for (Width byte = graph_.width(name) / 8; byte-- > 0;) {
    const std::optional<std::uint64_t> character = graph_.constant_value(graph_.slice(name, 8 * byte, 8));
    is_constant &= character.has_value();
    if (character.value_or(0) != 0) load.file += static_cast<char>(character.value_or(0));
  }
  for (std::size_t index = 2; index < arguments.size(); ++index) {
    (index == 2 ? load.start : load.finish) = integer_of(*arguments[index]);
    is_constant &= (index == 2 ? load.start : load.finish).has_value();
  }
  if (!is_constant)
    throw Refusal{
        {expression.place, fmt::format("{} needs a memory, and constants as its other arguments", expression.text)}};
  const Selection memory = select(target);
  const Width word_width = target.type->word().width;
  const std::optional<MemoryWords> words = words_in_file(surroundings_.context, load);
  if (!words) {
    // A simulator goes on too. A proof then holds for all contents that the file could have.
    const std::string message = fmt::format(
        "'{}' is neither in the working folder nor beside this file, so the memory starts with any contents",
        load.file);
    surroundings_.context.warnings.push_back({Location::of(expression.place.span()), message});
    netlist_.missing_files.insert(load.file);
    return store(memory, graph_.undefined(target.type->width, expression.place), false, expression.place);
  }
  for (const auto& [position, digits] : *words) {
    Selection word = memory;
    select_bits(word, position * word_width, word_width);
    store(word, graph_.of_digits(digits, expression.place), false, expression.place);
  }
}

}  // namespace hypersafe::verilog
