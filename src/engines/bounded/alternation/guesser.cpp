#include "engines/bounded/alternation/guesser.hpp"

namespace hypersafe::engines {

using gates::Literal;

LassoGuesser::LassoGuesser(const LoopingCircuit& outer, LassoShape shape, const Budget& budget)
    : shape_(shape), solver_(graph_, budget) {
  LoopingCircuit::Step step{outer.start()};
  std::vector<std::vector<Literal>> moves;
  for (std::size_t position = 0; position < shape.size(); ++position) {
    budget.check();
    moves.push_back(outer.move_in(inputs_.emplace_back(graph_.leaves(outer.aig().inputs)), step.next));
    step = outer.step(graph_, inputs_.back(), step.next, shape, position);
  }
  solver_.require(step.closes);

  const auto leave_to = [&](LassoShape smaller) {
    Literal repeats = gates::kOne;
    for (std::size_t position = smaller.stem; position < shape.size(); ++position)
      repeats = graph_.both(repeats, graph_.agree(moves[position], moves[shape.place_of(position + smaller.period)]));
    solver_.require(repeats ^ 1);
  };
  if (shape.stem > 1) leave_to({shape.stem / 2, shape.period});
  for (std::size_t period = 1; period < shape.period; ++period) {
    if (shape.period % period == 0) leave_to({shape.stem, period});
  }
}

// Left to itself, the solver would stay close to its last guess. So some inputs are first tried at random values.
std::optional<gates::Run> LassoGuesser::guess() {
  constexpr std::size_t kMostSignals = 5'000'000;
  constexpr int kConflictsAtRandom = 100;
  if (graph_.signals() > kMostSignals) return {};
  const std::size_t width = inputs_[0].size();
  std::vector<Literal> wishes{gates::kOne};
  for (std::size_t i = 0; i < inputs_.size() * width / 2; ++i) {
    const std::uint64_t place = random_() % (2 * inputs_.size() * width);
    wishes.push_back(graph_.both(wishes.back(), inputs_[place / 2 / width][place / 2 % width] ^ (place % 2)));
  }
  std::size_t count = wishes.size() - 1;
  while (count != 0 && solver_.solve(wishes[count], kConflictsAtRandom) != gates::Solver::Answer::Yes) count /= 2;
  if (count == 0 && solver_.solve(gates::kOne) == gates::Solver::Answer::No) return {};
  return solver_.run_of(inputs_);
}

// Any way to make the inner choices from the outer ones is sound here, and each of these gives this answer to this
// guess.
void LassoGuesser::learn(const LoopingCircuit& both, const InputLinks& links, const gates::Run& guess,
                         const gates::Run& answer) {
  for (const bool copies_steps : {false, true}) {
    if (copies_steps && links.twins.empty()) return;
    LoopingCircuit::Step step{both.start()};
    for (std::size_t position = 0; position < answer.positions; ++position) {
      const std::vector<Literal>& outer = inputs_[shape_.place_of(position)];
      const std::string_view chosen = bits_at(answer, position);
      const std::string_view guessed = bits_at(guess, shape_.place_of(position));
      std::vector<Literal> inputs;
      for (const std::optional<std::size_t> source : links.outer_input)
        inputs.push_back(source ? outer[*source] : constant_of(chosen[inputs.size()]));
      for (const InputLinks::Twin& twin : links.twins) {
        if ((twin.is_start || copies_steps) &&
            chosen.substr(twin.inner, twin.bits) == guessed.substr(twin.outer, twin.bits))
          std::copy_n(outer.data() + twin.outer, twin.bits, inputs.data() + twin.inner);
      }
      step = both.step(graph_, std::move(inputs), step.next, shape_, position);
      solver_.require(step.closes ^ 1);
    }
  }
}

void LassoGuesser::rule_out(const gates::Run& guess) {
  Literal differs = gates::kZero;
  for (std::size_t position = 0; position < guess.positions; ++position) {
    for (std::size_t i = 0; i < inputs_[position].size(); ++i)
      differs = graph_.either(differs, inputs_[position][i] ^ constant_of(bits_at(guess, position)[i]));
  }
  solver_.require(differs);
}

}  // namespace hypersafe::engines
