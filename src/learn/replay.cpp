#include "learn/replay.hpp"

#include "formats/dot/dot.hpp"

namespace hypersafe::learn {

bool follows(Learning& learning, Context& context, const Witness& witness, std::size_t trace) {
  const Automaton& model = learning.hypothesis();
  Word word = automata::inputs_along(context, model, std::span(witness.traces[trace]).first(witness.length()));
  if (witness.loop) {
    const Word round(word.begin() + static_cast<std::ptrdiff_t>(*witness.loop), word.end());
    while (word.size() < witness.length() + kLoopSteps) word = joined(word, round);
  }
  if (model.kind == Kind::Mealy) return learning.confirm(word);
  // An answer shows only the last output, and the trace has one at each position.
  for (auto end = word.begin(); end != word.end(); ++end) {
    if (!learning.confirm(Word(word.begin(), end))) return false;
  }
  return true;
}

}  // namespace hypersafe::learn
