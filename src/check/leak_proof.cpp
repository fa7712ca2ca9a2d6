#include "check/leak_proof.hpp"

#include <set>

#include "query/leak/roles.hpp"
#include "transform/rewritten.hpp"

namespace hypersafe::check {
namespace {

struct RegisterFacts {
  std::string name;
  bool is_reached = false;
  /// Its bits that can influence the formula are shared by construction.
  bool is_shared = true;
  bool matters = false;
  /// Of these bits a proof says nothing.
  bool has_reached_bit_that_does_not_matter = false;
};

}  // namespace

LeakProof explain_proof(Session& session, const Problem& problem, const engines::Proof* proof) {
  Exprs& exprs = session.context.exprs;
  const Exprs::Watch watch(exprs, session.budget);
  const Model& model = *problem.models[0];
  const Facts facts(exprs, problem, session.facts);
  const Sharing sharing = transform::sharing_of(exprs, witness_task(problem, Stuttering::None), facts);
  const std::vector<bool> is_reached = query::Roles(exprs, model).is_tainted;
  const std::vector<bool> matters = model.cone_of_influence(exprs, problem.property.body.atoms());

  std::vector<RegisterFacts> registers;
  std::unordered_map<std::string, std::size_t> place_of;
  for (VarId id = 0; id < model.variables.size(); ++id) {
    const std::string name = model.signal_of(id);
    if (facts.total(model).is_free[id] || name.starts_with('$')) continue;
    const auto [place, is_new] = place_of.try_emplace(name, registers.size());
    if (is_new) registers.push_back({name});
    RegisterFacts& own = registers[place->second];
    own.is_reached |= is_reached[id];
    own.is_shared &= !matters[id] || sharing.variables[1].contains(id);
    own.matters |= matters[id];
    own.has_reached_bit_that_does_not_matter |= is_reached[id] && !matters[id];
  }

  std::stable_partition(registers.begin(), registers.end(), [](const RegisterFacts& own) { return own.matters; });

  const engines::Proof none;
  const engines::Proof& shown = proof != nullptr ? *proof : none;
  const std::set<std::string> equal(shown.equal.begin(), shown.equal.end());
  const std::set<std::string> conditionally_equal(shown.conditionally_equal.begin(), shown.conditionally_equal.end());
  LeakProof sorted;
  for (RegisterFacts& own : registers) {
    const bool is_covered = !own.has_reached_bit_that_does_not_matter;
    if (!own.is_reached && own.is_shared) {
      if (own.matters) sorted.out_of_reach.push_back(std::move(own.name));
    } else if (is_covered && equal.contains(own.name)) {
      sorted.shown_equal.push_back(std::move(own.name));
    } else if (is_covered && conditionally_equal.contains(own.name)) {
      sorted.conditionally_equal.push_back(std::move(own.name));
    } else if (own.is_reached) {
      sorted.reached.push_back(std::move(own.name));
    }
  }
  return sorted;
}

}  // namespace hypersafe::check
