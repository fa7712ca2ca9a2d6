#include "compose/join.hpp"

namespace hypersafe::compose {

RequiredEqualities::RequiredEqualities(const Copies& copies, spec::Automaton& automaton) : automaton_(automaton) {
  const std::vector<Total>& atoms = copies.atoms();
  // A tuple that a join leaves out could be one on which an atom faults.
  const bool may_fault =
      std::any_of(atoms.begin(), atoms.end(), [](const Total& atom) { return atom.fault != kFalse; });
  if (!copies.search_context().reductions.join || may_fault) return;
  Exprs& exprs = copies.search_context().context.exprs;
  std::unordered_map<ExprId, const Cut*> cut_of;
  for (const Cut& cut : copies.cuts()) cut_of[cut.expr] = &cut;

  std::map<std::pair<const Cut*, const Cut*>, std::vector<std::pair<std::size_t, spec::Truth>>> consequences;
  for (std::size_t atom = 0; atom < atoms.size(); ++atom) {
    for (const spec::Truth otherwise : {spec::Truth::False, spec::Truth::True}) {
      const ExprId whole = otherwise == spec::Truth::False ? atoms[atom].value : exprs.negate(atoms[atom].value);
      for (const ExprId conjunct : exprs.conjuncts(whole)) {
        const Expr node = exprs[conjunct];
        if (node.op != Op::Equal || !cut_of.contains(node.args[0]) || !cut_of.contains(node.args[1])) continue;
        // The cuts are stored by trace, so their addresses order them.
        const auto [earlier, later] = std::minmax(cut_of[node.args[0]], cut_of[node.args[1]]);
        if (earlier->trace == later->trace || earlier->on_edge != later->on_edge) continue;
        consequences[{earlier, later}].emplace_back(atom, otherwise);
      }
    }
  }
  for (const auto& [cuts, known] : consequences) {
    std::vector<spec::Truth> letter(atoms.size(), spec::Truth::Unknown);
    for (const auto& [atom, truth] : known) letter[atom] = truth;
    by_consequence_[letter].push_back({*cuts.first, *cuts.second});
  }
}

Equalities RequiredEqualities::at(spec::Automaton::State state) const {
  Equalities required;
  if (state == spec::Automaton::kUnnumbered) return required;
  for (const auto& [letter, equalities] : by_consequence_) {
    if (automaton_.may_step(state, letter)) continue;
    for (const Equality& equality : equalities)
      (equality.later.on_edge ? required.on_edges : required.on_states).push_back(equality);
  }
  return required;
}

}  // namespace hypersafe::compose
