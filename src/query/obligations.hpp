#pragma once

#include "hypersafe/verdict.hpp"
#include "spec/read.hpp"

namespace hypersafe::query {

/// Other fair readings of a property. A violation of the property stands without them, but a proof does not.
struct Guard {
  /// The verdict is unknown for this reason unless one of `any_of` holds.
  Reason doubt;
  /// Each of these implies the readings that are meant. The cheapest comes first.
  std::vector<Problem> any_of;
  /// A sentence that tells the user what is in doubt, or nothing.
  std::string note;
};

/// A property as a formula, and all that must be shown besides before it is said to hold.
struct Formulation {
  Problem problem;
  std::vector<Guard> guards;
  /// This problem holds exactly if `problem` could not fail, because nothing is observed once a secret has differed.
  std::optional<Problem> blind;
  /// Only a property with secrets has these.
  std::optional<LeakRoles> roles;
  /// For a question that was not asked by a spec, the spec that asks it.
  std::string spec;
  /// The resets of such a question are active for at least so many steps.
  std::size_t reset_steps = 0;

  /// The same problem with each `x` free in each run, or null if no `x` matters.
  const Problem* with_free_undefined() const {
    return !guards.empty() && guards[0].doubt == Reason::Undefined ? guards[0].any_of.data() : nullptr;
  }
  /// The problem that a circuit or a certificate must be about.
  const Problem& for_proof() const { return with_free_undefined() != nullptr ? *with_free_undefined() : problem; }
};

/// How far the models can be trusted.
enum class Basis {
  Exact,
  /// A model was learned from a black box, and is only a hypothesis.
  Hypothesis,
};

/// All that the judge has to know about one property.
struct Obligations {
  Formulation usual;
  /// In its file, from 1.
  std::size_t number = 1;

  /// A second formulation, which is the one to decide unless `needless_if` holds.
  struct Fallback {
    Problem needless_if;
    Formulation formulation;
  };
  std::optional<Fallback> fallback;

  Basis basis = Basis::Exact;
  /// A proof counts only if some traces meet the premises.
  bool must_not_be_vacuous = false;

  const Property& property() const { return usual.problem.property; }
};

/// The name by which a user selects a property.
inline std::string name_of(const Property& property, std::size_t number) {
  return property.name.empty() ? std::to_string(number) : property.name;
}

}  // namespace hypersafe::query
