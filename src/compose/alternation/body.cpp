#include "compose/alternation/acceptor.hpp"

namespace hypersafe::compose {
namespace {

/// The formula's automaton with one acceptance condition: a state also holds the Until that it waits for next.
class Body final : public Acceptor {
 public:
  Body(const Copies& copies, const BodyPart& part, std::span<Faults> by_worker)
      : Acceptor(by_worker),
        context_(copies.search_context()),
        automaton_(part.automaton),
        strength_(part.strength),
        alphabet_(copies, std::span(copies.atoms()).subspan(part.first_atom, automaton_.atoms().size()), part.traces),
        readers_(by_worker.size()) {
    if (part.traces == copies.size()) equalities_.emplace(copies, automaton_);
  }

  Strength strength() const override { return strength_; }
  std::vector<State> initial() override { return {intern(spec::Automaton::kInitial, 0)}; }
  Outlook outlook(State state) const override { return states_[state].outlook; }
  std::span<const Equality> required(State state) const override { return states_[state].required; }
  Word fingerprint(State state) const override {
    return automaton_.fingerprint(states_[state].formulas) + states_[state].awaited;
  }

 private:
  struct Described {
    spec::Automaton::State formulas;
    std::uint32_t awaited;
    bool owes_until;
    Outlook outlook;
    std::span<const Equality> required;
  };
  struct Reader {
    Reader(const Alphabet& alphabet, spec::Automaton& automaton) : letters(alphabet), steps(automaton) {}

    Alphabet::Reader letters;
    StepCache steps;
    std::vector<spec::Truth> letter;
  };

  std::uint64_t traces_ahead(spec::Automaton::State formulas) {
    const std::vector<ExprId> atoms = automaton_.atoms_ahead(formulas);
    const std::unique_lock lock = context_.budget.lock(mutex_);
    std::uint64_t traces = 0;
    for (const ExprId leaf : context_.context.exprs.leaves(atoms))
      traces |= std::uint64_t{1} << context_.context.exprs[leaf].trace();
    return traces;
  }

  std::span<const Equality> required_at(spec::Automaton::State formulas) {
    if (!equalities_) return {};
    std::vector<Equality> own = equalities_->at(formulas).on_edges;
    const std::unique_lock lock = context_.budget.lock(mutex_);
    return required_.try_emplace(formulas, std::move(own)).first->second;
  }

  State intern(spec::Automaton::State formulas, std::uint32_t awaited) {
    const Word key = Word{formulas} << 32 | awaited;
    if (const std::optional<Word> known = numbers_.find(key)) return static_cast<State>(*known);
    const Described state{formulas,
                          awaited,
                          automaton_.owes_until(formulas),
                          {traces_ahead(formulas), automaton_.owes_nothing(formulas)},
                          required_at(formulas)};
    return static_cast<State>(numbers_.find_or_add(key, [&](std::size_t /*shard*/) { return states_.add(state); }));
  }

  void compute(State state, Labels labels, unsigned worker, std::vector<Arc>& arcs) override {
    if (!readers_[worker]) readers_[worker] = std::make_unique<Reader>(alphabet_, automaton_);
    Reader& reader = *readers_[worker];
    const Described& from = states_[state];
    const Word no_summary = 0;
    reader.letter.clear();
    reader.letters.spell(&no_summary, labels, reader.letter);
    const spec::Automaton::Step& step = reader.steps.step(from.formulas, reader.letter);
    faults[worker].in_spec = step.faults;
    for (const spec::Automaton::Transition& transition : step.transitions) {
      if (strength_ != Strength::General) {
        arcs.push_back({intern(transition.target, 0), !from.owes_until});
        continue;
      }
      const auto awaited = std::lower_bound(transition.postponed.begin(), transition.postponed.end(), from.awaited);
      const bool has_all = awaited == transition.postponed.end();
      arcs.push_back({intern(transition.target, has_all ? 0 : *awaited), has_all});
    }
  }

  const SearchContext& context_;
  /// It guards `required_`, and the scratch memory that a walk over expressions uses.
  std::mutex mutex_;
  spec::Automaton& automaton_;
  Strength strength_;
  Alphabet alphabet_;
  /// Only a projection asks for these.
  std::optional<RequiredEqualities> equalities_;
  std::map<spec::Automaton::State, std::vector<Equality>> required_;
  std::vector<std::unique_ptr<Reader>> readers_;
  SharedMap numbers_;
  SharedList<Described> states_;
};

}  // namespace

std::unique_ptr<Acceptor> make_body(const Copies& copies, const BodyPart& part, std::span<Acceptor::Faults> faults) {
  return std::make_unique<Body>(copies, part, faults);
}

}  // namespace hypersafe::compose
