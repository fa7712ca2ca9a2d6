#pragma once

#include "symbolic/composition.hpp"
#include "symbolic/model_circuit.hpp"

// A proof about a translation is worth only as much as the translation. These run it beside the plain evaluator on
// random runs, and throw std::logic_error where the two disagree.
namespace hypersafe::symbolic {

/// Compares each copy with its model, and each literal with the formula's.
void check_translation(const Context& context, const Model& whole, const std::deque<ModelCopy>& copies,
                       const TranslatedLiterals& translated_literals, const Budget& budget);
inline void check_translation(const Context& context, const Composition& composition, const Budget& budget) {
  check_translation(context, composition.model(), composition.copies(), composition.literals(), budget);
}

/// Compares gates with their model. The graph holds that circuit alone, with its probes.
void check_translation(const Context& context, const ModelCircuit& circuit, const gates::Aig& aig,
                       const Budget& budget);
/// The same for one step from any state.
void check_step(const Context& context, const ModelCircuit& circuit, const gates::Aig& aig, const Valuation& now,
                const Valuation& next);

}  // namespace hypersafe::symbolic
