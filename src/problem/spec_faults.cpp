#include "problem/spec_faults.hpp"

#include "spec/automaton.hpp"

namespace hypersafe {

bool ends_in_spec_fault(const Context& context, const spec::NormalForm& form, const spec::Goal& goal,
                        const Witness& traces, const Budget& budget) {
  spec::Automaton automaton(context.exprs, form, goal, budget);
  Evaluator evaluator(context);
  std::set<spec::Automaton::State> states{spec::Automaton::kInitial};
  bool faults = false;
  for (std::size_t position = 0; position < traces.length(); ++position) {
    evaluator.look_at(traces.frames(position));
    std::vector<spec::Truth> letter;
    for (const ExprId atom : automaton.atoms()) {
      const Outcome outcome = evaluator(atom);
      letter.push_back(outcome.faulted() ? spec::Truth::Unknown : static_cast<spec::Truth>(outcome.value));
    }
    faults = false;
    for (const spec::Automaton::State state : std::exchange(states, {})) {
      const spec::Automaton::Step step = automaton.step(state, letter);
      faults |= step.faults;
      for (const spec::Automaton::Transition& transition : step.transitions) states.insert(transition.target);
    }
  }
  return faults;
}

}  // namespace hypersafe
