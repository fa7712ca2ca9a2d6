#include "engines/bounded/alternation/answerer.hpp"

#include "base/collections.hpp"
#include "engines/common/abc_calls.hpp"
#include "gates/solver.hpp"

namespace hypersafe::engines {

using gates::Literal;
using Answer = gates::Solver::Answer;

GateAnswer GuessAnswerer::answer(LassoShape shape, const gates::Run& guess) {
  if (std::optional<GateAnswer> found = search_briefly(shape, guess)) return std::move(*found);
  if (!has_abc()) return GaveUp{};
  const gates::Aig aig = fed_with(shape, guess);
  GateAnswer found = GaveUp{};
  if (!budget_.attempt(patience_, [&](const Budget& brief) { found = prove_with_abc(aig, brief); })) patience_ *= 2;
  if (const Proof* const proof = std::get_if<Proof>(&found)) recheck(*proof, aig, budget_);
  return found;
}

std::optional<GateAnswer> GuessAnswerer::search_briefly(LassoShape shape, const gates::Run& guess) const {
  constexpr std::size_t kSparePositions = 16;
  constexpr int kMostConflicts = 2000;
  gates::Graph graph;
  gates::Solver solver(graph, budget_);
  LoopingCircuit::Step step{both_.start()};
  std::vector<std::vector<Literal>> chosen;
  for (std::size_t position = 0; position < 2 * shape.size() + kSparePositions; ++position) {
    const std::string_view guessed = bits_at(guess, shape.place_of(position));
    std::vector<Literal>& inputs = chosen.emplace_back();
    for (const std::optional<std::size_t> source : links_.outer_input)
      inputs.push_back(source ? constant_of(guessed[*source]) : graph.leaf());
    step = both_.step(graph, inputs, step.next, shape, position);
    solver.require(step.next[gates::kFailedLatch] ^ 1);
    const Answer closes = solver.solve(step.closes, kMostConflicts);
    if (closes == Answer::Undecided) break;
    if (closes == Answer::Yes) return solver.run_of(chosen);
  }
  // Where the inner side cannot even take so many steps, it has no run at all.
  if (solver.solve(gates::kOne, kMostConflicts) == Answer::No) return Proof{};
  return {};
}

gates::Aig GuessAnswerer::fed_with(LassoShape shape, const gates::Run& guess) const {
  gates::Graph graph;
  std::vector<Literal> inputs = graph.leaves(both_.aig().inputs);
  const std::vector<Literal> state = graph.leaves(both_.aig().latches.size());
  std::vector<Literal> is_at{state[gates::kStartedLatch] ^ 1};
  append(is_at, graph.leaves(shape.size() - 1));
  gates::Aig fed{.inputs = inputs.size(), .latches = std::vector<Literal>(state.size() + shape.size() - 1)};
  gates::Image image;
  while (image.by_signal.size() < graph.signals())
    image.by_signal.push_back(static_cast<Literal>(2 * image.by_signal.size()));

  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const std::optional<std::size_t> source = links_.outer_input[i];
    if (!source) continue;
    inputs[i] = gates::kZero;
    for (std::size_t place = 0; place < shape.size(); ++place)
      inputs[i] = graph.either(inputs[i], graph.both(is_at[place], constant_of(bits_at(guess, place)[*source])));
  }
  const LoopingCircuit::Step step = both_.step(graph, std::move(inputs), state, is_at[shape.stem], is_at.back());
  std::vector<Literal> roots = step.next;
  for (std::size_t place = 1; place < shape.size(); ++place)
    roots.push_back(graph.either(is_at[place - 1], place == shape.stem ? is_at.back() : gates::kZero));
  roots.push_back(step.closes);
  graph.export_to(fed, roots, image);
  std::transform(roots.begin(), roots.end() - 1, fed.latches.begin(), image);
  fed.bad = image(step.closes);
  return fed;
}

}  // namespace hypersafe::engines
