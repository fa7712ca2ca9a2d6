#include "learn/compare.hpp"

#include "formats/dot/dot.hpp"
#include "learn/summaries.hpp"

namespace hypersafe::learn {

Problem sameness(Context& context, const Model& left, const Model& right, const std::vector<std::string>& inputs,
                 const std::vector<std::string>& outputs) {
  Problem problem{{.quantifiers = {{true, "left"}, {true, "right"}}}, {&left, &right}};
  Formula& body = problem.property.body;
  Exprs& exprs = context.exprs;
  const auto always_equal = [&](const std::vector<std::string>& names) {
    Formula::Node atom{Connective::Atom, {}, kTrue};
    for (const std::string& name : names) {
      const Term& one = left.names.at(name).term;
      const Term& other = right.names.at(name).term;
      atom.atom = exprs.both(atom.atom, exprs.equal(one.value, exprs.on_trace(other.value, 1)));
      atom.mentions.push_back({name, 0, one.type, one.value});
      atom.mentions.push_back({name, 1, other.type, other.value});
    }
    return body.add({Connective::Always, {body.add(std::move(atom))}});
  };
  const std::uint32_t premise = always_equal(inputs);
  body.add({Connective::Implies, {premise, always_equal(outputs)}});
  return problem;
}

Automaton over(const Automaton& automaton, const Alphabet& inputs) {
  Word own;
  for (const std::string& name : inputs.all()) own.push_back(automaton.inputs.find(name).value());
  Automaton result = Automaton::blank(automaton.kind, inputs, automaton.size());
  result.outputs = automaton.outputs;
  result.initial = automaton.initial;
  for (State state = 0; state < result.size(); ++state) {
    if (result.kind != Kind::Mealy) result.labels[state] = automaton.labels[state];
    for (Symbol input = 0; input < inputs.size(); ++input) {
      result.targets[result.edge(state, input)] = automaton.next(state, own[input]);
      if (result.kind == Kind::Mealy) result.labels[result.edge(state, input)] = automaton.output(state, own[input]);
    }
  }
  for (std::size_t index = 0; index < result.resumed.size(); ++index) {
    const automata::Return step = result.return_at(index);
    result.resumed[index] =
        automaton
            .resumed[automaton.return_edge({step.from, {step.caller.state, own[step.caller.call]}, own[step.input]})];
  }
  return result;
}

Comparison compare(const Automaton& left, const Automaton& right, const Options& options, const Budget& budget) {
  if (left.inputs.is_pushdown()) {
    const std::vector<PairSummary> pairs = summaries_of(left, right, budget);
    const bool differ = left.labels[pairs.back().left] != right.labels[pairs.back().right];
    return {differ ? std::optional(pairs.back().word) : std::nullopt, pairs.size()};
  }
  Context context;
  const Model one = automata::to_model(context, left, "left");
  const Model other = automata::to_model(context, right, "right");
  const Decision result = Checker(context, options, budget).check(sameness(context, one, other, {"input"}, {"output"}));
  // Complete automata have neither dead ends nor faults, so only the budget leaves the question open.
  if (result.reason) {
    budget.check();
    throw Stopped(StopCause::Memory);
  }
  if (!result.witness) return {{}, result.stats.states};
  // A state's output shows before the input of its position is read.
  const std::size_t length = result.witness->answer_length() - (left.kind == Kind::Mealy ? 0 : 1);
  return {automata::inputs_along(context, left, std::span(result.witness->traces[0]).first(length)),
          result.stats.states};
}

}  // namespace hypersafe::learn
