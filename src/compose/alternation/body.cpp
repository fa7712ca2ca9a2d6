#include "compose/alternation/acceptor.hpp"

namespace hypersafe::compose {
namespace {

/// The formula's automaton with one acceptance condition: a state also holds the Until that it waits for next.
class Body final : public Acceptor {
 public:
  Body(const Copies& copies, spec::Automaton& automaton, Strength strength, Faults& shared)
      : Acceptor(shared),
        exprs_(copies.search_context().context.exprs),
        automaton_(automaton),
        strength_(strength),
        alphabet_(copies),
        reader_(alphabet_),
        steps_(automaton) {}

  Strength strength() const override { return strength_; }
  std::vector<State> initial() override { return {intern(spec::Automaton::kInitial, 0)}; }
  bool accepts_all(State state) override { return facts_[state].owes_nothing; }
  std::uint64_t reads(State state) override { return facts_[state].reads; }

 private:
  struct Facts {
    bool owes_nothing;
    bool owes_until;
    std::uint64_t reads;
  };

  State intern(spec::Automaton::State formulas, std::uint32_t awaited) {
    const State state = states_.intern(std::array{formulas, awaited});
    if (state < facts_.size()) return state;
    facts_.push_back({automaton_.owes_nothing(formulas), automaton_.owes_until(formulas), 0});
    for (const ExprId leaf : exprs_.leaves(automaton_.atoms_ahead(formulas)))
      facts_.back().reads |= std::uint64_t{1} << exprs_[leaf].trace();
    return state;
  }

  void compute(State state, Labels labels, std::vector<Arc>& arcs) override {
    const Word no_summary = 0;
    const spec::Automaton::State formulas = states_[state][0];
    const std::uint32_t first_awaited = states_[state][1];
    letter_.clear();
    reader_.spell(&no_summary, labels, letter_);
    const spec::Automaton::Step& step = steps_.step(formulas, letter_);
    faults.in_spec = step.faults;
    for (const spec::Automaton::Transition& transition : step.transitions) {
      if (strength_ != Strength::General) {
        arcs.push_back({intern(transition.target, 0), !facts_[state].owes_until});
        continue;
      }
      const auto awaited = std::lower_bound(transition.postponed.begin(), transition.postponed.end(), first_awaited);
      const bool has_all = awaited == transition.postponed.end();
      arcs.push_back({intern(transition.target, has_all ? 0 : *awaited), has_all});
    }
  }

  const Exprs& exprs_;
  spec::Automaton& automaton_;
  Strength strength_;
  Alphabet alphabet_;
  Alphabet::Reader reader_;
  StepCache steps_;
  Interner<std::uint32_t> states_;
  std::vector<Facts> facts_;
  std::vector<spec::Truth> letter_;
};

}  // namespace

std::unique_ptr<Acceptor> make_body(const Copies& copies, spec::Automaton& automaton, Acceptor::Strength strength,
                                    Acceptor::Faults& faults) {
  return std::make_unique<Body>(copies, automaton, strength, faults);
}

}  // namespace hypersafe::compose
