#include <fmt/core.h>

#include <charconv>

#include "formats/dot/dot.hpp"

namespace hypersafe::automata {
namespace {

/// A name such as `7` is a number, so that a spec can write it without quotes.
Value value_of(Context& context, const std::string& name) {
  std::int32_t number = -1;
  std::from_chars(name.data(), name.data() + name.size(), number);
  return number >= 0 && std::to_string(number) == name ? number : context.symbol(name);
}

/// Names as the values of a type.
struct Enumeration {
  Enumeration(Context& context, Model& model, const Names& names) {
    for (const std::string& name : names.all()) {
      values.push_back(model.symbols[name] = value_of(context, name));
      if (values.back() >= 0) type = {Type::Mixed};
    }
  }

  /// The number of the name that `value` stands for.
  ExprId number_of(Exprs& exprs, ExprId value) const {
    std::map<Value, Value> numbers;
    for (const Value known : values) numbers.emplace(known, numbers.size());
    const std::vector<std::pair<Value, Value>> sorted(numbers.begin(), numbers.end());
    return search(exprs, value, sorted);
  }

  /// The values of `numbers`, to be looked up.
  ExprId table(Exprs& exprs, WordView numbers) const {
    std::vector<Value> entries;
    entries.reserve(numbers.size());
    for (const Symbol number : numbers) entries.push_back(values[number]);
    return exprs.add_table(std::move(entries));
  }

  /// Halves the values until they are dense enough for one table.
  static ExprId search(Exprs& exprs, ExprId value, std::span<const std::pair<Value, Value>> sorted) {
    constexpr std::size_t kMostGapsPerValue = 64;
    const Value low = sorted.front().first;
    const auto width = static_cast<std::size_t>(sorted.back().first - low) + 1;
    if (width > kMostGapsPerValue * sorted.size()) {
      const std::size_t half = sorted.size() / 2;
      const ExprId lower = search(exprs, value, sorted.first(half));
      const ExprId upper = search(exprs, value, sorted.subspan(half));
      return exprs.ite(exprs.less(value, exprs.constant(sorted[half].first)), lower, upper);
    }
    std::vector<Value> numbers(width);
    for (const auto& [known, number] : sorted) numbers[known - low] = number;
    return exprs.make(Op::Lookup, exprs.make(Op::Subtract, value, exprs.constant(low)), exprs.add_table(numbers));
  }

  Type type{Type::Symbolic};
  std::vector<Value> values;
};

}  // namespace

Model to_model(Context& context, const Automaton& automaton, const std::string& name) {
  if (automaton.inputs.is_pushdown()) {
    throw Error(fmt::format("{} is a pushdown automaton, which has no finite model; `diff` can compare it", name));
  }
  Exprs& exprs = context.exprs;
  Model model{name};
  const Enumeration inputs(context, model, automaton.inputs);
  const Enumeration states(context, model, automaton.states);
  model.declare(exprs, {"state", Variable::Kind::State, states.type, Domain(states.values), {}});
  model.declare(exprs, {"input", Variable::Kind::Input, inputs.type, Domain(inputs.values), {}});
  const ExprId state = states.number_of(exprs, model.variables[kStateVariable].now);
  const ExprId edge = exprs.make(Op::Add, exprs.make(Op::Multiply, state, exprs.constant(automaton.inputs.size())),
                                 inputs.number_of(exprs, model.variables[kInputVariable].now));
  const ExprId target = exprs.make(Op::Lookup, edge, states.table(exprs, automaton.targets));
  model.initial.assignments.push_back({kStateVariable, {Choice::of(exprs.constant(states.values[automaton.initial]))}});
  model.next.assignments.push_back({kStateVariable, {Choice::of(target)}});
  if (automaton.kind == Kind::Dfa) {
    const ExprId accepts = exprs.add_table({automaton.labels.begin(), automaton.labels.end()});
    model.names["output"].term = {{Type::Boolean}, exprs.make(Op::Lookup, state, accepts)};
    model.names["accepting"] = model.names["output"];
  } else {
    const Enumeration outputs(context, model, automaton.outputs);
    const ExprId place = automaton.kind == Kind::Mealy ? edge : state;
    model.names["output"].term = {outputs.type, exprs.make(Op::Lookup, place, outputs.table(exprs, automaton.labels))};
    model.names["output"].values = outputs.values;
  }
  return model;
}

Word inputs_along(Context& context, const Automaton& automaton, std::span<const std::vector<Value>> trace) {
  std::map<Value, Symbol> input_of;
  for (const std::string& name : automaton.inputs.all()) input_of.emplace(value_of(context, name), input_of.size());
  Word word;
  for (const std::vector<Value>& valuation : trace) word.push_back(input_of.at(valuation[kInputVariable]));
  return word;
}

}  // namespace hypersafe::automata
