#include "formats/verilog/monitors/automaton.hpp"

#include <set>

#include "base/deep_stack.hpp"
#include "source/limits.hpp"

namespace hypersafe::verilog {
namespace {

using Move = Automaton::Move;

class AutomatonBuilder {
 public:
  AutomatonBuilder(Terms& terms, bool always_guesses) : terms_(terms), always_guesses_(always_guesses) {}

  Automaton build(Terms::Id property) {
    automaton_.start = move_of(terms_.derive(property));
    for (std::size_t state = 0; state < obligations_.size(); ++state) {
      const std::size_t move = move_of(terms_.derive(obligations_[state]));
      automaton_.states.push_back({move, terms_.is_rejecting(obligations_[state])});
    }
    return std::move(automaton_);
  }

 private:
  /// The subset construction may add so many states, and a few for each obligation.
  static constexpr std::size_t kSpareStates = 500;
  static constexpr std::size_t kStatesPerObligation = 4;

  std::size_t move_of(Terms::Id id) {
    if (const auto known = moves_.find(id); known != moves_.end()) return known->second;
    Move move = with_enough_stack([&] { return new_move(id); });
    automaton_.moves.push_back(std::move(move));
    return moves_[id] = automaton_.moves.size() - 1;
  }

  Move of_parts(Move::Kind kind, const std::vector<Terms::Id>& parts, std::size_t subject = 0) {
    Move move{kind, subject};
    for (const Terms::Id part : parts) move.parts.push_back(move_of(part));
    return move;
  }

  Move new_move(Terms::Id id) {
    const Terms::Term& term = terms_[id];
    if (id <= Terms::kTrue) return {id == Terms::kTrue ? Move::Kind::Pass : Move::Kind::Fail};
    if (term.kind == Terms::Kind::And) return of_parts(Move::Kind::All, term.operands);
    if (term.first_test != Terms::kNoTest)
      return of_parts(Move::Kind::Branch, {terms_.cofactor(id, true), terms_.cofactor(id, false)}, term.first_test / 2);
    if (term.kind != Terms::Kind::Or) return enter(id, {id});

    std::vector<Terms::Id> others = term.operands;
    if (always_guesses_ || (term.has_weak_loop && term.has_strong_loop)) {
      automaton_.has_guesses = true;
      others.pop_back();
      return of_parts(Move::Kind::Guess, {term.operands.back(), terms_.junction(Terms::Kind::Or, others)});
    }
    const auto conjunction =
        std::find_if(others.begin(), others.end(), [&](Terms::Id own) { return terms_[own].kind == Terms::Kind::And; });
    if (conjunction == others.end()) return enter(id, others);
    std::vector<Terms::Id> clauses = terms_[*conjunction].operands;
    others.erase(conjunction);
    for (Terms::Id& clause : clauses) clause = terms_.either(clause, terms_.junction(Terms::Kind::Or, others));
    return of_parts(Move::Kind::All, clauses);
  }

  Move enter(Terms::Id id, const std::vector<Terms::Id>& members) {
    members_.insert(members.begin(), members.end());
    obligations_.push_back(id);
    if (obligations_.size() >
        std::min(kSpareStates + kStatesPerObligation * members_.size(), limits::kStatesOfAssertion))
      throw TooManyStates();
    return {Move::Kind::Enter, obligations_.size() - 1};
  }

  Terms& terms_;
  bool always_guesses_;
  Automaton automaton_;
  std::map<Terms::Id, std::size_t> moves_;
  /// By state.
  std::vector<Terms::Id> obligations_;
  std::set<Terms::Id> members_;
};

}  // namespace

// The first try works on a copy, since its terms would count against the limit of the second.
Automaton Automaton::of(Terms& terms, Terms::Id property) {
  try {
    Terms copy = terms;
    return AutomatonBuilder(copy, false).build(property);
  } catch (const TooManyStates&) {
    return AutomatonBuilder(terms, true).build(property);
  }
}

}  // namespace hypersafe::verilog
